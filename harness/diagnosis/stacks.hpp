// A journal's frames as stacks of functions, files and lines.
#pragma once

#include "journal/history.hpp"

namespace clshutdown {

struct Frame : SourceLine {
  std::string module;   // its name
  std::string library;  // the name of its file
  std::uint64_t offset = 0;
  bool in_subject = false;

  // Whether it lies in a library that nobody planned, which has no name but that of its file.
  bool is_foreign() const { return module == library; }
  // "icd.c:412", or else "libOpenCL.so+0x46d8".
  std::string place() const;
  bool operator==(const Frame&) const = default;
};

using Frames = std::vector<Frame>;

struct Stack {
  std::string deed;  // "freed by"
  Frames frames;

  bool operator==(const Stack&) const = default;
};

// One for each inlined function. The probe's own code and bare addresses give none.
Frames frames_at(const History& history, const Location& place);
// The stack of a fault, or the one that begins with this frame.
Frames own_frames(const History& history, const Event& event);
// What the probe has recorded of that deed right after the event.
Frames deed_frames(const History& history, const Event& event, Deed deed);
// Each stack of that deed in the journal.
std::vector<Frames> all_deed_frames(const History& history, Deed deed);
// The stack of each thread of a process that has hung.
std::vector<Stack> hung_threads(const History& history);

// Whether the fault's thread is known to have been started by the program, and not by a library.
bool is_on_clients_thread(const History& history, const Event& fault);

// Whether it is the code of the system, or of the C or C++ library, even inlined.
bool is_runtime(const Frame& frame);
// The innermost frame of the subject that is not the C++ library's code. Failing that, it is the innermost of
// any other library but the system's. Null if there is none.
const Frame* likeliest_frame(const Frames& frames);

}  // namespace clshutdown
