// The phrases of a scenario file, read and written: steps, bindings, traits and marks.
#pragma once

#include "journal/step_words.hpp"
#include "scenario/case.hpp"

namespace clshutdown {

// `definition` supplies the names of libraries. Each parser throws InputError.
Step parse_step(std::string_view text, const Case& definition);
std::string spell(const Step& step, const Case& definition);

void parse_binding(std::string_view text, Client& client, const Case& definition);
std::string spell_binding(const Client& client, const Case& definition);

Member parse_member(std::string_view name, const Case& definition);
Mark parse_mark(std::string_view text, const Case& definition);
std::string spell(const Mark& mark, const Case& definition);

template <class Trait>
Set<Trait> parse_traits(std::string_view text) {
  return parse_set<Trait>("trait", words_of(text));
}

}  // namespace clshutdown
