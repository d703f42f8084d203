#include "explorer/tags.hpp"

#include "text/compose.hpp"

namespace clshutdown::explorer {

namespace {

// A use has no tag, since the smallest program shows whether it needs one.
void add_vendors_tags(const Case& definition, Tags& tags) {
  for (const Client& client : definition.clients) {
    if (client.count_steps(StepClass::use) > client.count_steps(Op::finish)) tags.emplace("unfinished");
    for (const auto& hook : hooks)
      if (is(hook.id, HookClass::teardown) && !client[hook.id].empty()) tags.emplace("late-release");
  }
  if (definition.has_step(StepClass::use)) tags.emplace("work");
  if (definition.has_step(Op::avoid_caches)) tags.emplace("cold");
  for (const Op ending : {Op::quick_exit, Op::end_main_thread})
    if (definition.has_step(ending)) tags.emplace(definition_of(ending).name);
}

}  // namespace

Tags tags_of(const Case& definition) {
  Tags tags;
  for (DriverTraits driver : definition.drivers)
    for (std::string& name : names_in(driver.remove(DriverTrait::icd1).remove(DriverTrait::subject)))
      tags.insert(std::move(name));
  for (const LayerTraits layer : definition.layers) {
    tags.emplace("layer");
    if (layer.has(LayerTrait::old_init)) tags.emplace("old-layer");
    for (const auto& trait : layer_traits)
      if (layer.has(trait.id) && is(trait.id, TraitClass::explored))
        tags.emplace(compose("layer.{}", trait.name));
  }
  const auto note = [&](bool is_there, const char* name) {
    if (is_there) tags.emplace(name);
  };
  note(definition.variables.contains(legacy_switch), "legacy");
  note(definition.variables.contains(no_unloading_switch), "no-unloading");
  note(definition.uses(the_copy), "two-loaders");
  note(definition.uses(the_static_loader), "static-loader");
  note(definition.has_step(StepClass::closes), "unload");
  note(definition.has_step(Op::fail), "failure");
  note(definition.has_step(Op::guard_starts) || definition.has_step(Op::guard_ends), "guard");
  note(definition.has_step(Op::race_first_calls) || definition.has_step(Op::race_stages), "race");
  note(definition.has_step(Op::start_thread), "held-thread");
  if (definition.has_real_vendor()) add_vendors_tags(definition, tags);
  return tags;
}

std::string id_for(const Finding& finding, const Tags& tags) {
  const bool is_milder = finding.level != find_rule(finding.rule)->level;
  std::string list = tags.empty() ? "plain" : join(tags, "+");
  // A program whose shrinking was cut short can have more tags than an id has room for.
  if (list.size() > 120) list = compose("{}+{:08x}", list.substr(0, 110), hash_of(list) >> 32U);
  return compose("explored.{}/{}{}{}", finding.rule, list, finding.kind == kinds::hang.name ? "/hang" : "",
                 is_milder ? "/advisory" : "");
}

}  // namespace clshutdown::explorer
