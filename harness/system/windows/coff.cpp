#include "system/windows/coff.hpp"

#include <cstring>

#include "system/windows/win32.hpp"
#include "text/demangle.hpp"

namespace clshutdown::os {
namespace {

// Throws std::out_of_range past the end.
template <class Value>
Value read_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Value)) throw std::out_of_range("cut off");
  Value value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::string up_to_zero(std::string_view bytes) { return std::string(bytes.substr(0, bytes.find('\0'))); }

std::string short_name(const BYTE (&name)[8]) { return up_to_zero({reinterpret_cast<const char*>(name), 8}); }

}  // namespace

CoffFile::CoffFile(const Path& path) {
  try {
    content = read_file(path, 1024);
    read_tables();
  } catch (const std::exception&) {
    sections.clear();
    functions.clear();
    exports.clear();
  }
}

void CoffFile::read_tables() {
  const std::string_view file = content;
  const auto start = static_cast<std::uint32_t>(read_at<IMAGE_DOS_HEADER>(file, 0).e_lfanew);
  const auto headers = read_at<IMAGE_NT_HEADERS>(file, start);
  const IMAGE_FILE_HEADER& header = headers.FileHeader;
  base = headers.OptionalHeader.ImageBase;
  has_debug_directory = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG].Size != 0;
  const std::string_view symbols = file.substr(header.PointerToSymbolTable);
  const std::string_view long_names =
      symbols.substr(std::size_t{header.NumberOfSymbols} * IMAGE_SIZEOF_SYMBOL);

  const std::uint64_t first_section =
      start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + header.SizeOfOptionalHeader;
  for (std::size_t number = 0; number < header.NumberOfSections; ++number) {
    const auto one =
        read_at<IMAGE_SECTION_HEADER>(file, first_section + number * sizeof(IMAGE_SECTION_HEADER));
    std::string name = short_name(one.Name);
    if (name.starts_with('/')) name = up_to_zero(long_names.substr(std::stoul(name.substr(1))));
    sections.push_back(
        {name, one.VirtualAddress, one.Misc.VirtualSize,
         file.substr(one.PointerToRawData, std::min(one.SizeOfRawData, one.Misc.VirtualSize))});
  }

  for (std::size_t number = 0; number < header.NumberOfSymbols; ++number) {
    const auto symbol = read_at<IMAGE_SYMBOL>(symbols, number * IMAGE_SIZEOF_SYMBOL);
    number += symbol.NumberOfAuxSymbols;
    if (!ISFCN(symbol.Type) || symbol.SectionNumber <= 0) continue;
    std::string name = symbol.N.Name.Short != 0 ? short_name(symbol.N.ShortName)
                                                : up_to_zero(long_names.substr(symbol.N.Name.Long));
    if (header.Machine == IMAGE_FILE_MACHINE_I386) name.erase(0, 1);
    functions[sections.at(symbol.SectionNumber - 1).offset + symbol.Value] = name;
  }
  read_exports(headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
  read_imports(headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
}

void CoffFile::read_imports(std::uint64_t directory) {
  const std::string_view table = bytes_at(directory);
  for (std::size_t at = 0; !table.empty(); at += sizeof(IMAGE_IMPORT_DESCRIPTOR)) {
    const DWORD name = read_at<IMAGE_IMPORT_DESCRIPTOR>(table, at).Name;
    if (name == 0) return;
    imports.push_back(up_to_zero(bytes_at(name)));
  }
}

void CoffFile::read_exports(std::uint64_t directory) {
  if (bytes_at(directory).empty()) return;
  const auto table = read_at<IMAGE_EXPORT_DIRECTORY>(bytes_at(directory), 0);
  for (std::uint64_t number = 0; number < table.NumberOfNames; ++number) {
    const auto place = read_at<WORD>(bytes_at(table.AddressOfNameOrdinals), number * sizeof(WORD));
    exports[read_at<DWORD>(bytes_at(table.AddressOfFunctions), place * sizeof(DWORD))] =
        up_to_zero(bytes_at(read_at<DWORD>(bytes_at(table.AddressOfNames), number * sizeof(DWORD))));
  }
}

std::string_view CoffFile::section(std::string_view name) const {
  for (const Section& one : sections)
    if (one.name == name) return one.bytes;
  return {};
}

std::string_view CoffFile::bytes_at(std::uint64_t offset) const {
  for (const Section& one : sections)
    if (offset - one.offset < one.bytes.size())
      return one.bytes.substr(static_cast<std::size_t>(offset - one.offset));
  return {};
}

// From the unwind table, which 32-bit code lacks. It is zero if that does not say.
std::uint64_t CoffFile::start_of_function_at(std::uint64_t offset) const {
  struct Extent {
    DWORD begin, end, unwinding;
  };
  const std::string_view table = section(".pdata");
  for (std::size_t at = 0; at + sizeof(Extent) <= table.size(); at += sizeof(Extent))
    if (const auto extent = read_at<Extent>(table, at); extent.begin <= offset && offset < extent.end)
      return extent.begin;
  return 0;
}

// Neither table has sizes, and one that has been stripped in part would give the name of an earlier function.
std::string CoffFile::function_at(std::uint64_t offset) const {
  const std::uint64_t start = start_of_function_at(offset);
  if (const auto next = functions.upper_bound(offset);
      next != functions.begin() && std::prev(next)->first >= start)
    return demangled(std::prev(next)->second);
  return exports.contains(start) ? demangled(exports.at(start)) : "";
}

SourceLine CoffFile::line_at(std::uint64_t offset) const {
  return find_line({section(".debug_line"), section(".debug_line_str"), section(".debug_str")},
                   base + offset);
}

std::pair<std::string, std::uint32_t> CoffFile::debug_link() const {
  const std::string_view link = section(".gnu_debuglink");
  const std::string name = up_to_zero(link);
  const std::size_t checksum_at = name.size() / 4 * 4 + 4;
  if (checksum_at + 4 > link.size()) return {};
  return {name, read_at<std::uint32_t>(link, checksum_at)};
}

std::uint32_t CoffFile::checksum() const {
  using Crc32 = DWORD(WINAPI*)(DWORD, const char*, INT);
  const auto crc32 = reinterpret_cast<Crc32>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlComputeCrc32")));
  return crc32(0, content.data(), static_cast<INT>(content.size()));
}

}  // namespace clshutdown::os
