#include "results/loader_answers.hpp"

#include <set>

#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr const char* not_taken = "not taken";

// "crash" or "hang", or else empty.
std::string harm_in(const CaseResult& result) {
  const std::string ending = result.observed("ending");
  return ending == "crash" || ending == "hang" ? ending : "";
}

std::string late_release(const CaseResult& result) {
  std::set<std::string> codes;
  for (const auto& [name, code] : result.observations)
    if (name.starts_with("late clRelease")) codes.insert(code);
  return harm_in(result).empty() ? join(codes, ", ") : harm_in(result);
}

std::string outcome(const CaseResult& result) {
  if (!harm_in(result).empty()) return harm_in(result);
  const bool fails =
      std::ranges::any_of(result.findings, [](const Finding& one) { return one.fails(false); });
  return fails ? "fails" : "works";
}

std::string fate_at_exit(const CaseResult& result) {
  const std::string fate = result.observed(at_exit(first_driver.key()));
  return fate.empty() ? "kept" : fate;
}

std::string fate_after_unloading(const CaseResult& result) {
  const std::string state = result.observed(after_unloading(first_driver.key()));
  return state == "mapped" ? "kept" : state;
}

std::string end_of_layer(const CaseResult& result) { return result.observed("layer1 ended by"); }

LoaderQuestion release(const char* id, const char* about, std::vector<const char*> cases) {
  return {.id = id,
          .heading = "What a release returns as the program ends",
          .about = about,
          .cases = std::move(cases),
          .value_in = late_release,
          .ranking = {"0", "-59"}};
}

LoaderQuestion layer(const char* id, const char* about, const char* cases, Feature needs) {
  return {.id = id,
          .heading = "What ends a layer",
          .about = about,
          .cases = {cases},
          .value_in = end_of_layer,
          .ranking = {"clDeinitLayer", "atexit", "nothing"},
          .needs = needs};
}

LoaderQuestion use(const char* id, const char* about, std::vector<const char*> cases) {
  return {.id = id,
          .heading = "How a program fares",
          .about = about,
          .cases = std::move(cases),
          .value_in = outcome};
}

bool is_asked_in(const LoaderQuestion& question, const CaseResult& result) {
  return std::ranges::any_of(question.cases,
                             [&](const char* pattern) { return names_case(pattern, result.id); });
}

// The other cases of such a layer run in legacy mode, so their answers say nothing of the loader's usual
// mode.
Answer answer_on_taking(const Part& layer) {
  const bool is_ignored = layer.needs_legacy_mode;
  return {.kind = Answer::Kind::behaviour,
          .question = "What this loader does with your layer",
          .about = is_ignored ? compose("{}, unless {} is 1, as it is for the other answers", layer.label,
                                        legacy_switch)
                              : layer.label,
          .shown_by = {"vendor-layer.exit/current/return"},
          .cases = 1,
          .id = "layer-is-taken",
          .value = is_ignored ? "ignores" : "takes"};
}

}  // namespace

