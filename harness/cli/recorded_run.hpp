// What run and explore have in common: a subject that has been tried out, and somewhere for results to go.
#pragma once

#include "baseline/baseline.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "scenario/selection.hpp"
#include "storage/run_folder.hpp"

namespace clshutdown {

class RecordedRun {
 public:
  explicit RecordedRun(const Options& given);

  // Does `work`, and then stores and summarises the results, also if it was cut short. Returns the exit
  // status. By then `cases` must hold those that have a result.
  int carry_out(const std::function<void()>& work, const std::vector<Case>& cases);

  // In this order, so that bad input is refused before a child starts or a file is written.
  const Shard shard;
  const Baseline baseline;
  Engine engine;
  RunFolder folder;
  Results results;
  Console console;

 private:
  void trace_causes(const std::vector<Case>& cases);

  const Options options;
  bool shows_known_causes;
};

}  // namespace clshutdown
