// A baseline's record of what a loader answers.
#pragma once

#include "results/loader_answers.hpp"

namespace clshutdown {

struct Pin {
  std::string id;  // of the question
  System system = System::on_linux;
  std::string value;
  std::vector<std::string> cases;  // without any, it holds for each case that no other pin lists
};
using Pins = std::vector<Pin>;

// The pins for these values by case. The most frequent value comes first, and lists no cases.
Pins pins_for(const LoaderQuestion& question, System system, const Variables& values);
// Where several pins hold for a case, one that lists it counts, and after that the last.
std::vector<ChangedAnswer> changes_from(const Pins& pins, const LoaderQuestion& question,
                                        const Results& results);

}  // namespace clshutdown
