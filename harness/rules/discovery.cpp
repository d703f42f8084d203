// Rules about how a loader takes drivers on.
#include <set>

#include "rules/blame.hpp"
#include "rules/facts.hpp"

namespace clshutdown {
namespace kinds {

const FindingKind& no_platform_error = define({
    .name = "no-platform-error",
    .message = "with no platform to list, clGetPlatformIDs returned {code}",
    .remedy = "Return CL_PLATFORM_NOT_FOUND_KHR when there is no platform.",
});
const FindingKind& data_not_set = define({
    .name = "data-not-set",
    .message = "the loader took a platform of {driver} without setting its dispatch data",
    .remedy = "Make the set call for each ICD2 platform at every initialisation.",
});
const FindingKind& malformed_listed = define({
    .name = "malformed-listed",
    .message = "the loader lists a platform of {driver} ({traits})",
    .remedy = "Ignore a platform that fails one of the checks which cl_khr_icd lists.",
});
const FindingKind& platform_left_out = define({
    .name = "platform-left-out",
    .message = "the loader left out a platform of {driver} ({traits}), which is well-formed",
});
const FindingKind& taken_twice = define({
    .name = "taken-twice",
    .message = "the loader took {module} once for each announcement",
    .remedy = "Take each library once, however often it is announced.",
});
const FindingKind& switched_off_loaded = define({
    .name = "switched-off-loaded",
    .message = "the loader loaded {module} ({traits})",
    .remedy = "Take only registry values that are the DWORD 0, and only files that end in .icd or .lay.",
});
const FindingKind& started_twice = define({
    .name = "started-twice",
    .message = "two threads each initialised the loader",
    .remedy = "Let only one thread initialise the loader.",
});
const FindingKind& lists_differ = define({
    .name = "lists-differ",
    .message = "one first call got {first#platform} and another a different list of {second}",
});
const FindingKind& icd_function_given = define({
    .name = "icd-function-given",
    .message = "{request} gave the application a function",
    .remedy = "Refuse each name that begins with clIcd in both look-up functions.",
    .item = "{request}",
});

}  // namespace kinds

namespace {

bool is_malformed(const DriverTraits& driver, const History& history, Module loader) {
  return any_is(driver, TraitClass::malformed) ||
         (any_is(driver, TraitClass::broken_icd2) && has_icd2(history, loader));
}

bool is_switched_off(const ModuleInfo& module) {
  return any_is(module.driver, TraitClass::switched_off) || any_is(module.layer, TraitClass::switched_off);
}

bool must_be_listed(const History& history, const ModuleInfo& module) {
  return module.role == Role::driver && !module.real && !any_is(module.driver, TraitClass::malformed) &&
         !any_is(module.driver, TraitClass::broken_icd2) &&
         !any_is(module.driver, TraitClass::may_be_left_out) &&
         history.header.features.has_all(features_for(module.driver));
}

int platforms_due(const ModuleInfo& driver) { return driver.driver.has(DriverTrait::two_platforms) ? 2 : 1; }

// Whether the call that gave this list saw the driver's only platform fail a step that a loader must not pass
// over.
bool was_disqualified(const History& history, const EventOf<PlatformSeen>& seen) {
  const DriverTraits& traits = history.modules[seen.target].driver;
  if (!traits.has(DriverTrait::failing) ||
      traits.has_any(DriverTrait::two_platforms, DriverTrait::listed_twice))
    return false;
  const auto* failure = history.last_before<FailureInjected>(seen, seen.target);
  const Call* call = failure && failure->disqualifies ? history.around(*failure).call : nullptr;
  return call && call->began == history.last_before<CallBegan>(seen, seen.module);
}

Details about(const ModuleInfo& driver) { return {{"driver", driver.name}, {"traits", traits_of(driver)}}; }

// How many platforms of the driver a client got just before `listed`.
int platforms_of(const History& history, Module driver, const Event& listed) {
  int count = 0;
  for (std::size_t at = listed.at; at-- > 0;) {
    const Event& event = history.events[at];
    if (event.thread != listed.thread) continue;
    if (event.as<CallEnded>()) break;
    if (const auto* seen = event.as<PlatformSeen>(); seen && seen->target == driver) ++count;
  }
  return count;
}

Outcome malformed_driver_ignored(const History& history) {
  Outcome outcome = held_if(history.first<PlatformsListed>() &&
                            std::ranges::any_of(history.modules, [&](const ModuleInfo& module) {
                              return is_malformed(module.driver, history, Module::none);
                            }));
  for (const auto& seen : history.all<PlatformSeen>())
    if (const ModuleInfo& driver = history.modules[seen.target];
        is_from_loader(history, seen) &&
        (is_malformed(driver.driver, history, loader_at(history, &seen)) || was_disqualified(history, seen)))
      outcome.add(broken_by_loader(history, seen, kinds::malformed_listed, about(driver)));
  return outcome;
}

Outcome valid_driver_listed(const History& history) {
  const Event* race_ended = history.first<RaceEnded>();
  Outcome outcome = not_applicable();
  for (const auto& listed : history.all<PlatformsListed>()) {
    const bool in_race = history.first<RaceBegan>() && (!race_ended || listed.at < race_ended->at);
    const bool no_loader_answered = listed.code <= runtime_loader_errors || !is_from_loader(history, listed);
    if (in_race || no_loader_answered || history.during_exit(listed) || history.around(listed).in_teardown)
      continue;
    for (const ModuleInfo& module : history.modules) {
      if (!must_be_listed(history, module) || was_failed(history, module.id, listed)) continue;
      if (platforms_of(history, module.id, listed) < platforms_due(module))
        outcome.add(broken_by_loader(history, listed, kinds::platform_left_out, about(module)));
      outcome.applies = true;
    }
  }
  return outcome;
}

Outcome announced_twice_starts_once(const History& history) {
  const auto taken_twice = [&](const Event& event, const ModuleInfo& module) {
    return broken_by_loader(history, event, kinds::taken_twice, {{"module", module.name}});
  };
  Outcome outcome = not_applicable();
  for (const ModuleInfo& module : history.modules) {
    if (!module.driver.has(DriverTrait::listed_twice) && !module.layer.has(LayerTrait::listed_twice))
      continue;
    for (const auto& listed : history.all<PlatformsListed>())
      if (platforms_of(history, module.id, listed) > platforms_due(module))
        outcome.add(taken_twice(listed, module));
    for (const auto& started : history.all<LayerInitialised>()) {
      const auto* earlier = history.last_before<LayerInitialised>(started, module.id);
      const Call* call = history.around(started).call;
      if (started.module == module.id && earlier && earlier->code == 0 && call &&
          call == history.around(*earlier).call)
        outcome.add(taken_twice(started, module));
    }
    outcome.add(held_if(history.first<Loaded>(module.id)));
  }
  return outcome;
}

Outcome switched_off_stays_out(const History& history) {
  Outcome outcome = not_applicable();
  for (const ModuleInfo& module : history.modules) {
    if (!is_switched_off(module)) continue;
    outcome.add(held_if(history.first<PlatformsListed>()));
    const Event* loaded = history.first<Loaded>(module.id);
    if (!loaded || is_opened_by_client(history, module.id)) continue;
    outcome.add(broken_by_loader(history, *loaded, kinds::switched_off_loaded,
                                 {{"module", module.name}, {"traits", traits_of(module)}}));
    // No text says how a layer is switched off.
    outcome.violations.back().only_advisory = module.role == Role::layer;
  }
  return outcome;
}

Outcome no_platforms_is_an_error(const History& history) {
  Outcome outcome = not_applicable();
  for (const auto& listed : history.all<PlatformsListed>()) {
    const bool is_late = history.during_exit(listed) || history.around(listed).in_teardown;
    if (listed.count != 0 || is_late || listed.code <= runtime_loader_errors ||
        !is_from_loader(history, listed) || was_failed(history, Module::none, listed))
      continue;
    if (listed.code != platform_not_found)
      outcome.add(broken_by_loader(
          history, listed, kinds::no_platform_error,
          {{"code", std::to_string(listed.code)}, {"due", std::to_string(platform_not_found)}}));
    outcome.applies = true;
  }
  return outcome;
}

Outcome dispatch_data_set(const History& history) {
  struct Initialisation {
    std::set<Module> asked_for_icd2;
    std::set<std::uint64_t> platforms_set;
  };
  std::map<std::uint32_t, Initialisation> by_thread;
  Outcome outcome = not_applicable();
  for (const Event& event : history.events) {
    Initialisation& current = by_thread[event.thread];
    if (event.as<CallBegan>()) current = {};
    if (event.as<Icd2Asked>()) current.asked_for_icd2.insert(event.module);
    if (const auto* set = event.as<DataSet>(); set && set->has_data)
      current.platforms_set.insert(set->platform);
    const auto* seen = event.as<PlatformSeen>();
    if (!seen || !current.asked_for_icd2.contains(seen->target)) continue;
    const ModuleInfo& driver = history.modules[seen->target];
    if (!driver.driver.has(DriverTrait::icd2) || is_malformed(driver.driver, history, Module::none) ||
        !is_from_loader(history, event))
      continue;
    if (!current.platforms_set.contains(seen->handle))
      outcome.add(broken_by_loader(history, event, kinds::data_not_set, about(driver)));
    outcome.applies = true;
  }
  return outcome;
}

Outcome starts_once(const History& history) {
  const Event* began = history.first<RaceBegan>();
  const Event* ended = history.first<RaceEnded>();
  if (!began || !ended || !is_from_loader(history, *began)) return not_applicable();
  Outcome outcome = held();
  const Event* first_given = nullptr;
  const EventOf<PlatformsListed>* first_list = nullptr;
  for (std::size_t at = began->at; at < ended->at; ++at) {
    const Event& event = history.events[at];
    if (event.as<PlatformsGiven>()) {
      if (!first_given) first_given = &event;
      if (event.thread != first_given->thread)
        outcome.add(broken_by_loader(history, event, kinds::started_twice));
    }
    if (const auto* list = event.as<PlatformsListed>()) {
      if (!first_list) first_list = list;
      // Two initialisations at once are enough to make the lists differ.
      if (list->digest != first_list->digest && !outcome.is_broken())
        outcome.add(broken_by_loader(
            history, event, kinds::lists_differ,
            {{"first", std::to_string(first_list->count)}, {"second", std::to_string(list->count)}}));
    }
  }
  return outcome;
}

Outcome icd_entry_points_hidden(const History& history) {
  Outcome outcome = held_if(history.first<LookedUp>());
  for (const auto& lookup : history.all<LookedUp>())
    if (lookup.found && is_from_loader(history, lookup))
      outcome.add(broken_by_loader(history, lookup, kinds::icd_function_given,
                                   {{"request", std::string(lookup.request.view())}}));
  return outcome;
}

}  // namespace

Rules discovery_rules() {
  const char* basis = "cl_khr_icd, \"Adding a Vendor Library\"" CLSHUTDOWN_INFORMATIVE;
  return {
      {.id = "dispatch-data-set",
       .level = Level::spec,
       .holds = "each initialisation of an ICD2 loader, a reload's too, sets each ICD2 platform's dispatch "
                "data before listing it",
       .basis = basis,
       .check = dispatch_data_set},
      {.id = "malformed-driver-ignored",
       .level = Level::spec,
       .holds = "a half-tagged or incomplete driver, one without cl_khr_icd, or one that fails a step of its "
                "start, is ignored",
       .basis = basis,
       .check = malformed_driver_ignored},
      {.id = "valid-driver-listed",
       .level = Level::spec,
       .holds = "every platform of a well-formed driver is listed, whatever stands beside it",
       .basis = basis,
       .check = valid_driver_listed},
      {.id = "announced-twice-starts-once",
       .level = Level::advisory,
       .holds = "a driver or layer that is announced twice is taken once",
       .basis = "good practice; a program sees every device twice, and a layer is made to call itself",
       .check = announced_twice_starts_once},
      {.id = "switched-off-stays-out",
       .level = Level::spec,
       .holds = "the loader passes over a registry value that is not the DWORD 0, and a file that does not "
                "end in .icd or .lay (advisory on Linux, and for a layer)",
       .basis = "cl_khr_icd, \"ICD Loader Vendor Enumeration on Windows\"" CLSHUTDOWN_INFORMATIVE,
       .check = switched_off_stays_out,
       .classes = {RuleClass::advisory_on_linux},
       .basis_on_linux = "good practice; the text speaks of every file, but package managers leave old "
                         "copies under longer names"},
      {.id = "no-platforms-is-an-error",
       .level = Level::spec,
       .holds = "with no platform to list, clGetPlatformIDs returns CL_PLATFORM_NOT_FOUND_KHR",
       .basis = "the OpenCL API specification, clGetPlatformIDs",
       .check = no_platforms_is_an_error},
      {.id = "starts-once",
       .level = Level::safety,
       .holds = "concurrent first calls initialise once, and all get the same platforms",
       .basis = "no specification speaks of initialisation, but OpenCL calls are thread-safe, so any thread "
                "may make the first",
       .check = starts_once},
      {.id = "icd-entry-points-hidden",
       .level = Level::advisory,
       .holds = "an application cannot obtain the clIcd* functions through the loader",
       .basis = "good practice; with them it could replace the loader's dispatch data",
       .check = icd_entry_points_hidden},
  };
}

}  // namespace clshutdown
