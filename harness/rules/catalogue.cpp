#include "rules/rule.hpp"

namespace clshutdown {

namespace {

std::deque<FindingKind>& defined_kinds() {
  static std::deque<FindingKind> kinds;
  return kinds;
}

}  // namespace

const FindingKind& kinds::define(const FindingKind& kind) { return defined_kinds().emplace_back(kind); }
const std::deque<FindingKind>& all_kinds() { return defined_kinds(); }

const FindingKind* find_kind(std::string_view name) { return find_by(all_kinds(), &FindingKind::name, name); }

const Rules& all_rules() {
  static const Rules rules = [] {
    Rules all;
    for (const Rules& part :
         {crash_rules(), unloading_rules(), leak_rules(), routing_rules(), call_rules(), own_answer_rules(),
          layer_rules(), discovery_rules(), host_rules(), proposed_rules(), vendor_rules(), work_rules(),
          client_rules(), program_rules(), provoked_rules(), object_rules(), library_rules()})
      append(all, part);
    return all;
  }();
  return rules;
}

const Rule* find_rule(std::string_view id) { return find_by(all_rules(), &Rule::id, id); }

std::vector<std::string> rule_ids(std::optional<RuleClass> wanted) {
  std::vector<std::string> ids;
  for (const Rule& rule : all_rules())
    if (!wanted || rule.classes.has(*wanted)) ids.emplace_back(rule.id);
  return ids;
}

}  // namespace clshutdown
