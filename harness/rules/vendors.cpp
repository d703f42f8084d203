// Rules about a vendor's driver or layer, which is seen from outside only.
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "rules/growth.hpp"
#include "text/demangle.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& malformed = define({
    .name = "malformed",
    .message = "the driver is malformed: {flaw}",
    .remedy = "Give the driver what cl_khr_icd asks of it.",
    .check = "{flaw}",
});
const FindingKind& stale_data = define({
    .name = "stale-data",
    .message = "the {object} does not carry the dispatch data that the platform {set_again?has after a "
               "second set call|was given}",
    .remedy =
        "Copy the platform's current dispatch data into every object that is returned, cached ones too.",
    .item = "{object}",
});
const FindingKind& left_behind = define({
    .name = "left-behind",
    .message = "{event}{more?, and {more} more}",
    .remedy = "{thread?Stop and join the thread|Take it back} before the library is unloaded.{variable? "
              "setenv makes a copy of the string, and putenv does not.}",
    .check = "{what}",
    .item = "{function}",
});
const FindingKind& still_held = define({
    .name = "still-held",
    .message = "{event}, and {holding}",
    .remedy = "Take back what the library has handed to the holder, before the library is unloaded.",
    .item = "{holder}",
});
const FindingKind& pinned = define({
    .name = "pinned",
    .message = "{event}",
    .remedy = "Link without -z nodelete, and compile with -fno-gnu-unique.",
});
const FindingKind& sigpipe_changed = define({
    .name = "sigpipe-changed",
    .message = "the program ignored SIGPIPE, and OpenCL changed that",
    .remedy = "Leave the handling of SIGPIPE to the program.",
});
const FindingKind& handlers_lost = define({
    .name = "handlers-lost",
    .message = "the program's own handlers no longer run for {signals}",
    .remedy = "Install no signal handler, or pass the signal on to the one that was there.",
    .item = "{signal}",
});
const FindingKind& handlers_race = define({
    .name = "handlers-race",
    .message = "the program does not survive its own {signals} when two threads fault at once",
    .remedy = "Install no handler for faults, or one that stays in place and calls the program's. With "
              "SA_RESETHAND, the second fault finds no handler.",
    .item = "{signal}",
});

}  // namespace kinds

