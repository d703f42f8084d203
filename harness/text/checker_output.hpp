// Reads what Valgrind or a sanitizer printed.
#pragma once

#include <string>
#include <vector>

namespace clshutdown {

struct CheckerReport {
  std::string error;     // without addresses, which differ from run to run
  std::string function;  // in which it happened

  // Equal for the same error in another run.
  std::string key() const { return function.empty() ? error : error + " in " + function; }
  bool operator==(const CheckerReport&) const = default;
};

std::vector<CheckerReport> checker_reports(const std::string& output);

}  // namespace clshutdown
