// What a run prints: results as they come, a progress line on a terminal, and a closing summary.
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
  Console(const Results& of, bool every_case);

  // Any thread may call these two.
  void show(const CaseResult& result, const std::vector<Journal>& journals, const std::string& again);
  void show_progress(const std::string& text);
  void close(const Results& results);

 private:
  void write(const std::string& text);

  bool verbose;
  bool terminal = os::output_is_terminal();
  bool coloured;
  std::mutex mutex;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

}  // namespace clshutdown
