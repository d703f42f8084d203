// The two ways in which a command ends without a verdict.
#pragma once

#include <stdexcept>

namespace clshutdown {

enum ExitStatus { nothing_failed = 0, something_failed = 1, bad_input = 2, not_tested = 125 };

// A mistake in the arguments or in an input file: bad_input. Any other exception is not_tested.
struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

// The subject cannot be tested.
struct SubjectError : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace clshutdown
