#include "reproducer/project.hpp"

#include "engine/installation.hpp"
#include "reproducer/example.hpp"
#include "reproducer/program.hpp"
#include "scenario/scenario_file.hpp"
#include "wording/cause_words.hpp"

namespace clshutdown::reproducer {
namespace {

std::string shipped_file(const std::string& name) { return read_text(data_folder("kit") / name, 1); }

// Nothing if the minimal driver or layer lacks one of the traits.
std::optional<Json> minimal_mock(Member member, std::vector<std::string> traits) {
  const std::string source = shipped_file(name_of(member.role) + ".c");
  const std::vector<std::string> known = words_of(source.substr(0, source.find("#include")));
  for (std::string& trait : traits) {
    for (char& letter : trait) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    if (std::find(known.begin(), known.end(), trait) == known.end()) return std::nullopt;
  }
  return Json{{"role", name_of(member.role)}, {"key", member.key()}, {"definitions", traits}};
}

// Nothing if the program cannot run without the suite's own mocks.
std::optional<Json> minimal_mocks(const Example& example) {
  const Case& definition = example.evidence.scenario.value();
  const auto files_of = [&](Role role) {
    return std::count_if(example.parts.begin(), example.parts.end(),
                         [&](const Part& part) { return part.role == role && !part.path.empty(); });
  };
  std::map<Role, std::ptrdiff_t> subjects;
  Json mocks = Json::array();
  for (const Member member : definition.members()) {
    if (!is_driver_or_layer(member.role)) continue;
    const std::vector<std::string> traits = member.role == Role::driver
                                                ? names_in(definition.drivers[member.number])
                                                : names_in(definition.layers[member.number]);
    if (std::find(traits.begin(), traits.end(), name_of(DriverTrait::subject)) != traits.end()) {
      ++subjects[member.role];
      continue;
    }
    const std::optional<Json> mock = minimal_mock(member, traits);
    if (!mock) return std::nullopt;
    mocks.push_back(*mock);
  }
  if (subjects[Role::driver] != files_of(Role::driver) || subjects[Role::layer] != files_of(Role::layer))
    return std::nullopt;
  // Their functions that take any arguments would leave those on the stack of 32-bit Windows.
  if (example.results.system != System::on_linux && example.results.bits == 32 && !mocks.empty())
    return std::nullopt;
  return mocks;
}

void add_clients(const Case& definition, const Program& program, Json& project) {
  for (const Member member : definition.client_members()) {
    const Client& client = definition.client(member);
    Json& one = project["clients"].emplace_back(
        Json{{"key", member.key()},
             {"target", target_of(definition, member)},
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
               {"is_model", example.parts.at(0).is_model()},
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
  for (const char* list : {"parts", "clients", "statuses", "findings"}) project[list] = Json::array();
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
  const std::optional<Json> mocks = minimal_mocks(example);
  const bool runs_alone = mocks.has_value();
  project["mocks"] = mocks.value_or(Json::array());
  for (const Json& mock : project.at("mocks")) {
    const std::string file = mock.at("role").get<std::string>() + ".c";
    project["files"][file] = shipped_file(file);
  }
  const Journal& journal = example.evidence.journal;
  project["runs_alone"] = runs_alone;
  project["shows_alone"] = runs_alone && !program.lacks_steps && !example.findings.empty() &&
                           (program.checks_answer || !History(journal).ended_as_planned());
  if (runs_alone && results.system != System::on_linux)
    project["files"]["registry.c"] = shipped_file("registry.c");
  return project;
}

}  // namespace clshutdown::reproducer
