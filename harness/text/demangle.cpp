#include "text/demangle.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#ifndef _MSC_VER
#include <cxxabi.h>
#endif

namespace clshutdown {

namespace {

// Rust's older mangling is that of C++, with a hash as the last name and escapes for the punctuation.
bool is_rusts(std::string_view symbol) {
  constexpr std::size_t hash_length = 20;
  symbol = symbol.substr(0, symbol.rfind('E') + 1);
  return symbol.starts_with("_ZN") && symbol.size() > hash_length &&
         symbol.substr(symbol.size() - hash_length).starts_with("17h");
}

// "<Cache as Drop>::drop" becomes "Cache::drop", as C++ would have it.
std::string from_rust(std::string_view symbol) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"$LT$", "<"},  {"$GT$", ">"},  {"$LP$", "("},  {"$RP$", ")"},  {"$C$", ","},
      {"$RF$", "&"},  {"$BP$", "*"},  {"$u20$", " "}, {"$u5b$", "["}, {"$u5d$", "]"},
      {"$u7b$", "{"}, {"$u7d$", "}"}, {"..", "::"}};
  std::string name;
  for (symbol.remove_prefix(3); !symbol.starts_with("17h") || symbol.find('E') != 19;) {
    const std::size_t digits = symbol.find_first_not_of("0123456789");
    if (digits == 0 || digits > 4) break;
    std::string part(symbol.substr(digits, std::stoul(std::string(symbol.substr(0, digits)))));
    symbol.remove_prefix(digits + part.size());
    if (part.starts_with("_$")) part.erase(0, 1);
    for (const auto& [escape, meaning] : escapes)
      for (std::size_t at = 0; (at = part.find(escape, at)) != std::string::npos;)
        part.replace(at, escape.size(), meaning);
    if (part.starts_with('<')) part = part.substr(1, std::min(part.find(" as "), part.size() - 1) - 1);
    name += (name.empty() ? "" : "::") + part;
  }
  return name;
}

// A PDB quotes `like this', and inside that 'like this'.
std::size_t length_of_quotation(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '`' || (text[at] == '\'' && text[at - 1] == ' '))
      ++depth;
    else if (text[at] == '\'' && --depth == 0)
      return at + 1;
  }
  return 0;
}

// `scope` is what stands before the quotation.
std::string name_for_quotation(const std::string& words, const std::string& scope) {
  constexpr std::pair<std::string_view, const char*> of_variables[] = {
      {"dynamic atexit destructor for ", "destructor_of_"}, {"dynamic initializer for ", "initializer_of_"}};
  const bool is_block = words.find_first_not_of("0123456789") == std::string::npos;
  if (is_block || words.starts_with("anonymous namespace") || words.starts_with("anonymous-namespace"))
    return "";
  for (const auto& [start, prefix] : of_variables)
    if (words.starts_with(start) && words.size() > start.size() + 2)
      return prefix + bare_name(words.substr(start.size() + 1, words.size() - start.size() - 2));
  if (!words.ends_with(" destructor") && !words.ends_with(" dtor")) return bare_name(words);
  std::string type = bare_name(scope);
  type.erase(type.find_last_not_of(':') + 1);
  return "~" + type.substr(type.rfind(':') + 1);
}

// A PDB's name, as near to GCC's as it comes. No compiler quotes so often that the recursion would be deep.
std::string without_quotations(std::string_view function) {
  constexpr int most_quotations = 64;
  if (std::ranges::count(function, '`') > most_quotations) return std::string(function);
  std::string name;
  for (std::size_t at = 0; (at = function.find('`')) != std::string_view::npos;) {
    const std::size_t length = length_of_quotation(function.substr(at));
    name += function.substr(0, at);
    if (length != 0) name += name_for_quotation(std::string(function.substr(at + 1, length - 2)), name);
    function.remove_prefix(at + std::max<std::size_t>(length, 1));
  }
  return name.append(function);
}

}  // namespace

std::string demangled(const std::string& symbol) {
  if (is_rusts(symbol)) return from_rust(symbol);
  std::string name = symbol.substr(0, symbol.find_first_of(".@", 1));
#ifndef _MSC_VER
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (readable) return readable.get();
#endif
  return name;
}

std::string bare_name(const std::string& function) {
  std::string name;
  int depth = 0;
  for (const char letter : without_quotations(function)) {
    // The brackets of an operator's name need not match.
    if (depth == 0 && name.ends_with("operator")) break;
    if (std::string_view("<([{").find(letter) != std::string_view::npos)
      ++depth;
    else if (std::string_view(">)]}").find(letter) != std::string_view::npos)
      --depth;
    else if (depth == 0)
      name += letter;
  }
  if (name.ends_with(" const")) name.erase(name.rfind(' '));
  name.erase(0, name.rfind(' ') + 1);
  // An anonymous namespace or a lambda has left its colons behind.
  for (std::size_t at = 0; (at = name.find("::::")) != std::string::npos;) name.erase(at, 2);
  return name.starts_with("::") ? name.substr(2) : name;
}

}  // namespace clshutdown
