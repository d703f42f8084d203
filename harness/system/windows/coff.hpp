// The tables of a DLL's or executable's file that name its code and what it imports.
#pragma once

#include <map>

#include "system/windows/dwarf_lines.hpp"

namespace clshutdown::os {

class CoffFile {
 public:
  // A file that is missing or damaged has no tables.
  explicit CoffFile(const Path& path);

  // From MinGW's symbol table, or else the export that begins the function. Empty if there is neither.
  std::string function_at(std::uint64_t offset) const;
  SourceLine line_at(std::uint64_t offset) const;
  bool has_lines() const { return !section(".debug_line").empty(); }
  bool names_a_pdb() const { return has_debug_directory; }
  // The name and the CRC-32 of a separate debug file. The name is empty if there is none.
  std::pair<std::string, std::uint32_t> debug_link() const;
  std::uint32_t checksum() const;
  std::vector<std::string> imported_libraries() const { return imports; }

 private:
  struct Section {
    std::string name;
    std::uint64_t offset;  // in memory
    std::uint64_t size;
    std::string_view bytes;
  };

  void read_tables();
  void read_exports(std::uint64_t directory);
  void read_imports(std::uint64_t directory);
  std::string_view section(std::string_view name) const;
  std::string_view bytes_at(std::uint64_t offset) const;
  std::uint64_t start_of_function_at(std::uint64_t offset) const;

  std::string content;
  std::uint64_t base = 0;
  bool has_debug_directory = false;
  std::vector<Section> sections;
  std::map<std::uint64_t, std::string> functions;
  std::map<std::uint64_t, std::string> exports;
  std::vector<std::string> imports;
};

}  // namespace clshutdown::os
