#include "engine/watcher.hpp"

#include <chrono>
#include <thread>

#include "engine/installation.hpp"
#include "engine/symbolizer.hpp"
#include "faults/seeded_faults.hpp"
#include "journal/describe.hpp"
#include "system/watching.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

using WatchClock = std::chrono::steady_clock;
constexpr int milliseconds_between_looks = 50;
// For a process that is still running once the program has ended.
constexpr std::chrono::seconds time_for_stragglers{3};

// The parts that the user has named. find_subject needs a loader, which is dropped again if it was not named.
Subject named_subject(SubjectOptions options) {
  const bool names_loader = !options.loader.empty();
  if (!names_loader) options.loader = "model";
  Subject subject = find_subject(options);
  if (subject.static_build) throw InputError("a static library cannot stand in for a program's loader");
  if (!names_loader) subject.parts.erase(subject.parts.begin());
  for (const Part& part : subject.parts) {
    if (!part.trouble.empty()) throw SubjectError(part.trouble);
    if (part.path.empty())
      throw InputError(compose("{} does only what a scenario asks of it, so a program needs a real {}",
                               part.name, name_of(part.role)));
  }
  return subject;
}

os::StandIns stand_ins_of(const Subject& subject) {
  os::StandIns libraries;
  for (const Part& part : subject.parts) {
    if (part.role == Role::loader) libraries.loader = part.path;
    if (part.role == Role::driver) libraries.drivers.push_back(part.path);
    if (part.role == Role::layer) libraries.layers.push_back(part.path);
  }
  return libraries;
}

