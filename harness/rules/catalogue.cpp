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

const FindingKind* find_kind(std::string_view name) {
  for (const FindingKind& kind : all_kinds())
    if (kind.name == name) return &kind;
  return nullptr;
}

const Rules& all_rules() {
  static const Rules rules = [] {
    Rules all;
    for (const Rules& part :
         {crash_rules(), unloading_rules(), leak_rules(), routing_rules(), call_rules(), own_answer_rules(),
          layer_rules(), discovery_rules(), host_rules(), proposed_rules(), vendor_rules(), work_rules(),
          client_rules(), program_rules(), provoked_rules(), object_rules(), library_rules()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return rules;
}

const Rule* find_rule(std::string_view id) {
  for (const Rule& rule : all_rules())
    if (rule.id == id) return &rule;
  return nullptr;
}

std::vector<std::string> rule_ids() {
  std::vector<std::string> ids;
  for (const Rule& rule : all_rules()) ids.emplace_back(rule.id);
  return ids;
}

std::vector<std::string> rule_ids(RuleClass wanted) {
  std::vector<std::string> ids;
  for (const Rule& rule : all_rules())
    if (rule.classes.has(wanted)) ids.emplace_back(rule.id);
  return ids;
}

}  // namespace clshutdown
