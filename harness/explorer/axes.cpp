#include "explorer/axes.hpp"

#include "explorer/choices.hpp"

namespace clshutdown::explorer {
namespace {

class AxisList {
 public:
  explicit AxisList(Target target) {
    if (target == Target::loader)
      add_for_loader();
    else
      add_for_vendors();
  }

  std::vector<Axis> list;

 private:
  // The host and two libraries. Each opens the loader or links it, since any other way only tests the loader.
  void add_for_vendors() {
    for (std::size_t index = 0; index < 3; ++index) {
      const ClientAxes& client = model.clients[index];
      const bool is_host = index == 0;
      std::vector<std::size_t> present;
      if (!is_host) present = {add(client.load, 1, 30 * static_cast<int>(index))};
      add_sized(client.reach, 2, 1, 0, present);
      // A library uses little, or what the host does. Every pair of uses would swamp the search.
      add_sized(client.use, is_host ? uses().size() : 2, is_host ? static_cast<int>(uses().size()) : 1, 0,
                present);
      add(client.leaves_work, is_host ? 2 : 1, 0, present);
      add_sized(client.release, release_places().size(),
                is_host ? static_cast<int>(release_places().size()) : 1, 0, present);
      add(client.closes_loader, 1, 60, present);
    }
    add_sized(model.ending, endings().size(), static_cast<int>(endings().size()), 40);
    add_sized(model.cycles, 2, 1, 70);
    add_sized(model.threads, 2, 1, 80);
    add(model.avoids_caches, 1, 70);
    const std::size_t stops = add_sized(model.stop, stop_points().size(), 1, 20);
    add(model.resumes_early, 1, 70, {stops});
    add(model.host_works_last, 1, 0);
  }

  void add_for_loader() {
    for (std::size_t index = 0; index < model.clients.size(); ++index) add_client(index);
    for (const DriverAxes& driver : model.drivers) {
      const bool first = &driver == model.drivers.data();
      const std::size_t present = add(driver.generation, first ? 3 : 1, first ? 0 : 40);
      add_sized(driver.consent, consents().size(), first ? 2 : 1, 30, {present});
      add_sized(driver.trait, explored_driver_traits().size(), 1, 65, {present});
    }
    for (const ListPlace& layer : model.layers)
      add_sized(layer, layer_kinds().size(), &layer == model.layers.data() ? 2 : 1, 50);
    add_sized(model.ending, endings().size(), 1, 60);
    add(model.cycles, 1, 55);
    add(model.environment, 1, 65);
    add(model.threads, 1, 70);
    add(model.loader_link, 3, 45);
    const std::size_t fails = add_sized(model.failure, failures().size(), 1, 80);
    add_sized(model.spared_calls, most_spared_calls, 1, 0, {fails});
    add(model.guard, 1, 70);
    add(model.host_works_last, 1, 0);
    add(model.survivors_go_on, 2, 0);
  }

  template <class Enum>
  std::size_t offset_of(const Enum& member) const {
    return static_cast<std::size_t>(reinterpret_cast<const char*>(&member) -
                                    reinterpret_cast<const char*>(&model));
  }

  template <class Enum>
  std::size_t add(const Enum& member, int small_values, int plain_percent,
                  std::vector<std::size_t> needs = {}) {
    return add_sized(member, ordinal(Enum::count), small_values, plain_percent, std::move(needs));
  }

  template <class Byte>
  std::size_t add_sized(const Byte& member, std::size_t values, int small_values, int plain_percent,
                        std::vector<std::size_t> needs = {}) {
    list.push_back({offset_of(member), static_cast<std::uint8_t>(values),
                    static_cast<std::uint8_t>(small_values), plain_percent, std::move(needs)});
    return list.back().offset;
  }

  void add_client(std::size_t index) {
    const ClientAxes& client = model.clients[index];
    const auto small = [&](int for_host, int for_first_library) {
      return index == 0 ? for_host : index == 1 ? for_first_library : 1;
    };
    std::vector<std::size_t> present;
    if (index > 0) present = {add(client.load, small(1, 4), 20 * static_cast<int>(index))};
    add(client.reach, small(2, 3), 30, present);
    add(client.work, 1, 0, present);
    add_sized(client.release, release_places().size(), small(4, static_cast<int>(release_places().size())), 0,
              present);
    add(client.late_call, 1, 50, present);
    add(client.closes_loader, small(2, 2), 0, present);
    if (index == 0) return;
    add_sized(client.load_rank, max_libraries, 1, 0, present);
    add_sized(client.unload_rank, max_libraries, 1, 0, present);
    for (std::size_t earlier = 1; earlier < index; ++earlier)
      add(client.linked_by[earlier - 1], 1, 30, {present[0], offset_of(model.clients[earlier].load)});
  }

  Program model{};
};

}  // namespace

const std::vector<Axis>& axes(Target target) {
  static const std::vector<Axis> for_loader = AxisList(Target::loader).list;
  static const std::vector<Axis> for_vendors = AxisList(Target::vendors).list;
  return target == Target::loader ? for_loader : for_vendors;
}

}  // namespace clshutdown::explorer