Variables changes_for(const Subject& subject) {
  Variables changes;
  for (const std::string& setting : subject.options.variables)
    changes[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  if (subject.variables.contains(model_fault_variable))
    changes[model_fault_variable] = subject.variables.at(model_fault_variable);
  return changes;
}

// As the process has told it.
Ending ending_in(const Session& session) {
  if (session.fate == Fate::exited) return {Ending::How::exited, session.status};
  if (session.fate == Fate::signalled) return {Ending::How::signalled, session.status};
  // On Windows a process notes each exception, since nothing tells it which is its last.
  const Ending by_exception{Ending::How::exited, session.status};
  return by_exception.is_crash() ? by_exception : Ending{Ending::How::unseen};
}

Part part_for(Role role, const Path& path) {
  Part part{role, utf8(path), path};
  try {
    part.set_hash(read_file(path, largest_library_mebibytes));
  } catch (const InputError&) {
    // The program may have deleted it.
  }
  return part;
}

class Watcher {
 public:
  Watcher(const Watch& wanted, const std::function<void(Journal)>& taker)
      : watch(wanted), take(taker), subject(named_subject(watch.subject)) {}

  Watched run() {
    const Path program_file = os::find_program(watch.command.at(0));
    seen.parts = subject.parts;
    Variables changes = changes_for(subject);
    const Path probe = prepare_folder(changes);
    std::optional<Ending> ending;
    {
      os::WatchedProgram program(watch.command, changes, probe);
      top_process = program.id;
      while (!(ending = program.wait(milliseconds_between_looks))) look_at_sessions();
    }
    top_ending = seen.ending = *ending;
    wait_for_stragglers();
    for (const auto& [file, process] : open) finish(process);
    check_something_was_seen();
    // A script's crash cuts short whatever it was still to start.
    if (!has_top_journal && seen.ending.is_crash()) take({header, {}, seen.ending});
    std::stable_partition(seen.parts.begin(), seen.parts.end(),
                          [](const Part& part) { return part.role == Role::loader; });
    seen.parts.push_back(part_for(Role::host, program_file));
    seen.parts.back().name = watch.command[0];
    return seen;
  }

 private:
  struct Process {
    std::unique_ptr<os::WatchedSession> session;
    std::optional<WatchClock::time_point> began_to_end;
    bool has_hung = false;
  };

  Path prepare_folder(Variables& changes) {
    const auto settings = std::make_unique<WatchSettings>();
    settings->max_events = watch.subject.max_events;
    settings->poisons = watch.poisons;
    os::put_in_place(stand_ins_of(subject), folder.path, *settings, changes);
    write_file(folder.path / watch_settings_file,
               {reinterpret_cast<const char*>(settings.get()), sizeof *settings});

    header = {.system = os::system,
              .wine = !os::wine_version().empty(),
              .max_events = watch.subject.max_events,
              .watched = true,
              .blames_late_calls = true,
              .stand_in = settings->loader};
    header.note_switches(os::environment());
    header.note_switches(changes);
    const Path built = built_library("libclshutdown_probe_watch");
    std::filesystem::copy_file(built, folder.path / built.filename());
    return folder.path / built.filename();
  }

  void look_at_sessions() {
    for (const auto& file : std::filesystem::directory_iterator(folder.path))
      if (file.path().extension() == watch_session_suffix && !open.contains(file.path()))
        open[file.path()].session =
            std::make_unique<os::WatchedSession>(file.path(), Session::size_for(header.max_events));
    for (auto entry = open.begin(); entry != open.end();) {
      Process& process = entry->second;
      const bool is_in_use = process.session->is_in_use();
      if (is_in_use) look_for_hang(process);
      if (is_in_use || (is_top(process) && !top_ending)) {
        ++entry;
        continue;
      }
      finish(process);
      const Path file = entry->first;
      entry = open.erase(entry);
      std::filesystem::remove(file);
    }
  }

  // A process holds no lock for the moment in which it becomes another program, so one quiet look is not
  // enough.
  void wait_for_stragglers() {
    const WatchClock::time_point limit = WatchClock::now() + time_for_stragglers;
    for (int quiet_looks = 0;;
         std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds_between_looks))) {
      const bool has_others = os::has_watched_processes(folder.path);
      look_at_sessions();
      quiet_looks = has_others || !open.empty() ? 0 : quiet_looks + 1;
      if (quiet_looks == 2 || WatchClock::now() > limit) return;
    }
  }

  bool is_top(const Process& process) const {
    return process.session->memory->process == top_process && process.session->memory->fate != Fate::replaced;
  }

  // Only the ending is watched for that. Until then a program may wait for whatever it likes.
  void look_for_hang(Process& process) const {
    if (process.session->memory->fate != Fate::exiting || process.has_hung) return;
    if (!process.began_to_end) process.began_to_end = WatchClock::now();
    const std::chrono::duration<double> taken = WatchClock::now() - *process.began_to_end;
    process.has_hung = (watch.subject.timeout != 0 && taken.count() > watch.subject.timeout) ||
                       process.session->is_deadlocked();
    if (process.has_hung) process.session->end_hung_process();
  }

  // A process that has become another program has no ending to judge.
  void finish(const Process& process) {
    const Session& live = *process.session->memory;
    if (live.fate == Fate::replaced) return void(++replaced);
    Journal journal{header};
    journal.ending = process.has_hung  ? Ending{Ending::How::hung}
                     : is_top(process) ? top_ending.value()
                                       : ending_in(live);
    if (is_top(process)) has_top_journal = true, seen.ending = journal.ending;
    // The process may still be writing.
    const std::uint32_t reserved = live.reserved;
    std::vector<std::uint64_t> copy(Session::size_for(std::min(reserved, header.max_events)) /
                                    sizeof(std::uint64_t));
    std::memcpy(copy.data(), static_cast<const void*>(&live), copy.size() * sizeof(std::uint64_t));
    auto& session = *reinterpret_cast<Session*>(copy.data());
    session.reserved = reserved;
    take_events(session, journal);
    symbolizer.add_symbols(journal);
    note_parts(journal.header.modules);
    ++seen.processes;
    take(std::move(journal));
  }

  void note_parts(const ModuleTable& modules) {
    for (const ModuleInfo& module : modules) {
      const auto stands_for_it = [&](const Part& part) {
        return part.role == module.role &&
               (part.path == to_path(module.path) || !subject.with_role(part.role).empty());
      };
      if (module.real && std::none_of(seen.parts.begin(), seen.parts.end(), stands_for_it))
        seen.parts.push_back(part_for(module.role, to_path(module.path)));
    }
  }

  void check_something_was_seen() const {
    const std::string& name = watch.command[0];
    if (std::filesystem::exists(folder.path / watch_failure_file))
      throw SubjectError(compose("a process of {} could not make its journal in {}; is that disk full?", name,
                                 utf8(temporary_folder())));
    if (seen.processes != 0) return;
    const char* lack = replaced != 0 ? "called OpenCL only in processes that then became other programs"
                                     : "never called OpenCL through a loader's shared library";
    throw SubjectError(compose("{} {}, so there is nothing to judge. It {}", name, lack,
                               how_it_ended(seen.ending, os::system)));
  }

  const Watch& watch;
  const std::function<void(Journal)>& take;
  Subject subject;
  PrivateFolder folder;
  Header header;
  Symbolizer symbolizer;
  std::map<Path, Process> open;
  std::uint32_t top_process = 0;
  std::optional<Ending> top_ending;
  bool has_top_journal = false;
  std::size_t replaced = 0;
  Watched seen;
};

}  // namespace

Watched watch_program(const Watch& watch, const std::function<void(Journal)>& take) {
  return Watcher(watch, take).run();
}

}  // namespace clshutdown
