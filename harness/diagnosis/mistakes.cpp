#include "diagnosis/mistakes.hpp"

#include "diagnosis/circumstances.hpp"
#include "diagnosis/stacks.hpp"
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

const EventOf<Faulted>* fault_at(const Violation& violation, FaultSite site) {
  const auto* fault = violation.event->as<Faulted>();
  return fault && fault->site == site ? fault : nullptr;
}

// Whether the loader was serving a call. A look-up of a function is a step, and no call of the journal's.
bool is_at_clients_request(const History& history, const Event& event) {
  const Context& context = history.around(event);
  return context.call ||
         (context.step && is(context.step->op, StepClass::opencl) && context.finalising == Module::none);
}

// What a mock, the client or the probe last recorded on that thread.
const Event* just_before(const Event& event, const History& history) {
  for (std::size_t at = event.at; at-- > 0;)
    if (const Event& earlier = history.events[at];
        earlier.thread == event.thread && !is(earlier.kind, EventClass::frame))
      return &earlier;
  return nullptr;
}

// The driver's refusal of the last set call for one of its platforms, in this load.
const Event* standing_refusal(const History& history, Module driver, const Event& now) {
  std::set<std::uint64_t> platforms;
  for (const auto* set = history.last_before<DataSet>(now, driver); set;
       set = history.last_before<DataSet>(*set, driver))
    if (platforms.insert(set->platform).second && set->code != 0 && is_of_this_load(history, *set, now))
      return set;
  return nullptr;
}

// Without the data that it has offered, a loader follows null or what an earlier load has freed. It does that
// right after the refusal, or else in a call on an object of that driver.
const Event* ignores_refused_set(const Violation& violation, const History& history) {
  constexpr std::uint64_t near_null = 65536;
  const Event& event = *violation.event;
  const auto* fault = event.as<Faulted>();
  const bool follows_dead_data =
      fault && (fault->site == FaultSite::freed_memory || fault->address < near_null);
  if (history.role(violation.blamed) != Role::loader) return nullptr;
  if (violation.is(kinds::call_not_delivered))
    return standing_refusal(history, mock_concerned(violation, history), event);
  if (!follows_dead_data) return nullptr;
  const Event* last = just_before(event, history);
  if (last && last->as<FailureInjected>() && last->as<FailureInjected>()->target == Module::none)
    return nullptr;
  if (last && last->as<DataSet>()) return last->as<DataSet>()->code != 0 ? last : nullptr;
  const auto* call = last ? last->as<CallBegan>() : nullptr;
  return call && call->owner != Module::none ? standing_refusal(history, call->owner, event) : nullptr;
}

bool has_set_data(const History& history, Module loader, const Event& before) {
  for (const auto& set : history.all<DataSet>())
    if (set.at < before.at && set.code == 0 && loader_at(history, &set) == loader) return true;
  return false;
}

const Event* frees_shared_data(const Violation& violation, const History& history) {
  const auto* fault = fault_at(violation, FaultSite::freed_memory);
  if (!fault || !is_at_clients_request(history, *fault) || history.role(fault->target) != Role::loader)
    return nullptr;
  return fault->target != loader_at(history, fault) && has_set_data(history, fault->target, *fault) ? fault
                                                                                                    : nullptr;
}

const Event* frees_under_a_call(const Violation& violation, const History& history) {
  const auto* fault = fault_at(violation, FaultSite::freed_memory);
  const Call* call = fault ? history.around(*fault).call : nullptr;
  if (!call || history.role(fault->target) != Role::loader || !history.during_exit(*fault)) return nullptr;
  const bool was_under_way = !history.during_exit(*call->began) && fault->thread != history.exit->thread;
  return was_under_way && history.last_before<Finalising>(*fault, fault->target) ? fault : nullptr;
}

// Whether the way to the harm leads through that layer.
bool passes_through(Module layer, const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  if (mock_concerned(violation, history) == layer) return true;
  const auto* fault = event.as<Faulted>();
  if (!(fault && fault->site != FaultSite::elsewhere) && !violation.is(kinds::wrong_default)) return false;
  if (fault && (fault->target == layer || history.around(event).in_layer_end)) return true;
  const Call* call = history.around(event).call;
  const Event* entered = history.last_before<LayerCalled>(event, layer);
  return call && entered && entered->at > call->began->at;
}

// The layer passes every call to the later loader, which has other platforms and ends at another time.
const Event* shares_a_layer(const Violation& violation, const History& history) {
  const bool may_follow = violation.is_damage() || violation.is(kinds::table_failed_in_deinit) ||
                          violation.is(kinds::table_failed_in_atexit) || violation.is(kinds::wrong_default);
  if (!may_follow) return nullptr;
  for (const auto& started : history.all<LayerInitialised>()) {
    const auto* earlier = history.last_before<LayerInitialised>(started, started.module);
    if (started.at > violation.event->at || started.code != 0 || !earlier || earlier->code != 0) continue;
    const Event* ended = history.last_before<LayerEnding>(started, started.module);
    const bool was_in_use =
        (!ended || ended->at < earlier->at) && loader_at(history, earlier) != loader_at(history, &started);
    if (was_in_use && passes_through(started.module, violation, history)) return &started;
  }
  return nullptr;
}

