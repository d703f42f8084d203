#include "scenario/phrases.hpp"

#include <charconv>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

template <class Meaning>
using Phrases = std::vector<std::pair<std::string, Meaning>>;

bool takes_a_number(Op op) {
  return definition_of(op).operand == Operand::times || definition_of(op).operand == Operand::status;
}

// Every step but those that name a library. Of those that take a number, the one with the lowest.
const Phrases<Step>& fixed_steps() {
  static const Phrases<Step> steps = [] {
    Phrases<Step> all;
    for (const StepDefinition& step : step_definitions)
      for (const std::uint32_t number : operands_of(step.id)) {
        if (step.operand != Operand::library)
          all.push_back({spell_step(step.id, number, ""), {step.id, number}});
        if (takes_a_number(step.id)) break;
      }
    return all;
  }();
  return steps;
}

Phrases<Step> library_steps(const Case& definition) {
  Phrases<Step> all;
  for (const Member library : definition.libraries())
    for (const StepDefinition& step : step_definitions)
      if (step.operand == Operand::library)
        all.push_back({spell_step(step.id, 0, definition.name(library)), {step.id, 0, library}});
  return all;
}

using Route = std::pair<Binding, Member>;

Phrases<Route> routes(const Case& definition) {
  using enum Binding;
  Phrases<Route> all = {{"none", {none, nobody}},
                        {"linked", {linked, the_loader}},
                        {"opened", {opened, the_loader}},
                        {"delayed", {delayed, the_loader}},
                        {"linked copy", {linked, the_copy}},
                        {"opened copy", {opened, the_copy}},
                        {"opened driver", {opened, first_driver}},
                        {"static model", {static_model, the_static_loader}},
                        {"static subject", {static_subject, the_static_loader}},
                        {"direct", {direct, first_driver}}};
  for (const Member member : definition.libraries())
    all.push_back({"via " + definition.name(member), {via, member}});
  return all;
}

template <class Meaning>
const Meaning* meaning_of(const Phrases<Meaning>& phrases, std::string_view text) {
  for (const auto& [phrase, meaning] : phrases)
    if (phrase == text) return &meaning;
  return nullptr;
}

template <class Meaning>
std::string phrase_for(const Phrases<Meaning>& phrases, const Meaning& wanted) {
  for (const auto& [phrase, meaning] : phrases)
    if (meaning == wanted) return phrase;
  return "";
}

template <class Meaning>
std::vector<std::string> listed(const Phrases<Meaning>& phrases, std::vector<std::string> texts = {}) {
  for (const auto& entry : phrases) texts.push_back(entry.first);
  return texts;
}

std::uint32_t number_between(const std::string& word, std::uint32_t least, std::uint32_t most) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || *end != '\0' || number < least || number > most)
    throw InputError(compose("\"{}\" is not a number from {} to {}", word, least, most));
  return number;
}

}  // namespace

Step parse_step(std::string_view text, const Case& definition) {
  const std::vector<std::string> words = words_of(text);
  const std::string phrase = join(words, " ");
  if (const Step* step = meaning_of(fixed_steps(), phrase)) return *step;
  const Phrases<Step> with_libraries = library_steps(definition);
  if (const Step* step = meaning_of(with_libraries, phrase)) return *step;
  for (const StepDefinition& step : step_definitions)
    if (words.size() == 2 && words[0] == step.name && takes_a_number(step.id))
      return {step.id, number_between(words[1], operands_of(step.id).front(), operands_of(step.id).back())};
  throw unknown("step", phrase, listed(fixed_steps(), listed(with_libraries)));
}

std::string spell(const Step& step, const Case& definition) {
  return spell_step(step.op, step.number, definition.name(step.library));
}

void parse_binding(std::string_view text, Client& client, const Case& definition) {
  const Phrases<Route> all = routes(definition);
  const Route* route = meaning_of(all, join(words_of(text), " "));
  if (!route) throw unknown("way to reach the loader", text, listed(all));
  std::tie(client.binding, client.source) = *route;
}

std::string spell_binding(const Client& client, const Case& definition) {
  return phrase_for(routes(definition), Route{client.binding, client.source});
}

Member parse_member(std::string_view name, const Case& definition) {
  Phrases<Member> all = {{"loader", the_loader}, {"loader-copy", the_copy}};
  for (const Member member : definition.members()) all.emplace_back(definition.name(member), member);
  if (const Member* member = meaning_of(all, name)) return *member;
  throw unknown("module", name, listed(all));
}

Mark parse_mark(std::string_view text, const Case& definition) {
  const std::vector<std::string> words = words_of(text);
  if (words.size() != 2)
    throw InputError(compose("\"{}\" is not a module and a moment, as \"loader finalised\" is", text));
  Phrases<Mark> all = {{hook_key(Role::host, Hook::run), {nobody, Moment::hook, Hook::run}}};
  for (const auto& hook : hooks) all.push_back({hook.name, {nobody, Moment::hook, hook.id}});
  for (const Moment moment : values_of<Moment>())
    if (moment != Moment::hook) all.push_back({name_of(moment), {nobody, moment}});
  const Member member = parse_member(words[0], definition);
  const Mark* mark = meaning_of(all, words[1]);
  if (!mark) throw unknown("moment", words[1], listed(all));
  return {member, mark->moment, mark->hook};
}

std::string spell(const Mark& mark, const Case& definition) {
  return definition.name(mark.member) + " " +
         (mark.moment == Moment::hook ? name_of(mark.hook) : name_of(mark.moment));
}

}  // namespace clshutdown
