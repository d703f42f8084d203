#include "system/linux/processes.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>

#include "protocol/linux_calls.hpp"
#include "protocol/linux_waits.hpp"
#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

// Empty if the process has gone.
std::string read_proc(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string thread_file(pid_t process, pid_t thread, const char* name) {
  return read_proc(compose("/proc/{}/task/{}/{}", process, thread, name));
}

std::vector<pid_t> children_of(pid_t process, pid_t thread) {
  std::istringstream list(thread_file(process, thread, "children"));
  return {std::istream_iterator<pid_t>(list), {}};
}

// The fields of a stat file after the name: the state is first, user and system time are 11 and 12.
std::vector<std::string> status_of(pid_t process, pid_t thread) {
  const std::string text = thread_file(process, thread, "stat");
  return words_of(text.substr(text.rfind(')') + 1));
}

template <class Visit>
void for_each_thread(pid_t process, Visit visit) {
  std::error_code gone;
  for (std::filesystem::directory_iterator task(compose("/proc/{}/task", process), gone), end;
       !gone && task != end; task.increment(gone)) {
    const pid_t thread = std::stoi(task->path().filename());
    for (const pid_t child : children_of(process, thread)) for_each_thread(child, visit);
    visit(process, thread);
  }
}

// Another process could wake a futex there.
bool lies_in_shared_memory(pid_t process, pid_t thread, std::uint64_t address) {
  for (const std::string& line : lines_of(thread_file(process, thread, "maps"))) {
    char* rest = nullptr;
    const std::uint64_t begin = std::strtoull(line.c_str(), &rest, 16);
    if (address >= begin && address < std::strtoull(rest + 1, &rest, 16)) return rest[4] == 's';
  }
  return true;
}

SignalMask signals_in(const std::string& status, std::string_view key) {
  const std::size_t at = status.find(key);
  return at == std::string::npos ? every_signal
                                 : std::strtoull(status.c_str() + at + key.size(), nullptr, 16);
}

SignalMask handled_signals(const std::string& status) { return signals_in(status, "SigCgt:"); }

bool is_there(pid_t process, pid_t thread) { return !thread_file(process, thread, "maps").empty(); }

// A launcher has no probe, and the signal would end it.
bool can_give_stack(pid_t process, pid_t thread) {
  const std::string status = thread_file(process, thread, "status");
  return (handled_signals(status) & ~signals_in(status, "SigBlk:") & mask_of(stack_signal())) != 0 &&
         thread_file(process, thread, "maps").find("libclshutdown_probe") != std::string::npos;
}

// The system does not show an alarm, so a process that would handle one is taken to have set it.
bool may_be_woken(pid_t process, const std::string& status, const Wait& wait, SignalMask unexpected) {
  const SignalMask handled = handled_signals(status);
  return (handled & (mask_of(SIGALRM) | mask_of(SIGIO))) != 0 ||
         (wait.handler_can_end_it && (handled & ~unexpected) != 0) ||
         !read_proc(compose("/proc/{}/timers", process)).empty();
}

// A thread that is being killed goes on showing its last system call, for as long as a kernel driver takes to
// close its files. It has given up its memory by then.
bool is_asleep_and_alive(const std::string& status) {
  return status.find("State:\tS") != std::string::npos && status.find("VmSize:") != std::string::npos;
}

// How often each thread has run, if every one is blocked with no time limit. Otherwise it is empty.
std::string blocked_threads(pid_t process, SignalMask unexpected) {
  std::string counts;
  bool all_blocked = true;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    if (!all_blocked) return;
    const Wait wait = wait_in(thread_file(owner, thread, "syscall").c_str());
    all_blocked = wait.what != Wait::For::nothing && wait.what != Wait::For::time;
    const std::string status = all_blocked ? thread_file(owner, thread, "status") : "";
    // A main thread that has ended stays listed.
    if (!all_blocked || (owner == process && status.find("State:\tZ") != std::string::npos)) return;
    all_blocked = wait.what <= Wait::For::a_child && is_asleep_and_alive(status) &&
                  !may_be_woken(owner, status, wait, unexpected) &&
                  (wait.futex == 0 || !lies_in_shared_memory(owner, thread, wait.futex));
    if (all_blocked)
      counts += compose("{} {}", thread, status.substr(status.find("voluntary_ctxt_switches") + 1));
  });
  return all_blocked ? counts : "";
}

}  // namespace

