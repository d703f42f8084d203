// Finds out which features a subject has, with a few children whose mocks are all sound.
#include "engine/engine.hpp"
#include "rules/facts.hpp"
#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

using Run = std::function<Journal(const Case&)>;
using enum Feature;

// A switch that a test does not set is unset, since --env may have set it for the cases.
Case case_of(const std::string& name, const std::string& keys, const std::string& steps) {
  const std::string head = compose("id = '{}{}'\nsummary = 'It finds out which features the subject has.'\n",
                                   feature_test_family, name);
  Case test = read_scenario(head + keys + "\n[host]\n" + steps, name, os::system).front();
  for (const char* variable : {legacy_switch, no_unloading_switch})
    if (!test.variables.contains(variable)) test.unset.emplace_back(variable);
  return test;
}

const std::string legacy_mode = std::string("env.") + legacy_switch + " = '1'\n";
const char* const enumerates = "main = ['enumerate']";
constexpr Feature ways_to_announce[] = {vendor_path, vendors_file, vendors_name, vendors_library};

Case loader_test(const std::string& name) {
  const std::vector<Case>& all = loader_feature_tests();
  return *std::ranges::find_if(all, [&](const Case& one) { return one.id == feature_test_family + name; });
}

class FeatureTest {
 public:
  FeatureTest(const Run& run, Features& into, const Case& test)
      : journal(run(test)), history(journal), features(into) {}

