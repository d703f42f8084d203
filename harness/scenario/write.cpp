#include "scenario/checks.hpp"
#include "scenario/phrases.hpp"
#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

std::string line(std::string_view key, std::string_view value) {
  return compose("{} = {}\n", key, toml_string(value));
}

template <class Element, class Spell>
std::string list_line(std::string_view key, const std::vector<Element>& elements, Spell spell_one) {
  std::vector<std::string> texts;
  texts.reserve(elements.size());
  for (const Element& element : elements) texts.push_back(toml_string(spell_one(element)));
  return elements.empty() ? "" : compose("{} = [{}]\n", key, join(texts, ", "));
}

std::string map_table(std::string_view name, const Variables& map) {
  std::string text = map.empty() ? "" : compose("\n[{}]\n", name);
  for (const auto& [key, value] : map) text += line(toml_string(key), value);
  return text;
}

std::string client_table(const Case& from, const Case& on_windows, Member member) {
  const Client& client = from.client(member);
  std::string text =
      member == the_host ? "\n[host]\n" : compose("\n[library.{}]\n", toml_string(client.name));
  if (client.is_subject) return text + line("file", "subject");
  text += line("loader", spell_binding(client, from));
  const auto name = [&](Member link) { return from.name(link); };
  if (const std::vector<Member>& others = on_windows.client(member).links; others == client.links)
    text += list_line("links", client.links, name);
  else
    text += list_line("links-linux", client.links, name) + list_line("links-windows", others, name);
  for (const auto& hook : hooks)
    text += list_line(hook_key(member.role, hook.id), client[hook.id],
                      [&](const Step& step) { return spell(step, from); });
  return text;
}

}  // namespace

std::string write_scenario(const Case& from) { return write_scenario(from, from); }

std::string write_scenario(const Case& from, const Case& on_windows) {
  const auto as_is = [](const std::string& text) { return text; };
  const auto traits = [](auto set) { return join(names_in(set), " "); };
  std::string text = line("id", from.id) + line("summary", from.summary) +
                     list_line("origin", from.origins, as_is) + list_line("related", from.related, as_is);
  if (from.systems != Systems::both)
    text += line("os", from.systems == Systems::linux_only ? "linux" : "windows") + line("why", from.why);
  text += from.drivers.empty() ? "drivers = []\n" : list_line("drivers", from.drivers, traits);
  text += list_line("layers", from.layers, traits);
  if (from.copy != Copy::subject) text += line("copy", name_of(from.copy));
  text += list_line("needs", names_in(from.needs), as_is);
  if (from.crash_level != CrashLevel::safety) text += line("level", name_of(from.crash_level));
  text += list_line("excuses", from.excuses, [&](const Step& step) { return spell(step, from); });
  text += list_line("expect", from.expects, as_is);
  text += list_line("order", from.order, [&](const Mark& mark) { return spell(mark, from); });
  if (from.provocation != Provocation::none) text += line("provocation", name_of(from.provocation));
  if (from.blames_late_calls) text += "blames-late-calls = true\n";
  text +=
      map_table("env", from.variables) + map_table("shows", from.shows) + map_table("asserts", from.asserts);
  for (const Member member : from.client_members()) text += client_table(from, on_windows, member);
  return text;
}

}  // namespace clshutdown
