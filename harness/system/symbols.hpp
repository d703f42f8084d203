// From an offset in an executable or library to its function, file and line.
#pragma once

#include <memory>
#include <vector>

#include "text/files.hpp"

namespace clshutdown {

// What is unknown is empty, or zero.
struct SourceLine {
  std::string function;
  std::string file;
  std::uint32_t line = 0;

  bool operator==(const SourceLine&) const = default;
};

// The innermost inlined function first, and last the one that holds them all. Empty if nothing is known.
using SourceLines = std::vector<SourceLine>;

namespace os {

class SymbolFile {
 public:
  // A file that is missing or damaged knows nothing.
  explicit SymbolFile(const Path& path);
  ~SymbolFile();
  SymbolFile(const SymbolFile&) = delete;
  SymbolFile& operator=(const SymbolFile&) = delete;

  SourceLines at(std::uint64_t offset) const;

 private:
  struct Reader;
  std::unique_ptr<Reader> reader;
};

}  // namespace os
}  // namespace clshutdown
