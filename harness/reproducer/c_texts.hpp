// The C texts of the tables' rows, and what can be read from an entry point's row.
#pragma once

#include <functional>

#include "protocol/entry.hpp"
#include "text/words.hpp"

namespace clshutdown::reproducer {

using Lines = std::vector<std::string>;

struct Word {
  Lines words;
  const char* text;
};

// Of a part, an object or a step, by its id. A hook's id has "hook:" in front.
const std::map<std::string, const char*>& c_texts();
const std::vector<Word>& c_words();
// The ids of the steps and of the hooks, by their numbers.
const Lines& step_ids();
const Lines& hook_ids();

// The type of each parameter, as the table spells it.
Lines parameters_of(Entry entry);

struct HandleType {
  std::string object;
  std::string retainer;  // these two are empty for a platform
  std::string releaser;
};
// By the C type.
const std::map<std::string, HandleType>& handle_types();

// Replaces each identifier outside strings and comments. `change` also gets the character after it.
std::string change_words(const std::string& line,
                         const std::function<std::string(std::string, char)>& change);

}  // namespace clshutdown::reproducer
