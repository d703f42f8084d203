// Rules about the way that each call takes, from the client to the mock driver and back.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

// No text says what a loader owes a call once it has begun to end, or one that comes from a global's
// destructor at exit.
bool loader_is_up(const History& history, const Call& call) {
  const ModuleInfo& loader = history.modules[history.modules[call.began->module].source];
  if (loader.role != Role::loader || history.during_exit(*call.ended) ||
      call.ended->code <= runtime_loader_errors)
    return false;
  if (loader.linked_in) return !call.late;
  const Event* ended = history.last_before<Finalising>(*call.ended, loader.id);
  const Event* bound = history.last_before<Bound>(*call.ended, call.began->module);
  return !ended || (bound && bound->at > ended->at);
}

// What the mock drivers answered on the caller's thread, while the call lasted.
Events<DriverCalled> answers_to(const History& history, const Call& call) {
  Events<DriverCalled> answers;
  for (std::size_t at = call.began->at; at < call.ended->at; ++at)
    if (const auto* answer = history.events[at].as<DriverCalled>();
        answer && history.around(*answer).call == &call)
      answers.add(*answer);
  return answers;
}

Outcome follow(const History& history, const Call& call) {
  const EventOf<CallBegan>& sent = *call.began;
  const auto breach = [&](const Event& event, Harm harm, Details details = {}) {
    details.insert({{"entry", call.entry().name},
                    {"driver", history.name(sent.owner)},
                    {"module", history.name(event.module)}});
    return broken(event, loader_at(history, &sent), harm, std::move(details));
  };
  // A loader may make calls of its own on the way. Those have other arguments.
  const EventOf<DriverCalled>* arrival = nullptr;
  for (const auto& answer : answers_to(history, call)) {
    if (answer.arguments != sent.arguments) continue;
    if (answer.module != sent.owner)
      return breach(answer, Harm::wrong_driver, {{"other", history.name(answer.module)}});
    if (answer.entry != sent.entry)
      return breach(answer, Harm::wrong_entry, {{"other", info_of(answer.entry).name}});
    if (arrival) return breach(answer, Harm::call_repeated);
    arrival = &answer;
  }
  if (!arrival && call.answer) return breach(*call.answer, Harm::arguments_changed);
  if (!arrival)
    return loader_is_up(history, call) && !lacks_entry(history.modules[sent.owner].driver, call.entry())
               ? breach(*call.ended, Harm::call_not_delivered)
               : not_applicable();
  if (arrival->code == call.ended->code && arrival->pointer == call.ended->pointer) return held();
  return breach(
      *call.ended, Harm::answer_changed,
      {{"answer", std::to_string(arrival->code)}, {"same_code", truth(arrival->code == call.ended->code)}});
}

Outcome calls_reach_their_driver(const History& history) {
  bool was_tested = false;
  for (const Call& call : history.calls) {
    const ModuleInfo& owner = history.modules[call.began->owner];
    const bool has_loader = history.role(history.modules[call.began->module].source) == Role::loader;
    if (!call.ended || owner.role != Role::driver || owner.real || !has_loader) continue;
    Outcome outcome = follow(history, call);
    // A real layer may answer or change any call, as that is what layers are for.
    if (outcome.is_broken() && vendors_of(history).empty() && unsound_by_design(history) == Module::none)
      return outcome;
    was_tested = was_tested || (outcome.applies && !outcome.is_broken());
  }
  return held_if(was_tested);
}

}  // namespace

Rules routing_rules() {
  return {
      {"calls-reach-their-driver", Level::spec,
       "while the loader is up, each call on a live object reaches the driver that owns it, once, at the "
       "same entry point and with the same arguments, and its answer comes back unchanged",
       "cl_khr_icd, \"Inferring Vendors From Function Call Arguments\"" CLSHUTDOWN_INFORMATIVE,
       calls_reach_their_driver},
  };
}

}  // namespace clshutdown
