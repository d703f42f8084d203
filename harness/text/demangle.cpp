#include "text/demangle.hpp"

#include <cstdlib>
#include <memory>
#ifndef _MSC_VER
#include <cxxabi.h>
#endif

namespace clshutdown {

std::string demangled(const std::string& symbol) {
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