namespace {

// The driver whose loader the client that recorded the event acts as.
Module driver_of(const History& history, const Event& event) { return history.modules[event.module].source; }

Outcome driver_is_well_formed(const History& history) {
  Outcome outcome = held_if(history.first<ClaimRead>());
  for (const auto& flaw : history.all<FlawFound>())
    outcome.add(
        broken(flaw, driver_of(history, flaw), kinds::malformed, {{"flaw", std::string(flaw.flaw.view())}}));
  return outcome;
}

Outcome objects_carry_dispatch_data(const History& history) {
  Outcome outcome = held_if(history.first<ObjectSeen>());
  for (const auto& seen : history.all<ObjectSeen>())
    if (!seen.carries_data)
      outcome.add(broken(
          seen, driver_of(history, seen), kinds::stale_data,
          {{"object", name_of(seen.object)}, {"set_again", truth(history.last_before<DataOffered>(seen))}}));
  return outcome;
}

// Whether the last close before the event unmapped the vendor's library after it had been in use.
bool had_gone(const History& history, Module vendors, const Event& event) {
  const auto* close = history.last_before<CloseEnded>(event);
  const auto* claim = history.first<ClaimRead>();
  return close && !close->mapped.has(vendors) &&
         (was_taken(history, vendors, *close) || (claim && claim->is_idle));
}

std::string function_at(const History& history, const Location& place) {
  const SourceLines lines = history.modules[place.module].lines_at(place);
  return lines.empty() ? "" : bare_name(lines.back().function);
}

bool is_of_opencl(const History& history, Module module) {
  const Module party = party_behind(history, module);
  return party != Module::none && !is_client(history.role(party));
}

// The probe gives a library under test all that has gone with it, and that may be a driver with its own
// libraries.
Module leaver_of(const History& history, const LeftBehind& left) {
  return history.header.watched && is_of_opencl(history, left.place.module)
             ? party_behind(history, left.place.module)
             : left.target;
}

// What the first close to leave anything left behind.
std::vector<Violation> leftovers(const History& history, bool assumed) {
  Events<LeftBehind> found;
  std::map<std::pair<Module, Leftover>, std::size_t> counts;
  for (const auto& left : history.all<LeftBehind>()) {
    const bool matters = assumed || (left.dangling && had_gone(history, left.target, left));
    const bool is_of_a_later_close =
        !found.empty() && history.last_before<CloseEnded>(left) != history.last_before<CloseEnded>(found[0]);
    if (!matters || is_of_a_later_close || left.what == Leftover::pointer) continue;
    found.add(left);
    ++counts[{left.target, left.what}];
  }
  std::vector<Violation> violations;
  for (const auto& left : found) {
    const Details details{{"what", name_of(left.what)},
                          {"more", std::to_string(counts[{left.target, left.what}] - 1)},
                          {"function", function_at(history, left.place)}};
    violations.push_back({&left, leaver_of(history, left), kinds::left_behind, details, assumed});
  }
  return violations;
}

bool has_a_name_of_its_own(const History& history, const EventOf<LeftBehind>& pointer) {
  for (const auto& left : history.all<LeftBehind>())
    if (left.what != Leftover::pointer && left.dangling && left.place.module == pointer.place.module &&
        left.place.offset == pointer.place.offset)
      return true;
  return false;
}

// A pointer that may be stale harms no program for certain.
Outcome held_pointers(const History& history, bool assumed) {
  Outcome outcome;
  for (const auto& holding : history.all<HeldBy>()) {
    const auto* left = history.last_before<LeftBehind>(holding);
    if (!left || has_a_name_of_its_own(history, *left) ||
        !(assumed || had_gone(history, left->target, *left)))
      continue;
    // A driver keeps stale words of its callers' stacks. The callbacks that it really holds have a rule of
    // their own.
    if (history.header.watched && is_of_opencl(history, holding.holder)) continue;
    const std::string variable = function_at(history, holding.place);
    const std::string& file = history.name(holding.holder);
    const Details details{{"holding", history.says(holding)},
                          {"may_be_stale", truth(!holding.is_in_use)},
                          {"holder", variable.empty() ? file.substr(0, file.find('.')) : variable}};
    outcome.violations.push_back(
        {left, leaver_of(history, *left), kinds::still_held, details, assumed || !holding.is_in_use});
  }
  return outcome;
}

Outcome unloadable_claim_holds(const History& history) {
  const std::vector<Module> vendors = vendors_of(history);
  if (vendors.empty() || !history.first<CloseEnded>()) return not_applicable();
  // For a driver that makes no claim, everything that stands in the way is listed, also if it stayed mapped.
  const bool assumed = unloads_without_claim(history);
  Outcome outcome{.violations = leftovers(history, assumed)};
  outcome.add(held_pointers(history, assumed));
  if (const auto* pinned = history.first<Pinned>(); pinned && assumed)
    outcome.violations.push_back({pinned, pinned->target, kinds::pinned, {}, true});
  return outcome;
}

Outcome leaks(const History& history) {
  const std::vector<Growth> growth = steady_growth(history);
  if (growth.empty()) return held_if(was_measured(history, Resource::heap_blocks));
  return broken_by_subject(history, *growth.front().last_count, kinds::leak, details_of(growth));
}

// Through a loader, growth is the subject's only if neither the loader nor the client has any.
bool only_the_subject_can_leak(const History& history) {
  return !growth_of(history, Resource::objects) &&
         (has_direct_client(history) ||
          (was_measured(history, Resource::loaders_share) && !growth_of(history, Resource::loaders_share)));
}

Outcome driver_reload_leaks_nothing(const History& history) {
  const std::vector<Module> vendors = vendors_of(history);
  const Events<Measured> counts = history.all<Measured>();
  if (vendors.empty() || counts.empty() || !only_the_subject_can_leak(history)) return not_applicable();
  const auto has_gone = [&](Module vendor) { return had_gone(history, vendor, counts.back()); };
  return unloads_without_claim(history) || std::ranges::all_of(vendors, has_gone) ? leaks(history)
                                                                                  : not_applicable();
}

Outcome released_work_leaks_nothing(const History& history) {
  if (vendors_of(history).empty() || history.first<CloseEnded>() || !only_the_subject_can_leak(history))
    return not_applicable();
  for (const auto& step : history.all<StepTaken>()) {
    const auto* before = history.last_before<StepTaken>(step);
    if (step.op == Op::measure && (!before || before->op != Op::release_all)) return not_applicable();
  }
  return leaks(history);
}

Outcome host_signals_stay(const History& history) {
  for (const auto& check : history.all<SignalChecked>())
    if (!check.ignored) return broken_by_subject(history, check, kinds::sigpipe_changed);
  return held_if(history.first<SignalChecked>());
}

Outcome lost_handlers(const History& history, bool on_two_threads, const FindingKind& kind) {
  Events<HandlerChecked> lost;
  std::vector<std::string> signals;
  for (const auto& check : history.all<HandlerChecked>()) {
    if (check.runs || check.on_two_threads != on_two_threads) continue;
    lost.add(check);
    signals.push_back(describe_signal(check.signal, history.header.system));
  }
  Outcome outcome = held_if(history.first<HandlerChecked>());
  for (std::size_t index = 0; index < lost.size(); ++index)
    outcome.add(broken_by_subject(history, lost[index], kind,
                                  {{"signals", join(signals, ", ")}, {"signal", signals[index]}}));
  return outcome;
}

Outcome host_handlers_run(const History& history) {
  Outcome outcome = lost_handlers(history, false, kinds::handlers_lost);
  outcome.add(lost_handlers(history, true, kinds::handlers_race));
  return outcome;
}

}  // namespace

