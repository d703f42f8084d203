#include "results/causes.hpp"

#include "diagnosis/circumstances.hpp"
#include "diagnosis/mistakes.hpp"
#include "results/grouping.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

auto rank_as_example(const Occurrence& one, const std::string& what) {
  const Rule* rule = find_rule(one.finding->rule);
  return std::tuple(!one.finding->known.empty(), !one.finding->grown.empty(), !one.finding->breaks_a_limit,
                    one.finding->level, one.signature().what != what, one.signature().present.size(),
                    one.result->is_intermittent(), one.result->size, one.finding->event, one.row,
                    rule && rule->classes.has(RuleClass::covers_every_crash));
}

Cause cause_of(Occurrences group) {
  const Signature signature = shared_signature(group);
  Cause cause{.id = signature.id().text(), .signature = signature};
  std::ranges::stable_sort(group, {},
                           [&](const Occurrence& one) { return rank_as_example(one, signature.what); });
  cause.finding = *group.front().finding;
  cause.row = group.front().row;
  std::set<std::string> seen;
  for (const Occurrence& one : group) {
    if (one.finding->kind == cause.finding.kind)
      cause.finding.items.insert(one.finding->items.begin(), one.finding->items.end());
    if (!seen.insert(one.result->id).second) continue;
    cause.cases.push_back(one.result->id);
    cause.programs += one.result->occurrences;
  }
  return cause;
}

// Whether it takes a driver or layer that misbehaves, or a call that fails.
bool needs_bad_luck(const Cause& cause) {
  const Circumstances needs = cause.signature.needs.value_or(Circumstances{});
  return needs.size() > needs.count(second_loader);
}

// What is new comes first. Among the failures, and again among the warnings, a crash or a hang precedes a
// broken sentence, and one that an ordinary program meets precedes the others.
auto rank_of(const Cause& cause) {
  const Finding& finding = cause.finding;
  return std::tuple(!finding.known.empty(), !finding.grown.empty(), finding.level == Level::advisory,
                    !finding.is_damage(), finding.level != Level::safety, finding.level,
                    needs_bad_luck(cause), -std::ssize(cause.cases), cause.id);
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
  std::ranges::stable_sort(results.causes, {}, rank_of);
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

// The finding that is shown may have joined one of another kind.
std::string remedy_of(const Cause& cause) {
  const FindingKind* kind = find_kind(cause.finding.kind);
  Signature shown = cause.signature;
  if (kind && !kind->is_damage) shown.what = kind->name;
  return remedy_for(shown);
}

Verdict verdict_of(const Cause& cause, bool strict) {
  return cause.finding.fails(strict) ? Verdict::fail : Verdict::warn;
}

}  // namespace clshutdown
