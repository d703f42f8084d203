// One child for each part of the subject, so that an unusable one gets one message and not a page of
// failures.
#include "engine/engine.hpp"
#include "journal/history.hpp"
#include "rules/confirmation.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

Case trial(Binding binding, DriverTrait driver) {
  Case definition{.drivers = {DriverTraits{}.add(driver)}};
  definition.client(Module::host).binding = binding;
  definition.client(Module::host)[Hook::run] = {{Op::identify}};
  return control_of(definition);
}

std::string identity(const History& history, Identity what) {
  for (const Line& line : history.all(Kind::identity))
    if (line.index == as_index(what)) return line.text;
  return "";
}

[[noreturn]] void refuse(const Part& part, const std::string& why) {
  throw SubjectError(compose("{}: {}", part.name, why));
}

void check_it_ran(const Part& part, const History& history) {
  if (const std::string failure = harness_failure(history); !failure.empty()) throw SubjectError(failure);
  if (const Line* failed = history.first(Kind::open_failed))
    refuse(part, "the system cannot load it: " + failed->text);
  if (const std::string wrong = wrong_subject(history); !wrong.empty()) {
    const Line* bound = history.first(Kind::bound);
    refuse(part, bound && bound->target == Module::none
                     ? "this is not an ICD loader: it does not export clGetPlatformIDs"
                     : "it cannot be judged: " + wrong);
  }
  if (!history.exit)
    refuse(part, compose("it does not survive being asked for its platforms: {}\n{}",
                         control_failure(history.journal), trimmed(history.journal.ending.output)));
}

void try_loader(Part& loader, const History& history) {
  check_it_ran(loader, history);
  if (!history.first(Kind::platforms_given))
    refuse(loader, os::system == System::on_linux
                       ? "this is not an ICD loader: it does not load the driver that OCL_ICD_VENDORS names. "
                         "To judge a driver, use --driver"
                       : "this is not an ICD loader: it does not load the driver that the registry names. To "
                         "judge a driver, use --driver");
  loader.version = identity(history, Identity::loader);
}

void try_driver(Subject& subject, const History& history) {
  Part& driver = subject.driver;
  check_it_ran(driver, history);
  const Line* listed = history.first(Kind::platforms_listed);
  if (const Line* flaw = history.first(Kind::icd_flaw); flaw && !history.first(Kind::claim))
    refuse(driver, "this is not an ICD: " + flaw->text);
  if (!listed || listed->index <= subject.options.platform)
    refuse(driver, listed && listed->index != 0
                       ? compose("it has no platform {}; they count from 0", subject.options.platform)
                       : "it has no platform, and so no device");
  if (identity(history, Identity::device).empty())
    refuse(driver, subject.options.device == 0
                       ? "it has no device"
                       : compose("it has no device {}; they count from 0", subject.options.device));
  driver.version = compose("{}, {}, {}", identity(history, Identity::platform),
                           identity(history, Identity::device), identity(history, Identity::driver_version));
  if (driver.path.empty() || !driver.hash.empty()) return;
  driver.path = to_path(identity(history, Identity::driver_file));
  driver.set_hash(read_file(driver.path, largest_library_mebibytes));
}

// A loader may take a layer only in legacy mode, which is for the cases to say.
void try_layer(const Part& layer, const std::function<Journal(const Case&)>& run) {
  Case definition = trial(Binding::opened, DriverTrait::icd1);
  definition.layers = {LayerTraits{}.add(LayerTrait::subject)};
  for (const char* legacy : {"0", "1"}) {
    definition.variables[legacy_switch] = legacy;
    const Journal journal = run(definition);
    const History history(journal);
    check_it_ran(layer, history);
    if (history.first(Kind::layer_seen)) return;
  }
  refuse(layer,
         "the loader does not take it: it is no layer, it fails to load, or the loader has no layer support");
}

}  // namespace

void try_subject(Subject& subject, const std::function<Journal(const Case&)>& run) {
  try_loader(subject.loader, History(run(trial(Binding::opened, DriverTrait::icd1))));
  if (!subject.options.driver.empty())
    try_driver(subject, History(run(trial(Binding::direct, DriverTrait::subject))));
  if (!subject.options.layer.empty()) try_layer(subject.layer, run);
}

}  // namespace clshutdown
