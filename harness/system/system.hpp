// Everything that the harness needs from the operating system. linux/ and windows/ each supply all of it.
#pragma once

#include <chrono>
#include <memory>

#include "protocol/session.hpp"
#include "text/checker_output.hpp"
#include "text/files.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

enum class System : std::uint8_t { on_linux, on_windows };
constexpr const char* spellings(System /*tag*/) { return "linux windows"; }

constexpr bool includes(Systems systems, System system) {
  return systems != (system == System::on_linux ? Systems::windows_only : Systems::linux_only);
}

inline constexpr const char* private_folder_prefix = "clshutdown-";

inline constexpr std::size_t most_output_kept = 65536;
inline constexpr std::size_t most_output_read = 16U << 20U;

// A journal from Linux may be read on another system.
inline constexpr std::uint32_t linux_abort_signal = 6;

// How a child ended.
struct Ending {
  // A watched process that is not the harness's own child may be killed, or go on, unseen.
  enum class How : std::uint8_t { exited, signalled, hung, not_started, unseen };
  How how = How::not_started;
  std::uint32_t status = 0;  // the exit status or the signal
  std::string output;        // the start of what it printed, or why it did not start
  bool output_flooded = false;
  bool journal_flooded = false;
  std::uint32_t strays = 0;  // processes that outlived it and were killed
  std::vector<CheckerReport> checker_reports;
  bool output_unread = false;  // there was too much to search it all for those
  std::string output_end;      // what it printed last, if `output` had no room for that; it is not stored

  void add_output(std::string_view more) {
    const std::size_t room = most_output_read - output.size();
    output.append(more.substr(0, room));
    output_unread = output_unread || more.size() > room;
  }
  // Takes the reports out of the whole output, and then cuts it down to what is kept.
  void digest_output() {
    checker_reports = clshutdown::checker_reports(output);
    output_flooded = output.size() > most_output_kept;
    if (output_flooded) output_end = output.substr(output.find('\n', output.size() - most_output_kept) + 1);
    output = output.substr(0, most_output_kept);
  }

  // Windows has no signals: a crash leaves its exception's code as the status. That is an error of the
  // system, an error of a language such as C++, or one of the processor's four traps.
  bool is_crash() const {
    const bool is_trap = status >= 0x80000001 && status <= 0x80000004;
    const bool is_exception = status >> 28U == 0xC || status >> 28U == 0xE || is_trap;
    return how == How::signalled || (how == How::exited && is_exception);
  }
  bool has_exited() const { return how == How::exited && !is_crash(); }
  bool has_hung() const { return how == How::hung; }
  bool operator==(const Ending&) const = default;
};
constexpr const char* spellings(Ending::How /*tag*/) { return "exited signalled hung not-started unseen"; }

// A child that is still getting somewhere at its time limit is given up to this many times as long for one
// step.
inline constexpr int patience = 20;

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }

 private:
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

// Thrown out of a run when the user asks the program to stop.
struct Interrupted {};

namespace os {

// environment.cpp
extern const System system;
extern const char* const library_suffix;
extern const char* const executable_suffix;
// Empty unless this is Wine.
std::string wine_version();
// The system's version, the processor and the C library.
std::string describe_machine();
Path own_executable();
Variables environment();
// Prepares the terminal, and returns the arguments as UTF-8.
std::vector<std::string> start_program(int count, char** arguments);
bool output_is_terminal();
unsigned processors();
// Throws SubjectError if the machine's limits do not allow that many children at a time.
void make_room_for_children(unsigned count);
// Only this user can enter it.
Path make_private_folder(const Path& parent);
// Whether it is a folder of this user that has such a name, and no link to one.
bool is_private_folder(const Path& path);
// One word of a command line, as this system's shell reads it.
std::string shell_word(const std::string& word);
inline std::string command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

// supervisor.cpp: call it before any thread is started. From then on the program never takes a process that
// it has inherited for its own, and those that it starts end with it even if it is killed. `clear_up` runs
// after that, where the system allows it.
void supervise(void (*clear_up)());

// interruption.cpp
void catch_interruptions();
bool interrupted();
// Ends the program as the interruption would have.
[[noreturn]] void yield_to_interruption();

// image.cpp
// Throws SubjectError unless `content` is a shared library that this program's children can load. Returns the
// variables that they need for that.
Variables examine_library(const Path& path, const std::string& content);
// As the probe reports it for that library, which must have been examined.
std::uint64_t fingerprint_of(const Path& library);

// loader_copy.cpp: gives a copy of a loader what it needs in order to load as its original would.
void settle_loader_copy(const Path& original, const Path& copy);

// installed.cpp: what an ordinary program would get on this machine. Nothing is loaded.
// Throws SubjectError if there is none.
Path installed_loader();
// Libraries, and files or folders of files that name them.
std::vector<std::string> installed_drivers();
std::vector<std::string> installed_layers();

// shared_session.cpp
class SharedSession {
 public:
  SharedSession(const Path& folder, std::uint32_t events);
  ~SharedSession();
  SharedSession(const SharedSession&) = delete;
  SharedSession& operator=(const SharedSession&) = delete;

  const std::uint32_t capacity;  // a child could write over the session's own copy
  Session* memory = nullptr;
  std::string path;  // by which a child opens it
  std::intptr_t handle = 0;
};

// child.cpp
struct Command {
  std::vector<std::string> words;
  Variables variables;       // the whole environment
  std::string first_import;  // Windows alone: a library that the program gets without having linked it
};
// Runs the command to its end or its time limit, and then ends every process that it started.
Ending run_child(const Command& command, const SharedSession& session, double seconds);
// Runs a program on this one's terminal and returns its status. Throws if it cannot be started.
int run_attached(const Command& command);

}  // namespace os
}  // namespace clshutdown
