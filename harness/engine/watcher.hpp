// Runs an unmodified program with the probe in it, and takes a journal from each process that calls OpenCL.
#pragma once

#include <functional>

#include "engine/subject.hpp"

namespace clshutdown {

struct Watch {
  SubjectOptions subject;  // what it does not name is the machine's own
  std::vector<std::string> command;
  bool poisons = false;
};

struct Watched {
  Parts parts;  // the loader, the drivers and layers that the program had, and the program
  Ending ending;
  std::size_t processes = 0;  // that called OpenCL
};

// `take` gets each journal once its process has ended. Throws SubjectError if the program cannot be watched
// or never calls OpenCL.
Watched watch_program(const Watch& watch, const std::function<void(Journal)>& take);

}  // namespace clshutdown
