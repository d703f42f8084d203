// What a run prints: a progress line on a terminal, and then its causes and a summary. With --verbose it also
// prints each case as it comes.
#pragma once

#include <chrono>
#include <mutex>

#include "results/results.hpp"

namespace clshutdown {

void print(std::string_view text);
// A remark on the input, which does not stop the command.
void remark(const std::string& text);

class Console {
 public:
  Console(const Results& of, bool every_case, Stopwatch running = {});

  // Any thread may call these two.
  void show(const CaseResult& result, const std::vector<Journal>& journals, const std::string& again);
  void show_progress(const std::string& text);
  void close(const Results& results, const Path& folder);

 private:
  void write(const std::string& text);

  bool verbose;
  bool terminal = os::output_is_terminal();
  bool coloured;
  std::map<std::string, std::string> held_back;  // by case, to follow the causes
  std::mutex mutex;
  Stopwatch stopwatch;
};

}  // namespace clshutdown
