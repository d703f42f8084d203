// Gives a prebuilt client real link edges, by writing file names over those of the stand-ins that it was
// linked against. docs/architecture.md explains the slots.
#pragma once

#include <array>
#include <vector>

#include "protocol/capacities.hpp"
#include "text/files.hpp"

namespace clshutdown {

inline constexpr std::size_t probe_slot = 0;
inline constexpr std::size_t loader_slot = 6;
static_assert(loader_slot == probe_slot + max_links + 1, "fixtures/CMakeLists.txt makes the slots");

struct Slot {
  std::string file;
  std::string function = "clshutdown_anchor";  // that Windows imports from it, for the link's sake
  bool operator==(const Slot&) const = default;
};
using Slots = std::array<Slot, loader_slot + 1>;

// A copy of a client that can be linked again and again.
class Relinkable {
 public:
  Relinkable(const Path& original, Path copy);
  void link(const Slots& files);

  const Path path;

 private:
  struct Place {
    std::size_t slot;
    std::size_t offset;
    std::size_t room;
    bool is_symbol;  // Windows imports a function from each slot
  };
  std::vector<Place> places;
  Slots linked;
};

}  // namespace clshutdown
