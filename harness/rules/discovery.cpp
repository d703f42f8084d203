// Rules about how a loader takes drivers on.
#include <set>

#include "rules/facts.hpp"

namespace clshutdown {
namespace {

using enum DriverTrait;

bool is_malformed(DriverTraits driver, const History& history) {
  // To a loader that predates ICD2, a driver with broken ICD2 parts is a sound ICD1 driver.
  return driver.has_any(no_platform_function, no_khr_icd, no_suffix, not_a_driver) ||
         (driver.has_any(first_tag_only, second_tag_only, no_set_function, no_address_function) &&
          has_icd2(history));
}

// No text says what a loader makes of these.
bool may_be_left_out(DriverTraits driver) {
  return driver.has_any(no_platforms, refuses_set, refuses_second_set, non_icd, empty_file, crlf_file,
                        missing_library, subject, first_tag_only, second_tag_only, no_set_function,
                        no_address_function);
}

// The platforms that a client got just before `listed`.
Lines platforms_in(const History& history, const Line& listed) {
  Lines seen;
  for (std::size_t at = listed.at; at-- > 0;) {
    const Line& line = history.journal.lines[at];
    if (line.thread != listed.thread) continue;
    if (line.kind == Kind::platform_seen) seen.emplace_back(line);
    if (line.kind == Kind::call_ended) break;
  }
  return seen;
}

Breaches malformed_driver_ignored(const History& history) {
  for (const Line& seen : history.all(Kind::platform_seen))
    if (const DriverTraits driver = history.definition.driver(seen.target); is_malformed(driver, history))
      return broken(seen, "the loader lists a platform of {} ({})", history.name(seen.target),
                    join(names_in(driver), " "));
  return {};
}

Breaches valid_driver_listed(const History& history) {
  const Case& in = history.definition;
  const Line* race_ended = history.first(Kind::race_ended);
  for (const Line& listed : history.all(Kind::platforms_listed)) {
    const bool in_race = in.has_step(Op::race_first_calls) && (!race_ended || listed.at < race_ended->at);
    const bool no_loader_answered =
        listed.code <= runtime_loader_errors || is_driver(in.client(listed.module).source);
    if (in_race || no_loader_answered || history.during_exit(listed) || history.around(listed).in_teardown)
      continue;
    const Lines seen = platforms_in(history, listed);
    for (const Module module : in.driver_modules()) {
      const DriverTraits driver = in.driver(module);
      const auto count =
          std::count_if(seen.begin(), seen.end(), [&](const Line& one) { return one.target == module; });
      if (count < (driver.has(two_platforms) ? 2 : 1) && !is_malformed(driver, history) &&
          !may_be_left_out(driver))
        return broken(listed, "the loader left out a platform of {} ({}), which is well-formed",
                      history.name(module), join(names_in(driver), " "));
    }
  }
  return {};
}

Breaches dispatch_data_set(const History& history) {
  struct Initialisation {
    std::set<Module> asked_for_icd2;
    std::set<std::uint64_t> platforms_set;
  };
  std::map<std::uint32_t, Initialisation> by_thread;
  for (const Line& line : history.journal.lines) {
    Initialisation& current = by_thread[line.thread];
    if (line.kind == Kind::call_began) current = {};
    if (line.kind == Kind::icd2_asked) current.asked_for_icd2.insert(line.module);
    if (line.kind == Kind::data_set && line.flag) current.platforms_set.insert(line.value);
    const DriverTraits driver = history.definition.driver(line.target);
    if (line.kind == Kind::platform_seen && driver.has(icd2) && !is_malformed(driver, history) &&
        current.asked_for_icd2.contains(line.target) && !current.platforms_set.contains(line.value))
      return broken(line, "the loader took a platform of {} without setting its dispatch data",
                    history.name(line.target));
  }
  return {};
}

Breaches starts_once(const History& history) {
  const Line* began = history.first(Kind::race_began);
  const Line* ended = history.first(Kind::race_ended);
  if (!began || !ended) return {};
  const Line* first_given = nullptr;
  const Line* first_list = nullptr;
  for (std::size_t at = began->at; at < ended->at; ++at) {
    const Line& line = history.journal.lines[at];
    if (line.kind == Kind::platforms_given && !first_given) first_given = &line;
    if (line.kind == Kind::platforms_given && line.thread != first_given->thread)
      return broken(line, "two threads each initialised the loader");
    if (line.kind == Kind::platforms_listed && !first_list) first_list = &line;
    if (line.kind == Kind::platforms_listed && line.value != first_list->value)
      return broken(line, "one first call got {} and another a different list of {}",
                    counted(first_list->index, "platform"), line.index);
  }
  return {};
}

Breaches icd_entry_points_hidden(const History& history) {
  for (const Line& lookup : history.all(Kind::looked_up))
    if (lookup.flag) return broken(lookup, "{} gave the application a function", lookup.text);
  return {};
}

}  // namespace

Rules discovery_rules() {
  const char* basis = "cl_khr_icd, \"Adding a Vendor Library\"";
  return {
      {"dispatch-data-set", Level::spec,
       "each initialisation of an ICD2 loader, a reload's too, sets each ICD2 platform's dispatch data "
       "before listing it",
       basis, dispatch_data_set},
      {"malformed-driver-ignored", Level::spec,
       "a half-tagged or incomplete driver, or one without cl_khr_icd, is ignored", basis,
       malformed_driver_ignored},
      {"valid-driver-listed", Level::spec,
       "every platform of a well-formed driver is listed, whatever stands beside it", basis,
       valid_driver_listed},
      {"starts-once", Level::safety, "concurrent first calls initialise once, and all get the same platforms",
       "no text on initialisation; OpenCL calls are thread-safe, so any thread may make the first",
       starts_once},
      {"icd-entry-points-hidden", Level::advisory,
       "an application cannot obtain the clIcd* functions through the loader",
       "good practice; with them it could replace the loader's dispatch data", icd_entry_points_hidden},
  };
}

}  // namespace clshutdown
