// One child for each part of the subject, so that an unusable one gets one message and not a page of
// failures.
#include "engine/engine.hpp"
#include "text/compose.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {
namespace {

Case trial(Binding binding, DriverTrait driver) {
  Case definition{.drivers = {DriverTraits{}.add(driver)}};
  definition.client(the_host).binding = binding;
  definition.client(the_host)[Hook::run] = {{Op::identify}};
  return control_of(definition);
}

std::string identity(const History& history, Identity what) {
  for (const auto& answer : history.all<Identified>())
    if (answer.what == what) return std::string(answer.text.view());
  return "";
}

[[noreturn]] void refuse(const Part& part, const std::string& why) {
  throw SubjectError(compose("{}: {}", part.name, why));
}

void check_it_ran(const Part& part, const Journal& journal) {
  const History history(journal);
  if (const std::string failure = harness_failure(history); !failure.empty()) throw SubjectError(failure);
  if (const auto* failed = history.first<OpenFailed>())
    refuse(part, compose("the system cannot load it: {}", failed->reason.view()));
  if (const std::string wrong = wrong_subject(history); !wrong.empty()) {
    const auto* bound = history.first<Bound>();
    refuse(part, bound && bound->target == Module::none
                     ? "this is not an ICD loader: it does not export clGetPlatformIDs"
                     : "it cannot be judged: " + wrong);
  }
  if (!history.exit)
    refuse(part, compose("it does not survive being asked for its platforms: {}\n{}",
                         control_failure(journal), trimmed(journal.ending.output)));
}

void try_loader(Part& loader, const Journal& journal) {
  check_it_ran(loader, journal);
  const History history(journal);
  if (!history.first<PlatformsGiven>())
    refuse(loader, os::system == System::on_linux
                       ? "this is not an ICD loader: it does not load the driver that OCL_ICD_VENDORS names. "
                         "To judge a driver, use --driver"
                       : "this is not an ICD loader: it does not load the driver that the registry names. To "
                         "judge a driver, use --driver");
  loader.version = identity(history, Identity::loader);
}

void try_driver(Part& driver, const Subject& subject, const Journal& journal) {
  check_it_ran(driver, journal);
  const History history(journal);
  const auto* listed = history.first<PlatformsListed>();
  if (const auto* flaw = history.first<FlawFound>(); flaw && !history.first<ClaimRead>())
    refuse(driver, compose("this is not an ICD: {}", flaw->flaw.view()));
  if (!listed || listed->count <= subject.options.platform)
    refuse(driver, listed && listed->count != 0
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
    check_it_ran(layer, journal);
    if (History(journal).first<LayerSeen>()) return;
  }
  refuse(layer,
         "the loader does not take it: it is no layer, it fails to load, or the loader has no layer support");
}

}  // namespace

void try_subject(Subject& subject, const std::function<Journal(const Case&)>& run) {
  for (Part& part : subject.parts) {
    if (part.role == Role::loader) {
      Case definition = trial(Binding::opened, DriverTrait::icd1);
      if (&part == subject.second_loader()) definition.client(the_host).source = the_copy;
      try_loader(part, run(definition));
    }
    if (part.role == Role::driver)
      try_driver(part, subject, run(trial(Binding::direct, DriverTrait::subject)));
    if (part.role == Role::layer) try_layer(part, run);
  }
}

}  // namespace clshutdown
