#include "baseline/revisions.hpp"

#include "diagnosis/mistakes.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {
namespace {

// From that revision on, the rule makes fewer findings where a vendor's library or a program is judged.
struct Withdrawal {
  int revision;
  std::string_view rule;
  bool for_a_loader_too = false;
};

constexpr Withdrawal withdrawals[] = {
    {1, "ends-cleanly"},  // a handled fault, a fault in the probe, a layer that tripped over a mock's answer
    {1, "no-call-into-dead-code"},       // likewise
    {1, "memory-stays-in-bounds"},       // likewise
    {1, "checker-is-quiet"},             // outputs that a mock left unwritten
    {1, "host-signals-stay"},            // a handler that keeps SIGPIPE harmless
    {1, "unloadable-claim-holds"},       // a thread that was already ending
    {1, "no-unload-during-exit", true},  // a dlclose that unmaps nothing
};

bool is_about_a_loader_alone(const BaselineEntry& entry, const std::string& case_id) {
  const std::string family = family_of(case_id);
  const bool has_another_part =
      family == "driver" || family == "workload" || family == "vendor-layer" || family == "watch";
  return !has_another_part && (entry.cause.empty() || CauseId::parse(entry.cause).party.ends_with("loader"));
}

}  // namespace

bool may_be_withdrawn(const BaselineEntry& entry, const std::string& case_id) {
  const auto applies = [&](const Withdrawal& one) {
    return one.revision > entry.revision && one.rule == entry.rule &&
           (one.for_a_loader_too || !is_about_a_loader_alone(entry, case_id));
  };
  return entry.check.empty() && std::ranges::any_of(withdrawals, applies);
}

// In revision 0 a rule gave only one finding in each case.
bool was_hidden(const BaselineEntry& entry, const Finding& finding, const CaseResult& result) {
  const auto hides_it = [&](const Finding& other) {
    return other.rule == finding.rule && !other.known.empty();
  };
  const bool is_its_bug = entry.cause.empty() ? entry.rule == finding.rule && entry.kind == finding.kind
                                              : entry.is_elsewhere_too(finding);
  return entry.revision == 0 && entry.check.empty() && is_its_bug &&
         std::ranges::any_of(result.findings, hides_it);
}

// Revision 0 named a known mistake by circumstance, and blamed whoever's code was running.
bool was_named_otherwise(const BaselineEntry& entry, const Finding& finding) {
  if (entry.revision != 0 || !entry.check.empty()) return false;
  const CauseId id = CauseId::parse(entry.cause);
  const Signature& signature = finding.diagnosis.signature;
  const bool is_damage = finding.is_damage();
  if (find_mistake(id.what))
    return id.party == signature.party && (is_damage || finding.rule == entry.rule) &&
           signature.mistake.empty();
  const bool blame_has_moved =
      is_damage && id.party != signature.party && (finding.blame == Blame::client || id.party == "driver");
  const bool is_of_a_wrapped_loader =
      id.party == "loader" && signature.party == wrapped_loader && finding.rule == entry.rule;
  const bool was_any_late_call =
      signature.what == kinds::called_closed_loader.name && finding.rule == entry.rule;
  const bool has_joined_another = id.party == signature.party && id.what == finding.kind &&
                                  signature.what != finding.kind && (finding.diagnosis.follows || !is_damage);
  return blame_has_moved || is_of_a_wrapped_loader || was_any_late_call || has_joined_another;
}

}  // namespace clshutdown
