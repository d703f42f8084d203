#include "text/demangle.hpp"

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
  for (const char letter : function) {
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
