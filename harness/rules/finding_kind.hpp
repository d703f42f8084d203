// The kinds of finding. Each is defined in the file of the rule that reports it.
#pragma once

#include <deque>
#include <string_view>

namespace clshutdown {

struct FindingKind {
  const char* name;
  // A crash, a hang, or a use of dead code or memory. Only damage can be softened by a scenario's level.
  bool is_damage = false;
  // A pattern for the finding's details. {event} is the offending event, {blamed} the blamed module, and
  // {when} what the thread was doing.
  const char* message;
  // It must hold for every bug that can give this finding, and is left out otherwise. {CHECK?text} is for one
  // check only.
  const char* remedy = "";
  // A pattern that tells apart the checks of this kind. Each is a cause of its own.
  const char* check = "";
  // A pattern for what the check failed on, such as {entry}. One bug may affect many items.
  const char* item = "";
};

const std::deque<FindingKind>& all_kinds();
// Null if this version has no such kind.
const FindingKind* find_kind(std::string_view name);

namespace kinds {

const FindingKind& define(const FindingKind& kind);

// Those that are named outside their rule's file.
extern const FindingKind& crash;
extern const FindingKind& failure_leak;
extern const FindingKind& hang;
extern const FindingKind& entered_ended_layer;
extern const FindingKind& checker_report;
extern const FindingKind& wrong_result;
extern const FindingKind& unloaded_without_consent;
extern const FindingKind& left_dangling;
extern const FindingKind& left_mapped;
extern const FindingKind& no_platform_error;
extern const FindingKind& old_layer_left_out;
extern const FindingKind& leak;
extern const FindingKind& assertion_failed;
extern const FindingKind& call_not_delivered;
extern const FindingKind& called_closed_loader;
extern const FindingKind& called_null_entry;
extern const FindingKind& wrote_freed;
extern const FindingKind& wrote_outside;
extern const FindingKind& table_failed_in_deinit;
extern const FindingKind& table_failed_in_atexit;
extern const FindingKind& layer_left_out;
extern const FindingKind& layer_bypassed;
extern const FindingKind& wrong_default;
extern const FindingKind& instance_left;
extern const FindingKind& wrong_layer_start;
extern const FindingKind& platform_left_out;
extern const FindingKind& pinned;
extern const FindingKind& lost_a_race;
extern const FindingKind& complaint;
extern const FindingKind& late_call;
extern const FindingKind& call_after_loader;
extern const FindingKind& refused_after_loader;
extern const FindingKind& callback_left;

}  // namespace kinds
}  // namespace clshutdown
