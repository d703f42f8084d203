#include "results/run_folder.hpp"

#include <cctype>

#include "scenario/scenario_file.hpp"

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

std::vector<Row> earlier_rows(const Path& folder) {
  try {
    return fs::exists(folder / "results.json") ? read_results(folder).rows : std::vector<Row>{};
  } catch (const InputError& error) {
    throw InputError(compose("{}\n--out will not replace that file; choose another folder", error.what()));
  }
}

void remove_files_of(const Path& folder, const Row& row) {
  std::vector<std::string> names = row.journals;
  names.push_back(row.scenario_file);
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
  if (fs::is_directory(path, error)) earlier_rows(path);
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

void RunFolder::keep_journal(const Journal& journal, Row& row) const {
  if (path.empty()) return;
  const std::string name = compose("{}/{}.{}.jsonl", subfolder, file_stem(row.id), row.journals.size() + 1);
  replace_file(path / name, write_journal(journal));
  row.journals.push_back(name);
}

void RunFolder::keep_scenario(const Case& definition, Row& row) const {
  if (path.empty()) return;
  row.scenario_file = compose("{}/{}.toml", subfolder, file_stem(row.id));
  replace_file(path / row.scenario_file, write_scenario(definition));
}

void RunFolder::finish(const Results& results) {
  if (path.empty()) return;
  std::error_code ignored;
  fs::remove(path / reserve, ignored);
  const std::vector<Row> replaced = earlier_rows(path);
  replace_file(path / "results.json", write_results(results));
  reserve.clear();
  for (const Row& row : replaced) remove_files_of(path, row);
  fs::remove(path / subfolder, ignored);  // only if it is empty
}

Journal load_journal(const Path& folder, const std::string& name) {
  const Path file = folder / to_path(name);
  return read_journal(read_text(file, largest_journal_mebibytes), utf8(file));
}

}  // namespace clshutdown
