// Runs an unmodified program with the probe in it, and takes a journal from each process that calls OpenCL.
#pragma once

#include "engine/subject.hpp"

namespace clshutdown {

struct Watch {
  SubjectOptions subject;  // what it does not name is the machine's own
  std::vector<std::string> command;
  Provocation provocation = Provocation::none;
  bool limits_the_whole_run = false;  // and not only its endings
  bool is_attended = true;            // it has this terminal, and not a file for its output
};

struct Watched {
  Parts parts;  // the loader, the drivers and layers that the program had, and the program
  Ending ending;
  std::size_t processes = 0;  // that called OpenCL
};

// A script may start thousands of processes. Beyond the first few, `journals` gets only those that show
// something new. Throws SubjectError if the program cannot be watched, or never calls OpenCL or finds
// no device although the run has one.
Watched watch_program(const Watch& watch, std::vector<Journal>& journals);
// What such a run is, as a case.
inline Case case_of_a_program(Provocation provocation) {
  return {.clients = {{.is_subject = true}}, .provocation = provocation};
}
// The last few lines, for a message.
std::string last_output(const Ending& ending);

}  // namespace clshutdown
