// Runs cases. The command line, the explorer and the GoogleTest adapter all call this, from any thread.
#pragma once

#include <functional>
#include <future>
#include <mutex>

#include "engine/evidence.hpp"
#include "engine/stage.hpp"

namespace clshutdown {

class Engine {
 public:
  // Has a first child try the subject out. Throws SubjectError if it cannot be tested.
  explicit Engine(const SubjectOptions& options);

  // With `brief`, the time limit is the shortest that tells a hang from a start-up.
  Evidence run(const Case& definition, bool brief = false);
  const Subject& subject() const { return judged; }

 private:
  struct Control {
    std::string failure;
    std::vector<std::string> reports;
  };

  Journal run_once(const Case& definition, bool brief = false);
  Control control_for(const Case& definition);

  Subject judged;
  std::mutex mutex;
  std::vector<std::unique_ptr<Stage>> idle_stages;
  std::map<std::string, std::shared_future<Control>> controls;
};

// Calls `work` with each number below `count`, on `jobs` threads. The first exception ends the work.
void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

// preflight.cpp: learns the subject's versions through `run`, or throws SubjectError.
void try_subject(Subject& subject, const std::function<Journal(const Case&)>& run);

// trials.cpp: learns what the subject has.
void find_features(Subject& subject, const std::function<Journal(const Case&)>& run);

// control.cpp: the case's OpenCL steps, all inside main, in a process that then ends without any teardown.
Case control_of(const Case& definition);
// Empty if they worked.
std::string control_failure(const Journal& journal);

}  // namespace clshutdown
