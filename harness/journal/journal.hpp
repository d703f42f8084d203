// All that is known about one run of one case. A verdict is a function of this and nothing else.
#pragma once

#include "scenario/case.hpp"
#include "system/system.hpp"

namespace clshutdown {

struct Line : Event {
  std::size_t at = 0;  // its place in the journal
  std::string text;
};

// What the harness knew before the child started.
struct Setup {
  System system = System::on_linux;
  bool wine = false;
  std::uint64_t loader_fingerprint = 0;
  std::uint64_t copy_fingerprint = 0;
  bool assume_unloadable = false;
  std::string lacks;            // what this build of the suite would need in order to run the case
  std::string control_failure;  // how the same steps failed inside main, if they did
  std::vector<std::string> control_reports;  // what a memory checker said of them even there

  bool operator==(const Setup&) const = default;
};

struct Journal {
  Case definition;
  Setup setup;
  std::vector<Line> lines;  // threads are numbered from 0 in order of appearance
  Ending ending;
};

// Copies the events out of a session that a child has used, and leaves the session empty.
void take_events(Session& session, Journal& journal);

// The names of the values of a kind's index, or null if it is a plain number.
const std::vector<std::string>* index_names(Kind kind);
// Whether each field is in range. A subject can scribble over the session, and a file can be edited.
bool is_sound(const Event& event, const Case& definition);

// One line of JSON for the setup, one for each event, and one for the ending.
std::string write_journal(const Journal& journal);
Journal read_journal(std::string_view text, const std::string& file_name);
inline constexpr std::size_t largest_journal_mebibytes = 64;

// An event in words, without who did it: "clReleaseKernel returned -59".
std::string describe(const Line& line, const Journal& journal);
// "SIGSEGV" or "0xc0000005".
std::string describe_fault_code(std::uint32_t code, System system);

}  // namespace clshutdown
