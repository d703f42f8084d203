#include "storage/run_folder.hpp"

#include <cctype>

#include "text/compose.hpp"

namespace clshutdown {
namespace {

namespace fs = std::filesystem;

// Enough for the results of the whole suite.
constexpr std::size_t reserved_bytes = 1U << 20U;

// The hash keeps apart ids that differ only in case or in what is cut off.
std::string file_stem(const std::string& id) {
  std::string stem = id.substr(0, 80);
  std::replace_if(
      stem.begin(), stem.end(),
      [](unsigned char letter) {
        return letter >= 0x80 || (!std::isalnum(letter) && letter != '.' && letter != '-');
      },
      '_');
  return compose("{}-{:08x}", stem, hash_of(id) >> 32U);
}

std::vector<CaseResult> earlier_results(const Path& folder) {
  try {
    return fs::exists(folder / "results.json") ? read_results(folder).cases : std::vector<CaseResult>{};
  } catch (const InputError& error) {
    throw InputError(compose("{}\n--out will not replace that file; choose another folder", error.what()));
  }
}

void remove_files_of(const Path& folder, const CaseResult& result) {
  std::vector<std::string> names = result.journals;
  names.push_back(result.scenario_file);
  std::error_code ignored;
  for (const std::string& name : names)
    if (matches("run-\?\?\?\?\?\?\?\?/*", name)) {
      fs::remove(folder / to_path(name), ignored);
      fs::remove((folder / to_path(name)).parent_path(), ignored);  // only once it is empty
    }
}

}  // namespace

RunFolder::RunFolder(Path folder) : path(std::move(folder)) {
  if (path.empty()) return;
  std::error_code error;
  if (fs::is_directory(path, error)) earlier_results(path);
  if (fs::create_directories(path / subfolder, error); error)
    throw InputError(compose("{}: {}", utf8(path), error.message()));
  // Room is held back so that the finished cases can still be written down if the disk fills.
  reserve = subfolder + "/reserve";
  try {
    write_file(path / reserve, std::string(reserved_bytes, ' '));
  } catch (const std::system_error&) {
    fs::remove(path / reserve, error);
  }
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  if (!reserve.empty()) fs::remove_all(path / subfolder, ignored);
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

void RunFolder::finish(const Results& results) {
  if (path.empty()) return;
  std::error_code ignored;
  fs::remove(path / reserve, ignored);
  const std::vector<CaseResult> replaced = earlier_results(path);
  replace_file(path / "results.json", write_results(results));
  reserve.clear();
  for (const CaseResult& result : replaced) remove_files_of(path, result);
  fs::remove(path / subfolder, ignored);  // only if it is empty
}

}  // namespace clshutdown
