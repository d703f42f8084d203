// Which cases a command is about.
#include "scenario/selection.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "engine/installation.hpp"
#include "engine/participants.hpp"

namespace clshutdown {
namespace {

bool uses(const Case& definition, Role role) {
  return role == Role::driver ? definition.has_real(role) : takes_layers(definition);
}

// Other for a case that has neither a library nor a program under test.
Role client_role(const SubjectOptions& subject) {
  if (!subject.program.empty()) return Role::host;
  return subject.library.empty() ? Role::other : Role::library;
}

bool suits(const Case& definition, const Parts& vendors, const SubjectOptions& subject) {
  if (subject.names_client() || definition.subject_client() != nobody)
    return definition.subject_client().role == client_role(subject);
  if (!definition.has_real_vendor()) return subject.installed || vendors.empty();
  const auto is_given = [&](Role role) { return find_by(vendors, &Part::role, role) != nullptr; };
  return (takes_layers(definition) && is_given(Role::layer)) ||
         (!definition.has_real(Role::layer) && is_given(Role::driver));
}

std::set<std::string> ids_of(const std::vector<Case>& cases) {
  std::set<std::string> ids;
  for (const Case& one : cases) ids.insert(one.id);
  return ids;
}

// What a command takes if it is given no pattern. The user's own scenarios are taken whatever the subject.
std::vector<Case> usual_cases(const Options& options) {
  std::vector<Case> cases = select_cases(known_cases(options), {"*"}, os::system);
  if (!options.scenarios.empty() && !options.with_suite) return cases;
  const Parts vendors = vendors_named(options.subject);
  const std::set<std::string> own =
      options.scenarios.empty()
          ? std::set<std::string>{}
          : ids_of(known_cases({.subject = options.subject, .scenarios = options.scenarios}));
  std::erase_if(cases, [&](const Case& one) {
    return !own.contains(one.id) && (needs_a_pattern(one) || !suits(one, vendors, options.subject));
  });
  return cases;
}

// Turns patterns of any kind into the ids of cases.
class Chooser {
 public:
  explicit Chooser(const Options& given) : options(given), known(known_cases(options)) {
    const auto names_a_test = [](const std::string& pattern) {
      return pattern.starts_with(family_of(feature_test_family));
    };
    if (!options.failed_in.empty() || std::ranges::any_of(options.patterns, names_a_test))
      append(known, loader_feature_tests());
    if (options.failed_in.empty()) return;
    results = earlier_run(options);
    const std::set<std::string> ids = ids_of(known);
    for (const CaseResult& result : results->cases)
      if (!result.scenario_file.empty() && !ids.contains(result.id))
        known.push_back(load_cases({to_path(result.scenario_file)}, os::system).front());
  }

  std::vector<Case> choose() {
    std::set<std::string> wanted =
        options.patterns.empty() ? std::set<std::string>{} : named_by(options.patterns);
    if (!options.failed_in.empty())
      wanted = among_failed(wanted);
    else if (options.patterns.empty())
      wanted = ids_of(usual_cases(options));
    for (const std::string& id : named_by(options.excluded)) wanted.erase(id);
    if (wanted.empty()) throw InputError("--exclude leaves no case");
    std::erase_if(known, [&](const Case& one) {
      return !includes(one.systems, os::system) || wanted.erase(one.id) == 0;
    });
    if (!wanted.empty())
      throw InputError(compose("the case \"{}\" of {} is not known here; give its file with --scenario",
                               *wanted.begin(), options.failed_in));
    return std::move(known);
  }

 private:
  std::set<std::string> named_by(const std::vector<std::string>& patterns) {
    std::set<std::string> ids;
    std::vector<std::string> plain;
    for (const std::string& pattern : patterns) {
      const auto is_named = [&](const Case& one) { return names_case(pattern, one.id); };
      if (!needs_results(pattern) || std::ranges::any_of(known, is_named)) {
        plain.push_back(pattern);
        continue;
      }
      if (!results) results = survey(options, usual_cases(options));
      ids.merge(cases_with(pattern, *results, !options.failed_in.empty() || &patterns == &options.excluded));
    }
    if (!plain.empty()) ids.merge(ids_of(select_cases(known, plain, os::system)));
    return ids;
  }