Rules vendor_rules() {
  return {
      {.id = "driver-is-well-formed",
       .level = Level::spec,
       .holds = "a driver has the functions, tags and platform answers that a loader asks for",
       .basis = "cl_khr_icd, \"Adding a Vendor Library\"" CLSHUTDOWN_INFORMATIVE,
       .check = driver_is_well_formed},
      {.id = "objects-carry-dispatch-data",
       .level = Level::spec,
       .holds = "every object that an ICD2 driver returns, cached root devices too, carries the platform's "
                "current dispatch data",
       .basis = "cl_khr_icd, \"Inferring Vendors From Function Call Arguments\"" CLSHUTDOWN_INFORMATIVE,
       .check = objects_carry_dispatch_data},
      {.id = "unloadable-claim-holds",
       .level = Level::safety,
       .holds = "once a driver, layer or library is unloaded, no thread, handler or table of the process "
                "points into it, and no pointer that a library which stays can reach (advisory under "
                "--assume-unloadable, and for a pointer that is not known to be in use)",
       .basis = "no specification says what an unloadable library must clean up; the program crashes when "
                "such code "
                "next runs",
       .check = unloadable_claim_holds,
       .classes = {RuleClass::judges_programs}},
      {.id = "driver-reload-leaks-nothing",
       .level = Level::advisory,
       .holds = "heap, address space, threads, handles, mappings, processes, timers and exit handlers do not "
                "grow each time that a driver or layer is loaded and unloaded",
       .basis = "good practice; no specification forbids a leak",
       .check = driver_reload_leaks_nothing},
      {.id = "released-work-leaks-nothing",
       .level = Level::advisory,
       .holds = "none of those grows each time that a program makes a context or builds a program, and "
                "releases everything",
       .basis = "good practice; no specification forbids a leak",
       .check = released_work_leaks_nothing},
      {.id = "host-handlers-run",
       .level = Level::safety,
       .holds = "a signal handler that the program installed before it used OpenCL still runs, if need be "
                "through the library's own, and also when two threads fault at once",
       .basis = "no specification demands this, but the program can no longer save its work, reload or "
                "report a crash when that signal "
                "comes, and one that faults on purpose, as a JVM does, is killed",
       .check = host_handlers_run},
      {.id = "host-signals-stay",
       .level = Level::safety,
       .holds = "a signal that the program ignores is still ignored after it has used OpenCL",
       .basis = "no specification demands this, but a program that ignores SIGPIPE is killed by its next "
                "write to a closed socket",
       .check = host_signals_stay},
  };
}

}  // namespace clshutdown
