// The shipped cases and a model loader to run them on, for the tests of the product.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "engine/engine.hpp"
#include "engine/installation.hpp"
#include "scenario/scenario_file.hpp"
#include "scenario/selection.hpp"
#include "text/compose.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {

inline const std::vector<Case>& shipped_cases() {
  static const std::vector<Case> cases = load_cases({data_folder("scenarios")}, os::system);
  return cases;
}

inline const Case& shipped(const std::string& id) {
  for (const Case& one : shipped_cases())
    if (one.id == id) return one;
  throw InputError("no case " + id);
}

inline Evidence run_on_model(const Case& definition) {
  static Engine engine({.loader = "model"});
  return engine.run(definition);
}

// `body` is a scenario without its first two lines.
inline std::vector<Case> cases_of(const std::string& body, System system = os::system) {
  return read_scenario("id = \"test.case\"\nsummary = \"A test.\"\n" + body, "test.toml", system);
}

inline bool breaks(const Judgement& judgement, std::string_view rule) {
  return std::ranges::any_of(judgement.findings, [&](const Finding& one) { return one.rule == rule; });
}

template <class Fields>
void replace_event(Journal& journal, const Event& event, Module actor, const Fields& fields) {
  const Event common{Fields::own_kind, actor, event.thread, event.at};
  journal.events[event.at] = std::make_shared<EventOf<Fields>>(EventOf<Fields>{common, fields});
}

inline Module module_of(const Evidence& evidence, Member member) {
  return evidence.journal.header.modules.with_key(member.key());
}

// Overwrites, drops or repeats a few stretches.
inline std::string damaged(std::string text, std::mt19937& random) {
  for (unsigned changes = 1 + random() % 3; changes > 0 && !text.empty(); --changes) {
    const std::size_t at = random() % text.size();
    const std::string elsewhere = text.substr(random() % text.size(), random() % 40);
    switch (random() % 4) {
      case 0: text[at] = "0123456789\"{}[],\n -"[random() % 19]; break;
      case 1: text.erase(at, random() % 40); break;
      case 2: text.insert(at, elsewhere); break;
      default: text[at] = static_cast<char>(random() % 128);
    }
  }
  return text;
}

}  // namespace clshutdown