// Of the module in whose unloaded code the violation lies, if that has the role.
const Event* unloading_behind(const Violation& violation, const History& history, Role role) {
  const auto* fault = fault_at(violation, FaultSite::unloaded_code);
  return fault && history.role(fault->target) == role && history.role(violation.blamed) == Role::loader
             ? unloading_of(history, fault->target, *fault)
             : nullptr;
}

// Another library may have taken the addresses of a mock whose thread was still running.
const Event* unloading_under_its_thread(const Violation& violation, const History& history) {
  const Event& fault = *violation.event;
  const bool is_clients_thread =
      fault.thread == 0 || history.around(fault).step || history.around(fault).call;
  if (!fault.as<Faulted>() || is_clients_thread || history.role(violation.blamed) != Role::loader)
    return nullptr;
  for (const auto& request : history.all<UnloadRequested>())
    if (request.at < fault.at && history.modules[request.target].driver.has(DriverTrait::thread))
      return &request;
  return nullptr;
}

// A driver that the loader goes on to list was not rejected.
bool is_listed_afterwards(const History& history, const EventOf<UnloadRequested>& request) {
  for (const auto& seen : history.all<PlatformSeen>())
    if (seen.target == request.target && seen.at > request.at) return true;
  return false;
}

const Event* unloads_rejected_driver(const Violation& violation, const History& history) {
  const Event* unloading = unloading_behind(violation, history, Role::driver);
  if (!unloading) unloading = unloading_under_its_thread(violation, history);
  const auto* request = unloading ? unloading->as<UnloadRequested>() : nullptr;
  return request && is_at_clients_request(history, *request) && !is_listed_afterwards(history, *request)
             ? request
             : nullptr;
}

const Event* unloads_under_exit(const Violation& violation, const History& history) {
  for (const Role role : {Role::driver, Role::layer})
    if (const Event* unloading = unloading_behind(violation, history, role);
        unloading && history.during_exit(*unloading) && unloading->thread != history.exit->thread)
      return unloading;
  return nullptr;
}

const Event* leaves_a_layer_behind(const Violation& violation, const History& history) {
  const auto* ending = history.last_before<LayerEnding>(*violation.event);
  const bool is_in_exit_handler =
      history.around(*violation.event).in_layer_end && ending && !ending->in_deinit;
  return is_in_exit_handler ? unloading_behind(violation, history, Role::loader) : nullptr;
}

// The control run has shown that one thread alone gets through the same stages.
const Event* races_with_itself(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const bool is_harm =
      violation.is_damage() || violation.is(kinds::wrong_result) || violation.is(kinds::lost_a_race);
  const auto* step = history.last_before<StepTaken>(event);
  const bool is_in_race = step && step->op == Op::race_stages && !history.during_exit(event);
  return is_harm && is_in_race && is_vendors(history.modules[violation.blamed]) ? &event : nullptr;
}

const Event* ends_under_a_call(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const bool is_beside_exit =
      history.during_exit(event) && event.thread != history.exit->thread && !history.first<Forked>();
  const bool is_harm = violation.is(kinds::crash) || violation.is(kinds::wrong_result);
  const auto* step = history.around(event).step;
  // A busy thread stops recording its steps, so that it does not fill the journal.
  const bool is_programs_thread = step ? step->hook == Hook::thread : is_on_clients_thread(history, event);
  return is_harm && is_beside_exit && is_programs_thread && is_vendors(history.modules[violation.blamed])
             ? &event
             : nullptr;
}

// An experiment takes this back if the finding stays without that trait.
const Event* misreads_extension_names(const Violation& violation, const History& history) {
  const bool is_about_consent =
      violation.is(kinds::unloaded_without_consent) || violation.is(kinds::platform_left_out);
  const DriverTraits& driver = history.modules[mock_concerned(violation, history)].driver;
  return is_about_consent && any_is(driver, TraitClass::near_miss) ? violation.event : nullptr;
}

// Earlier work may also have left its poison in a block that is live, so there must have been a release.
bool follows_a_release(const Event& fault, const History& history) {
  const auto is_earlier_release = [&](const Call& call) {
    return call.is_release() && call.began->at < fault.at;
  };
  for (const auto& freed : history.all<FreedAtWork>())
    if (freed.thread == fault.thread) return std::ranges::any_of(history.calls, is_earlier_release);
  return false;
}

const Event* thread_outlives_statics(const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  if (fault_at(violation, FaultSite::unloaded_code) || follows_a_release(event, history)) return nullptr;
  const bool is_own_thread = event.as<Faulted>() && history.during_exit(event) &&
                             event.thread != history.exit->thread && !history.around(event).step &&
                             !history.first<Forked>() && !is_on_clients_thread(history, event);
  return is_own_thread && is_vendors(history.modules[violation.blamed]) ? &event : nullptr;
}

