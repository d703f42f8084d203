#include "engine/participants.hpp"

#include <algorithm>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

bool opens_a_driver(const Case& definition) { return definition.uses(first_driver); }

std::vector<const Part*> drivers_meant(const Case& definition, const Subject& subject) {
  std::vector<const Part*> drivers;
  if (definition.has_real(Role::driver)) drivers = subject.with_role(Role::driver);
  if (definition.only_driver) return {drivers.at(*definition.only_driver)};
  return drivers;
}

// The mock can be told to find no hardware.
bool fits(const Part& driver, const Case& definition) {
  if (!wants_idle_driver(definition)) return driver.trouble.empty();
  return driver.is_idle || (driver.path.empty() && driver.trouble.empty());
}

// In place of the leading mocks with the trait "subject".
template <class Traits>
void set_subjects(std::vector<Traits>& mocks, std::size_t count, Traits traits) {
  std::erase(mocks, traits);
  mocks.insert(mocks.begin(), count, traits);
}

}  // namespace

Participants Participants::of(const Part& alone) {
  return alone.role == Role::driver ? Participants{{&alone}, {}} : Participants{{}, {&alone}};
}

std::vector<const Part*> Participants::all() const {
  std::vector<const Part*> parts = drivers;
  append(parts, layers);
  return parts;
}

const Part* Participants::part_for(Member member) const {
  const std::vector<const Part*>& parts = member.role == Role::driver ? drivers : layers;
  return is_driver_or_layer(member.role) && member.number < parts.size() ? parts[member.number] : nullptr;
}

bool Participants::has_file() const {
  const std::vector<const Part*> parts = all();
  return std::ranges::any_of(parts, [](const Part* part) { return !part->path.empty(); });
}

bool wants_idle_driver(const Case& definition) {
  return definition.has_real(Role::driver) && definition.drivers[0].has(DriverTrait::no_platforms);
}

bool takes_layers(const Case& definition) {
  return definition.has_real(Role::layer) ||
         (definition.has_real(Role::driver) && !opens_a_driver(definition) &&
          !wants_idle_driver(definition) && !definition.uses(the_static_loader));
}

Participants participants_for(const Case& definition, const Subject& subject) {
  Participants participants{drivers_meant(definition, subject)};
  std::erase_if(participants.drivers, [&](const Part* driver) { return !fits(*driver, definition); });
  if (takes_layers(definition)) participants.layers = subject.with_role(Role::layer);
  std::erase_if(participants.layers, [](const Part* layer) { return !layer->trouble.empty(); });
  return participants;
}

Case cast(Case definition, const Participants& participants) {
  if (definition.has_real(Role::driver)) {
    // A layer alone does its work over an ordinary mock, whose calls can be seen.
    if (participants.drivers.empty() && !participants.layers.empty())
      definition.drivers = {{DriverTrait::icd2}};
    else
      set_subjects(definition.drivers, std::max<std::size_t>(participants.drivers.size(), 1),
                   definition.drivers[0]);
  }
  const bool was_about_layers = definition.has_real(Role::layer);
  if (!participants.layers.empty())
    set_subjects(definition.layers, participants.layers.size(), {LayerTrait::subject});
  for (const Part* layer : participants.layers)
    if (layer->needs_legacy_mode && !was_about_layers) definition.variables.emplace(legacy_switch, "1");
  if (definition.drivers.size() > max_drivers || definition.layers.size() > max_layers)
    throw InputError(compose("a subject has at most {} drivers and {} layers, with a case's own mocks",
                             max_drivers, max_layers));
  return definition;
}

std::vector<const Part*> absent_parts(const Case& definition, const Subject& subject) {
  const Participants participants = participants_for(definition, subject);
  if (definition.has_real(Role::layer) && participants.layers.empty()) return subject.with_role(Role::layer);
  if (!participants.all().empty()) return {};
  std::vector<const Part*> drivers = drivers_meant(definition, subject);
  return drivers.empty() && takes_layers(definition) ? subject.with_role(Role::layer) : drivers;
}

std::vector<Case> for_each_driver(std::vector<Case> cases, const Parts& vendors) {
  const auto drivers = static_cast<std::size_t>(
      std::ranges::count_if(vendors, [](const Part& part) { return part.role == Role::driver; }));
  std::vector<Case> all;
  for (Case& one : cases) {
    const bool has_several = drivers > 1 && one.has_real(Role::driver);
    const bool is_only_apart = has_several && opens_a_driver(one);
    const bool is_also_apart = has_several && one.has_step(Op::stop_caller);
    for (std::size_t number = 0; (is_only_apart || is_also_apart) && number < drivers; ++number) {
      all.push_back(one);
      all.back().id += "/" + vendors[number].label;
      all.back().only_driver = number;
    }
    if (!is_only_apart) all.push_back(std::move(one));
  }
  return all;
}

}  // namespace clshutdown