std::span<const LoaderQuestion> loader_questions() {
  constexpr const char* unloading = "What becomes of an unloadable driver";
  static const LoaderQuestion questions[] = {
      release("release-from-executable", "from the executable", {"static-release.host"}),
      release("release-from-linking-library", "from a library that links the loader",
              {"static-release.linked-library", "static-release.plugin-after-drivers/linked"}),
      release("release-from-opening-library", "from a library that opens the loader",
              {"static-release.loads-loader-later"}),
      release("release-from-plugin-static", "from a plugin's static",
              {"static-release.plugin-after-drivers/opened/static-destructor"}),
      release("release-from-plugin-destructor", "from a plugin's destructor function",
              {"static-release.plugin-after-drivers/opened/destructor-function"}),
      release("release-after-loader", "from a library that is ended after the loader",
              {"static-release.cache-outlives-loader"}),
      release("release-through-adapter", "through a preloaded adapter", {"adapter.proxy"}),
      {.id = "driver-at-exit",
       .heading = unloading,
       .about = "at exit",
       .cases = {"exit.clean/return/*-unloadable", "exit.clean/exit/*-unloadable"},
       .value_in = fate_at_exit},
      {.id = "driver-at-unloading",
       .heading = unloading,
       .about = "when the loader is closed",
       .cases = {"unload.loader/*-unloadable"},
       .value_in = fate_after_unloading,
       .ranking = {"unmapped", "kept"}},
      layer("layer-at-exit", "at exit", "layers.exit/new/return", Feature::layers),
      layer("layer-at-unloading", "when the loader is closed", "layers.unload/new/icd1", Feature::layers),
      layer("old-layer-at-exit", "if it has only clInitLayer", "layers.exit/old/return", Feature::old_layers),
      use("reload", "if it reloads the loader", {"double-init.reload"}),
      use("reload-refused", "if a driver refuses the set call of a reloaded loader",
          {"double-init.reload-refused"}),
      use("two-loaders", "if it closes one of two loaders",
          {"double-init.two-copies", "double-init.objects-across-copies"}),
      use("opened-loader", "if it opens the loader at run time",
          {"header.same-source/opened", "header.after-close"}),
  };
  return questions;
}

bool LoaderQuestion::is_pinned() const { return value_in != outcome; }

bool LoaderQuestion::is_worse(const std::string& before, const std::string& after) const {
  return std::ranges::find(ranking, after) > std::ranges::find(ranking, before);
}

std::string LoaderQuestion::words() const { return compose("{}, {}", heading, about); }

Variables LoaderQuestion::values_in(const Results& results) const {
  Variables values;
  for (const CaseResult& result : results.cases) {
    if (!is_asked_in(*this, result)) continue;
    if (result.verdict == Verdict::skip && needs && results.features.lacks(*needs))
      values[result.id] = not_taken;
    if (result.reached_its_point() && !value_in(result).empty()) values[result.id] = value_in(result);
  }
  return values;
}

Variables LoaderQuestion::pinned_values_in(const Results& results) const {
  if (!is_pinned()) return {};
  Variables values = values_in(results);
  for (const CaseResult& result : results.cases)
    if (outcome(result) != "works") values.erase(result.id);
  return values;
}

std::map<std::string, std::vector<std::string>> cases_by_value(const Variables& values) {
  std::map<std::string, std::vector<std::string>> cases;
  for (const auto& [id, value] : values) cases[value].push_back(id);
  return cases;
}

std::vector<Answer> loader_answers(const Results& results) {
  std::vector<Answer> answers;
  for (const Part& part : results.parts)
    if (part.role == Role::layer && part.trouble.empty()) answers.push_back(answer_on_taking(part));
  for (const LoaderQuestion& question : loader_questions()) {
    Variables values = question.values_in(results);
    for (const CaseResult& result : results.cases)
      if (is_asked_in(question, result) && result.came_to_no_verdict()) values[result.id] = "unknown";
    // That a program works in some of the cases says nothing, if it does not in others.
    if (!question.is_pinned() && cases_by_value(values).size() > 1)
      std::erase_if(values, [](const auto& one) { return one.second == "works"; });
    for (const auto& [value, cases] : cases_by_value(values))
      answers.push_back({.kind = Answer::Kind::behaviour,
                         .question = question.heading,
                         .about = question.about,
                         .shown_by = cases,
                         .cases = cases.size(),
                         .id = question.id,
                         .value = value});
  }
  return answers;
}

std::string ChangedAnswer::words() const {
  return compose("{}: {} became {}, in {}", question->words(), before, after, a_few_of(cases));
}

std::vector<ChangedAnswer> changes_between(const LoaderQuestion& question, const Variables& before,
                                           const Variables& after) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> cases_by_change;
  for (const auto& [id, value] : after)
    if (before.contains(id) && before.at(id) != value) cases_by_change[{before.at(id), value}].push_back(id);
  std::vector<ChangedAnswer> changes;
  changes.reserve(cases_by_change.size());
  for (const auto& [change, cases] : cases_by_change)
    changes.push_back({&question, change.first, change.second, cases});
  return changes;
}

}  // namespace clshutdown
