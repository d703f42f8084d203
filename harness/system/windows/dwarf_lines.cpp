// The numbers here are those of DWARF 5, sections 6.2 and 7.22.
#include "system/windows/dwarf_lines.hpp"

#include <optional>
#include <stdexcept>

namespace clshutdown::os {
namespace {

// Throws std::out_of_range at the end of its bytes.
struct Bytes {
  std::string_view rest;

  Bytes take(std::uint64_t size) {
    if (size > rest.size()) throw std::out_of_range("a line table is cut off");
    const Bytes taken{rest.substr(0, static_cast<std::size_t>(size))};
    rest.remove_prefix(taken.rest.size());
    return taken;
  }

  std::uint64_t fixed(std::size_t size) {
    const std::string_view bytes = take(size).rest;
    std::uint64_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
      value = value << 8U | static_cast<unsigned char>(*byte);
    return value;
  }

  std::uint64_t variable(bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return is_signed && byte >= 0x40 && shift < 57 ? value | ~0ULL << (shift + 7) : value;
    }
    throw std::out_of_range("a number is too long");
  }

  std::string_view text() {
    const std::string_view found = take(rest.find('\0')).rest;
    take(1);
    return found;
  }
};

std::string_view text_at(std::string_view section, std::uint64_t offset) {
  Bytes bytes{section};
  bytes.take(offset);
  return bytes.text();
}

struct Name {
  std::string_view path;
  std::uint64_t folder = 0;
};

struct Value {
  std::string_view text;
  std::uint64_t number = 0;
};

Value read_value(Bytes& bytes, std::uint64_t form, const LineSections& sections) {
  switch (form) {
    case 0x05: return {.number = bytes.fixed(2)};
    case 0x08: return {bytes.text()};
    case 0x0B: return {.number = bytes.fixed(1)};
    case 0x0E: return {text_at(sections.strings, bytes.fixed(4))};
    case 0x0F: return {.number = bytes.variable()};
    case 0x1E: return {bytes.take(16).rest};
    case 0x1F: return {text_at(sections.line_strings, bytes.fixed(4))};
    default: throw std::out_of_range("an unknown form");
  }
}

std::vector<Name> read_described_names(Bytes& bytes, const LineSections& sections) {
  constexpr std::uint64_t path_column = 1;
  constexpr std::uint64_t folder_column = 2;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> columns(static_cast<std::size_t>(bytes.fixed(1)));
  for (auto& [content, form] : columns) content = bytes.variable(), form = bytes.variable();
  std::vector<Name> names;
  for (std::uint64_t count = bytes.variable(); count > 0 && !columns.empty(); --count) {
    Name& name = names.emplace_back();
    for (const auto& [content, form] : columns) {
      const Value value = read_value(bytes, form, sections);
      if (content == path_column) name.path = value.text;
      if (content == folder_column) name.folder = value.number;
    }
  }
  return names;
}

// Before version 5 the names count from 1, and a file has its folder, time and size.
std::vector<Name> read_plain_names(Bytes& bytes, bool are_files) {
  std::vector<Name> names(1);
  for (std::string_view path = bytes.text(); !path.empty(); path = bytes.text()) {
    names.push_back({path, are_files ? bytes.variable() : 0});
    if (are_files) bytes.variable(), bytes.variable();
  }
  return names;
}

class LineProgram {
 public:
  LineProgram(Bytes unit, const LineSections& sections) {
    const std::uint64_t version = unit.fixed(2);
    if (version < 2 || version > 5) throw std::out_of_range("an unknown version");
    unit.take(version == 5 ? 2 : 0);
    Bytes header = unit.take(unit.fixed(4));
    code = unit;
    instruction_size = header.fixed(1);
    header.take(version >= 4 ? 2 : 1);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): DWARF defines it as a signed byte
    line_base = static_cast<std::int8_t>(header.fixed(1));
    line_range = header.fixed(1);
    if (line_range == 0) throw std::out_of_range("no range of lines");
    operand_counts = header.take(header.fixed(1) - 1).rest;
    folders = version == 5 ? read_described_names(header, sections) : read_plain_names(header, false);
    files = version == 5 ? read_described_names(header, sections) : read_plain_names(header, true);
  }

  // The whole program is run, so that a table that is damaged further on gives nothing.
  SourceLine find(std::uint64_t address) {
    SourceLine found;
    std::optional<Row> before;
    while (!code.rest.empty()) {
      if (!step()) continue;
      if (before && before->address <= address && address < row.address) found = place_of(*before);
      before = row.is_last ? std::nullopt : std::optional(row);
      if (row.is_last) row = {};
    }
    return found;
  }

 private:
  struct Row {
    std::uint64_t address = 0;
    std::uint64_t file = 1;
    std::uint64_t line = 1;
    bool is_last = false;
  };

  SourceLine place_of(const Row& wanted) const {
    const Name& file = files.at(static_cast<std::size_t>(wanted.file));
    const Path folder = to_path(folders.at(static_cast<std::size_t>(file.folder)).path);
    return {.file = utf8((folder / to_path(file.path)).make_preferred()),
            .line = static_cast<std::uint32_t>(wanted.line)};
  }

  bool extended_step() {
    Bytes operands = code.take(code.variable());
    const std::uint64_t operation = operands.fixed(1);
    if (operation == 2) row.address = operands.fixed(operands.rest.size());
    return row.is_last = operation == 1;
  }

  // Returns whether the instruction adds a row to the table.
  bool step() {
    const std::uint64_t first_special = operand_counts.size() + 1;
    const std::uint64_t operation = code.fixed(1);
    if (operation >= first_special) {
      row.address += (operation - first_special) / line_range * instruction_size;
      row.line += line_base + (operation - first_special) % line_range;
      return true;
    }
    switch (operation) {
      case 0: return extended_step();
      case 1: return true;
      case 2: row.address += code.variable() * instruction_size; break;
      case 3: row.line += code.variable(true); break;
      case 4: row.file = code.variable(); break;
      case 8: row.address += (255 - first_special) / line_range * instruction_size; break;
      case 9: row.address += code.fixed(2); break;
      default:
        for (char count = operand_counts[static_cast<std::size_t>(operation) - 1]; count > 0; --count)
          code.variable();
    }
    return false;
  }

  Bytes code;
  std::uint64_t instruction_size = 1;
  std::int64_t line_base = 0;
  std::uint64_t line_range = 1;
  std::string_view operand_counts;
  std::vector<Name> folders;
  std::vector<Name> files;
  Row row;
};

}  // namespace

SourceLine find_line(const LineSections& sections, std::uint64_t address) {
  try {
    for (Bytes units{sections.lines}; !units.rest.empty();)
      if (SourceLine found = LineProgram(units.take(units.fixed(4)), sections).find(address); found.line != 0)
        return found;
  } catch (const std::exception&) {
    return {};
  }
  return {};
}

}  // namespace clshutdown::os
