// The phrases of a scenario file, read and written: steps, bindings, traits and marks.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown {

inline constexpr std::uint32_t most_repeats = 100;

// `in` supplies the names of libraries. Each parser throws InputError.
Step parse_step(std::string_view text, const Case& in);
std::string spell(const Step& step, const Case& in);

void parse_binding(std::string_view text, Client& client, const Case& in);
std::string spell_binding(const Client& client, const Case& in);

Module parse_module(std::string_view name, const Case& in);
Mark parse_mark(std::string_view text, const Case& in);
std::string spell(const Mark& mark, const Case& in);

// The key under which a client's table holds a hook: the host's "run" is "main".
std::string hook_key(Module client, Hook hook);

template <class Trait>
Traits<Trait> parse_traits(std::string_view text) {
  Traits<Trait> traits;
  for (const std::string& word : words_of(text)) traits.add(parse_named<Trait>("trait", word));
  return traits;
}

}  // namespace clshutdown