  // A child that crashed first proves no absence. The feature then stays unknown, and no case skips for it.
  void note(Feature feature, bool shown) const {
    if (shown || history.ended_as_planned()) features.known[name_of(feature)] = shown;
  }
  Module module(const char* key) const { return history.modules.with_key(key); }
  bool started(const char* layer) const { return history.first<LayerInitialised>(module(layer)) != nullptr; }
  bool unmapped(const char* key) const {
    return !history.closes.empty() && !history.closes.back().mapped.has(module(key));
  }
  // Its place among the platforms that the client got, or past the last.
  std::size_t place_of(const char* driver) const {
    const Events<PlatformSeen> seen = history.all<PlatformSeen>();
    std::size_t place = 0;
    while (place < seen.size() && seen[place].target != module(driver)) ++place;
    return place;
  }
  bool listed(const char* driver) const { return place_of(driver) < history.all<PlatformSeen>().size(); }
  bool printed(const char* key) const {
    return journal.ending.output.find(history.modules[module(key)].file_name()) != std::string::npos;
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

void try_ending(const Run& run, Features& features) {
  const FeatureTest closing(run, features, loader_test("closing"));
  const Event* given = closing.history.first<PlatformsGiven>();
  const Event* bound = closing.history.first<Bound>();
  closing.note(layers, closing.started("layer1"));
  closing.note(icd2, closing.history.first<DataSet>());
  closing.note(deinitialises, closing.ended_a_layer() || closing.unmapped("driver1"));
  closing.note(unloadable, closing.unmapped("driver1"));
  closing.note(unmaps, closing.unmapped("loader"));
  closing.note(starts_lazily, given && bound && given->at > bound->at);
}

void try_switches_and_layers(const Run& run, Features& features) {
  const FeatureTest generations(run, features, loader_test("layer-generations"));
  generations.note(old_layers, generations.started("layer1"));
  generations.note(new_layers, generations.started("layer2"));
  generations.note(layer_api_200, generations.started("layer3"));
  generations.note(ends_layers_at_exit, generations.ended_a_layer());

  const FeatureTest legacy(run, features, loader_test("legacy-mode"));
  legacy.note(legacy_layers, legacy.started("layer1"));
  // On Windows a loader knows a driver only by the name that the probe's registry gives it.
  if (os::system == System::on_linux)
    legacy.note(trace, legacy.printed("driver1") && !generations.printed("driver1"));
}

void try_platforms(const Run& run, Features& features) {
  const FeatureTest mixed(run, features, loader_test("platforms"));
  const std::vector<Call>& calls = mixed.history.calls;
  const Events<Identified> answers = mixed.history.all<Identified>();
  mixed.note(default_platform, !calls.empty() && calls.back().answer);
  mixed.note(sorts_platforms, mixed.place_of("driver2") == 0 && mixed.place_of("driver3") == 1);
  mixed.note(loader_info,
             !answers.empty() && answers[0].what == Identity::loader && !answers[0].text.view().empty());
  mixed.note(instance_platforms, mixed.history.first<InstanceCreated>());
}

void try_look_ups(const Run& run, Features& features) {
  const FeatureTest asking(run, features, loader_test("look-ups"));
  const auto* seen = asking.history.first<OwnFunctionsSeen>();
  asking.note(extension_functions, seen && seen->extensions);
  asking.note(platform_functions, seen && seen->for_platform);
  asking.note(gl_functions, seen && seen->gl);
}

void try_announcements(const Run& run, Features& features) {
  const FeatureTest lists(run, features, loader_test("lists"));
  lists.note(driver_list, lists.listed("driver2"));
  lists.note(layer_folder, lists.started("layer1"));
  for (const Feature way : ways_to_announce) {
    const FeatureTest one(run, features, loader_test(name_of(way)));
    one.note(way, one.listed("driver1"));
  }
  const FeatureTest bare(run, features, loader_test("no-variables"));
  bare.note(system_folder, bare.history.first<FolderFenced>());
}

Features loader_features(const Run& run) {
  Features features;
  try_ending(run, features);
  try_switches_and_layers(run, features);
  try_platforms(run, features);
  try_look_ups(run, features);
  if (os::system == System::on_linux) try_announcements(run, features);
  return features;
}

// A part can only take away from what the loader has. The subject has a capability if any of its drivers has,
// by itself or through the layers.
void combine(const Features& of_part, Subject& subject) {
  for (const auto& [name, has] : of_part.known)
    if (find_named<Capability>(name))
      subject.features.known[name] |= has;
    else if (!has)
      subject.features.known[name] = false;
}

void add_capabilities(const FeatureTest& identifying, Features& features) {
  for (const auto& seen : identifying.history.all<CapabilitySeen>())
    features.known[name_of(seen.what)] |= seen.present;
}

void add_driver(const Run& run, Features& features) {
  const FeatureTest direct(run, features,
                           case_of("direct", "drivers = 'subject'",
                                   "loader = 'direct'\nmain = ['identify', 'close loader', '_exit']"));
  const auto* claim = direct.history.first<ClaimRead>();
  direct.note(icd2, has_icd2(direct.history));
  direct.note(unloadable, claim && claim->unloadable && direct.unmapped("driver1"));
  add_capabilities(direct, features);
}

void add_layer(const Run& run, Features& features) {
  const FeatureTest current(run, features,
                            case_of("current", "drivers = 'icd1'\nlayers = 'subject'",
                                    "main = ['enumerate', 'close loader', '_exit']"));
  const bool is_taken = current.history.first<LayerSeen>() != nullptr;
  current.note(layers, is_taken);
  current.note(unloadable, is_taken && current.unmapped("layer1"));
  const FeatureTest legacy(run, features,
                           case_of("legacy", legacy_mode + "drivers = 'icd1'\nlayers = 'subject'",
                                   "main = ['enumerate', '_exit']"));
  legacy.note(legacy_layers, legacy.history.first<LayerSeen>());
}

}  // namespace

const std::vector<Case>& loader_feature_tests() {
  static const std::vector<Case> tests = [] {
    std::vector<Case> all{
        case_of("closing", "drivers = 'icd2 unloadable'\nlayers = 'new'",
                "main = ['enumerate', 'close loader']"),
        case_of("layer-generations",
                "env.OCL_ICD_ENABLE_TRACE = '0'\ndrivers = 'icd1'\nlayers = ['old', 'new-only', 'new "
                "layer-api-200']",
                enumerates),
        case_of("legacy-mode",
                legacy_mode + "env.OCL_ICD_ENABLE_TRACE = '1'\ndrivers = 'icd1'\nlayers = 'new'", enumerates),
        case_of("platforms", "drivers = ['icd1', 'icd1 gpus', 'icd1 one-cpu', 'icd2 instances']",
                "main = ['identify', 'call first clCreateContextFromType']"),
        case_of("look-ups", "drivers = 'icd1'", "main = ['question loader']")};
    if (os::system != System::on_linux) return all;
    all.push_back(
        case_of("lists", "drivers = ['icd1', 'icd1 driver-list']\nlayers = 'new layer-folder'", enumerates));
    for (const Feature way : ways_to_announce)
      all.push_back(case_of(name_of(way), "drivers = 'icd1 " + name_of(way) + "'", enumerates));
    std::vector<std::string>& unset =
        all.emplace_back(case_of("no-variables", "drivers = []", enumerates)).unset;
    unset.insert(unset.end(), {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"});
    return all;
  }();
  return tests;
}

void find_features(Subject& subject, const RunOnce& run) {
  const auto with = [&](const Participants& participants) {
    return [&run, participants](const Case& definition) { return run(definition, participants); };
  };
  subject.loader_features = subject.parts.front().features = loader_features(with({}));
  // A library's features are its answers, which only its cases can give.
  if (subject.library()) return;
  subject.features = subject.loader_features;
  Participants together;
  for (Part& part : subject.parts) {
    if (part.role == Role::loader || !part.trouble.empty()) continue;
    (part.role == Role::driver ? add_driver : add_layer)(with(Participants::of(part)), part.features);
    (part.role == Role::driver ? together.drivers : together.layers).push_back(&part);
    combine(part.features, subject);
    // Whether the loader takes a layer is the first answer of the run.
    for (const Feature of_both : {layers, legacy_layers}) part.features.known.erase(name_of(of_both));
  }
  if (!together.drivers.empty() && !together.layers.empty())
    add_capabilities(FeatureTest(with(together), subject.features,
                                 case_of("together", "drivers = 'subject'", "main = ['identify', '_exit']")),
                     subject.features);
}

}  // namespace clshutdown
