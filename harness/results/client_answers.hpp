// What the author of a library or a program wants to know.
#pragma once

#include "results/results.hpp"

namespace clshutdown {

// Each answer is a feature too, which --require and a baseline can demand.
bool is_clients_feature(const std::string& name);
// Answers each question for which all the cases of `whole_run` that bear on it have a result.
void add_client_answers(Results& results, const std::vector<Case>& whole_run);

}  // namespace clshutdown
