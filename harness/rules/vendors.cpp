// Rules about a vendor's driver or layer, which is seen from outside only.
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

Breaches driver_is_well_formed(const History& history) {
  const Line* flaw = history.first(Kind::icd_flaw);
  return flaw ? blaming(Blame::driver, broken(*flaw, "the driver is malformed: {}", flaw->text)) : Breaches{};
}

Breaches objects_carry_dispatch_data(const History& history) {
  for (const Line& seen : history.all(Kind::object_seen))
    if (!seen.flag)
      return blaming(Blame::driver,
                     broken(seen, "the {} does not carry the dispatch data that the platform {}",
                            names_of<Object>()[seen.index],
                            history.last_before(seen, Kind::data_offered) ? "has after a second set call"
                                                                          : "was given"));
  return {};
}

Breaches unloadable_claim_holds(const History& history) {
  const Module vendors = history.definition.vendors_module();
  // For a driver that makes no claim, everything that stands in the way is listed, also if it stayed mapped.
  const bool assumed = unloads_without_claim(history);
  const Blame blame = is_driver(vendors) ? Blame::driver : Blame::layer;
  const auto is_gone = [&](const Line* close) {
    return close && (close->value & bit(vendors)) == 0 && history.was_taken(vendors, *close);
  };

  Breaches breaches;
  std::map<std::uint32_t, std::size_t> counts;
  const Line* first_close = nullptr;
  for (const Line& left : history.all(Kind::leftover)) {
    const Line* close = history.last_before(left, Kind::close_ended);
    if (!(assumed || (left.flag && is_gone(close))) || (first_close && close != first_close)) continue;
    first_close = close;
    if (counts[left.index]++ == 0) breaches.push_back({&left, history.says(left), blame, assumed});
  }
  for (Breach& breach : breaches)
    if (const std::size_t count = counts[breach.line->index]; count > 1)
      breach.message += compose(", and {} more", count - 1);

  // Through a loader, growth could be the loader's.
  const std::vector<Growth> growth = steady_growth(history);
  if (!growth.empty() && history.definition.has_binding(Binding::direct) &&
      (assumed || is_gone(history.last_before(*growth.front().last_count, Kind::close_ended))))
    breaches.push_back({growth.front().last_count, describe(growth), blame, assumed});
  return breaches;
}

Breaches host_signals_stay(const History& history) {
  const Blame blame = is_driver(history.definition.vendors_module()) ? Blame::driver : Blame::loader;
  for (const Line& check : history.all(Kind::signal_checked))
    if (!check.flag)
      return blaming(blame, broken(check, "the program ignored SIGPIPE, and OpenCL changed that"));
  return {};
}

}  // namespace

Rules vendor_rules() {
  return {
      {"driver-is-well-formed", Level::spec,
       "a driver has the functions, tags and platform answers that a loader asks for",
       "cl_khr_icd, \"Adding a Vendor Library\"", driver_is_well_formed},
      {"objects-carry-dispatch-data", Level::spec,
       "every object that an ICD2 driver returns, cached root devices too, carries the platform's current "
       "dispatch data",
       "cl_khr_icd, \"Inferring Vendors From Function Call Arguments\"", objects_carry_dispatch_data},
      {"unloadable-claim-holds", Level::spec,
       "once a driver or layer is unloaded, no thread, signal or exception handler, thread-exit or exit "
       "handler points into it, "
       "and reloading a driver loses nothing (advisory under --assume-unloadable)",
       "cl_khr_icd_unloadable; cl_loader_layers, \"Layer Deinitialization\"", unloadable_claim_holds},
      {"host-signals-stay", Level::advisory,
       "a signal that the program ignores is still ignored after it has used OpenCL", "good practice",
       host_signals_stay},
  };
}

}  // namespace clshutdown
