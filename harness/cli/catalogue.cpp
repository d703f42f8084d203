// The commands that describe the suite itself: list, faults and explain.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/seeded_faults.hpp"
#include "results/claims.hpp"
#include "scenario/scenario_file.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {
namespace {

std::string explain(const Rule& rule) {
  std::string text = compose("{} ({})\n  holds when  {}\n  basis       {}\n", rule.id, name_of(rule.level),
                             rule.holds, rule.basis_on(os::system));
  for (const std::string& fault : faults_caught_by(rule)) text += compose("  fails with  {}\n", fault);
  return text;
}

std::string explain(const Claim& claim) {
  std::string text = compose("{}\n  means   {}\n", claim.id, claim.means);
  const auto listed = [](const std::vector<const char*>& names) { return join(names, ", "); };
  return text + compose("  cases   {}\n  needs   {}\n  rules   {}\n", listed(claim.cases),
                        listed(claim.needed), describe_rules(claim));
}

}  // namespace

int list_command(const Options& options) {
  std::string text;
  for (const Case& one : chosen_cases(options)) text += one.id + '\n';
  print(text);
  return nothing_failed;
}

int faults_command(const Options& options) {
  for_each_fault([&](Role role, const std::string& name, const auto& fault) {
    if (!includes(fault.systems, os::system) || (role == Role::layer) != options.layers ||
        (role == Role::library) != options.libraries)
      return;
    print(compose("{:<37} {} Caught by {} in {}\n", name, fault.does, fault.caught_by, fault.shown_by));
  });
  return nothing_failed;
}

int explain_command(const Options& options) {
  if (const Rule* rule = find_rule(options.name)) return print(explain(*rule)), nothing_failed;
  if (const Claim* claim = find_claim(options.name)) return print(explain(*claim)), nothing_failed;
  const std::vector<Case> cases = known_cases(options);
  if (options.markdown) return print(catalogue_page(cases)), nothing_failed;
  std::vector<std::string> valid = rule_ids();
  for (const Claim& claim : all_claims()) valid.emplace_back(claim.id);
  std::vector<const Case*> named;
  for (const Case& one : cases) {
    valid.insert(valid.end(), {one.id, one.id.substr(0, one.id.find('/'))});
    if (one.id == options.name) return print(printable(write_scenario(one))), nothing_failed;
    if (names_case(options.name, one.id)) named.push_back(&one);
  }
  if (named.empty()) throw unknown("rule or case", options.name, valid);
  for (const Case* one : named)
    print(printable(compose("{}\n  {}{}{}\n", one->id, one->summary, one->why.empty() ? "" : " ", one->why)));
  return nothing_failed;
}

}  // namespace clshutdown