// An experiment takes this back if the finding stays without the other loader.
const Event* opens_another_loader(const Violation& violation, const History& history) {
  const Event* opening = opening_of_another_loader(history, *violation.event);
  return opening && opening->module == violation.blamed ? opening : nullptr;
}

constexpr Mistake mistakes[] = {
    {.name = "opens-another-loader",
     .find = opens_another_loader,
     .remedy = "Do not look the loader up by its name, which another copy in the process has too. Call its "
               "own functions directly.",
     .shows_anywhere = true},
    {.name = "ignores-refused-set",
     .find = ignores_refused_set,
     .remedy = "Check what clIcdSetPlatformDispatchDataKHR returns, and drop a platform that has refused. "
               "The program then does without that platform.",
     .shows_anywhere = true},
    {.name = "frees-shared-data",
     .find = frees_shared_data,
     .remedy = "Never follow an object's dispatch data. Use it as a key to this loader's own tables, and if "
               "a platform has data already, set that again. This costs a look-up in each call; merely not "
               "freeing the data would lose it on each reload."},
    {.name = "frees-under-a-call",
     .find = frees_under_a_call,
     .remedy = "Free nothing at exit: another thread may be in a call, and the system takes the memory back. "
               "A leak checker then lists it as still reachable. docs/endings.md says how to tell an exit "
               "from an unloading."},
    {.name = "shares-a-layer",
     .find = shares_a_layer,
     .remedy = "Leave the layers alone while another loader in the process has them: a layer can serve only "
               "one. Loaders can agree on that through a lock of the process's own. The later loader's calls "
               "then pass no layer.",
     .shows_anywhere = true},
    {.name = "unloads-rejected-driver",
     .find = unloads_rejected_driver,
     .remedy = "Keep a driver loaded once it has run, even if it is rejected. It may have started threads. "
               "This costs its memory for the life of the process.",
     .shows_anywhere = true},
    {.name = "unloads-under-exit",
     .find = unloads_under_exit,
     .remedy =
         "Unload nothing while another thread is exiting, since that thread may be in an exit handler. An "
         "exit handler of the loader's own, registered after the layers have started, tells when that is."},
    {.name = "leaves-a-layer-behind",
     .find = leaves_a_layer_behind,
     .remedy = "Stay loaded once a layer has been started through clInitLayer: its exit handler may call its "
               "table. The loader can then not be reloaded in that mode.",
     .shows_anywhere = true},
    {.name = "races-with-itself",
     .find = races_with_itself,
     .remedy = "Guard what threads share, and make the others wait while the first one initialises.",
     .shows_anywhere = true},
    {.name = "ends-under-a-call",
     .find = ends_under_a_call,
     .remedy = "Never destroy at exit the state that calls use. Another thread of the program may be in one.",
     .shows_anywhere = true},
    {.name = "thread-outlives-statics",
     .find = thread_outlives_statics,
     .remedy = "Stop and join the library's threads before exit destroys the statics that they use, its "
               "dependencies' too.",
     .shows_anywhere = true},
    {.name = "misreads-extension-names",
     .find = misreads_extension_names,
     .remedy = "Match an extension as a whole word of the list, wherever it stands."},
};

// These kinds have no remedy in general. A loader's has one if it is known to need just this circumstance.
struct NarrowRemedy {
  const char* kind;
  const char* need;
  const char* remedy;
};
constexpr NarrowRemedy narrow_remedies[] = {
    {"hang", "empty-file",
     "Pass over an .icd file that names no library. dlopen takes an empty name for the program itself."},
    {"hang", "reentrant",
     "Let a call from the thread that is initialising see the platforms found so far. It cannot wait for "
     "itself."},
    {"wrong-status", "unlinkable",
     "Open drivers with RTLD_NOW, so that one which lacks a symbol fails to load. Each load then takes a "
     "little longer."},
};

}  // namespace

std::span<const Mistake> known_mistakes() { return mistakes; }

const Mistake* find_mistake(std::string_view name) { return find_by(mistakes, &Mistake::name, name); }

bool shows_anywhere(std::string_view mistake) {
  return find_mistake(mistake) && find_mistake(mistake)->shows_anywhere;
}

std::string remedy_for(const Signature& signature) {
  if (const Mistake* mistake = find_mistake(signature.mistake)) return mistake->remedy;
  for (const NarrowRemedy& one : narrow_remedies)
    if (signature.what == one.kind && signature.party.ends_with("loader") &&
        signature.needs == Circumstances{one.need})
      return one.remedy;
  if (signature.what == used_after_free) return kinds::wrote_freed.remedy;
  if (signature.what == out_of_bounds) return "Keep each read and write within its block or table.";
  const FindingKind* kind = find_kind(signature.what);
  return kind ? fill_in(kind->remedy, {{signature.check, truth(true)}}) : "";
}

const Event* unloading_of(const History& history, Module module, const Event& before) {
  for (const auto* request = history.last_before<UnloadRequested>(before); request;
       request = history.last_before<UnloadRequested>(*request))
    if (request->target == module) return request;
  const Event* ended = history.last_before<Finalising>(before, module);
  return history.last_before<CloseBegan>(ended ? *ended : before);
}

}  // namespace clshutdown
