#include "reproducer/project.hpp"

#include "engine/installation.hpp"
#include "reproducer/example.hpp"
#include "reproducer/program.hpp"
#include "results/cause_words.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown::reproducer {
namespace {

std::string shipped_file(const std::string& name) { return read_text(data_folder("kit") / name, 1); }

// Returns false if the minimal driver or layer lacks one of the traits.
bool add_mock(const std::string& role, const std::string& key, std::vector<std::string> traits,
              Json& project) {
  const std::string source = shipped_file(role + ".c");
  const std::vector<std::string> known = words_of(source.substr(0, source.find("#include")));
  for (std::string& trait : traits) {
    for (char& letter : trait) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    if (std::find(known.begin(), known.end(), trait) == known.end()) return false;
  }
  project["mocks"].push_back({{"role", role}, {"key", key}, {"definitions", traits}});
  project["files"][role + ".c"] = source;
  return true;
}

// Returns whether the program can run without the suite's mocks.
bool add_mocks(const Example& example, Json& project) {
  const Case& definition = example.evidence.scenario.value();
  const auto count_files = [&](Role role) {
    return std::count_if(example.parts.begin(), example.parts.end(),
                         [&](const Part& part) { return part.role == role && !part.path.empty(); });
  };
  const auto count_subjects = []<class Trait>(const std::vector<Set<Trait>>& mocks) {
    return std::count_if(mocks.begin(), mocks.end(), [](const auto& one) { return one.has(Trait::subject); });
  };
  bool is_whole = count_files(Role::driver) == count_subjects(definition.drivers) &&
                  count_files(Role::layer) == count_subjects(definition.layers);
  Json with_mocks = project;
  for (const Member member : definition.members()) {
    if (member.role == Role::driver && !definition.drivers[member.number].has(DriverTrait::subject))
      is_whole = is_whole &&
                 add_mock("driver", member.key(), names_in(definition.drivers[member.number]), with_mocks);
    if (member.role == Role::layer && !definition.layers[member.number].has(LayerTrait::subject))
      is_whole =
          is_whole && add_mock("layer", member.key(), names_in(definition.layers[member.number]), with_mocks);
  }
  // Their functions that take any arguments would leave those on the stack of 32-bit Windows.
  if (example.results.system != System::on_linux && example.results.bits == 32 &&
      !with_mocks["mocks"].empty())
    return false;
  if (is_whole) project = with_mocks;
  return is_whole;
}

void add_clients(const Case& definition, const Program& program, Json& project) {
  for (const Member member : definition.client_members()) {
    const Client& client = definition.client(member);
    Json& one = project["clients"].emplace_back(
        Json{{"key", member.key()},
             {"target", target_of(definition, member)},
             {"identifier", identifier_of(definition, member)},
             {"binding", is_static(client.binding) ? "static" : name_of(client.binding)},
             {"source", client.source == nobody ? "" : target_of(definition, client.source)},
             {"links", Json::array()}});
    for (const Member link : client.links) one["links"].push_back(target_of(definition, link));
    for (const auto& file : program.files)
      if (file.first.starts_with(target_of(definition, member) + ".")) one["sources"].push_back(file.first);
    for (const Steps& script : client.scripts)
      for (const Step& step : script)
        if (is(step.op, StepClass::ending)) project["statuses"].push_back(step.number);
  }
}

void add_findings(const Example& example, Json& project) {
  for (const Finding& finding : example.findings) {
    const Rule* rule = find_rule(finding.rule);
    if (!rule)
      throw SubjectError(compose("this version of clshutdown does not know the rule \"{}\"", finding.rule));
    const std::vector<Stack>& stacks = finding.diagnosis.stacks;
    const Frame* place = stacks.empty() ? nullptr : likeliest_frame(stacks[0].frames);
    project["findings"].push_back({{"rule", finding.rule},
                                   {"level", name_of(finding.level)},
                                   {"party", finding.party},
                                   {"message", finding.message},
                                   {"holds", rule->holds},
                                   {"basis", rule->basis_on(example.results.system)},
                                   {"cause", finding.diagnosis.signature.id()},
                                   {"remedy", remedy_of({.signature = finding.diagnosis.signature})},
                                   {"stacks", printable(describe_stacks(stacks, false))},
                                   {"function", place ? place->function : ""},
                                   {"place", place ? place->place() : ""}});
  }
}

}  // namespace

Json describe_project(const Path& folder, const std::string& id, bool shrinks) {
  const Example example = find_example(folder, id, shrinks);
  const Results& results = example.results;
  const Case& definition = example.evidence.scenario.value();
  const Program program = write_program(
      example.evidence, example.findings.empty() ? nullptr : example.findings.data(), example.options);
  Variables variables = definition.variables;
  for (const std::string& setting : example.options.variables)
    variables.emplace(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
  Json project{{"id", example.result.id},
               {"summary", example.result.summary},
               {"origins", example.result.origins},
               {"verdict", name_of(example.result.verdict)},
               {"reason", example.result.reason},
               {"runs", example.result.runs},
               {"worst_runs", example.result.worst_runs},
               {"by_chance", example.result.by_chance},
               {"version", results.version},
               {"windows", results.system != System::on_linux},
               {"bits", results.bits},
               {"wine", results.wine},
               {"size", example.size},
               {"real_drivers", example.real_drivers},
               {"uses_loader", definition.uses(the_loader)},
               {"copy", definition.uses(the_copy) ? name_of(definition.copy) : ""},
               {"excuses_crashes", definition.crash_level == CrashLevel::observation},
               {"crash_rules", rule_ids(RuleClass::covers_every_crash)},
               {"variables", variables},
               {"launcher", launcher_words(example.options.wrap)},
               {"platform", example.options.platform},
               {"device", example.options.device},
               {"max_events", example.options.max_events},
               {"timeout", example.options.timeout},
               {"assume_unloadable", example.options.assume_unloadable},
               {"files", program.files}};
  for (const char* list : {"parts", "mocks", "clients", "statuses", "findings"})
    project[list] = Json::array();
  for (const auto& file : program.files) project["program"].push_back(file.first);
  for (const Part& part : example.parts)
    project["parts"].push_back({{"role", name_of(part.role)},
                                {"name", part.name},
                                {"version", part.version},
                                {"hash", part.hash},
                                {"is_mock", part.path.empty()}});
  add_clients(definition, program, project);
  add_findings(example, project);
  project["files"]["case.toml"] = write_scenario(definition);
  const bool runs_alone = add_mocks(example, project);
  const Journal& journal = example.evidence.journal;
  project["runs_alone"] = runs_alone;
  project["shows_alone"] = runs_alone && !program.lacks_steps && !example.findings.empty() &&
                           (program.checks_answer || !History(journal).ended_as_planned());
  if (runs_alone && results.system != System::on_linux)
    project["files"]["registry.c"] = shipped_file("registry.c");
  return project;
}

}  // namespace clshutdown::reproducer
