// A journal with its structure recovered: which call or hook each event lies in, and which faults were
// crashes.
#pragma once

#include <functional>

#include "journal/journal.hpp"
#include "protocol/entry.hpp"

namespace clshutdown {

using Lines = std::vector<std::reference_wrapper<const Line>>;

struct Call {
  const Line* began = nullptr;
  const Line* ended = nullptr;   // null if it never returned
  const Line* answer = nullptr;  // the mock driver's, if the call reached one
  const Line* step = nullptr;
  Op op = Op::enumerate;  // of that step
  bool late = false;      // made from a teardown hook, or during exit

  const EntryInfo& entry() const { return *find_entry(began->index); }
  bool is_release() const { return std::string_view(entry().name).starts_with("clRelease"); }
};

// What its thread was doing when an event happened.
struct Context {
  const Call* call = nullptr;
  bool closing = false;  // a client was closing a library
  bool in_teardown = false;
  bool in_layer_end = false;
  Module finalising = Module::none;
};

class History {
 public:
  explicit History(const Journal& source);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  const Journal& journal;
  const Case& definition;
  std::vector<Call> calls;
  const Line* exit = nullptr;   // the first exit_began
  const Line* crash = nullptr;  // the first fault that nothing recovered from
  Lines closes;                 // each close_ended before exit that was not inside another

  Lines all(Kind kind) const;
  // Any module if `module` is none.
  const Line* first(Kind kind, Module module = Module::none) const;
  const Line* last_before(const Line& line, Kind kind, Module module = Module::none) const;
  const Context& around(const Line& line) const { return contexts[line.at]; }
  bool during_exit(const Line& line) const { return exit && line.at > exit->at; }
  // The `finalised` of a module that is being unmapped, not merely ended with the process.
  bool is_unloading(const Line& line) const;
  // Whether a client had got a platform from this driver, or this layer had started, before `line`.
  bool was_taken(Module module, const Line& line) const;
  // Whether no loader is left after this close, and the driver or layer had been taken before it.
  bool outlived_loaders(Module module, const Line& close) const;
  bool ended_as_planned() const;

  std::string name(Module module) const { return definition.name(module); }
  std::string says(const Line& line) const { return describe(line, journal); }

 private:
  void follow_threads();
  void find_crash();

  std::vector<Context> contexts;
  std::vector<const Line*> unended;  // by event: the innermost span around a fault, if that never ended
};

}  // namespace clshutdown
