// A PDB is read by DbgHelp, which takes one only if it matches. MinGW's tables are read from the file.
#include "system/symbols.hpp"

#include "system/windows/coff.hpp"
#include "system/windows/win32.hpp"
// clang-format off
#include <dbghelp.h>
// clang-format on

namespace clshutdown::os {

// DbgHelp takes any unique value for the handle of a process, so each of these gives its own address.
class ProgramDatabase {
 public:
  explicit ProgramDatabase(const Path& image) {
    const std::lock_guard lock(debug_help_mutex());
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_UNDNAME | SYMOPT_NO_PROMPTS | SYMOPT_EXACT_SYMBOLS |
                  SYMOPT_FAIL_CRITICAL_ERRORS);
    if (!SymInitializeW(this, image.parent_path().c_str(), FALSE)) return;
    base = SymLoadModuleExW(this, nullptr, image.c_str(), nullptr, 0x10000000, 0, nullptr, 0);
    IMAGEHLP_MODULEW64 module{.SizeOfStruct = sizeof module};
    if (!SymGetModuleInfoW64(this, base, &module) || module.SymType != SymPdb || module.PdbUnmatched)
      base = 0;
  }

  ~ProgramDatabase() {
    const std::lock_guard lock(debug_help_mutex());
    SymCleanup(this);
  }

  ProgramDatabase(const ProgramDatabase&) = delete;
  ProgramDatabase& operator=(const ProgramDatabase&) = delete;

  SourceLine at(std::uint64_t offset) {
    const std::lock_guard lock(debug_help_mutex());
    struct {
      SYMBOL_INFOW si;
      WCHAR rest_of_name[MAX_SYM_NAME];
    } symbol{{.SizeOfStruct = sizeof(SYMBOL_INFOW), .MaxNameLen = MAX_SYM_NAME}};
    DWORD64 distance = 0;
    if (base == 0 || !SymFromAddrW(this, base + offset, &distance, &symbol.si) || distance >= symbol.si.Size)
      return {};
    IMAGEHLP_LINEW64 line{.SizeOfStruct = sizeof line};
    DWORD column = 0;
    if (!SymGetLineFromAddrW64(this, base + offset, &column, &line)) return {narrow(symbol.si.Name)};
    return {narrow(symbol.si.Name), narrow(line.FileName), line.LineNumber};
  }

 private:
  DWORD64 base = 0;
};

namespace {

// The file itself, unless it names a debug file that lies beside it and matches.
std::unique_ptr<CoffFile> tables_of(const Path& path) {
  auto own = std::make_unique<CoffFile>(path);
  const auto [name, checksum] = own->debug_link();
  if (own->has_lines() || name.empty()) return own;
  for (const Path& folder : {path.parent_path(), path.parent_path() / ".debug"})
    if (auto separate = std::make_unique<CoffFile>(folder / to_path(name));
        separate->has_lines() && separate->checksum() == checksum)
      return separate;
  return own;
}

}  // namespace

std::mutex& debug_help_mutex() {
  static std::mutex mutex;
  return mutex;
}

struct SymbolFile::Reader {
  explicit Reader(const Path& path) : tables(tables_of(path)) {
    if (tables->names_a_pdb()) database.emplace(path);
  }

  std::unique_ptr<CoffFile> tables;
  std::optional<ProgramDatabase> database;
};

SymbolFile::SymbolFile(const Path& path) : reader(std::make_unique<Reader>(path)) {}

SymbolFile::~SymbolFile() = default;

SourceLines SymbolFile::at(std::uint64_t offset) const {
  SourceLine place = reader->database ? reader->database->at(offset) : SourceLine{};
  if (!place.function.empty()) return {place};
  place = reader->tables->line_at(offset);
  place.function = reader->tables->function_at(offset);
  return place.function.empty() ? SourceLines{} : SourceLines{place};
}

}  // namespace clshutdown::os
