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

#include "text/compose.hpp"

namespace clshutdown::os {
namespace {

// Empty if the process has gone.
std::string read_proc(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<pid_t> children_of(pid_t process, pid_t thread) {
  std::istringstream list(read_proc(compose("/proc/{}/task/{}/children", process, thread)));
  return {std::istream_iterator<pid_t>(list), {}};
}

// The fields of a stat file after the name: the state is first, user and system time are 11 and 12.
std::vector<std::string> status_of(pid_t process, pid_t thread) {
  const std::string text = read_proc(compose("/proc/{}/task/{}/stat", process, thread));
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

}  // namespace

Activity activity_of(pid_t process) {
  Activity activity;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    const std::vector<std::string> fields = status_of(owner, thread);
    if (fields.size() <= 12) return;
    activity.runnable = activity.runnable || fields[0] == "R" || fields[0] == "D";
    activity.processor_seconds +=
        (std::stod(fields[11]) + std::stod(fields[12])) / static_cast<double>(sysconf(_SC_CLK_TCK));
  });
  return activity;
}

void collect_stacks(pid_t process, const Session& session) {
  constexpr int most_threads = 16;
  int asked = 0;
  for_each_thread(process, [&](pid_t owner, pid_t thread) {
    // A launcher has no probe, and the signal would end it.
    if (++asked > most_threads ||
        read_proc(compose("/proc/{}/maps", owner)).find("libclshutdown_probe") == std::string::npos)
      return;
    const std::uint32_t before = session.reserved;
    tgkill(owner, thread, SIGRTMAX - stack_signal_offset);
    std::uint32_t seen = before;
    for (int waits = 0; waits < 50 && (seen == before || seen != session.reserved); ++waits) {
      seen = session.reserved;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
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

}  // namespace clshutdown::os
