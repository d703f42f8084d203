#include "journal/journal.hpp"
#include "protocol/entry.hpp"
#include "scenario/phrases.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::string describe_return(const Line& line) {
  const EntryInfo& entry = *find_entry(line.index);
  const char* pointer = line.flag ? "a pointer" : "NULL";
  switch (entry.result) {
    case Result::STATUS: return compose("{} returned {}", entry.name, line.code);
    case Result::POINTER: return compose("{} returned {}", entry.name, pointer);
    case Result::NOTHING: return compose("{} returned", entry.name);
    case Result::OBJECT: break;
  }
  return line.code == errcode_unset
             ? compose("{} returned {} and left errcode_ret unset", entry.name, pointer)
             : compose("{} returned {} and {}", entry.name, pointer, line.code);
}

std::string describe_fault(const Line& line, const Journal& journal) {
  if (line.code == 0) return compose("freed a block twice, at {}", line.text);
  std::string text = compose("{} at {}", describe_fault_code(line.code, journal.setup.system), line.text);
  if (line.index == as_index(FaultSite::freed_memory)) text += ", through freed memory";
  if (line.index == as_index(FaultSite::unloaded_code))
    text += compose(", in the unloaded {}", journal.definition.name(line.target));
  return text;
}

}  // namespace

std::string describe_fault_code(std::uint32_t code, System system) {
  if (system == System::on_windows) return compose("exception {:#010x}", code);
  static const std::map<std::uint32_t, std::string> signals = {
      {4, "SIGILL"},  {5, "SIGTRAP"},  {6, "SIGABRT"},  {7, "SIGBUS"},  {8, "SIGFPE"},
      {9, "SIGKILL"}, {11, "SIGSEGV"}, {13, "SIGPIPE"}, {15, "SIGTERM"}};
  return signals.contains(code) ? signals.at(code) : compose("signal {}", code);
}

std::string describe(const Line& line, const Journal& journal) {
  using enum Kind;
  const Case& in = journal.definition;
  const bool windows = journal.setup.system == System::on_windows;
  const std::string target = line.target == Module::none ? line.text : in.name(line.target);
  const auto* names = index_names(line.kind);
  const std::string index = names ? (*names)[line.index] : std::to_string(line.index);
  const auto either = [&](const char* if_flag, const char* otherwise) {
    return line.flag ? if_flag : otherwise;
  };
  const char* during_exit = either(" (process exit)", "");
  switch (line.kind) {
    case unwritten: return "(an event was lost)";
    case hook_began: return hook_key(line.module, static_cast<Hook>(line.index)) + " began";
    case hook_ended: return hook_key(line.module, static_cast<Hook>(line.index)) + " ended";
    case step:
      return compose("step \"{}\"", spell(in.client(line.module).scripts[line.index][line.value], in));
    case step_missed: return "could not take the step: " + line.text;
    case exit_began: return compose("began to end the process with status {}", line.code);
    case opened: return "opened " + target;
    case open_failed: return compose("could not open {}: {}", target, line.text);
    case bound: return "sends its calls to " + target;
    case close_began: return "began to close " + target;
    case close_ended:
      return compose("closed {}, which {}", target,
                     (line.value & bit(line.target)) != 0 ? "stays mapped" : "is unmapped");
    case call_began: return "called " + index;
    case call_ended: return describe_return(line);
    case platforms_listed: return "got " + counted(line.index, "platform");
    case platform_seen: return "got a platform of " + target;
    case layer_seen: return compose("found {} loaded", target);
    case looked_up: return line.text + either(" gave a function", " gave NULL");
    case release_dropped: return compose("dropped the release of its {}: {} is gone", index, target);
    case torn_down: return "was torn down";
    case errors_reported: return "reported " + counted(line.value, "error");
    case result_checked: return either("read the right result", "read a wrong result");
    case callback_ran: return "a callback ran";
    case object_seen:
      return compose("the {} {} the current dispatch data", index, either("carries", "lacks"));
    case icd_flaw: return "found a flaw in the driver: " + line.text;
    case data_offered: return compose("set the dispatch data again and got {}", line.code);
    case claim: return compose("{} {} to be unloadable", target, either("claims", "does not claim"));
    case lacks: return "the subject lacks " + line.text;
    case identity: return compose("{} is {}", index, line.text);
    case signal_checked: return either("SIGPIPE is still ignored", "SIGPIPE is no longer ignored");
    case child_ended:
      return line.code < 0
                 ? "the forked child died of " + describe_fault_code(0U - line.code, journal.setup.system)
                 : compose("the forked child exited with status {}", line.code);
    case race_began: return "started four first calls";
    case race_ended: return "joined the four threads";
    case icd2_asked: return "was asked for an ICD2 function";
    case platforms_given: return "gave " + counted(line.index, "platform");
    case data_set:
      return compose("{} {} dispatch data", line.code == 0 ? "took" : "refused", either("new", "null"));
    case unloadable_asked: return "was asked whether it may be unloaded";
    case driver_called:
      return compose("answered {} with {}{}", index, line.code,
                     either(", after its statics were destroyed", ""));
    case object_destroyed: return "destroyed the " + index;
    case statics_destroyed: return "statics destroyed";
    case layer_initialised:
      return compose("{} returned {}", either("clInitLayerWithProperties", "clInitLayer"), line.code);
    case layer_called: return compose("passed on {}{}", index, either(", after clDeinitLayer", ""));
    case layer_ending: return either("clDeinitLayer began", "atexit handler began");
    case layer_ended:
      return compose("{} ended; its own call got {}", either("clDeinitLayer", "atexit handler"), line.code);
    case reentered: return compose("called back into the loader and got {}", line.code);
    case load_requested: return compose("LoadLibrary({}){}", target, during_exit);
    case unload_requested:
      return compose("{}({}){}", windows ? "FreeLibrary" : "dlclose", target, during_exit);
    case finalising:
      return compose("{}{}", windows ? "DLL_PROCESS_DETACH" : "finalisers running", during_exit);
    case finalised: return compose("{}{}", windows ? "detached" : "finalised", during_exit);
    case fault: return describe_fault(line, journal);
    case fault_handled: return "a handler dealt with the fault";
    case frame: return "  in " + line.text;
    case stalled: return "holds the thread in " + index;
    case measured: return compose("counted {} {}", line.value, phrase_of(static_cast<Resource>(line.index)));
    case leftover:
      return line.index == as_index(Leftover::pinned)
                 ? compose("{} cannot be unmapped: {}", target, line.text)
                 : compose("{} left a {} at {}", target, phrase_of(static_cast<Leftover>(line.index)),
                           line.text);
    case cannot_observe: return compose("has no import through which the probe can watch its {}", index);
    case wrote_freed: return "a block was written to after it had been freed at " + line.text;
    case forked: return "a forked child began";
  }
  return "";
}

}  // namespace clshutdown
