// Rules about the way that each call takes, from the client to the mock driver and back.
#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& call_not_delivered = define({
    .name = "call-not-delivered",
    .message = "{event}, and never reached {driver}, which owns its object",
    .remedy = "Pass each call on a live object to the driver that owns it.",
    .item = "{entry}",
});
const FindingKind& wrong_driver = define({
    .name = "wrong-driver",
    .message = "{entry} on an object of {driver} went to {other}",
    .remedy = "Choose the driver by the object of the call.",
    .item = "{entry}",
});
const FindingKind& wrong_entry = define({
    .name = "wrong-entry",
    .message = "{entry} arrived at {driver} as {other}",
    .remedy = "Pass each call to the driver's function of the same name.",
});
const FindingKind& arguments_changed = define({
    .name = "arguments-changed",
    .message = "{entry} arrived at {module} with other arguments",
    .remedy = "Pass the arguments on unchanged, and in their order.",
    .item = "{entry}",
});
const FindingKind& call_repeated = define({
    .name = "call-repeated",
    .message = "{entry} arrived at {module} more than once",
    .remedy = "Pass each call on once.",
    .item = "{entry}",
});
const FindingKind& answer_changed = define({
    .name = "answer-changed",
    .message = "{event}, but {driver} answered {same_code?with another pointer|{answer}}",
    .remedy = "Hand the driver's answer back unchanged.",
    .item = "{entry}",
});
const FindingKind& wrong_platform = define({
    .name = "wrong-platform",
    .message = "{entry} went to the function that {driver} had given for its other platform",
    .remedy = "Send each call to the function that its own platform has given.",
});
const FindingKind& layer_bypassed = define({
    .name = "layer-bypassed",
    .message = "{entry} did not pass through {module}",
    .remedy = "Send each call through every layer that has its entry point.",
});
const FindingKind& layers_out_of_order = define({
    .name = "layers-out-of-order",
    .message = "{entry} entered {module} before {other}, which stands above it",
    .remedy = "Stack the layers in the order of their announcement, with the last on top.",
});

}  // namespace kinds

namespace {

Outcome follow(const History& history, const Call& call) {
  const EventOf<CallBegan>& sent = *call.began;
  const auto violation = [&](const Event& event, const FindingKind& kind, Details details = {}) {
    details.insert({{"entry", call.entry().name},
                    {"driver", history.name(sent.owner)},
                    {"module", history.name(event.module)}});
    return broken(event, loader_at(history, &sent), kind, std::move(details));
  };
  // A loader may make calls of its own on the way. Those have other arguments.
  const EventOf<DriverCalled>* arrival = nullptr;
  for (const auto& answer : history.within<DriverCalled>(call)) {
    if (answer.arguments != sent.arguments) continue;
    if (answer.module != sent.owner)
      return violation(answer, kinds::wrong_driver, {{"other", history.name(answer.module)}});
    if (answer.entry != sent.entry)
      return violation(answer, kinds::wrong_entry, {{"other", info_of(answer.entry).name}});
    if (answer.wrong_platform) return violation(answer, kinds::wrong_platform);
    if (arrival) return violation(answer, kinds::call_repeated);
    arrival = &answer;
  }
  if (!arrival && call.answer) return violation(*call.answer, kinds::arguments_changed);
  if (!arrival)
    return loader_is_up(history, call) && driver_has_entry(history, call)
               ? violation(*call.ended, kinds::call_not_delivered,
                           {{"due", call.is_vital() && call.has_code() ? "0" : ""}})
               : not_applicable();
  if (arrival->code == call.ended->code && arrival->pointer == call.ended->pointer) return held();
  return violation(
      *call.ended, kinds::answer_changed,
      {{"answer", std::to_string(arrival->code)}, {"same_code", truth(arrival->code == call.ended->code)}});
}

Outcome calls_reach_their_driver(const History& history) {
  // A real layer may answer or change any call, as that is what layers are for.
  const bool only_the_loader_routes =
      vendors_of(history).empty() && unsound_by_design(history) == Module::none;
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    const ModuleInfo& owner = history.modules[call.began->owner];
    const bool is_for_a_mock = owner.role == Role::driver && !owner.real;
    if (!call.ended || call.began->untraced || !is_for_a_mock || !is_from_loader(history, *call.began))
      continue;
    if (const Outcome own = follow(history, call); !own.is_broken() || only_the_loader_routes)
      outcome.add(own);
  }
  return outcome;
}

