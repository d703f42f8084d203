// The commands that describe the suite itself: list, faults and explain.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "scenario/scenario_file.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {
namespace {

template <class Visit>
void for_each_fault(Visit visit) {
  for (const auto& fault : loader_faults) visit("--loader", "model", fault);
  for (const auto& fault : driver_faults) visit("--driver", "mock", fault);
  for (const auto& fault : layer_faults) visit("--layer", "mock", fault);
}

std::vector<std::string> faults_caught_by(const Rule& rule) {
  std::vector<std::string> names;
  for_each_fault([&](const char* option, const char* kind, const auto& fault) {
    if (std::string_view(fault.caught_by) == rule.id)
      names.push_back(compose("{} {}:{}", option, kind, fault.name));
  });
  return names;
}

std::string explain(const Rule& rule) {
  std::string text = compose("{} ({})\n  holds when  {}\n  basis       {}\n", rule.id, name_of(rule.level),
                             rule.holds, rule.basis);
  for (const std::string& fault : faults_caught_by(rule)) text += compose("  fails with  {}\n", fault);
  return text;
}

std::string rule_table() {
  std::string text =
      "## Rules\n\n| rule | level | holds when | basis | seeded faults |\n|---|---|---|---|---|\n";
  for (const Rule& rule : all_rules())
    text += compose("| `{}` | {} | {} | {} | {} |\n", rule.id, name_of(rule.level), rule.holds, rule.basis,
                    faults_caught_by(rule).size());
  return text;
}

std::string scenario_row(const std::string& id, const std::vector<const Case*>& cases) {
  const auto count_on = [&](System system) {
    return std::count_if(cases.begin(), cases.end(),
                         [&](const Case* one) { return includes(one->systems, system); });
  };
  std::string notes;
  for (const Case* one : cases) {
    if (notes.find(one->why) == std::string::npos) notes += " " + one->why;
    for (const std::string& origin : one->origins)
      if (notes.find(origin + ")") == std::string::npos) notes += compose(" [Origin]({}).", origin);
  }
  return compose("| `{}` | {} | {} | {}{} |\n", id, count_on(System::on_linux), count_on(System::on_windows),
                 cases[0]->summary, notes);
}

std::string scenario_tables(const std::vector<Case>& cases) {
  std::map<std::string, std::map<std::string, std::vector<const Case*>>> families;
  for (const Case& one : cases)
    families[family_of(one.id)][one.id.substr(0, one.id.find('/'))].push_back(&one);
  std::string text = "\n## Scenarios\n\nThe numbers are the cases that each has on Linux and on Windows.\n";
  for (const auto& [family, scenarios] : families) {
    text += compose("\n### {}\n\n| scenario | Linux | Windows | what happens |\n|---|---|---|---|\n", family);
    for (const auto& [id, members] : scenarios) text += scenario_row(id, members);
  }
  return text;
}

std::string fault_table() {
  std::string text =
      "\n## Seeded faults\n\n| fault | what it does | caught by | in the case |\n|---|---|---|---|\n";
  for_each_fault([&](const char* option, const char* kind, const auto& fault) {
    const char* only = fault.systems == Systems::both         ? ""
                       : fault.systems == Systems::linux_only ? " Linux only."
                                                              : " Windows only.";
    text += compose("| `{} {}:{}` | {}{} | `{}` | `{}` |\n", option, kind, fault.name, fault.does, only,
                    fault.caught_by, fault.shown_by);
  });
  return text;
}

}  // namespace

int list_command(const Options& options) {
  std::string text;
  for (const Case& one : chosen_cases(options)) text += one.id + '\n';
  print(text);
  return nothing_failed;
}

int faults_command(const Options& options) {
  for_each_fault([&](std::string_view option, const char* kind, const auto& fault) {
    if (!includes(fault.systems, os::system) || (option == "--layer") != options.layers) return;
    print(compose("{:<37} {} Caught by {} in {}\n", compose("{}:{}", kind, fault.name), fault.does,
                  fault.caught_by, fault.shown_by));
  });
  return nothing_failed;
}

int explain_command(const Options& options) {
  if (const Rule* rule = find_rule(options.name)) return print(explain(*rule)), nothing_failed;
  const std::vector<Case> cases = known_cases(options);
  if (options.markdown) {
    print(
        "# Catalogue\n\n`clshutdown explain --markdown` writes this page, from the data that `explain RULE` "
        "and `explain CASE` show.\n\n" +
        rule_table() + scenario_tables(cases) + fault_table());
    return nothing_failed;
  }
  std::vector<std::string> valid = rule_ids();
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
