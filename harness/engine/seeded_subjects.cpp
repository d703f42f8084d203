#include "engine/seeded_subjects.hpp"

#include "system/watching.hpp"

namespace clshutdown {

bool SeededSubject::is_caught_in(const Judgement& judgement) const {
  return find_by(judgement.findings, &Finding::rule, rule) != nullptr;
}

const Case& SeededSubject::case_among(const std::vector<Case>& cases) const {
  if (const Case* one = find_by(cases, &Case::id, case_id)) return *one;
  throw SubjectError(compose("the installation lacks the case {}", case_id));
}

Judgement SeededSubject::try_out(Engine& engine, const std::vector<Case>& cases) const {
  constexpr int runs_of_a_race = 5;
  for (int run = 1;; ++run) {
    Judgement judgement = judge(engine.run(case_among(cases)));
    if (is_caught_in(judgement) || !judgement.by_chance || run == runs_of_a_race) return judgement;
  }
}

std::vector<SeededSubject> seeded_subjects(System system) {
  std::vector<SeededSubject> all;
  for_each_fault([&](Role role, const std::string& name, const auto& fault) {
    if (!includes(fault.systems, system) || (role == Role::library && !os::can_watch())) return;
    SubjectOptions options{.loader = role == Role::loader ? name : "model"};
    if (role == Role::driver) options.drivers = {name};
    if (role == Role::layer) options.layers = {name};
    if (role == Role::library) options.library = name;
    all.push_back({role, name, options, fault.caught_by, fault.shown_by, fault.off_stack});
  });
  return all;
}

}  // namespace clshutdown
