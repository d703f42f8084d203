// Names the places in a journal after its process has ended, so that the journal can be read on any machine.
#pragma once

#include <mutex>

#include "journal/journal.hpp"

namespace clshutdown {

// Each file is opened once. Any thread may call it.
class Symbolizer {
 public:
  void add_symbols(Journal& journal);

 private:
  struct File {
    explicit File(const Path& path) : symbols(path) {}

    os::SymbolFile symbols;
    std::map<std::uint64_t, SourceLines> known;
  };

  SourceLines look_up(const std::string& path, std::uint64_t offset);

  std::mutex mutex;
  std::map<std::string, File> files;
};

}  // namespace clshutdown
