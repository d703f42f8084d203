#include "results/experiments.hpp"

#include "diagnosis/circumstances.hpp"
#include "scenario/reductions.hpp"

namespace clshutdown {
namespace {

// As many cycles as a leak takes to show.
constexpr std::uint32_t cycles_in_place_of_a_sweep = 6;

template <class Change>
void change_scripts(Case& definition, Change change) {
  for (Client& client : definition.clients)
    for (Steps& script : client.scripts) change(script);
  change(definition.excuses);
}

void remove_steps(Case& definition, Op op) {
  change_scripts(definition, [&](Steps& script) {
    std::erase_if(script, [&](const Step& step) { return step.op == op; });
  });
}

void remove_failures(Case& definition) {
  remove_steps(definition, Op::fail);
  remove_steps(definition, Op::spare);
  remove_steps(definition, Op::fail_each);
  change_scripts(definition, [](Steps& script) {
    for (Step& step : script)
      if (step.op == Op::sweep) step = {Op::repeat, cycles_in_place_of_a_sweep};
  });
}

// `mock` is the key of the one that the finding is about, if any.
template <class Trait>
void remove_traits(std::vector<Set<Trait>>& mocks, Role role, const std::string& circumstance,
                   const std::string& mock) {
  for (std::size_t number = 0; number < mocks.size(); ++number) {
    const bool is_neighbour = !mock.empty() && Member{role, number}.key() != mock;
    for (const Trait trait : values_of<Trait>())
      if (!is(trait, TraitClass::ordinary) &&
          circumstance == (is_neighbour ? unusual_neighbour : name_of(trait)))
        mocks[number].remove(trait);
  }
}

// Nothing if what is left is no valid case.
std::optional<Case> without(Case definition, const std::string& circumstance, const Diagnosis& diagnosis) {
  const auto is_failure = [](const std::string& name) { return name.starts_with(failure_prefix); };
  const bool failure_is_neighbours = std::ranges::none_of(diagnosis.to_try, is_failure);
  if (is_failure(circumstance) || (circumstance == unusual_neighbour && failure_is_neighbours))
    remove_failures(definition);
  if (circumstance == second_loader) definition = with_one_loader(definition);
  remove_traits(definition.drivers, Role::driver, circumstance, diagnosis.mock);
  remove_traits(definition.layers, Role::layer, circumstance, diagnosis.mock);
  DriverTraits left;
  for (const DriverTraits& driver : definition.drivers) left.add(driver);
  if (!left.has(DriverTrait::thread)) remove_steps(definition, Op::wake_driver_thread);
  if (!left.has(DriverTrait::interposer)) remove_steps(definition, Op::interpose);
  std::optional<Case> valid = as_read_back(definition);
  if (!valid) return std::nullopt;
  // Unsetting a switch also takes one away that --env has set.
  valid->unset = definition.unset;
  for (const auto& [name, variable] : switch_circumstances)
    if (circumstance.starts_with(name)) valid->unset.emplace_back(variable);
  return valid;
}

// What is not needed stays out of the later runs, since each of two circumstances may be enough by itself.
void try_circumstances(Diagnosis& diagnosis, Case definition, Engine& engine) {
  Signature& signature = diagnosis.signature;
  Circumstances& needs = signature.needs.emplace();
  for (const std::string& circumstance : diagnosis.to_try) {
    const std::optional<Case> plainer = without(definition, circumstance, diagnosis);
    if (!plainer) continue;
    const Judgement judgement = judge(engine.run_plainly(*plainer));
    const auto again = std::ranges::find_if(judgement.findings, [&](const Finding& found) {
      return found.diagnosis.signature.is_same_check(signature) && found.diagnosis.mock == diagnosis.mock;
    });
    if (again != judgement.findings.end()) {
      definition = *plainer;
      if (again->diagnosis.signature.mistake != signature.mistake) signature.mistake.clear();
    } else if (!judgement.checked.empty()) {
      needs.insert(circumstance);
    }
  }
}

struct CaseFinding {
  Diagnosis* diagnosis;
  const CaseResult* result;
  const Case* definition;

  auto plainness() const { return std::pair(diagnosis->to_try.size(), result->size); }
};

// The findings all have the same check and place. The plainest are tried, and answer for those that they
// explain.
void find_needs_among(std::vector<CaseFinding>& findings, Engine& engine) {
  std::ranges::stable_sort(findings, {}, &CaseFinding::plainness);
  std::vector<std::pair<std::string, const Signature*>> tried;  // each with the mistake that it had before
  for (const CaseFinding& finding : findings) {
    Signature& signature = finding.diagnosis->signature;
    const auto answer = std::ranges::find_if(tried, [&](const auto& one) {
      const Circumstances& needs = one.second->needs.value();
      return one.first == signature.mistake && std::ranges::includes(signature.present, needs);
    });
    if (answer != tried.end()) {
      signature.needs = answer->second->needs;
      signature.mistake = answer->second->mistake;
    } else if (finding.result->is_intermittent()) {
      signature.needs.emplace();  // that it goes would prove nothing
    } else {
      tried.emplace_back(signature.mistake, &signature);
      try_circumstances(*finding.diagnosis, *finding.definition, engine);
    }
  }
}

}  // namespace

void find_needs(Results& results, const std::vector<Case>& cases, Engine& engine, unsigned jobs) {
  std::map<std::string, const Case*> by_id;
  for (const Case& one : cases) by_id[one.id] = &one;
  std::vector<std::vector<CaseFinding>> groups;
  for (CaseResult& result : results.cases)
    for (Finding& finding : result.findings) {
      if (finding.declared || !by_id.contains(result.id)) continue;
      auto group = std::ranges::find_if(groups, [&](const std::vector<CaseFinding>& members) {
        return members[0].diagnosis->signature.is_same_check(finding.diagnosis.signature);
      });
      if (group == groups.end()) group = groups.emplace(groups.end());
      group->push_back({&finding.diagnosis, &result, by_id.at(result.id)});
    }
  in_parallel(groups.size(), jobs, [&](std::size_t index) { find_needs_among(groups[index], engine); });
}

}  // namespace clshutdown
