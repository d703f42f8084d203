// Which cases a command is about.
#include "scenario/selection.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/installation.hpp"
#include "engine/lineup.hpp"

namespace clshutdown {
namespace {

bool uses(const Case& definition, Role role) {
  return role == Role::driver ? definition.has_real(role) : takes_layers(definition);
}

bool suits(const Case& definition, const Parts& vendors, bool installed) {
  if (!definition.has_real_vendor()) return installed || vendors.empty();
  const auto is_given = [&](Role role) {
    return std::any_of(vendors.begin(), vendors.end(), [&](const Part& part) { return part.role == role; });
  };
  return (takes_layers(definition) && is_given(Role::layer)) ||
         (!definition.has_real(Role::layer) && is_given(Role::driver));
}

}  // namespace

std::vector<Case> known_cases(const Options& options) {
  std::vector<Path> paths(options.scenarios.size());
  std::transform(options.scenarios.begin(), options.scenarios.end(), paths.begin(), to_path);
  return for_each_driver(
      load_cases(paths.empty() ? std::vector{data_folder("scenarios")} : paths, os::system),
      vendors_named(options.subject));
}

std::vector<Case> selected_cases(const Options& options) {
  std::vector<Case> cases =
      select_cases(known_cases(options),
                   options.patterns.empty() ? std::vector<std::string>{"*"} : options.patterns, os::system);
  if (!options.patterns.empty() || !options.scenarios.empty()) return cases;
  const Parts vendors = vendors_named(options.subject);
  std::erase_if(cases, [&](const Case& one) { return !suits(one, vendors, options.subject.installed); });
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
    if (given->empty() || std::any_of(cases.begin(), cases.end(),
                                      [wanted = role](const Case& one) { return uses(one, wanted); }))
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
