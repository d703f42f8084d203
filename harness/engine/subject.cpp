#include "engine/subject.hpp"

#include "engine/installation.hpp"
#include "engine/static_loader.hpp"
#include "faults/seeded_faults.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// fixtures/client/anchors.hpp has room for this much.
constexpr std::size_t longest_function = 100;

// The fault that "KIND:FAULT" names, none for plain "KIND", and nothing if `given` is a path.
template <class Id, std::size_t count>
std::optional<Id> built_in(const std::string& given, const std::string& kind,
                           const std::array<SeededFault<Id>, count>& faults) {
  if (given == kind) return Id::none;
  if (!given.starts_with(kind + ":")) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(count);
  for (const auto& fault : faults) names.push_back(compose("{}:{}", kind, fault.name));
  const auto named = std::ranges::find(names, given);
  if (named == names.end()) throw unknown("seeded fault", given, names);
  const SeededFault<Id>& fault = faults[named - names.begin()];
  if (!includes(fault.systems, os::system))
    throw InputError(compose("{} does not exist on {}", given, name_of(os::system)));
  return fault.id;
}

// The model can make two mistakes at once, as "model:ONE,OTHER".
std::optional<LoaderFault> model_fault(const std::string& given) {
  const std::size_t comma = given.starts_with("model:") ? given.find(',') : std::string::npos;
  if (comma != std::string::npos) built_in("model:" + given.substr(comma + 1), "model", loader_faults);
  return built_in(given.substr(0, comma), "model", loader_faults);
}

std::string read_subject(const Path& path) {
  try {
    return read_file(path, largest_library_mebibytes);
  } catch (const InputError& error) {
    throw SubjectError(error.what());
  }
}

void examine(Part& part, const Path& given, Subject& subject) {
  const std::string content = read_subject(given);
  part.path = std::filesystem::absolute(given).make_preferred();
  part.set_hash(content);
  if (utf8(part.path).size() >= max_path)
    throw SubjectError(
        compose("{}: the path is longer than the limit of {} bytes", utf8(given), max_path - 1));
  if (part.role == Role::loader && subject.parts.empty() && content.starts_with("!<arch>"))
    subject.static_build = link_static_loader(part.path);
  else
    subject.variables.merge(os::examine_library(given, content));
}

void find_library(Part& part, Subject& subject) {
  Path path = to_path(part.name);
  const bool is_listed = is_listing(path, part.role);
  if (is_listed) {
    read_subject(path);
    const std::vector<std::string> lines = lines_of(trimmed(read_text(path, 1)));
    if (lines.empty()) throw SubjectError(compose("{}: the file names no library", part.name));
    path = to_path(trimmed(lines[0]));
  }
  // The system looks a bare name up, as it would for a loader. The first child says what it found.
  if ((is_listed || part.was_found) && !path.has_parent_path())
    part.path = path;
  else
    examine(part, path, subject);
  if (part.role == Role::layer && os::system == System::on_linux &&
      utf8(part.path).find(':') != std::string::npos)
    throw SubjectError(
        compose("{}: a loader would split this path at its colon; move or link the layer", utf8(part.path)));
}

void add_vendor(Part part, Subject& subject) {
  const auto driver_fault =
      part.role == Role::driver ? built_in(part.name, "mock", driver_faults) : std::nullopt;
  const auto layer_fault =
      part.role == Role::layer ? built_in(part.name, "mock", layer_faults) : std::nullopt;
  if (driver_fault) part.fault = static_cast<std::uint8_t>(*driver_fault);
  if (layer_fault) part.fault = static_cast<std::uint8_t>(*layer_fault);
  try {
    // A library or program does whatever it likes, and the mock of scenarios only what those need.
    if (part.role == Role::driver && part.name == "mock" && subject.options.names_client())
      examine(part, built_library("null-device"), subject);
    else if (!driver_fault && !layer_fault)
      find_library(part, subject);
  } catch (const SubjectError& error) {
    part.trouble = error.what();
  }
  subject.parts.push_back(std::move(part));
}

void add_library(Subject& subject) {
  const SubjectOptions& options = subject.options;
  Part library{Role::library, options.library};
  const bool is_mock = built_in(library.name, "mock", library_faults).has_value();
  if (!is_mock && options.function.empty())
    throw InputError("--library needs --call FUNCTION, which the library exports as int FUNCTION(void)");
  if (options.function.size() > longest_function)
    throw InputError(compose("--call takes a name of at most {} bytes", longest_function));
  examine(library, is_mock ? built_library("mock-library") : to_path(library.name), subject);
  subject.parts.push_back(library);
}

void set_variables(Subject& subject) {
  Variables inherited = os::environment();
  std::erase_if(inherited, [](const auto& variable) {
    const std::string& name = variable.first;
    return name.starts_with("OCL_ICD_") || name.starts_with("OPENCL_") || name.starts_with("CLSHUTDOWN_") ||
           name == "LD_PRELOAD" || name == "LD_AUDIT";
  });
  subject.variables.merge(inherited);
  for (const auto& [name, value] : subject.options.variables) subject.variables[name] = value;
}

}  // namespace

std::vector<std::string> launcher_words(const std::string& text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char letter : text) {
    const bool is_gap = quote == 0 && (letter == ' ' || letter == '\t');
    if (!is_gap && !in_word) words.emplace_back();
    in_word = !is_gap;
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)
      quote = quote == 0 ? letter : '\0';
    else if (in_word)
      words.back() += letter;
  }
  if (quote != 0) throw InputError(compose("a quotation is not closed in: {}", text));
  return words;
}

void Part::set_hash(std::string_view content) { hash = compose("xxh64:{:016x}", hash_of(content)); }

std::vector<const Part*> Subject::with_role(Role role) const {
  std::vector<const Part*> found;
  for (const Part& part : parts)
    if (part.role == role) found.push_back(&part);
  return found;
}

Subject find_subject(const SubjectOptions& options) {
  Subject subject{options};
  subject.launcher = launcher_words(options.wrap);
  Part loader{Role::loader, options.loader};
  if (options.loader.empty() && options.installed)
    loader.name = utf8(os::installed_loader());
  else if (options.loader.empty())
    loader.name = options.drivers.empty() && options.layers.empty() && options.library.empty()
                      ? default_loader()
                      : "model";
  const auto loader_fault = model_fault(loader.name);
  examine(loader, loader_fault ? built_library("model-loader") : to_path(loader.name), subject);
  subject.parts.push_back(loader);
  if (!options.second_loader.empty()) {
    Part second{Role::loader, options.second_loader};
    examine(second, second.name == "model" ? built_library("model-loader") : to_path(second.name), subject);
    subject.parts.push_back(second);
  }
  for (Part& part : vendors_named(options)) add_vendor(std::move(part), subject);
  if (!options.library.empty()) add_library(subject);
  set_variables(subject);
  if (options.has_mock_library())
    subject.variables[library_fault_variable] = options.library.substr(options.library.find(':') + 1);

  if (loader_fault && loader_fault != LoaderFault::none)
    subject.variables[model_fault_variable] = loader.name.substr(loader.name.find(':') + 1);
  return subject;
}

}  // namespace clshutdown
