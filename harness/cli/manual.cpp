// The manual's generated page: every table of the suite, as Markdown.
#include "cli/commands.hpp"
#include "cli/seeded_faults.hpp"
#include "journal/fields.hpp"
#include "results/claims.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {
namespace {

std::string rule_table() {
  std::string text =
      "## Rules\n\n| rule | level | holds when | basis | seeded faults |\n|---|---|---|---|---|\n";
  for (const Rule& rule : all_rules())
    text += compose(
        "| `{}` | {} | {} | {} | {} |\n", rule.id, name_of(rule.level), rule.holds,
        rule.basis_on_linux ? compose("{}. On Linux: {}", rule.basis, rule.basis_on_linux) : rule.basis,
        faults_caught_by(rule).size());
  return text;
}

std::string claim_table() {
  const auto listed = [](const std::vector<const char*>& patterns) {
    return compose("`{}`", join(patterns, "`, `"));
  };
  std::string text =
      "\n## Claims\n\n| claim | meaning | cases | which must not be skipped | rules "
      "|\n|---|---|---|---|---|\n";
  for (const Claim& claim : all_claims())
    text += compose("| `{}` | {} | {} | {} | {} |\n", claim.id, claim.means, listed(claim.cases),
                    listed(claim.needed), describe_rules(claim));
  return text;
}

std::string scenario_row(const std::string& id, const std::vector<const Case*>& cases) {
  const auto count_on = [&](System system) {
    return std::ranges::count_if(cases, [&](const Case* one) { return includes(one->systems, system); });
  };
  std::string notes;
  for (const Case* one : cases) {
    if (notes.find(one->why) == std::string::npos) notes += " " + one->why;
    for (const std::string& origin : one->origins)
      if (notes.find(origin + ")") == std::string::npos) notes += compose(" [Origin]({}).", origin);
    for (const std::string& report : one->related)
      if (notes.find(report + ")") == std::string::npos) notes += compose(" [Related]({}).", report);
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
  for_each_fault([&](Role role, const std::string& name, const auto& fault) {
    const char* only = fault.systems == Systems::both         ? ""
                       : fault.systems == Systems::linux_only ? " Linux only."
                                                              : " Windows only.";
    text += compose("| `--{} {}` | {}{} | `{}` | `{}` |\n", name_of(role), name, fault.does, only,
                    fault.caught_by, fault.shown_by);
  });
  return text;
}

template <class Id>
std::string definition_table(const char* title, const char* noun) {
  std::string text = compose("\n## {}\n\n| {} | meaning |\n|---|---|\n", title, noun);
  for (const auto& row : definitions(Id{})) text += compose("| `{}` | {} |\n", name_of(row.id), row.sentence);
  return text;
}

std::string event_table() {
  std::string text = "\n## Events\n\n| kind | fields | meaning |\n|---|---|---|\n";
  for (const EventDefinition& event : event_definitions) {
    std::vector<std::string> names;
    for (const Field& field : fields_of(event.id)) names.push_back(compose("`{}`", field.name));
    text += compose("| `{}` | {} | {} |\n", event.name, join(names, ", "), event.sentence);
  }
  return text;
}

}  // namespace

std::string catalogue_page(const std::vector<Case>& cases) {
  return "# Catalogue\n\n`clshutdown explain --markdown` writes this page, from the tables that the program "
         "itself reads.\n\n" +
         rule_table() + claim_table() + definition_table<Feature>("Features", "feature") +
         scenario_tables(cases) + definition_table<Hook>("Hooks", "hook") +
         definition_table<Op>("Steps", "step") + definition_table<Object>("Objects", "object") +
         definition_table<FailurePoint>("Failure points", "point") +
         definition_table<Provocation>("Provocations", "provocation") +
         definition_table<DriverTrait>("Driver traits", "trait") +
         definition_table<LayerTrait>("Layer traits", "trait") + event_table() + fault_table();
}

}  // namespace clshutdown