// The threads are looked at one by one. If none has run between two looks, all were blocked at once.
bool is_deadlocked(pid_t process, SignalMask unexpected) {
  const std::string first_look = blocked_threads(process, unexpected);
  return !first_look.empty() && blocked_threads(process, unexpected) == first_look;
}

// A main thread that has ended shows no mappings.
bool has_mapped(pid_t process, const std::string& end_of_path) {
  bool found = false;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    found = found || (owner == process &&
                      thread_file(owner, thread, "maps").find(end_of_path + '\n') != std::string::npos);
  });
  return found;
}

// The variables are the quicker test, but a program may have written its title over them.
bool has_loader_without_probe(pid_t ancestor) {
  bool found = false;
  for_each_thread(ancestor, [&](pid_t process, pid_t thread) {
    const auto names_probe = [](const std::string& text) {
      return text.find("libclshutdown_probe") != std::string::npos;
    };
    if (found || thread != process || names_probe(thread_file(process, thread, "environ"))) return;
    const std::string maps = thread_file(process, thread, "maps");
    found = maps.find("/libOpenCL") != std::string::npos && !names_probe(maps);
  });
  return found;
}

Activity activity_of(pid_t process) {
  Activity activity;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    const std::vector<std::string> fields = status_of(owner, thread);
    if (fields.size() <= 12) return;
    activity.runnable = activity.runnable || fields[0] == "R" || fields[0] == "D";
    activity.sleeps =
        activity.sleeps || wait_in(thread_file(owner, thread, "syscall").c_str()).what == Wait::For::time;
    activity.processor_seconds +=
        (std::stod(fields[11]) + std::stod(fields[12])) / static_cast<double>(sysconf(_SC_CLK_TCK));
  });
  return activity;
}

void collect_stacks(pid_t process, const Session& session) {
  constexpr int most_threads = 64;
  // On a loaded machine a thread may be long in answering. One whose handler is not the probe's never does.
  const Stopwatch waited;
  int asked = 0;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    if (!can_give_stack(owner, thread) || ++asked > most_threads) return;
    const std::uint32_t before = session.stacks_given;
    signal_thread(owner, thread, stack_signal());
    while (session.stacks_given == before && is_there(owner, thread) && waited.seconds() < 3)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  });
}

// The system gives orphans to the main thread, which has no child of its own while other threads have theirs.
std::uint32_t end_orphans(const std::string& family, const SharedSession& session) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // A process that is dying with its parent has no environment left. Its family knows it from the journal.
  static std::set<std::uint64_t> unclaimed;
  std::uint32_t alive = 0;
  for (bool found = true; found;) {
    found = false;
    for (const pid_t orphan : children_of(getpid(), getpid())) {
      const std::string variables = read_proc(compose("/proc/{}/environ", orphan));
      const bool is_ours =
          variables.find(compose("{}={}", family_variable, family) + '\0') != std::string::npos;
      if (!is_ours && variables.find(family_variable) != std::string::npos) continue;
      kill(orphan, SIGKILL);
      int status = 0;
      waitpid(orphan, &status, 0);
      if (is_ours)
        ++alive;
      else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        unclaimed.insert(orphan);
      found = true;
    }
  }
  if (unclaimed.empty()) return alive;
  for (const Record& record :
       std::span(session.memory->records(), std::min(session.memory->reserved.load(), session.capacity))) {
    Forked forked;
    std::memcpy(&forked, record.fields, sizeof forked);
    if (record.kind == Kind::Forked) alive += unclaimed.erase(forked.process);
  }
  return alive;
}

void end_descendants() {
  for (std::vector<pid_t> children; !(children = children_of(getpid(), getpid())).empty();) {
    // One that has changed its user, as through sudo, cannot be killed.
    std::erase_if(children, [](pid_t child) { return kill(child, SIGKILL) != 0; });
    if (children.empty()) return;
    for (const pid_t child : children) waitpid(child, nullptr, 0);
  }
}

}  // namespace clshutdown::os
