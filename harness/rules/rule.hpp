// A rule is a pure function of a history. It is held, broken, or not applicable.
#pragma once

#include <functional>

#include "journal/history.hpp"
#include "rules/finding_kind.hpp"
#include "text/pattern.hpp"

namespace clshutdown {

// From the gravest to the mildest.
enum class Level : std::uint8_t { spec, platform, safety, advisory };
constexpr const char* spellings(Level /*tag*/) { return "spec platform safety advisory"; }

// What a rule reports. The judge makes a finding of it.
struct Violation {
  const Event* event;  // null if the journal is empty
  Module blamed;
  std::reference_wrapper<const FindingKind> kind;
  Details details;
  bool only_advisory = false;  // in these circumstances, whatever the rule's level

  bool is(const FindingKind& other) const { return &kind.get() == &other; }
  bool is_damage() const { return kind.get().is_damage; }
  const char* name() const { return kind.get().name; }
};

// Its details, with those that its event gives.
Details all_details(const Violation& violation, const History& history);
// The one place where a violation becomes words.
std::string describe(const Violation& violation, const History& history);

// What follows that message if the subject's parts were tried alone.
std::string describe_parts_alone(const Details& details);

// A rule reports every violation, so that a known one cannot hide a new one. The judge merges those that are
// alike.
struct Outcome {
  bool applies = true;
  std::vector<Violation> violations;

  bool is_broken() const { return !violations.empty(); }
  void add(const Outcome& more) {
    applies = applies || more.applies;
    append(violations, more.violations);
  }
};

inline Outcome held() { return {}; }
inline Outcome not_applicable() { return {.applies = false}; }
// Held if the journal has anything that could have broken the rule.
inline Outcome held_if(bool was_tested) { return {.applies = was_tested}; }
inline Outcome broken(const Event& event, Module blamed, const FindingKind& kind, Details details = {}) {
  return {.violations = {{&event, blamed, kind, std::move(details)}}};
}

enum class RuleClass : std::uint8_t {
  covers_every_crash,  // any crash or hang breaks it, whichever other rules that breaks too
  judges_control,      // a control run that breaks it has failed
  client_may_declare,  // a scenario may say that its client breaks it on purpose
  advisory_on_linux,
  stands_alone,     // if it is broken, the rest of the journal says nothing of the subject
  needs_scenario,   // only a scenario or a program can break it, so it has no seeded fault
  needs_checker,    // only a memory checker in the child can break it, so it has no seeded fault
  judges_programs,  // it needs no mock and no scenario, and so applies to a watched program or library too
  holds_for_life,   // it applies even to a watched process whose ending was not seen
};

struct Rule {
  const char* id;
  Level level;
  const char* holds;  // completes "It holds when"
  const char* basis;
  Outcome (*check)(const History&);
  Set<RuleClass> classes;

  const char* basis_on_linux = nullptr;  // if it is another

  const char* basis_on(System system) const {
    return system == System::on_linux && basis_on_linux ? basis_on_linux : basis;
  }
};
using Rules = std::vector<Rule>;

const Rules& all_rules();
const Rule* find_rule(std::string_view id);
std::vector<std::string> rule_ids(std::optional<RuleClass> wanted = {});

// How far each text binds. The bases of the rules end with these.
#define CLSHUTDOWN_INFORMATIVE \
  " (the extension is ratified, but this prose stands in an informative appendix)"
#define CLSHUTDOWN_UNRATIFIED " (not ratified)"
#define CLSHUTDOWN_PROPOSED " (proposed, and in no released text)"

// One file each.
Rules crash_rules();
Rules unloading_rules();
Rules routing_rules();
Rules call_rules();
Rules own_answer_rules();
Rules leak_rules();
Rules host_rules();
Rules proposed_rules();
Rules layer_rules();
Rules discovery_rules();
Rules vendor_rules();
Rules work_rules();
Rules client_rules();
Rules program_rules();
Rules provoked_rules();
Rules object_rules();
Rules library_rules();

}  // namespace clshutdown
