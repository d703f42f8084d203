#include "verdict/trust.hpp"

#include "journal/describe.hpp"
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::string with_actor(const History& history, const Event& event) {
  return compose("{} {}", history.name(event.module), history.says(event));
}

// A loader may drop a platform that has refused its dispatch data or met a failure, and then the client has
// none to go on with.
bool was_free_to_list_none(const History& history) {
  for (const auto& set : history.all<DataSet>())
    if (set.code != 0) return true;
  return history.first<FailureInjected>() != nullptr;
}

// By Ctrl-C, a closed pipe or kill, and not by a fault of its own.
bool was_stopped_from_outside(const Ending& ending, System system) {
  constexpr std::uint32_t control_c_exit = 0xC000013A;
  constexpr std::uint32_t linux_crash_signals[] = {4, 5, 6, 7, 8, 11, 31};
  if (system == System::on_windows) return ending.status == control_c_exit;
  return ending.how == Ending::How::signalled && !contains(linux_crash_signals, ending.status);
}

bool is_counting(const Context& context) { return context.step && context.step->op == Op::measure; }

// A subject that has ended a function with a jump is not on the stack. That leaves a call or a close around
// the fault, or the system as the caller of the faulting code.
bool may_come_from_a_subject(const History& history, const EventOf<Faulted>& fault) {
  const Context& context = history.around(fault);
  if (context.call || context.is_closing()) return true;
  const ModuleInfo* caller = nullptr;
  for (const auto& frame : history.stack_after(fault)) {
    const ModuleInfo& module = history.modules[frame.place.module];
    if (module.real || is_static(module.binding)) return true;
    if (!caller && module.id != fault.place.module) caller = &module;
  }
  const bool is_called_by_suite = caller && (is_client(caller->role) || caller->is_probe());
  return !is_counting(context) && !is_called_by_suite;
}

// A mock layer is left out, since it keeps a pointer that the loader has given it.
bool is_fault_of_the_suite(const History& history, const EventOf<Faulted>& fault) {
  const bool was_provoked = fault.site != FaultSite::elsewhere || fault.signal == linux_abort_signal ||
                            unsound_by_design(history) != Module::none;
  if (history.header.watched || was_provoked || may_come_from_a_subject(history, fault)) return false;
  const ModuleInfo& owner = history.modules[fault.place.module];
  return owner.is_probe() || (owner.role == Role::driver && !owner.real) ||
         is_counting(history.around(fault));
}

}  // namespace

std::string harness_failure(const History& history) {
  const Ending& ending = history.ending;
  if (ending.how == Ending::How::not_started) return ending.output;
  if (const Event* failed = history.first<FixtureFailed>()) return history.says(*failed);
  if (history.crash && is_fault_of_the_suite(history, *history.crash))
    return "the suite's own code has crashed, which is a bug in the suite: " + history.says(*history.crash);
  const bool is_silent = history.events.empty() && ending.how == Ending::How::exited &&
                         (!ending.is_crash() || !why_it_did_not_start(ending).empty());
  if (!is_silent) return "";
  return compose("before its first event, the child {}. {}", how_it_ended(ending, history.header.system),
                 trimmed(ending.output));
}

std::string wrong_subject(const History& history) {
  if (!history.header.control_failure.empty())
    return "the same steps fail inside main too: " + history.header.control_failure;
  if (!history.header.failure_with_mocks.empty())
    return (history.header.watched
                ? "with this loader and these drivers the suite's sound library fails too: "
                : "under this loader the suite's sound mocks fail too: ") +
           history.header.failure_with_mocks;
  // A crash or hang is plain to see without the journal. Anything else would rest on events that are missing.
  if (history.ending.journal_flooded && history.ending.has_exited())
    return "the journal overflowed or was written over";
  for (const auto& bound : history.all<Bound>()) {
    const ModuleInfo& wanted = history.modules[history.modules[bound.module].source];
    const bool has_file = wanted.role == Role::loader && !wanted.linked_in && !bound.inner;
    if (bound.target != wanted.id || (has_file && bound.fingerprint != wanted.fingerprint))
      return compose("the calls of {} went to a file other than the planned {}", history.name(bound.module),
                     wanted.name);
  }
  for (const auto& first : history.all<FirstCalled>())
    if (const std::string& stand_in = history.header.stand_in;
        !stand_in.empty() && lower_case(history.modules[first.target].path) != lower_case(stand_in))
      return compose("the calls of {} went to {}, for which --loader could not stand in",
                     history.name(first.module), history.modules[first.target].path);
  for (const auto& blind : history.all<CannotObserve>())
    if (blind.means == Instrument::registry || blind.means == Instrument::loads)
      return with_actor(history, blind);
  return "";
}

