// What a journal says of its process before the first event.
#pragma once

#include "journal/feature.hpp"
#include "protocol/provocation.hpp"
#include "system/symbols.hpp"
#include "system/system.hpp"

namespace clshutdown {

struct ModuleInfo {
  Module id = Module::none;
  std::string key = "none";  // stands for the id in files
  Role role = Role::other;
  std::string name = "-";  // for people
  std::string path;
  bool real = false;     // it is being judged from outside, and is no mock or fixture that reports on itself
  bool missing = false;  // a loader whose file does not exist, on purpose
  bool linked_in = false;   // a loader that is linked into clients, and has no file
  bool is_fixture = false;  // one of the suite's own clients, beside a library under test
  DriverTraits driver;
  LayerTraits layer;
  Binding binding = Binding::none;  // of a client
  // Likewise: where its calls are meant to go. Of a module that nobody planned, the one that brought it
  // along.
  Module source = Module::none;
  std::uint64_t fingerprint = 0;  // of a loader's file
  // The rules that the same case broke with this as the only vendor's library, if it was tried.
  std::optional<std::vector<std::string>> broken_alone;

  std::vector<std::string> found_alone;  // the kinds of those findings
  std::string label;     // tells it from the subject's other parts in the same role, if there are any
  std::string original;  // the file that it was copied from, which is not stored
  std::map<std::uint64_t, SourceLines> symbols;  // for each instruction that an event names

  std::string file_name() const { return last_part_of(path); }
  bool is_probe() const { return file_name().starts_with("libclshutdown_probe"); }
  // Empty if nothing is known of it.
  SourceLines lines_at(const Location& place) const;
};

class ModuleTable {
 public:
  // Gives the module its id. Throws InputError if the table is full.
  ModuleInfo& add(ModuleInfo module);
  // Adds a module that nobody planned.
  Module adopt(const std::string& path, Role role = Role::other);

  bool holds(Module module) const { return ordinal(module) <= entries.size(); }
  // A blank one for none.
  const ModuleInfo& operator[](Module module) const;
  ModuleInfo& edit(Module module) { return entries.at(place_of(module)); }
  // None if no module has that key.
  Module with_key(std::string_view key) const;
  std::vector<Module> with_role(Role role) const;

  auto begin() const { return entries.begin(); }
  auto end() const { return entries.end(); }
  std::size_t size() const { return entries.size(); }

 private:
  std::vector<ModuleInfo> entries;
};

inline constexpr const char* legacy_switch = "OCL_ICD_FORCE_LEGACY_TERMINATION";
inline constexpr const char* no_unloading_switch = "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING";
inline constexpr const char* default_platform_switch = "OCL_ICD_DEFAULT_PLATFORM";

struct Header {
  System system = System::on_linux;
  bool wine = false;
  ModuleTable modules;
  Variables switches;  // those of the three above that were set
  Set<Instrument> observed;
  std::uint32_t max_events = default_max_events;
  bool assume_unloadable = false;
  bool watched = false;            // the client that is judged is an unmodified program or library
  bool blames_late_calls = false;  // its clients do not make them in order to test the stack
  std::string stand_in;            // the file that was to take the place of a watched program's loader
  std::string lacks;               // what this build of the suite would need in order to run the case
  std::string control_failure;     // how the same steps failed inside main, if they did
  std::vector<std::string> control_reports;  // what a memory checker said of them even there
  std::string
      failure_with_mocks;  // how the case failed with sound mocks in the blamed parts' places, if it did

  // If the loader opens another: what that one did wrong in the same case, when it was alone.
  std::vector<std::string> wrapped_loaders_findings;
  Features features;     // of the loader, as feature tests with sound mocks found them
  Variables assertions;  // observations that the user demands

  // Of a watched program or library.
  Provocation provocation = Provocation::none;
  bool is_one_of_many = false;  // the client is put through every ending, and is not merely watched
  std::optional<std::uint32_t> usual_status;  // of the process that the harness has started
  bool had_usual_status = false;              // in a run without the provocation
  std::vector<std::string> new_output;        // lines that no run without the provocation had
  std::string unfollowed;                     // why a process of the program was not followed to its end
  bool was_ended_by_program = false;          // by another of its processes

  bool lacks_opencl() const { return is(provocation, ProvocationClass::absence); }
  void note_switches(const Variables& environment);
};

}  // namespace clshutdown