  // A rule or a cause that the user names counts even if it only warned.
  std::set<std::string> among_failed(const std::set<std::string>& named) const {
    const bool names_findings = std::ranges::any_of(options.patterns, needs_results);
    std::set<std::string> ids;
    for (const CaseResult& result : results.value().cases)
      if ((options.patterns.empty() || named.contains(result.id)) &&
          (has_failed(result, results->strict) || (names_findings && !result.findings.empty())))
        ids.insert(result.id);
    if (ids.empty())
      throw SubjectError(compose("nothing is left to run: no such case failed in {}", options.failed_in));
    return ids;
  }

  const Options& options;
  std::vector<Case> known;
  std::optional<Results> results;
};

// `of_suite` is the suite's folder of scenarios, or one file of it.
std::vector<Case> cases_from(const Path& of_suite, const Options& options) {
  std::vector<Path> paths;
  if (options.scenarios.empty() || options.with_suite) paths.push_back(of_suite);
  for (const std::string& file : options.scenarios) paths.push_back(to_path(file));
  return for_each_driver(load_cases(paths, os::system), vendors_named(options.subject));
}

// Reading every scenario takes ten times as long as running a case, and the suite keeps FAMILY.NAME in
// FAMILY/NAME.toml. Empty unless the options name just one case, by its id, and that file has it.
std::vector<Case> case_named_by_id(const Options& options) {
  if (options.patterns.size() != 1 || !options.excluded.empty() || !options.failed_in.empty()) return {};
  const std::string& id = options.patterns[0];
  std::string name = id.substr(0, id.find('/'));
  std::ranges::replace(name, '.', '/');
  const Path file = data_folder("scenarios") / to_path(name + ".toml");
  if (std::error_code error; name.starts_with('/') || !std::filesystem::exists(file, error)) return {};
  std::vector<Case> cases = cases_from(file, options);
  std::erase_if(cases, [&](const Case& one) { return one.id != id || !includes(one.systems, os::system); });
  return cases;
}

}  // namespace

std::vector<Case> known_cases(const Options& options) {
  return cases_from(data_folder("scenarios"), options);
}

std::vector<Case> selected_cases(const Options& options) {
  const bool is_plain = options.patterns.empty() && options.excluded.empty() && options.failed_in.empty();
  std::vector<Case> cases = is_plain ? usual_cases(options) : case_named_by_id(options);
  if (!is_plain && cases.empty()) cases = Chooser(options).choose();
  if (!options.subject.names_client()) return cases;
  std::erase_if(cases, [&](const Case& one) { return !suits(one, {}, options.subject); });
  if (cases.empty())
    throw InputError(options.subject.program.empty() ? "none of these cases uses --library; a scenario uses "
                                                       "it by having a library with file = \"subject\""
                                                     : "none of these cases uses --program; a scenario uses "
                                                       "it by having a host with file = \"subject\"");
  return cases;
}

std::vector<Case> whole_run(const Options& options) {
  // A copy of one of the suite's own files has the same ids.
  std::vector<Case> cases = usual_cases({.subject = options.subject});
  if (!options.scenarios.empty())
    for (Case& one : usual_cases({.subject = options.subject, .scenarios = options.scenarios}))
      if (suits(one, {}, options.subject)) cases.push_back(std::move(one));
  return cases;
}

std::vector<Case> chosen_cases(const Options& options) {
  return share_of(selected_cases(options), parse_shard(options.shard));
}

// A driver or layer that no case uses must not be reported as judged. It is left out if something else that
// was named is judged, and the run is refused otherwise.
Options without_unused_parts(Options options, const std::vector<Case>& cases) {
  SubjectOptions& subject = options.subject;
  std::vector<std::string> complaints;
  for (const auto& [role, given] :
       {std::pair{Role::driver, &subject.drivers}, std::pair{Role::layer, &subject.layers}}) {
    if (given->empty() ||
        std::ranges::any_of(cases, [wanted = role](const Case& one) { return uses(one, wanted); }))
      continue;
    complaints.push_back(
        compose("none of these cases uses --{0} {1}; a scenario uses it by having {0}s = [\"subject\"]",
                name_of(role), join(*given, ", ")));
    given->clear();
  }
  if (!complaints.empty() && subject.drivers.empty() && subject.layers.empty())
    throw InputError(complaints.front());
  for (const std::string& complaint : complaints) remark(complaint);
  return options;
}

}  // namespace clshutdown
