#include "explorer/failures.hpp"

#include "text/compose.hpp"

namespace clshutdown::explorer {

namespace {

bool covers_every_crash(const Finding& finding) {
  return find_rule(finding.rule)->classes.has(RuleClass::covers_every_crash);
}

// A use is no ingredient, or one bug that every use meets would be a group for each. The smallest program
// shows whether it needs one.
void add_vendors_ingredients(const Case& definition, Ingredients& ingredients) {
  for (const Client& client : definition.clients) {
    if (client.count_steps(StepClass::use) > client.count_steps(Op::finish))
      ingredients.emplace("unfinished");
    for (const auto& hook : hooks)
      if (is(hook.id, HookClass::teardown) && !client[hook.id].empty()) ingredients.emplace("late-release");
  }
  if (definition.has_step(StepClass::use)) ingredients.emplace("work");
  if (definition.has_step(Op::avoid_caches)) ingredients.emplace("cold");
  for (const Op ending : {Op::quick_exit, Op::end_main_thread})
    if (definition.has_step(ending)) ingredients.emplace(definition_of(ending).name);
}

}  // namespace

std::vector<Symptom> symptoms_of(const Judgement& judgement, const Ending& ending) {
  const std::vector<Finding>& findings = judgement.findings;
  std::vector<Symptom> symptoms;
  for (const Finding& finding : findings) {
    const bool is_general = covers_every_crash(finding);
    const auto is_its_crash = [&](const Finding& other) {
      return covers_every_crash(other) && other.event == finding.event;
    };
    if (is_general || std::none_of(findings.begin(), findings.end(), is_its_crash))
      symptoms.push_back({finding.rule, finding.level, is_general && ending.how == Ending::How::hung,
                          finding.diagnosis.signature});
  }
  return symptoms;
}

Ingredients ingredients_of(const Case& definition) {
  Ingredients ingredients;
  for (DriverTraits driver : definition.drivers)
    for (std::string& name : names_in(driver.remove(DriverTrait::icd1).remove(DriverTrait::subject)))
      ingredients.insert(std::move(name));
  for (const LayerTraits layer : definition.layers) {
    ingredients.emplace("layer");
    if (layer.has(LayerTrait::old_init)) ingredients.emplace("old-layer");
    for (const auto& trait : layer_traits)
      if (layer.has(trait.id) && is(trait.id, TraitClass::explored))
        ingredients.emplace(compose("layer.{}", trait.name));
  }
  const auto note = [&](bool is_there, const char* name) {
    if (is_there) ingredients.emplace(name);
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
  if (definition.has_real_vendor()) add_vendors_ingredients(definition, ingredients);
  return ingredients;
}

bool Failure::explains(const Symptom& other, const Ingredients& of_case) const {
  return symptom.covers(other) &&
         std::includes(of_case.begin(), of_case.end(), ingredients.begin(), ingredients.end());
}

std::string Failure::id() const {
  const bool is_milder = symptom.level != find_rule(symptom.rule)->level;
  std::string list = ingredients.empty() ? "plain" : join({ingredients.begin(), ingredients.end()}, "+");
  // A program whose shrinking was cut short can have more ingredients than an id has room for.
  if (list.size() > 120) list = compose("{}+{:08x}", list.substr(0, 110), hash_of(list) >> 32U);
  return compose("explored.{}/{}{}{}", symptom.rule, list, symptom.hang ? "/hang" : "",
                 is_milder ? "/advisory" : "");
}

std::uint64_t digest_of(const Case& definition) {
  const auto number_of = [](Member member) { return hash_of(member.key()); };
  std::vector<std::uint64_t> numbers{definition.clients.size(), definition.drivers.size(),
                                     definition.layers.size()};
  for (const Client& client : definition.clients) {
    numbers.insert(numbers.end(), {ordinal(client.binding), number_of(client.source), client.links.size()});
    for (const Member link : client.links) numbers.push_back(number_of(link));
    for (const Steps& script : client.scripts) {
      numbers.push_back(script.size());
      for (const Step& step : script)
        numbers.insert(numbers.end(), {ordinal(step.op), number_of(step.library), step.number});
    }
  }
  for (const DriverTraits& driver : definition.drivers)
    numbers.push_back(hash_of(join(names_in(driver), " ")));
  for (const LayerTraits& layer : definition.layers) numbers.push_back(hash_of(join(names_in(layer), " ")));
  for (const auto& [name, value] : definition.variables)
    numbers.insert(numbers.end(), {hash_of(name), hash_of(value)});
  return hash_of({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]});
}

}  // namespace clshutdown::explorer
