// Runs an unmodified program once for each case that can matter to it.
#pragma once

#include <mutex>

#include "engine/evidence.hpp"
#include "engine/watcher.hpp"

namespace clshutdown {

// Any thread may call it, but one run waits for another: a program may have files or ports of its own.
class ProgramRuns {
 public:
  // Runs the program as it is. Throws SubjectError if that shows nothing to judge.
  explicit ProgramRuns(SubjectOptions given);

  Evidence run(const Case& definition);
  const Parts& parts() const { return plain.watched.parts; }

 private:
  struct Run {
    Watched watched;
    std::vector<Journal> journals;
  };

  Run run_once(Provocation provocation, const Variables& variables = {}) const;
  // Empty if the case can matter.
  std::string why_needless(const Case& definition) const;
  const Ending& usual_ending(Provocation provocation, int number);
  void compare_with_usual(Provocation provocation, Run& provoked);

  SubjectOptions options;
  Run plain;
  double plain_seconds = 0;
  bool is_plain_unused = true;
  std::map<std::pair<Provocation, int>, Ending> usual_endings;
  std::mutex mutex;
};

}  // namespace clshutdown
