#include "storage/run_folder.hpp"

#include <cctype>

#include <algorithm>
#include <functional>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

namespace fs = std::filesystem;

// This file holds back room for the results of the whole suite, in case the disk fills.
constexpr const char* reserve_file = "reserve";
constexpr std::size_t reserved_bytes = 1U << 20U;

// The hash keeps apart ids that differ only in case or in what is cut off. The name is short, since many
// Windows programs cannot open a path of more than 260 characters.
std::string file_stem(const std::string& id) {
  return compose("{}-{:016x}", plain_name(id.substr(0, 24), ".-", "_"), hash_of(id));
}

std::vector<CaseResult> earlier_results(const Path& folder) {
  try {
    return fs::exists(folder / "results.json") ? read_results(folder).cases : std::vector<CaseResult>{};
  } catch (const InputError& error) {
    throw InputError(compose("{}\n--out will not replace that file; choose another folder", error.what()));
  }
}

bool is_in_a_subfolder(const std::string& name) { return matches(R"(run-????????/*)", name); }

std::vector<std::string> files_of(const std::vector<CaseResult>& results) {
  std::vector<std::string> names;
  for (const CaseResult& result : results) {
    append(names, result.journals);
    names.push_back(result.scenario_file);
  }
  std::erase_if(names, std::not_fn(is_in_a_subfolder));
  return names;
}

// A run that was killed has left its subfolder, which its reserve tells from a folder of the user's.
void remove_unfinished_runs(const Path& folder, const std::vector<std::string>& stored_files) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string prefix = utf8(entry.path().filename()) + "/";
    const auto lies_there = [&](const std::string& name) { return name.starts_with(prefix); };
    const bool is_unfinished = is_in_a_subfolder(prefix) && !entry.is_symlink(ignored) &&
                               fs::is_regular_file(entry.path() / reserve_file, ignored);
    if (is_unfinished && std::ranges::none_of(stored_files, lies_there))
      fs::remove_all(entry.path(), ignored);
  }
}

bool has_run_nothing(const Results& results) {
  return !results.complete && results.cases.empty() &&
         !(results.exploration && results.exploration->cases != 0);
}

}  // namespace

RunFolder::RunFolder(Path folder) : path(std::move(folder)) {
  if (path.empty()) return;
  std::error_code error;
  if (fs::create_directories(path, error); error)
    throw InputError(compose("{}: {}", utf8(path), error.message()));
  const os::FolderLock::State state = lock.emplace(path).state;
  if (state == os::FolderLock::State::held_by_another)
    throw InputError(
        compose("{}: another run is writing to this folder; give each its own --out", utf8(path)));
  const std::vector<std::string> stored_files = files_of(earlier_results(path));
  if (state == os::FolderLock::State::held) remove_unfinished_runs(path, stored_files);
  if (fs::create_directory(path / subfolder, error); error)
    throw InputError(compose("{}: {}", utf8(path), error.message()));
  try {
    write_file(path / subfolder / reserve_file, std::string(reserved_bytes, ' '));
  } catch (const std::system_error&) {
    fs::resize_file(path / subfolder / reserve_file, 0, error);
  }
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  if (!path.empty() && !is_kept) fs::remove_all(path / subfolder, ignored);
}

void RunFolder::keep_journal(const Evidence& evidence, CaseResult& result) const {
  if (path.empty()) return;
  const std::string name =
      compose("{}/{}.{}.jsonl", subfolder, file_stem(result.id), result.journals.size() + 1);
  replace_file(path / name, write_journal(evidence));
  result.journals.push_back(name);
}

void RunFolder::keep_scenario(const std::string& text, CaseResult& result) const {
  if (path.empty()) return;
  result.scenario_file = compose("{}/{}.toml", subfolder, file_stem(result.id));
  replace_file(path / result.scenario_file, text);
}

void RunFolder::keep_subfolder() {
  std::error_code ignored;
  is_kept = true;
  fs::remove(path / subfolder / reserve_file, ignored);
  fs::remove(path / subfolder, ignored);  // only if it is empty
}

void RunFolder::finish(const Results& results) {
  if (path.empty() || has_run_nothing(results)) return;
  std::error_code ignored;
  fs::resize_file(path / subfolder / reserve_file, 0, ignored);
  const Path own_name = path / compose("results.{}.json", subfolder);
  replace_file(own_name, write_results(results));
  std::vector<std::string> replaced;
  try {
    replaced = files_of(earlier_results(path));
    move_over(own_name, path / "results.json");
  } catch (const std::runtime_error& error) {
    keep_subfolder();
    throw std::runtime_error(
        compose("{}\nThis run is kept as {}; rename that to results.json", error.what(), utf8(own_name)));
  }
  keep_subfolder();
  for (const std::string& name : replaced) {
    fs::remove(path / to_path(name), ignored);
    fs::remove((path / to_path(name)).parent_path(), ignored);  // only once it is empty
  }
}

}  // namespace clshutdown
