// Rules about a vendor's driver or layer, which is seen from outside only.
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "rules/growth.hpp"

namespace clshutdown {
namespace {

// The driver whose loader the client that recorded the event acts as.
Module driver_of(const History& history, const Event& event) { return history.modules[event.module].source; }

Outcome driver_is_well_formed(const History& history) {
  const auto* flaw = history.first<FlawFound>();
  if (!flaw) return held_if(history.first<ClaimRead>());
  return broken(*flaw, driver_of(history, *flaw), Harm::malformed,
                {{"flaw", std::string(flaw->flaw.view())}});
}

Outcome objects_carry_dispatch_data(const History& history) {
  for (const auto& seen : history.all<ObjectSeen>())
    if (!seen.carries_data)
      return broken(
          seen, driver_of(history, seen), Harm::stale_data,
          {{"object", name_of(seen.object)}, {"set_again", truth(history.last_before<DataOffered>(seen))}});
  return held_if(history.first<ObjectSeen>());
}

// Whether the last close before the event unmapped the vendor's library after it had been in use.
bool had_gone(const History& history, Module vendors, const Event& event) {
  const auto* close = history.last_before<CloseEnded>(event);
  const auto* claim = history.first<ClaimRead>();
  return close && !close->mapped.has(vendors) &&
         (was_taken(history, vendors, *close) || (claim && claim->is_idle));
}

// One violation for each kind of thing that the first close to leave anything left behind.
std::vector<Violation> leftovers(const History& history, bool assumed) {
  std::vector<Violation> violations;
  std::map<std::pair<Module, Leftover>, std::size_t> counts;
  const Event* first_close = nullptr;
  for (const auto& left : history.all<LeftBehind>()) {
    const Event* close = history.last_before<CloseEnded>(left);
    if (!(assumed || (left.dangling && had_gone(history, left.target, left))) ||
        (first_close && close != first_close))
      continue;
    first_close = close;
    if (counts[{left.target, left.what}]++ == 0)
      violations.push_back({&left, left.target, Harm::left_behind, {{"what", name_of(left.what)}}, assumed});
  }
  for (Violation& violation : violations)
    violation.details["more"] =
        std::to_string(counts[{violation.blamed, violation.event->as<LeftBehind>()->what}] - 1);
  return violations;
}

Outcome unloadable_claim_holds(const History& history) {
  const std::vector<Module> vendors = vendors_of(history);
  if (vendors.empty() || !history.first<CloseEnded>()) return not_applicable();
  // For a driver that makes no claim, everything that stands in the way is listed, also if it stayed mapped.
  const bool assumed = unloads_without_claim(history);
  Outcome outcome{.violations = leftovers(history, assumed)};
  if (const auto* pinned = history.first<Pinned>(); pinned && assumed)
    outcome.violations.push_back({pinned, pinned->target, Harm::pinned, {}, true});
  return outcome;
}

// Through a loader, growth could be the loader's.
Outcome driver_reload_leaks_nothing(const History& history) {
  const std::vector<Module> vendors = vendors_of(history);
  const Events<Measured> counts = history.all<Measured>();
  if (vendors.empty() || counts.empty() || !has_direct_client(history) ||
      !(unloads_without_claim(history) || had_gone(history, vendors.front(), counts.back())))
    return not_applicable();
  const std::vector<Growth> growth = steady_growth(history);
  if (growth.empty()) return held_if(was_measured(history, Resource::heap_blocks));
  return broken(*growth.front().last_count, vendors.front(), Harm::leak, details_of(growth));
}

Outcome host_signals_stay(const History& history) {
  for (const auto& check : history.all<SignalChecked>())
    if (!check.ignored) return broken(check, blame_for_damage(history), Harm::sigpipe_changed);
  return held_if(history.first<SignalChecked>());
}

Outcome host_handlers_run(const History& history) {
  std::vector<std::string> signals;
  const Event* first = nullptr;
  for (const auto& check : history.all<HandlerChecked>()) {
    if (check.runs) continue;
    signals.push_back(describe_signal(check.signal, history.header.system));
    if (!first) first = &check;
  }
  if (!first) return held_if(history.first<HandlerChecked>());
  return broken(*first, blame_for_damage(history), Harm::handlers_lost, {{"signals", join(signals, ", ")}});
}

}  // namespace

Rules vendor_rules() {
  return {
      {"driver-is-well-formed", Level::spec,
       "a driver has the functions, tags and platform answers that a loader asks for",
       "cl_khr_icd, \"Adding a Vendor Library\"" CLSHUTDOWN_INFORMATIVE, driver_is_well_formed},
      {"objects-carry-dispatch-data", Level::spec,
       "every object that an ICD2 driver returns, cached root devices too, carries the platform's current "
       "dispatch data",
       "cl_khr_icd, \"Inferring Vendors From Function Call Arguments\"" CLSHUTDOWN_INFORMATIVE,
       objects_carry_dispatch_data},
      {"unloadable-claim-holds", Level::safety,
       "once a driver or layer is unloaded, no thread, handler, environment variable, signal stack or stream "
       "buffer points into it (advisory under --assume-unloadable)",
       "no text says what an unloadable library must clean up; the program crashes when such code next runs",
       unloadable_claim_holds},
      {"driver-reload-leaks-nothing",
       Level::advisory,
       "heap, threads, handles and mappings do not grow each time that a driver is loaded and unloaded",
       "good practice; no text forbids a leak",
       driver_reload_leaks_nothing,
       {},
       "unloadable-claim-holds"},
      {"host-handlers-run", Level::safety,
       "a signal handler that the program installed before it used OpenCL still runs, if need be through the "
       "library's own",
       "no text; the program can no longer save its work, reload or report a crash when that signal comes",
       host_handlers_run},
      {"host-signals-stay", Level::safety,
       "a signal that the program ignores is still ignored after it has used OpenCL",
       "no text; a program that ignores SIGPIPE is killed by its next write to a closed socket",
       host_signals_stay},
  };
}

}  // namespace clshutdown
