#include "engine/watcher.hpp"

#include <chrono>
#include <fstream>
#include <set>
#include <thread>
#include <utility>

#include "engine/installation.hpp"
#include "engine/symbolizer.hpp"
#include "faults/seeded_faults.hpp"
#include "journal/describe.hpp"
#include "system/watching.hpp"
#include "text/compose.hpp"
#include "verdict/judge.hpp"
#include "verdict/trust.hpp"

namespace clshutdown {
namespace {

constexpr int milliseconds_between_looks = 50;
// For a process that is still running once the program has ended.
constexpr int seconds_for_stragglers = 3;
constexpr std::size_t processes_always_kept = 8;

// The parts that the user has named. find_subject needs a loader, which is dropped again if it was not named.
Subject named_subject(SubjectOptions options, const std::vector<std::string>& command) {
  options.program = command;
  // The null device is for machines without OpenCL, which have no loader either.
  const bool names_loader = !options.loader.empty() || contains(options.drivers, "mock");
  if (options.loader.empty()) options.loader = "model";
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
  Variables changes = subject.options.variables;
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

// Wine ends a thread without any exception if its stack overflows far enough, and the status does not show
// it.
bool has_lost_its_exiting_thread(const Session& session, const Journal& journal) {
  return os::system == System::on_windows && session.fate == Fate::exiting && journal.ending.has_exited() &&
         !History(journal).first<Finalising>();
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

std::string words_for(Unfollowed unfollowed) {
  switch (unfollowed) {
    case Unfollowed::changed_user:
      return "a process changed its user and then started a program, which the probe could not follow";
    case Unfollowed::set_uid:
      return "a process started a set-uid or set-gid program, which the probe could not follow";
    case Unfollowed::other_architecture:
      return "a process started a program of another architecture or a .NET assembly, which the probe could "
             "not follow";
    case Unfollowed::none: break;
  }
  return "";
}

// What a verdict on it would add to those on other processes.
std::set<std::string> news_in(const Journal& journal) {
  const Judgement judgement = judge(journal, nullptr);
  std::set<std::string> news{name_of(judgement.verdict)};
  for (const Finding& finding : judgement.findings)
    news.insert(finding.rule + finding.diagnosis.signature.id().text() + finding.diagnosis.signature.spot);
  return news;
}

// The start and the end of a file that may be of any length.
void read_output(const Path& path, Ending& ending) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const auto size = static_cast<std::size_t>(std::max<std::streamoff>(file.tellg(), 0));
  const auto part = [&](std::size_t from, std::size_t length) {
    std::string text(length, '\0');
    file.seekg(static_cast<std::streamoff>(from)).read(text.data(), static_cast<std::streamsize>(length));
    return text;
  };
  const std::size_t start = std::min(size, most_output_kept);
  const std::size_t end = std::min(size - start, most_output_kept);
  ending.output = part(0, start);
  ending.output += part(size - end, end);
  ending.digest_output();
}

class Watcher {
 public:
  Watcher(const Watch& wanted, std::vector<Journal>& kept)
      : watch(wanted), journals(kept), subject(named_subject(watch.subject, watch.command)) {}

  Watched run() {
    const Path program_file = os::find_program(watch.command.at(0));
    seen.parts = subject.parts;
    Variables changes = changes_for(subject);
    const Path probe = prepare_folder(changes);
    std::optional<Ending> ending;
    {
      const os::WatchedProgram program(watch.command, changes, probe,
                                       watch.is_attended ? Path() : folder.path / "output");
      top_process = program.id;
      while (!(ending = program.wait(milliseconds_between_looks))) {
        if (os::interrupted()) program.kill();
        has_missed_a_process = has_missed_a_process || program.uses_opencl_unwatched();
        look_at_sessions();
      }
      if (os::interrupted()) throw Interrupted{};
    }
    top_ending = seen.ending = *ending;
    const bool have_all_ended = wait_for_stragglers();
    for (const auto& [file, process] : open) finish(process);
    if (!watch.is_attended) read_output(folder.path / "output", seen.ending);
    if (!header.lacks_opencl()) check_something_was_seen();
    finish_top(program_file, have_all_ended);
    std::stable_partition(seen.parts.begin(), seen.parts.end(),
                          [](const Part& part) { return part.role == Role::loader; });
    seen.parts.push_back(part_for(Role::host, program_file));
    seen.parts.back().name = watch.command[0];
    return seen;
  }

 private:
  struct Process {
    std::unique_ptr<os::WatchedSession> session;
    std::optional<Stopwatch> ending_time;
    std::uint32_t waits_begun = 0;
    bool has_hung = false;
  };

  Path prepare_folder(Variables& changes) {
    const auto settings = std::make_unique<WatchSettings>();
    settings->max_events = watch.subject.max_events;
    settings->provocation = watch.provocation;
    os::put_in_place(stand_ins_of(subject), folder.path, *settings, changes);
    write_file(folder.path / watch_settings_file,
               {reinterpret_cast<const char*>(settings.get()), sizeof *settings});

    header = {.system = os::system,
              .wine = !os::wine_version().empty(),
              .max_events = watch.subject.max_events,
              .watched = true,
              .blames_late_calls = true,
              .stand_in = settings->loader,
              .provocation = watch.provocation,
              .is_one_of_many = !watch.is_attended};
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
  bool wait_for_stragglers() {
    const Stopwatch waited;
    for (int quiet_looks = 0;;
         std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds_between_looks))) {
      const bool has_others = os::has_watched_processes(folder.path);
      look_at_sessions();
      quiet_looks = has_others || !open.empty() ? 0 : quiet_looks + 1;
      if (quiet_looks == 2 || waited.seconds() > seconds_for_stragglers) return quiet_looks != 0;
    }
  }

  bool is_top(const Process& process) const {
    return process.session->memory->process == top_process && process.session->memory->fate != Fate::replaced;
  }

  // Only endings are watched for that, and a run without OpenCL. Otherwise a program may wait for whatever it
  // likes. Its threads may work for any time once the main one has ended, but must not all wait for each
  // other.
  void look_for_hang(Process& process) const {
    const Session& live = *process.session->memory;
    const bool is_to_the_end =
        live.fate == Fate::exiting || header.lacks_opencl() || watch.limits_the_whole_run;
    const bool is_another_wait = std::exchange(process.waits_begun, live.waits_begun) != live.waits_begun;
    const bool is_timed = is_to_the_end || live.waits_running != 0;
    if (!is_timed || (is_another_wait && !is_to_the_end)) process.ending_time.reset();
    if (process.has_hung || (!is_timed && !live.main_thread_has_ended)) return;
    if (is_timed && !process.ending_time) process.ending_time.emplace();
    const bool is_overdue =
        is_timed && watch.subject.timeout != 0 && process.ending_time->seconds() > watch.subject.timeout;
    process.has_hung = is_overdue || process.session->is_deadlocked();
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
    journal.header.was_ended_by_program = journal.ending.how == Ending::How::unseen &&
                                          !process.session->is_in_use() && was_killed(live.process);
    if (is_top(process)) seen.ending = journal.ending;
    // The process may still be writing.
    const std::uint32_t reserved = live.reserved;
    std::vector<std::uint64_t> copy(Session::size_for(std::min(reserved, header.max_events)) /
                                    sizeof(std::uint64_t));
    std::memcpy(copy.data(), static_cast<const void*>(&live), copy.size() * sizeof(std::uint64_t));
    auto& session = *reinterpret_cast<Session*>(copy.data());
    session.reserved = reserved;
    take_events(session, journal);
    if (has_lost_its_exiting_thread(live, journal))
      journal.header.unfollowed = "the process ended during its exit, before any DLL had been detached";
    symbolizer.add_symbols(journal);
    note_parts(journal.header.modules);
    ++seen.processes;
    search.add(History(journal));
    if (is_top(process)) {
      top_journal = std::move(journal);
      return;
    }
    const std::size_t known = news.size();
    news.merge(news_in(journal));
    if (journals.size() < processes_always_kept || news.size() > known)
      journals.push_back(std::move(journal));
  }

  // As the processes have left them.
  std::unique_ptr<WatchSettings> read_settings() const {
    auto settings = std::make_unique<WatchSettings>();
    read_file(folder.path / watch_settings_file, 1)
        .copy(reinterpret_cast<char*>(settings.get()), sizeof *settings);
    return settings;
  }

  bool was_killed(std::uint32_t process) const {
    const std::unique_ptr<WatchSettings> settings = read_settings();
    const std::span killed(settings->killed,
                           std::min<std::size_t>(settings->kills, std::size(settings->killed)));
    return std::ranges::any_of(
        killed, [&](std::int32_t one) { return one < 1 || static_cast<std::uint32_t>(one) == process; });
  }

  // What is known of the program as a whole goes into the journal of its first process. That of a script has
  // no events, and is kept only if it has something to say.
  void finish_top(const Path& program_file, bool have_all_ended) {
    Journal journal = top_journal.value_or(Journal{header, {}, seen.ending});
    journal.header.usual_status = watch.subject.status;
    if (journal.header.unfollowed.empty()) journal.header.unfollowed = words_for(read_settings()->unfollowed);
    if (has_missed_a_process && journal.header.unfollowed.empty())
      journal.header.unfollowed =
          "a process that had a loader was started in a way that the probe could not follow";
    if (!have_all_ended && open.empty())
      journal.header.unfollowed = compose(
          "a process that it had started was still running after {} more seconds, so its ending was not seen",
          seconds_for_stragglers);
    journal.ending.output = seen.ending.output;
    journal.ending.output_flooded = seen.ending.output_flooded;
    if (!top_journal) journal.header.modules.adopt(utf8(program_file), Role::host);
    // A system call that ends the process at once, as Go makes it, leaves nothing to be seen.
    const bool has_exited = seen.ending.has_exited();
    if (has_exited && !History(journal).exit && (!top_journal || os::system == System::on_linux))
      journal.add(module_in_place(0), ExitBegan{static_cast<std::int32_t>(seen.ending.status)});
    if (top_journal || journals.empty() || !has_exited || seen.ending.status != watch.subject.status ||
        !journal.header.unfollowed.empty())
      journals.push_back(std::move(journal));
  }

  void note_parts(const ModuleTable& modules) {
    for (const ModuleInfo& module : modules) {
      const auto stands_for_it = [&](const Part& part) {
        return part.role == module.role &&
               (part.path == to_path(module.path) || !subject.with_role(part.role).empty());
      };
      if (module.real && std::ranges::none_of(seen.parts, stands_for_it))
        seen.parts.push_back(part_for(module.role, to_path(module.path)));
    }
  }

  void check_something_was_seen() const {
    const std::string& name = watch.command[0];
    if (std::filesystem::exists(folder.path / watch_failure_file))
      throw SubjectError(compose("a process of {} could not make its journal in {}; is that disk full?", name,
                                 utf8(temporary_folder())));
    if (const std::string lack = search.lack(); !lack.empty())
      throw SubjectError(
          compose("{} found no OpenCL {}, so there is nothing to judge. Give --driver mock to run it on the "
                  "null device\n{}",
                  name, lack, last_output(seen.ending)));
    if (seen.processes != 0) return;
    const char* lack = replaced != 0 ? "called OpenCL only in processes that then became other programs"
                                     : "never called OpenCL through a loader's shared library";
    throw SubjectError(compose("{} {}, so there is nothing to judge. It {}\n{}", name, lack,
                               how_it_ended(seen.ending, os::system), last_output(seen.ending)));
  }

  const Watch& watch;
  std::vector<Journal>& journals;
  Subject subject;
  PrivateFolder folder;
  Header header;
  Symbolizer symbolizer;
  std::map<Path, Process> open;
  std::uint32_t top_process = 0;
  std::optional<Ending> top_ending;
  std::optional<Journal> top_journal;
  std::set<std::string> news;
  Search search;
  std::size_t replaced = 0;
  bool has_missed_a_process = false;
  Watched seen;
};

}  // namespace

Watched watch_program(const Watch& watch, std::vector<Journal>& journals) {
  return Watcher(watch, journals).run();
}

std::string last_output(const Ending& ending) {
  return join(last_lines_of(ending.output_flooded ? ending.output_end : ending.output, 5), "\n");
}

}  // namespace clshutdown
