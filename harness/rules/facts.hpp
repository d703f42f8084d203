// What several rules, the confirmation and the observations all ask of a history.
#pragma once

#include <functional>

#include "rules/rule.hpp"

namespace clshutdown {

// A real driver or layer, as opposed to a mock that reports on itself.
inline bool is_vendors(const ModuleInfo& module) { return module.real && is_driver_or_layer(module.role); }
std::vector<Module> vendors_of(const History& history);
// One for each real driver that has its hardware.
std::size_t platforms_due(const History& history);
// Whether a vendor's threads, or the scenario's inside a vendor's library, ran beside what the case is about.
bool was_left_to_chance(const History& history);
// Whether every driver is a mock, so that each call that arrives is in the journal.
bool drivers_are_visible(const History& history);
bool has_direct_client(const History& history);
// "icd2 unloadable".
std::string traits_of(const ModuleInfo& mock);

// Whether every platform of the mock names cl_khr_icd_unloadable and answers CL_TRUE.
bool consents_to_unloading(const DriverTraits& driver);
// `on` and `off` are what no loader could read in another way. `on_for_khronos` is a spelling that the
// Khronos loader documents as true.
enum class Setting : std::uint8_t { off, unclear, on_for_khronos, on };
Setting setting_of(const History& history, const char* name);
inline bool is_off(const History& history, const char* name) {
  return setting_of(history, name) == Setting::off;
}
// Whether some client calls or opens that driver without a loader.
bool is_opened_by_client(const History& history, Module driver);
// Whether the loader's features say that it takes this mock layer, with the switches as they are.
bool should_take(const History& history, const ModuleInfo& layer);

// Whether the calls of the client that recorded the event go to a loader, and not to a driver that it has
// opened.
bool is_from_loader(const History& history, const Event& event);
// No text says what a loader owes a call once it has begun to end, or one that comes from a global's
// destructor at exit.
bool loader_is_up(const History& history, const Call& call);
// Whether a watched program makes the call through a loader that it has closed.
bool goes_to_closed_loader(const History& history, const Call& call);
// Whether the event came after the last unloading of a loader before `now`.
bool is_of_this_load(const History& history, const Event& event, const Event& now);
// Whether a failure that the scenario asked for may have cost the loader this driver or layer, in the load
// that `now` belongs to.
bool was_failed(const History& history, Module module, const Event& now);

// Whether the loader could have got the call's entry point from the driver that owns its object.
bool driver_has_entry(const History& history, const Call& call);

// Whether the loader showed that it knows ICD2, or the driver that it is ICD2 when a client acts as the
// loader. With none, any loader will do.
bool has_icd2(const History& history, Module loader = Module::none);
// Whether a driver is being unloaded that never claimed to bear it.
bool unloads_without_claim(const History& history);

// Whether a client had got a platform from this driver, or this layer had started, before `event`.
bool was_taken(const History& history, Module module, const Event& event);
bool loaders_are_gone(const History& history, const EventOf<CloseEnded>& close);
// Whether no loader is left after this close, and the driver or layer had been taken before it.
bool outlived_loaders(const History& history, Module module, const EventOf<CloseEnded>& close);
// Each time that a loader unmapped a driver or layer that it had taken.
Events<Finalised> unloadings(const History& history);

}  // namespace clshutdown
