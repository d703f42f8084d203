#include "scenario/selection.hpp"

#include <set>
#include <sstream>

#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"
#include "text/toml_file.hpp"

namespace clshutdown {
namespace {

std::vector<Path> files_in(const Path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path))
    if (entry.path().extension() == ".toml") files.push_back(entry.path());
  if (files.empty()) throw InputError(compose("{}: the folder holds no .toml file", utf8(path)));
  std::ranges::sort(files);
  return files;
}

InputError no_match(const std::string& pattern, const std::vector<Case>& all) {
  std::set<std::string> names;
  for (const Case& one : all) {
    if (names_case(pattern, one.id))
      return InputError{compose("\"{}\" names no case of this system. {}", pattern, one.why)};
    names.insert({one.id, one.id.substr(0, one.id.find('/')), family_of(one.id)});
  }
  return InputError{compose("\"{}\" matches no case; the nearest is \"{}\"", pattern,
                            nearest(pattern, {names.begin(), names.end()}))};
}

}  // namespace

std::vector<Case> load_cases(const std::vector<Path>& paths, System system) {
  std::vector<Case> cases;
  std::map<std::string, std::string> homes;
  for (const Path& path : paths)
    for (const Path& file : files_in(path))
      for (Case& one : read_scenario(read_text(file, largest_toml_mebibytes), utf8(file), system)) {
        const auto [earlier, is_new] = homes.emplace(one.id, utf8(file));
        if (!is_new)
          throw InputError(
              compose("{}: the case \"{}\" is already in {}", utf8(file), one.id, earlier->second));
        if (cases.size() == most_cases)
          throw InputError(
              compose("{}: the scenarios are past the limit of {} cases", utf8(file), most_cases));
        cases.push_back(std::move(one));
      }
  return cases;
}

std::vector<Case> select_cases(std::vector<Case> all, const std::vector<std::string>& patterns,
                               System system) {
  // A case's own id names it alone, also where other ids begin with it.
  std::set<std::string> exact;
  for (const Case& one : all)
    if (contains(patterns, one.id)) exact.insert(one.id);
  const auto is_named = [&](const std::string& pattern, const Case& one) {
    return includes(one.systems, system) &&
           (exact.contains(pattern) ? pattern == one.id : names_case(pattern, one.id));
  };
  for (const std::string& pattern : patterns)
    if (std::ranges::none_of(all, [&](const Case& one) { return is_named(pattern, one); }))
      throw no_match(pattern, all);
  std::erase_if(all, [&](const Case& one) {
    return std::ranges::none_of(patterns, [&](const std::string& pattern) { return is_named(pattern, one); });
  });
  return all;
}

Shard parse_shard(const std::string& text) {
  std::istringstream input(text);
  int index = 0;
  int count = 0;
  char slash = 0;
  if (!(input >> index >> slash >> count) || !input.eof() || slash != '/' || index < 1 || index > count)
    throw InputError(compose("--shard takes I/N with I from 1 to N, such as 1/4, not \"{}\"", text));
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::vector<Case> share_of(std::vector<Case> cases, const Shard& shard) {
  std::vector<Case> share;
  for (std::size_t index = 0; index < cases.size(); ++index)
    if (shard.holds(index)) share.push_back(std::move(cases[index]));
  return share;
}

bool needs_a_pattern(const Case& definition) { return family_of(definition.id) == "sweep"; }

std::string family_of(const std::string& id) { return id.substr(0, id.find_first_of("./")); }

}  // namespace clshutdown
