// A generated program is one value for each axis. Zero is always the plainest, so shrinking is zeroing.
#pragma once

#include <array>
#include <vector>

#include "scenario/case.hpp"

namespace clshutdown::explorer {

inline constexpr std::size_t generated_drivers = 3;
inline constexpr std::size_t generated_layers = 2;

// Each enumeration below is an axis, and `count` is how many values it has.
enum class End : std::uint8_t {
  by_return,
  by_exit,
  immediately,
  by_exit_process,
  by_terminate_process,
  count
};
enum class Cycles : std::uint8_t { one, two, measured, count };
enum class Switch : std::uint8_t { none, legacy, legacy_in_words, no_unloading, count };
enum class Threads : std::uint8_t { none, race, held_in_driver, held_in_initialisation, count };
enum class LoaderLink : std::uint8_t { none, first, last, count };
enum class Flag : std::uint8_t { no, yes, count };
enum class Rank : std::uint8_t { count = max_libraries };

enum class Load : std::uint8_t { absent, linked, opened, opened_and_closed, by_a_library, count };
enum class Reach : std::uint8_t { opened, linked, opened_copy, none, static_model, delayed, count };
enum class Work : std::uint8_t { enumerate, context, launch, icd_functions, new_entries, count };
// After these two come the teardown hooks, from the last of Hook backwards.
enum class Release : std::uint8_t { never, at_once, count = 9 };
enum class LateCall : std::uint8_t { release, query, every_entry, enumerate, count };

enum class Generation : std::uint8_t { absent, icd1, icd2, count };
enum class Consent : std::uint8_t { count = 6 };
enum class Oddity : std::uint8_t { count = 18 };
enum class LayerKind : std::uint8_t { absent, count = 6 };

struct ClientAxes {
  Load load;  // the host is always there
  Reach reach;
  Work work;
  Release release;
  LateCall late_call;
  Flag closes_loader;
  Rank load_rank;
  Rank unload_rank;
  std::array<Flag, max_libraries - 1> linked_by;  // each earlier library
};

struct DriverAxes {
  Generation generation;
  Consent consent;
  Oddity oddity;
};

struct Program {
  std::array<ClientAxes, 1 + max_libraries> clients;
  std::array<DriverAxes, generated_drivers> drivers;
  std::array<LayerKind, generated_layers> layers;
  End end;
  Cycles cycles;
  Switch environment;
  Threads threads;
  LoaderLink loader_link;
  Flag host_works_last;
  Flag survivors_go_on;  // after the closing, whoever is left works again

  // Every member is one byte, so an axis is an offset.
  std::uint8_t& operator[](std::size_t axis) { return reinterpret_cast<std::uint8_t*>(this)[axis]; }
  std::uint8_t operator[](std::size_t axis) const {
    return reinterpret_cast<const std::uint8_t*>(this)[axis];
  }
};

struct Axis {
  std::size_t offset;
  std::uint8_t values;
  std::uint8_t small_values;       // how many of them an exhaustive run takes
  int plain_percent;               // how often a random program simply has zero here
  std::vector<std::size_t> needs;  // the axis means nothing while any of these offsets is zero
};

const std::vector<Axis>& axes();

// Any program is a legitimate one: where two values would together make the client wrong, one gives way.
Case express(Program program, System system);

}  // namespace clshutdown::explorer
