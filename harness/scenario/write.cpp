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

std::string client_table(const Case& from, Module module) {
  const Client& client = from.client(module);
  std::string text =
      module == Module::host ? "\n[host]\n" : compose("\n[library.{}]\n", toml_string(client.name));
  text += line("loader", spell_binding(client, from));
  text += list_line("links", client.links, [&](Module link) { return from.name(link); });
  for (std::size_t hook = 0; hook < hook_count; ++hook)
    text += list_line(hook_key(module, static_cast<Hook>(hook)), client.scripts[hook],
                      [&](const Step& step) { return spell(step, from); });
  return text;
}

}  // namespace

std::string write_scenario(const Case& from) {
  const auto as_is = [](const std::string& text) { return text; };
  const auto traits = [](auto set) { return join(names_in(set), " "); };
  std::string text =
      line("id", from.id) + line("summary", from.summary) + list_line("origin", from.origins, as_is);
  if (from.systems != Systems::both)
    text += line("os", from.systems == Systems::linux_only ? "linux" : "windows") + line("why", from.why);
  text += from.drivers.empty() ? "drivers = []\n" : list_line("drivers", from.drivers, traits);
  text += list_line("layers", from.layers, traits);
  if (from.copy != Copy::subject) text += line("copy", name_of(from.copy));
  if (from.needs_icd2) text += line("needs", "icd2");
  if (from.ceiling != Ceiling::safety) text += line("level", name_of(from.ceiling));
  text += list_line("expect", from.expects, as_is);
  text += list_line("order", from.order, [&](const Mark& mark) { return spell(mark, from); });
  text += map_table("env", from.variables) + map_table("shows", from.shows);
  for (const Module module : from.client_modules()) text += client_table(from, module);
  return text;
}

}  // namespace clshutdown
