// The faults that the mocks can be told to have, which show that the rules can fail.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/definition.hpp"

namespace clshutdown {

// Why no stack of a fault's cause passes through the function in which it is seeded.
enum class OffStack : std::uint8_t {
  no,
  omission,          // something is not done, and that has no moment
  wrong_answer,      // it is seen only in what the function leaves behind when it returns
  earlier_decision,  // another function acts on it
};

template <class Id>
struct SeededFault {
  Id id;
  const char* name;
  const char* does;
  const char* caught_by;  // the rule that must notice it
  const char* shown_by;   // a case in which that rule does
  Systems systems = Systems::both;
  OffStack off_stack = OffStack::no;
};

// A compiler that can see that a pointer is null or freed may remove the code that uses it, and the fault
// with it.
template <class Pointer>
Pointer hidden_from_optimiser(Pointer pointer) {
  const volatile Pointer copy = pointer;
  return copy;
}

// The model loader is a subject like any other and has no plan, so its fault comes from the environment.
inline constexpr const char* model_fault_variable = "CLSHUTDOWN_MODEL_FAULT";

enum class LoaderFault : std::uint8_t {
  none,
#define CLSHUTDOWN_FAULT(fault, ...) fault,
#include "faults/loader_faults.inc"
};
inline constexpr auto loader_faults = std::to_array<SeededFault<LoaderFault>>({
#define CLSHUTDOWN_FAULT(fault, spelling, ...) {.id = LoaderFault::fault, .name = spelling, __VA_ARGS__},
#include "faults/loader_faults.inc"
});

enum class DriverFault : std::uint8_t {
  none,
#define CLSHUTDOWN_FAULT(fault, ...) fault,
#include "faults/driver_faults.inc"
};
inline constexpr auto driver_faults = std::to_array<SeededFault<DriverFault>>({
#define CLSHUTDOWN_FAULT(fault, spelling, ...) {.id = DriverFault::fault, .name = spelling, __VA_ARGS__},
#include "faults/driver_faults.inc"
});

enum class LayerFault : std::uint8_t {
  none,
#define CLSHUTDOWN_FAULT(fault, ...) fault,
#include "faults/layer_faults.inc"
};
inline constexpr auto layer_faults = std::to_array<SeededFault<LayerFault>>({
#define CLSHUTDOWN_FAULT(fault, spelling, ...) {.id = LayerFault::fault, .name = spelling, __VA_ARGS__},
#include "faults/layer_faults.inc"
});

// Nor has the mock library a plan.
inline constexpr const char* library_fault_variable = "CLSHUTDOWN_LIBRARY_FAULT";

enum class LibraryFault : std::uint8_t {
  none,
#define CLSHUTDOWN_FAULT(fault, ...) fault,
#include "faults/library_faults.inc"
};

inline constexpr auto library_faults = std::to_array<SeededFault<LibraryFault>>({
#define CLSHUTDOWN_FAULT(fault, spelling, ...) {.id = LibraryFault::fault, .name = spelling, __VA_ARGS__},
#include "faults/library_faults.inc"
});

}  // namespace clshutdown
