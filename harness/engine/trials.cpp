// Finds out which features a subject has, with a few children whose mocks are all sound.
#include "engine/engine.hpp"
#include "rules/facts.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown {
namespace {

using Run = std::function<Journal(const Case&)>;
using enum Feature;

class Trial {
 public:
  // `keys` are those of a scenario, up to the host's table.
  Trial(const Run& run, Features& into, const std::string& keys, const std::string& steps)
      : journal(run(
            read_scenario("id = 'trial'\nsummary = ''\n" + keys + "\n[host]\n" + steps, "trial", os::system)
                .front())),
        history(journal),
        features(into) {}

  // A child that crashed first proves no absence. The feature then stays unknown, and no case skips for it.
  void note(Feature feature, bool shown) const {
    if (shown || history.ended_as_planned()) features.known[name_of(feature)] = shown;
  }
  // A part can only take away from what the loader has.
  void narrow(Feature feature, bool shown) const {
    if (!shown) note(feature, false);
  }

  Module module(const char* key) const { return history.modules.with_key(key); }
  bool started(const char* layer) const { return history.first<LayerInitialised>(module(layer)) != nullptr; }
  bool unmapped(const char* key) const {
    return !history.closes.empty() && !history.closes.back().mapped.has(module(key));
  }
  bool ended_a_layer() const {
    const auto* ending = history.first<LayerEnding>();
    return ending && ending->in_deinit;
  }

  const Journal journal;
  const History history;

 private:
  Features& features;
};

// The switches are set either way, since --env may have set them for the cases.
std::string switches(const char* legacy) {
  return std::string("env = { ") + legacy_switch + " = '" + legacy + "', " + no_unloading_switch +
         " = '0' }\n";
}

Features loader_features(const Run& run) {
  Features features;
  const std::string current = switches("0");
  const char* enumerates = "main = ['enumerate']";

  const Trial closing(run, features, current + "drivers = 'icd2 unloadable'\nlayers = 'new'",
                      "main = ['enumerate', 'close loader']");
  const Event* given = closing.history.first<PlatformsGiven>();
  const Event* bound = closing.history.first<Bound>();
  closing.note(layers, closing.started("layer1"));
  closing.note(icd2, closing.history.first<DataSet>());
  closing.note(deinitialises, closing.ended_a_layer() || closing.unmapped("driver1"));
  closing.note(unloadable, closing.unmapped("driver1"));
  closing.note(unmaps, closing.unmapped("loader"));
  closing.note(starts_lazily, given && bound && given->at > bound->at);

  const Trial generations(run, features, current + "drivers = 'icd1'\nlayers = ['old', 'new-only']",
                          enumerates);
  generations.note(old_layers, generations.started("layer1"));
  generations.note(new_layers, generations.started("layer2"));
  generations.note(ends_layers_at_exit, generations.ended_a_layer());

  const Trial legacy(run, features, switches("1") + "drivers = 'icd1'\nlayers = 'new'", enumerates);
  legacy.note(legacy_layers, legacy.started("layer1"));
  return features;
}

void add_driver(const Run& run, Features& features) {
  const Trial direct(run, features, "drivers = 'subject'",
                     "loader = 'direct'\nmain = ['identify', 'close loader', '_exit']");
  const auto* claim = direct.history.first<ClaimRead>();
  direct.narrow(icd2, has_icd2(direct.history));
  direct.narrow(unloadable, claim && claim->unloadable && direct.unmapped("driver1"));
  direct.note(compiler, !direct.history.first<Lacked>());
}

void add_layer(const Run& run, Features& features) {
  const Trial current(run, features, switches("0") + "drivers = 'icd1'\nlayers = 'subject'",
                      "main = ['enumerate', 'close loader', '_exit']");
  const bool is_taken = current.history.first<LayerSeen>() != nullptr;
  current.narrow(layers, is_taken);
  current.narrow(unloadable, is_taken && current.unmapped("layer1"));
  const Trial legacy(run, features, switches("1") + "drivers = 'icd1'\nlayers = 'subject'",
                     "main = ['enumerate', '_exit']");
  legacy.narrow(legacy_layers, legacy.history.first<LayerSeen>());
}

}  // namespace

void find_features(Subject& subject, const Run& run) {
  subject.features = subject.loader_features = loader_features(run);
  if (subject.part(Role::driver)) add_driver(run, subject.features);
  if (subject.part(Role::layer)) add_layer(run, subject.features);
}

}  // namespace clshutdown
