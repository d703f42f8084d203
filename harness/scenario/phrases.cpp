#include "scenario/phrases.hpp"

#include <charconv>

#include "protocol/entry.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

template <class Meaning>
using Phrases = std::vector<std::pair<std::string, Meaning>>;

// Where two phrases mean one step, the first is the one that is written.
const Phrases<Step>& fixed_steps() {
  static const Phrases<Step> steps = [] {
    using enum Op;
    Phrases<Step> all = {{"enumerate", {enumerate}},
                         {"build kernel", {create, Module::none, as_index(Object::kernel)}},
                         {"build new kernel", {build_new_kernel}},
                         {"release all", {release_all}},
                         {"launch", {launch}},
                         {"launch long", {launch_long}},
                         {"launch blocked", {launch_blocked}},
                         {"set callback", {set_callback}},
                         {"finish", {finish}},
                         {"query device", {query_device}},
                         {"call every entry", {call_every_entry}},
                         {"fetch extensions", {fetch_extensions}},
                         {"call extensions", {call_extensions}},
                         {"look up icd functions", {look_up_icd_functions}},
                         {"race first calls", {race_first_calls}},
                         {"set dispatch data", {set_dispatch_data}},
                         {"identify", {identify}},
                         {"report errors", {report_errors}},
                         {"report errors except -59", {report_errors, Module::none, 1}},
                         {"open loader", {open_loader}},
                         {"close loader", {close_loader}},
                         {"end repeat", {end_repeat}},
                         {"measure", {measure}},
                         {"start thread", {start_thread}},
                         {"start busy thread", {start_busy_thread}},
                         {"pause", {pause}},
                         {"finish thread", {finish_thread}},
                         {"wake driver thread", {wake_driver_thread}},
                         {"fork", {fork}},
                         {"ignore sigpipe", {ignore_sigpipe}},
                         {"check sigpipe", {check_sigpipe}},
                         {"return", {return_from_main}},
                         {"exit", {Op::exit}},
                         {"_exit", {immediate_exit}},
                         {"ExitProcess", {exit_process}},
                         {"TerminateProcess", {terminate_process}}};
    for (std::uint32_t object = as_index(Object::device); object < object_count; ++object) {
      all.push_back({"create " + names_of<Object>()[object], {create, Module::none, object}});
      all.push_back({"release " + names_of<Object>()[object], {release, Module::none, object}});
    }
    for (std::uint32_t point = 1; point < names_of<StallPoint>().size(); ++point)
      all.push_back({"stall in " + names_of<StallPoint>()[point], {stall, Module::none, point}});
    for (const EntryInfo& info : exported_entries)
      all.push_back({compose("call {}", info.name), {call_entry, Module::none, as_index(info.entry)}});
    return all;
  }();
  return steps;
}

Phrases<Step> library_steps(const Case& in) {
  Phrases<Step> all;
  for (const Module module : in.client_modules())
    for (const auto& [verb, op] : {std::pair{"open ", Op::open}, std::pair{"close ", Op::close},
                                   std::pair{"call ", Op::call}, std::pair{"tear down ", Op::tear_down}})
      if (is_library(module)) all.push_back({verb + in.name(module), {op, module}});
  return all;
}

using Route = std::pair<Binding, Module>;

Phrases<Route> routes(const Case& in) {
  using enum Binding;
  Phrases<Route> all = {{"none", {none, Module::none}},
                        {"linked", {linked, Module::loader}},
                        {"opened", {opened, Module::loader}},
                        {"delayed", {delayed, Module::loader}},
                        {"linked copy", {linked, Module::loader_copy}},
                        {"opened copy", {opened, Module::loader_copy}},
                        {"opened driver", {opened, Module::driver1}},
                        {"static model", {static_model, Module::static_loader}},
                        {"static subject", {static_subject, Module::static_loader}},
                        {"direct", {direct, Module::driver1}}};
  for (const Module module : in.client_modules())
    if (is_library(module)) all.push_back({"via " + in.name(module), {via, module}});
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

Step parse_step(std::string_view text, const Case& in) {
  const std::vector<std::string> words = words_of(text);
  const std::string phrase = join(words, " ");
  if (const Step* step = meaning_of(fixed_steps(), phrase)) return *step;
  const Phrases<Step> with_libraries = library_steps(in);
  if (const Step* step = meaning_of(with_libraries, phrase)) return *step;
  if (words.size() == 2 && words[0] == "repeat")
    return {Op::repeat, Module::none, number_between(words[1], 1, most_repeats)};
  // Statuses from 100 up are left to signals, launchers and the fixture's own failure.
  if (const Step* step = words.size() == 2 ? meaning_of(fixed_steps(), words[0]) : nullptr;
      step && is_ending(step->op))
    return {step->op, Module::none, number_between(words[1], 0, 99)};
  throw unknown("step", phrase, listed(fixed_steps(), listed(with_libraries, {"repeat 2"})));
}

std::string spell(const Step& step, const Case& in) {
  if (step.op == Op::repeat) return compose("repeat {}", step.number);
  if (is_ending(step.op) && step.number != 0)
    return compose("{} {}", phrase_for(fixed_steps(), Step{step.op}), step.number);
  return step.target == Module::none ? phrase_for(fixed_steps(), step) : phrase_for(library_steps(in), step);
}

void parse_binding(std::string_view text, Client& client, const Case& in) {
  const Phrases<Route> all = routes(in);
  const Route* route = meaning_of(all, join(words_of(text), " "));
  if (!route) throw unknown("way to reach the loader", text, listed(all));
  std::tie(client.binding, client.source) = *route;
}

std::string spell_binding(const Client& client, const Case& in) {
  return phrase_for(routes(in), Route{client.binding, client.source});
}

Module parse_module(std::string_view name, const Case& in) {
  Phrases<Module> all = {{"loader", Module::loader}, {"loader-copy", Module::loader_copy}};
  for (const Module module : in.modules()) all.emplace_back(in.name(module), module);
  if (const Module* module = meaning_of(all, name)) return *module;
  throw unknown("module", name, listed(all));
}

Mark parse_mark(std::string_view text, const Case& in) {
  const std::vector<std::string> words = words_of(text);
  if (words.size() != 2)
    throw InputError(compose("\"{}\" is not a module and a moment, as \"loader finalised\" is", text));
  return {parse_module(words[0], in), parse_named<Moment>("moment", words[1] == "main" ? "run" : words[1])};
}

std::string spell(const Mark& mark, const Case& in) {
  return in.name(mark.module) + " " + name_of(mark.moment);
}

std::string hook_key(Module client, Hook hook) {
  return client == Module::host && hook == Hook::run ? "main" : name_of(hook);
}

}  // namespace clshutdown