std::string ending_missed(const History& history) {
  const Ending& ending = history.ending;
  // A scenario has an ending of its own, and a first call of its library has succeeded before.
  if (history.first<StepTaken>() || ending.has_hung()) return "";
  const std::string how = how_it_ended(ending, history.header.system);
  if (ending.how == Ending::How::unseen || was_stopped_from_outside(ending, history.header.system))
    return compose("the process {}, so its ending was not seen", how);
  const auto* fault = history.crash;
  // Windows does not show whether a handler has dealt with an exception.
  const bool is_certain = fault && (fault->fatal || history.header.system == System::on_linux);
  const bool crashed_earlier = is_certain && !history.during_exit(*fault);
  if ((history.exit && !crashed_earlier) || history.header.lacks_opencl()) return "";
  if (fault && (fault->site == FaultSite::unloaded_code || history.around(*fault).ending)) return "";
  if (!fault && !ending.is_crash()) return compose("the process {} in a way that the probe did not see", how);
  const Call* call = fault ? history.around(*fault).call : nullptr;
  return compose(
      "the program crashed before it ended, {}: {}. That says nothing of how the OpenCL stack ends",
      call ? compose("in {}", call->name()) : "outside OpenCL", fault ? history.says(*fault) : "it " + how);
}

std::string program_failure(const History& history) {
  const Header& header = history.header;
  if (!header.usual_status || header.lacks_opencl() || history.ending.status == *header.usual_status)
    return "";
  return compose("the program failed: it {}. If that is its usual status, give --status {}",
                 how_it_ended(history.ending, header.system), history.ending.status);
}

void Search::add(const History& history) {
  for (const auto& one : history.all<Searched>()) {
    asked = asked || one.for_platform || one.for_device;
    asked_for_device = asked_for_device || one.for_device;
    found_platform = found_platform || one.found_platform;
    found_device = found_device || one.found_device;
  }
}

std::string Search::lack() const {
  if (asked && !found_platform) return "platform";
  return asked_for_device && !found_device ? "device" : "";
}

std::string missing_feature(const History& history) {
  if (const Event* lack = history.first<Lacked>()) return history.says(*lack);
  if (history.header.lacks_opencl() && !history.first<Withheld>())
    return "it never asks for what the case withholds";
  const Event* listed = history.first<PlatformsListed>();
  for (const ModuleInfo& layer : history.modules)
    if (layer.role == Role::layer && listed && !any_is(layer.layer, TraitClass::may_be_left_out) &&
        !history.first<LayerInitialised>(layer.id) && !was_taken(history, layer.id, *listed) &&
        !was_failed(history, layer.id, *listed))
      return compose("the loader does not take {} ({})", layer.name, traits_of(layer));
  if (const auto* armed = history.first<FailureArmed>(); armed && !history.first<FailureInjected>())
    return compose("the probe saw no {} to fail", fallible_name(armed->what));
  if (history.first_step(Op::give_way) && !history.first<Stalled>())
    return "the library makes too few calls on the thread that calls it";
  const bool has_guards = history.first_step(Op::guard_starts) || history.first_step(Op::guard_ends);
  if (has_guards && !history.header.observed.has(Instrument::heap))
    return "a memory checker guards the heap in the probe's place";
  return "";
}

std::string unseen(const History& history) {
  if (history.ending.output_unread && !history.header.observed.has(Instrument::heap))
    return "there was too much output to search it all for the memory checker's reports";
  if (!history.header.unfollowed.empty()) return history.header.unfollowed;
  if (const Event* limit = history.first<LimitReached>()) return "the process " + history.says(*limit);
  for (const Event& event : history.events) {
    const auto* failed = event.as<OpenFailed>();
    if (event.as<CannotObserve>() || event.as<CallsUnseen>() || event.as<StageFailed>() ||
        event.as<StepMissed>() || (event.as<HadNoPlatform>() && !was_free_to_list_none(history)) ||
        (failed && !history.modules[failed->target].missing))
      return with_actor(history, event);
  }
  return "";
}

std::string failed_set_up(const History& history) {
  for (const Call& call : history.calls) {
    if (!call.is_vital() || !call.ended || call.ended->code == 0) continue;
    const auto* set = history.last_before<DataSet>(*call.ended);
    const bool dropped_its_platform = call.ended->code == platform_not_found && set && set->code != 0;
    if (!dropped_its_platform && !was_failed(history, call.began->owner, *call.ended))
      return history.says(*call.ended);
  }
  return "";
}

}  // namespace clshutdown
