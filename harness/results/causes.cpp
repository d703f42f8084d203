#include "results/causes.hpp"

#include "text/compose.hpp"

namespace clshutdown {
namespace {

struct Occurrence {
  std::size_t row;
  const CaseResult* result;
  Finding* finding;

  const Signature& signature() const { return finding->diagnosis.signature; }
};

using Occurrences = std::vector<Occurrence>;

template <class Things, class Key>
void sort_by(Things& things, Key key) {
  std::stable_sort(things.begin(), things.end(),
                   [&](const auto& one, const auto& other) { return key(one) < key(other); });
}

// The plainest signatures come first, so that each takes in those that it explains.
std::vector<Occurrences> grouped(Occurrences all) {
  sort_by(all, [](const Occurrence& one) {
    return std::tuple(one.signature().suspects.size(), one.signature().spot.empty(), one.signature().id());
  });
  std::vector<Occurrences> groups;
  for (const Occurrence& one : all) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Occurrences& members) {
      return members.front().signature().explains(one.signature());
    });
    if (group == groups.end()) group = groups.emplace(groups.end());
    group->push_back(one);
  }
  return groups;
}

auto rank_as_example(const Occurrence& one) {
  const Rule* rule = find_rule(one.finding->rule);
  return std::tuple(!one.finding->known.empty(), one.finding->level, one.signature().suspects.size(),
                    one.result->is_intermittent(), one.result->size, one.finding->event, one.row,
                    rule && rule->classes.has(RuleClass::covers_every_crash));
}

Cause cause_of(Occurrences group) {
  Cause cause{.id = group.front().signature().id(), .signature = group.front().signature()};
  sort_by(group, rank_as_example);
  cause.finding = *group.front().finding;
  cause.row = group.front().row;
  std::set<std::string> seen;
  for (const Occurrence& one : group) {
    if (!seen.insert(one.result->id).second) continue;
    cause.cases.push_back(one.result->id);
    cause.programs += one.result->occurrences;
  }
  return cause;
}

}  // namespace

void find_causes(Results& results) {
  Occurrences all;
  for (std::size_t row = 0; row < results.cases.size(); ++row)
    for (Finding& finding : results.cases[row].findings)
      if (!finding.declared) all.push_back({row, &results.cases[row], &finding});
  results.causes.clear();
  std::map<std::string, int> namesakes;
  for (const Occurrences& group : grouped(std::move(all))) {
    Cause& cause = results.causes.emplace_back(cause_of(group));
    if (const int number = ++namesakes[cause.id]; number > 1) cause.id += compose("/{}", number);
    for (const Occurrence& one : group) one.finding->cause = cause.id;
  }
  sort_by(results.causes, [](const Cause& cause) {
    return std::tuple(!cause.finding.known.empty(), cause.finding.level, -std::ssize(cause.cases), cause.id);
  });
}

void trace_cause(Cause& cause, const CaseResult& result, Case definition, Engine& engine) {
  Diagnosis& first = cause.finding.diagnosis;
  if (!first.trace.is_wanted() || cause.finding.kind == kinds::hang.name) return;
  definition.trace = first.trace;
  for (int tries = result.is_intermittent() ? 3 : 1; tries > 0; --tries)
    for (Finding& again : judge(engine.run_plainly(definition)).findings) {
      const Signature& seen = again.diagnosis.signature;
      // With a guard, a write to freed memory has become a crash, which other rules report too.
      if (seen.what != first.signature.what || seen.function != first.signature.function ||
          (again.rule != cause.finding.rule && first.trace.guarded_size == 0))
        continue;
      if (again.diagnosis.stacks.size() >= first.stacks.size())
        first.stacks = std::move(again.diagnosis.stacks);
      return;
    }
}

Verdict verdict_of(const Cause& cause, bool strict) {
  return cause.finding.fails(strict) ? Verdict::fail : Verdict::warn;
}

}  // namespace clshutdown
