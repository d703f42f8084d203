// One program to run and judge: a scenario with one value for each axis of its matrix.
#pragma once

#include <array>
#include <map>

#include "protocol/seeded_faults.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

enum class System : std::uint8_t { on_linux, on_windows };
constexpr const char* spellings(System /*tag*/) { return "linux windows"; }

constexpr bool includes(Systems systems, System system) {
  return systems != (system == System::on_linux ? Systems::windows_only : Systems::linux_only);
}

// Which file stands in the place of the second loader.
enum class Copy : std::uint8_t { subject, outdated, missing };
constexpr const char* spellings(Copy /*tag*/) { return "subject outdated missing"; }

// What a crash or hang counts as. It is less than `safety` where the program is not an ordinary one.
enum class Ceiling : std::uint8_t { safety, advisory, observation };
constexpr const char* spellings(Ceiling /*tag*/) { return "safety advisory observation"; }

// Something that happens to a module. The first values are those of Hook: that hook began.
enum class Moment : std::uint8_t {
  exit = hook_count,
  opened,
  unmapped,
  finalised,
  destroyed,
  torn_down,
  stalled,
  callback,
};
inline std::string spellings(Moment /*tag*/) {
  return spellings(Hook{}) +
         std::string(" exit opened unmapped finalised destroyed torn-down stalled callback");
}

struct Mark {
  Module module;
  Moment moment;

  bool operator==(const Mark&) const = default;
};

using Steps = std::vector<Step>;
using Variables = std::map<std::string, std::string>;

inline constexpr std::size_t max_links = 5;

struct Client {
  std::string name;
  Binding binding = Binding::none;
  Module source = Module::none;
  std::vector<Module> links;
  std::array<Steps, hook_count> scripts;

  Steps& operator[](Hook hook) { return scripts[ordinal(hook)]; }
  const Steps& operator[](Hook hook) const { return scripts[ordinal(hook)]; }
  bool links_to(Module module) const { return std::find(links.begin(), links.end(), module) != links.end(); }
  bool operator==(const Client&) const = default;
};

struct Case {
  std::string id;
  std::string summary;
  std::vector<std::string> origins;
  Systems systems = Systems::both;
  std::string why;  // it exists on one system only

  std::vector<Client> clients{Client{.name = "host"}};
  std::vector<DriverTraits> drivers;
  std::vector<LayerTraits> layers;
  Copy copy = Copy::subject;
  Variables variables;

  bool needs_icd2 = false;
  Ceiling ceiling = Ceiling::safety;
  std::vector<std::string> expects;  // rules that the client breaks on purpose
  std::vector<Mark> order;
  Variables shows;  // observations without which the case has not made its point

  Client& client(Module module) { return clients.at(position(module, Module::host)); }
  const Client& client(Module module) const { return clients.at(position(module, Module::host)); }
  // Empty for a module that the case does not have.
  DriverTraits driver(Module module) const;
  LayerTraits layer(Module module) const;

  std::vector<Module> client_modules() const;
  std::vector<Module> driver_modules() const;
  std::vector<Module> layer_modules() const;
  std::vector<Module> modules() const;
  // A library's own name, or the module's id.
  std::string name(Module module) const;

  bool uses(Module loader) const;
  bool has_binding(Binding binding) const;
  bool has_static_loader() const;
  bool has_step(Op op) const;
  // driver1 or layer1 if the vendor's library stands there.
  Module vendors_module() const;

  bool operator==(const Case&) const = default;
};

inline constexpr const char* legacy_switch = "OCL_ICD_FORCE_LEGACY_TERMINATION";
inline constexpr const char* no_unloading_switch = "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING";

}  // namespace clshutdown
