// libdw finds separate debug files by build id or debug link, and takes one only if it matches.
#include "system/symbols.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>

#include "text/demangle.hpp"

namespace clshutdown::os {
namespace {

const Dwfl_Callbacks standard_search{.find_elf = dwfl_build_id_find_elf,
                                     .find_debuginfo = dwfl_standard_find_debuginfo,
                                     .section_address = dwfl_offline_section_address};

std::string text_or_empty(const char* text) { return text ? text : ""; }

// A stripped library has only its exports, and the one before the address need not reach that far.
std::string symbol_at(Dwfl_Module* module, Dwarf_Addr address) {
  GElf_Sym symbol{};
  GElf_Off distance = 0;
  const char* name = dwfl_module_addrinfo(module, address, &distance, &symbol, nullptr, nullptr, nullptr);
  return name && distance < symbol.st_size ? demangled(name) : "";
}

// Clang writes no table of addresses unless it is asked to, so then each unit is tried.
Dwarf_Die* unit_at(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  if (unit && dwarf_haspc(unit, address - bias) == 1) return unit;
  unit = nullptr;
  while ((unit = dwfl_module_nextcu(module, unit, &bias)) && dwarf_haspc(unit, address - bias) != 1) {
  }
  return unit;
}

std::string name_in(Dwarf_Die& function) {
  Dwarf_Attribute attribute;
  const char* mangled = dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
  return mangled ? demangled(mangled) : text_or_empty(dwarf_diename(&function));
}

SourceLine line_at(Dwarf_Die* unit, Dwarf_Addr address) {
  Dwarf_Line* row = dwarf_getsrc_die(unit, address);
  int number = 0;
  if (!row || dwarf_lineno(row, &number) != 0 || number <= 0) return {};
  return {.file = text_or_empty(dwarf_linesrc(row, nullptr, nullptr)),
          .line = static_cast<std::uint32_t>(number)};
}

SourceLine call_of(Dwarf_Die* unit, Dwarf_Die& inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(&inlined, DW_AT_call_line, &attribute), &line) != 0 ||
      dwarf_getsrcfiles(unit, &files, nullptr) != 0)
    return {};
  return {.file = text_or_empty(dwarf_filesrc(files, file, nullptr, nullptr)),
          .line = static_cast<std::uint32_t>(line)};
}

// Adds the function that holds the address, and then those that are inlined into it there. dwarf_getscopes
// would miss a function that is defined inside a namespace, a class or another function.
bool find_functions(Dwarf_Die parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions, int depth = 0) {
  constexpr int deepest = 200;
  Dwarf_Die child;
  for (int end = depth < deepest ? dwarf_child(&parent, &child) : 1; end == 0;
       end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
    const bool holds_it = is_function && dwarf_haspc(&child, address) == 1;
    if (holds_it) functions.push_back(child);
    if (find_functions(child, address, functions, depth + 1) || holds_it) return true;
  }
  return false;
}

}  // namespace

struct SymbolFile::Reader {
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session{dwfl_begin(&standard_search), dwfl_end};
  Dwfl_Module* module = nullptr;
  bool wants_lines = true;
};

SymbolFile::SymbolFile(const Path& path) : reader(std::make_unique<Reader>()) {
  reader->module = dwfl_report_elf(reader->session.get(), path.c_str(), path.c_str(), -1, 0, true);
  // Nobody mends the C library, and its debug file takes longer to unpack than ten cases take to run.
  reader->wants_lines = !path.filename().string().starts_with("libc.so");
  dwfl_report_end(reader->session.get(), nullptr, nullptr);
}

SymbolFile::~SymbolFile() = default;

SourceLines SymbolFile::at(std::uint64_t offset) const {
  if (!reader->module) return {};
  const std::string symbol = symbol_at(reader->module, offset);
  Dwarf_Addr bias = 0;
  Dwarf_Die* unit = reader->wants_lines ? unit_at(reader->module, offset, bias) : nullptr;
  SourceLine place = unit ? line_at(unit, offset - bias) : SourceLine{};
  std::vector<Dwarf_Die> functions;
  // With -g1 or -gline-tables-only, Clang describes a function only if another is inlined into it.
  if (!unit || !find_functions(*unit, offset - bias, functions)) {
    place.function = symbol;
    return symbol.empty() ? SourceLines{} : SourceLines{place};
  }

  SourceLines lines;
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    place.function = name_in(*function);
    lines.push_back(place);
    place = call_of(unit, *function);
  }
  if (lines.back().function.empty()) lines.back().function = symbol;
  return lines;
}

}  // namespace clshutdown::os
