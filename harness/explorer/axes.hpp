// A generated program is one value for each axis. Zero is always the plainest.
#pragma once

#include <array>
#include <vector>

#include "scenario/case.hpp"

namespace clshutdown::explorer {

inline constexpr std::size_t generated_drivers = 3;
inline constexpr std::size_t generated_layers = 2;
inline constexpr std::size_t most_spared_calls = 12;

// An axis is an enumeration whose `count` says how many values it has, or a place in a list of choices.hpp.
using ListPlace = std::uint8_t;

enum class Cycles : std::uint8_t { one, two, measured, count };
enum class Switch : std::uint8_t { none, legacy, legacy_in_words, no_unloading, count };
enum class Threads : std::uint8_t { none, race, held_in_driver, held_in_initialisation, count };
enum class LoaderLink : std::uint8_t { none, first, last, count };
enum class Guard : std::uint8_t { none, starts, ends, count };
enum class Flag : std::uint8_t { no, yes, count };

enum class Load : std::uint8_t { absent, linked, opened, opened_and_closed, by_a_library, count };
enum class Reach : std::uint8_t { opened, linked, opened_copy, none, static_model, delayed, count };
enum class Work : std::uint8_t {
  enumerate,
  context,
  launch,
  icd_functions,
  new_entries,
  routes,
  nulls,
  questions,
  count
};
enum class LateCall : std::uint8_t { release, query, every_entry, enumerate, routes, count };

enum class Generation : std::uint8_t { absent, icd1, icd2, count };

struct ClientAxes {
  Load load;  // the host is always there
  Reach reach;
  Work work;
  ListPlace release;
  LateCall late_call;
  ListPlace use;  // this and the next are for a vendor's library
  Flag leaves_work;
  Flag closes_loader;
  std::uint8_t load_rank;
  std::uint8_t unload_rank;
  std::array<Flag, max_libraries - 1> linked_by;  // each earlier library
};

struct DriverAxes {
  Generation generation;
  ListPlace consent;
  ListPlace trait;
};

struct Program {
  std::array<ClientAxes, 1 + max_libraries> clients;
  std::array<DriverAxes, generated_drivers> drivers;
  std::array<ListPlace, generated_layers> layers;
  ListPlace ending;
  Cycles cycles;
  Switch environment;
  Threads threads;
  LoaderLink loader_link;
  ListPlace failure;
  std::uint8_t spared_calls;  // before the one that fails
  Guard guard;
  Flag avoids_caches;
  ListPlace stop;  // this and the next are for a vendor's library
  Flag resumes_early;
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

// What is being judged. The axes that mean nothing for it stay zero.
enum class Target : std::uint8_t { loader, vendors };
const std::vector<Axis>& axes(Target target = Target::loader);

// Any program is a legitimate one: where two values would together make the client wrong, one gives way.
Case case_of(Program program, System system, Target target = Target::loader);
// Says what a crash counts as in a generated program, also in one that has been shrunk.
void set_crash_level(Case& definition);

}  // namespace clshutdown::explorer
