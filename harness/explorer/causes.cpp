#include "explorer/causes.hpp"

namespace clshutdown::explorer {

std::vector<Symptom> symptoms_of(const Judgement& judgement, const Ending& ending) {
  const std::vector<Finding>& findings = judgement.findings;
  std::vector<Symptom> symptoms;
  for (const Finding& finding : findings) {
    const bool is_general = finding.rule == "ends-cleanly";
    const auto is_its_crash = [&](const Finding& other) {
      return other.rule == "ends-cleanly" && other.event == finding.event;
    };
    if (is_general || std::none_of(findings.begin(), findings.end(), is_its_crash))
      symptoms.push_back({finding.rule, finding.level, is_general && ending.how == Ending::How::hung});
  }
  return symptoms;
}

Features features_of(const Case& definition) {
  Features features;
  for (DriverTraits driver : definition.drivers)
    for (std::string& name : names_in(driver.remove(DriverTrait::icd1))) features.insert(std::move(name));
  for (const LayerTraits layer : definition.layers) {
    features.emplace("layer");
    if (layer.has(LayerTrait::old_init)) features.emplace("old-layer");
  }
  const auto note = [&](bool is_there, const char* name) {
    if (is_there) features.emplace(name);
  };
  note(definition.variables.contains(legacy_switch), "legacy");
  note(definition.variables.contains(no_unloading_switch), "no-unloading");
  note(definition.uses(Module::loader_copy), "two-loaders");
  note(definition.has_static_loader(), "static-loader");
  note(definition.has_step(Op::close) || definition.has_step(Op::close_loader), "unload");
  note(definition.has_step(Op::race_first_calls), "race");
  note(definition.has_step(Op::start_thread), "held-thread");
  return features;
}

bool Cause::explains(const Symptom& other, const Features& of_case) const {
  return symptom.covers(other) &&
         std::includes(of_case.begin(), of_case.end(), features.begin(), features.end());
}

std::string Cause::id() const {
  const bool is_milder = symptom.level != find_rule(symptom.rule)->level;
  std::string cause = features.empty() ? "plain" : join({features.begin(), features.end()}, "+");
  // A program whose shrinking was cut short can have more features than an id has room for.
  if (cause.size() > 120) cause = compose("{}+{:08x}", cause.substr(0, 110), hash_of(cause) >> 32U);
  return compose("explored.{}/{}{}{}", symptom.rule, cause, symptom.hang ? "/hang" : "",
                 is_milder ? "/advisory" : "");
}

void shrink(Program program, Symptom& symptom, Journal& journal, Engine& engine) {
  const auto keep_if_it_shows = [&](Journal run) {
    for (const Symptom& shown : symptoms_of(judge(run), run.ending))
      if (shown.covers(symptom)) {
        symptom = shown;
        journal = std::move(run);
        return true;
      }
    return false;
  };
  // Any step may hang, so the steps get a short time limit. A hang is then confirmed with the full one.
  const std::pair original{symptom, journal};
  std::map<std::uint64_t, bool> tried{{digest_of(journal.definition), true}};
  const auto adopt = [&](const Program& smaller) {
    const Case definition = express(smaller, os::system);
    // With a new feature it could have the same symptom from another cause.
    if (!Cause{symptom, features_of(definition)}.explains(symptom, features_of(journal.definition)))
      return false;
    const auto [outcome, is_new] = tried.try_emplace(digest_of(definition), false);
    if (is_new) outcome->second = keep_if_it_shows(engine.run(definition, true));
    const bool is_kept = outcome->second && outcome->first == digest_of(journal.definition);
    if (is_kept) program = smaller;
    return is_kept;
  };
  // Whole runs of axes go first, which takes fewer steps.
  for (std::size_t width = 32; width > 0; width /= 2)
    for (std::size_t first = 0; first < sizeof(Program); first += width) {
      Program smaller = program;
      for (std::size_t axis = first; axis < std::min(first + width, sizeof(Program)); ++axis)
        smaller[axis] = 0;
      adopt(smaller);
    }
  for (bool shrank = true; shrank;) {
    shrank = false;
    for (const Axis& axis : axes())
      for (std::uint8_t value = 0; value < program[axis.offset]; ++value) {
        Program smaller = program;
        smaller[axis.offset] = value;
        shrank = adopt(smaller) || shrank;
      }
  }
  if (symptom.hang && !keep_if_it_shows(engine.run(journal.definition)))
    std::tie(symptom, journal) = original;
}

std::uint64_t digest_of(const Case& definition) {
  std::vector<std::uint64_t> numbers{definition.clients.size(), definition.drivers.size(),
                                     definition.layers.size()};
  for (const Client& client : definition.clients) {
    numbers.insert(numbers.end(), {ordinal(client.binding), ordinal(client.source), client.links.size()});
    for (const Module link : client.links) numbers.push_back(ordinal(link));
    for (const Steps& script : client.scripts) {
      numbers.push_back(script.size());
      for (const Step& step : script)
        numbers.push_back(ordinal(step.op) | ordinal(step.target) << 8U | step.number << 16U);
    }
  }
  for (const DriverTraits driver : definition.drivers) numbers.push_back(driver.bits);
  for (const LayerTraits layer : definition.layers) numbers.push_back(layer.bits);
  for (const auto& [name, value] : definition.variables)
    numbers.insert(numbers.end(), {hash_of(name), hash_of(value)});
  return hash_of({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]});
}

}  // namespace clshutdown::explorer
