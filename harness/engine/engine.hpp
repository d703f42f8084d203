// Runs cases. The command line, the explorer and the GoogleTest adapter all call this, from any thread.
#pragma once

#include <functional>
#include <future>
#include <mutex>

#include "engine/evidence.hpp"
#include "engine/program_runs.hpp"
#include "engine/sound_mocks.hpp"
#include "engine/stage.hpp"
#include "engine/symbolizer.hpp"

namespace clshutdown {

class Engine {
 public:
  // Has a first child try the subject out. Throws SubjectError if it cannot be tested.
  explicit Engine(const SubjectOptions& options);

  // With `brief`, the time limit is the shortest that tells a hang from a start-up, and parts that fail
  // together are not tried alone.
  Evidence run(const Case& definition, bool brief = false);
  // Once, with no control run and no runs of its parts alone.
  Evidence run_plainly(const Case& definition);
  // The case as it will run, with a place for each of the subject's drivers and layers.
  Case with_subject(const Case& definition) const {
    return cast(definition, participants_for(definition, judged));
  }
  const Subject& subject() const { return judged; }
  // Those of the loader, which ran when the engine was made. None did if the features came from a cache.
  const std::vector<Evidence>& feature_tests() const { return tested; }

 private:
  struct Control {
    std::string failure;
    std::vector<std::string> reports;
  };
  // Nothing if the case could not be judged.
  using Findings = std::optional<std::vector<Finding>>;

  Journal run_once(const Case& definition, const Participants& participants, bool brief = false);
  Evidence run_with(const Case& definition, const Participants& participants, bool brief = false);
  Evidence run_after_a_use(Case definition, const Participants& participants);
  void try_wrapped_loader(Evidence& evidence, const Case& definition, bool brief);
  std::vector<std::string> new_output_of(const Journal& provoked, Case definition,
                                         const Participants& participants);
  Control control_for(const Case& definition, const Participants& participants);
  Findings run_alone(const Case& definition, const Part& part, bool by_chance);
  template <class Result, class Work>
  Result once(std::map<std::string, std::shared_future<Result>>& known, const std::string& key, Work work);

  std::unique_ptr<ProgramRuns> program;
  Subject judged;
  std::unique_ptr<Engine> wrapped;  // for a loader that the subject's opens
  SoundLibrary sound_library{judged};
  std::vector<Evidence> tested;
  Symbolizer symbolizer;
  std::mutex mutex;
  std::vector<std::unique_ptr<Stage>> idle_stages;
  std::map<std::string, std::shared_future<Control>> controls;
  std::map<std::string, std::shared_future<Findings>> runs_alone;
};

// Calls `work` with each number below `count`, on `jobs` threads. The first exception ends the work.
void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

// Casts a case with the participants, and runs it once.
using RunOnce = std::function<Journal(const Case&, const Participants&)>;
// preflight.cpp: learns the subject's versions, and which of its drivers and layers cannot be judged. Throws
// SubjectError if a loader cannot, or none of them.
void try_subject(Subject& subject, const RunOnce& run);
// feature_tests.cpp
// The cases that show what a loader has.
const std::vector<Case>& loader_feature_tests();
// Learns what the subject has.
void find_features(Subject& subject, const RunOnce& run);

// control.cpp: the case's OpenCL steps, all inside main, in a process that then ends without any teardown.
Case control_of(const Case& definition);
// A run in which nothing went wrong is its own control.
bool needs_control(const Evidence& evidence);
// Empty if they worked.
std::string control_failure(const Journal& journal);

}  // namespace clshutdown