// The layers that have the call's entry point and are running as it ends, from the top down.
std::vector<const ModuleInfo*> layers_due(const History& history, const Call& call) {
  std::vector<const ModuleInfo*> layers;
  for (const ModuleInfo& layer : history.modules) {
    if (layer.role != Role::layer || !intercepts(layer.layer, call.began->entry)) continue;
    const auto* started = history.last_before<LayerInitialised>(*call.ended, layer.id);
    if (started && started->code == 0 && is_of_this_load(history, *started, *call.ended))
      layers.insert(layers.begin(), &layer);
  }
  std::stable_partition(layers.begin(), layers.end(),
                        [](const ModuleInfo* layer) { return !layer->layer.has(LayerTrait::layer_folder); });
  return layers;
}

// Only the order within OPENCL_LAYERS has a text. Loaders agree on the rest.
bool has_no_ordained_place(const History& history, const ModuleInfo& layer) {
  return history.header.system != System::on_linux ||
         layer.layer.has_any(LayerTrait::layer_folder, LayerTrait::listed_twice);
}

Outcome follow_through_layers(const History& history, const Call& call) {
  const std::vector<const ModuleInfo*> due = layers_due(history, call);
  const auto violation = [&](const Event& event, const FindingKind& kind, Module layer,
                             Details details = {}) {
    details.insert({{"entry", call.entry().name}, {"module", history.name(layer)}});
    return broken(event, loader_at(history, call.began), kind, std::move(details));
  };
  std::vector<const Event*> passes;
  for (const ModuleInfo* layer : due) {
    const Event* pass = nullptr;
    for (const auto& entered : history.within<LayerCalled>(call)) {
      if (entered.module != layer->id || entered.entry != call.began->entry ||
          entered.arguments != call.began->arguments)
        continue;
      if (pass) return violation(entered, kinds::call_repeated, layer->id);
      pass = &entered;
    }
    if (!pass) return violation(*call.ended, kinds::layer_bypassed, layer->id);
    // If its first announcement failed, it stands where its second one puts it. One that is switched off has
    // no place at all.
    const bool has_moved =
        layer->layer.has(LayerTrait::listed_twice) && was_failed(history, layer->id, *call.ended);
    if (!has_moved && !any_is(layer->layer, TraitClass::switched_off)) passes.push_back(pass);
  }
  for (std::size_t at = 1; at < passes.size(); ++at) {
    if (passes[at]->at > passes[at - 1]->at) continue;
    const ModuleInfo& upper = history.modules[passes[at - 1]->module];
    const ModuleInfo& lower = history.modules[passes[at]->module];
    Outcome outcome = violation(*passes[at], kinds::layers_out_of_order, lower.id, {{"other", upper.name}});
    outcome.violations[0].only_advisory =
        has_no_ordained_place(history, lower) || has_no_ordained_place(history, upper);
    return outcome;
  }
  return held_if(!due.empty());
}

// A layer that is given to two loaders can serve only one of them, and a real one may keep any call to
// itself.
Outcome calls_pass_every_layer(const History& history) {
  if (history.modules.with_role(Role::loader).size() != 1 || !vendors_of(history).empty() ||
      !history.first<LayerInitialised>())
    return not_applicable();
  Outcome outcome = not_applicable();
  for (const Call& call : history.calls) {
    const bool is_valid = call.began->owner != Module::none || call.answer ||
                          (loader_answers(call.began->entry) && call.began->refusal == 0);

    if (!is_valid || call.began->past_loader || call.began->untraced || !loader_is_up(history, call))
      continue;
    outcome.add(follow_through_layers(history, call));
  }
  return outcome;
}

}  // namespace

Rules routing_rules() {
  return {
      {.id = "calls-reach-their-driver",
       .level = Level::spec,
       .holds = "while the loader is up, each call on a live object reaches the driver that owns it, once, "
                "at the same entry point and with the same arguments, and its answer comes back unchanged",
       .basis = "cl_khr_icd, \"Inferring Vendors From Function Call Arguments\"" CLSHUTDOWN_INFORMATIVE,
       .check = calls_reach_their_driver},
      {.id = "calls-pass-every-layer",
       .level = Level::spec,
       .holds = "while the loader is up, each call passes once through every layer that has its entry point, "
                "from the last that was announced to the first, with the same arguments (the order is "
                "advisory outside OPENCL_LAYERS)",
       .basis = "stated for OPENCL_LAYERS, and inferred for the registry and .lay files: cl_loader_layers, "
                "\"New Environment Variables\" and \"Layer Initialization\"" CLSHUTDOWN_UNRATIFIED,
       .check = calls_pass_every_layer},
  };
}

}  // namespace clshutdown
