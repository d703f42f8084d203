#include "reproducer/project.hpp"

#include "diagnosis/circumstances.hpp"
#include "diagnosis/mistakes.hpp"
#include "engine/installation.hpp"
#include "reproducer/example.hpp"
#include "reproducer/program.hpp"
#include "scenario/scenario_file.hpp"
#include "text/demangle.hpp"
#include "wording/cause_words.hpp"

namespace clshutdown::reproducer {
namespace {

constexpr std::size_t most_runs = 1000;

std::string kit_file(const std::string& name) { return read_text(data_folder("reproducer/kit") / name, 1); }

// The definitions that give the kit's driver or layer these traits. Nothing if it lacks one of them.
std::optional<std::vector<std::string>> definitions_for(std::vector<std::string> traits,
                                                        const std::string& source) {
  const std::vector<std::string> known = words_of(source.substr(0, source.find("#include")));
  for (std::string& trait : traits) {
    for (char& letter : trait) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    if (!contains(known, trait)) return std::nullopt;
  }
  return traits;
}

// What stands for the suite's mocks when the program runs by itself.
struct MinimalMocks {
  Json list = Json::array();
  Variables files;
};

// Nothing if the program cannot run without the suite's own mocks.
std::optional<MinimalMocks> minimal_mocks(const Example& example) {
  const Case& definition = example.evidence.scenario.value();
  // Each subject in the case needs a part that is a file.
  std::map<Role, int> files_lacking;
  for (const Part& part : example.parts) files_lacking[part.role] -= part.path.empty() ? 0 : 1;
  MinimalMocks mocks;
  for (const Member member : definition.members()) {
    if (!is_driver_or_layer(member.role)) continue;
    const std::vector<std::string> traits = member.role == Role::driver
                                                ? names_in(definition.drivers[member.number])
                                                : names_in(definition.layers[member.number]);
    if (contains(traits, name_of(DriverTrait::subject))) {
      ++files_lacking[member.role];
      continue;
    }
    const std::string file = name_of(member.role) + ".c";
    if (!mocks.files.contains(file)) mocks.files[file] = kit_file(file);
    const auto definitions = definitions_for(traits, mocks.files[file]);
    if (!definitions) return std::nullopt;
    mocks.list.push_back(
        {{"role", name_of(member.role)}, {"key", member.key()}, {"definitions", *definitions}});
  }
  if (files_lacking[Role::driver] != 0 || files_lacking[Role::layer] != 0) return std::nullopt;
  if (example.results.system == System::on_linux) return mocks;
  // Their functions take any arguments, and on 32-bit Windows a function must remove its own.
  if (example.results.bits == 32 && !mocks.list.empty()) return std::nullopt;
  mocks.files["registry.c"] = kit_file("registry.c");
  return mocks;
}

// A mock's name comes from a stored file, and the project hands it to CMake and to the compiler.
std::string checked_mock_name(const Part& part) {
  const bool is_plain =
      part.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:-") == std::string::npos;
  if (!is_plain) throw InputError(compose("\"{}\" is not the name of a mock", one_line(part.name)));
  return part.name;
}

// Each CMake variable that names a part of the subject is needed, has mocks for a default, or is unused.
void add_parts(const Example& example, Json& project) {
  const Case& definition = example.evidence.scenario.value();
  const Part& loader = example.parts.at(0);
  for (const Part& part : example.parts)
    project["parts"].push_back(
        {{"role", name_of(part.role)}, {"name", part.name}, {"version", part.version}, {"hash", part.hash}});
  const std::size_t colon = loader.name.find(':');
  project["is_model"] = loader.is_model();
  project["model_fault"] =
      loader.is_model() && colon != std::string::npos ? loader.name.substr(colon + 1) : "";
  project["uses_loader"] = definition.uses(the_loader);
  const std::string copy = definition.uses(the_copy) ? name_of(definition.copy) : "";
  project["copy"] = copy;
  std::vector<std::string> needed;
  if ((definition.uses(the_loader) || copy == "subject") && !loader.is_model()) needed.emplace_back("LOADER");
  if (copy == "outdated") needed.emplace_back("OLD_LOADER");
  const auto links_static_loader = [](const Client& client) { return is_static(client.binding); };
  if (std::ranges::any_of(definition.clients, links_static_loader)) needed.emplace_back("STATIC_LOADER");
  for (const auto& [role, variable] : {std::pair{Role::driver, "DRIVER"}, std::pair{Role::layer, "LAYER"}}) {
    std::vector<std::string> mocks;
    bool has_file = false;
    for (const Part& part : example.parts) {
      if (part.role != role) continue;
      if (part.path.empty()) mocks.push_back(checked_mock_name(part));
      has_file = has_file || !part.path.empty();
    }
    if (has_file)
      needed.emplace_back(variable);
    else if (mocks.empty())
      project["unused"].push_back(variable);
    else
      project["default_mocks"].push_back({{"variable", variable}, {"names", mocks}});
  }
  project["needed"] = needed;
}

bool has_vendors(const Example& example) {
  return std::ranges::any_of(example.parts, [](const Part& part) { return is_driver_or_layer(part.role); });
}

double seconds_until_hung(const Example& example) {
  if (example.options.timeout > 0) return example.options.timeout;
  if (!example.options.wrap.empty()) return 300;
  return has_vendors(example) || example.results.system != System::on_linux ? 60 : 10;
}

// Five times the runs that show a finding once on average will show it 99 times in 100.
std::size_t enough_runs(const Example& example) {
  const CaseResult& result = example.result;
  // A plain program cannot stop a thread, and has to be lucky.
  constexpr std::size_t runs_without_a_schedule = 20;
  if (!example.findings.empty() && result.was_scheduled()) return runs_without_a_schedule;
  if (example.findings.empty() || !result.is_intermittent()) return 1;
  const std::size_t sightings = std::max<std::size_t>(result.worst_runs, 1);
  return std::clamp<std::size_t>((5 * result.runs + sightings - 1) / sightings, 1, most_runs);
}

// What a client imports from one of the modules that it links.
std::set<std::string> imports_from(Member link, Member member, const Case& definition,
                                   const Program& program) {
  const Client& client = definition.client(member);
  if (client.count_steps(Op::call, link) != 0) return {identifier_of(definition, link) + "_run"};
  if (link == client.source && client.binding == Binding::linked)
    return program.imports.at(target_of(definition, member));
  return {};
}

void add_clients(const Case& definition, const Program& program, Json& project) {
  std::set<std::uint32_t> statuses{0};
  for (const Member member : definition.client_members()) {
    const Client& client = definition.client(member);
    const std::string target = target_of(definition, member);
    Json& one = project["clients"].emplace_back(
        Json{{"target", target},
             {"binding", is_static(client.binding) ? "static" : name_of(client.binding)},
             {"source", client.source == nobody ? "" : target_of(definition, client.source)},
             {"imports", program.imports.at(target)},
             {"links", Json::array()}});
    for (const Member link : client.links)
      one["links"].push_back({{"target", target_of(definition, link)},
                              {"is_loader", link.role == Role::loader},
                              {"imports", imports_from(link, member, definition, program)}});
    for (const auto& file : program.files)
      if (file.first.starts_with(target + ".")) one["sources"].push_back(file.first);
    for (const Steps& script : client.scripts)
      for (const Step& step : script)
        if (is(step.op, StepClass::ending)) statuses.insert(step.number);
  }
  project["statuses"] = statuses;
}

// The rules whose breach fails the project's test. None means all.
std::set<std::string> counted_rules(const Example& example) {
  std::set<std::string> rules;
  for (const Finding& finding : example.findings) rules.insert(finding.rule);
  if (!rules.empty())
    for (const std::string& rule : rule_ids(RuleClass::covers_every_crash)) rules.insert(rule);
  return rules;
}

// The project has neither the suite's clients nor its mocks, nor the probe.
std::vector<Stack> readers_stacks(const Finding& finding, const Results& results) {
  std::vector<Stack> stacks = stacks_of(finding, results);
  for (Stack& stack : stacks)
    std::erase_if(stack.frames, [](const Frame& frame) { return !frame.in_subject && !frame.is_foreign(); });
  std::erase_if(stacks, [](const Stack& stack) { return !likeliest_frame(stack.frames); });
  return stacks;
}

// The message of a crash has addresses and the names of mocks, which mean nothing in a tracker's list.
std::string title_of(const Finding& finding, const std::vector<Stack>& stacks) {
  const Signature& signature = finding.diagnosis.signature;
  std::string title = finding.message;
  if (finding.kind == kinds::crash.name) {
    const Frame* place = stacks.empty() ? nullptr : likeliest_frame(stacks[0].frames);
    const std::string entry = value_in(finding.details, "entry");
    const std::string function = !entry.empty() || !place ? entry : bare_name(place->function);
    title = compose(
        "{}{}{}", signature.what == used_after_free ? "use after free" : "crash",
        function.empty() ? "" : " in " + function,
        signature.moment == "late" || signature.moment == "ending" ? " as the program or library ends" : "");
  }
  if (const std::string needs = describe_needs(signature); !needs.empty()) title += ", " + needs;
  return compose("OpenCL {}: {}", name_of(finding.blame), title);
}

template <class Trait>
void add_precondition(const char* mock, const Set<Trait>& traits, Json& list) {
  std::vector<std::string> sentences;
  for (const auto& trait : definitions(Trait{}))
    if (traits.has(trait.id) && trait.id != Trait::subject) sentences.emplace_back(trait.sentence);
  if (!sentences.empty()) list.push_back({{"mock", mock}, {"sentences", join(sentences, " ")}});
}

void add_findings(const Example& example, Json& project) {
  for (const Finding& finding : example.findings) {
    const Rule* rule = find_rule(finding.rule);
    if (!rule)
      throw SubjectError(compose("this version of clshutdown does not know the rule \"{}\"", finding.rule));
    const std::vector<Stack> stacks = readers_stacks(finding, example.results);
    const Frame* place = stacks.empty() ? nullptr : likeliest_frame(stacks[0].frames);
    project["findings"].push_back({{"rule", finding.rule},
                                   {"level", name_of(finding.level)},
                                   {"party", finding.party},
                                   {"title", title_of(finding, stacks)},
                                   {"message", finding.message},
                                   {"holds", rule->holds},
                                   {"basis", rule->basis_on(example.results.system)},
                                   {"remedy", remedy_for(finding.diagnosis.signature)},
                                   {"needs", describe_needs(finding.diagnosis.signature)},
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

  Json project{{"id", example.result.id},
               {"summary", example.result.summary},
               {"origins", example.result.origins},
               {"verdict", name_of(example.result.verdict)},
               {"reason", example.result.reason},
               {"runs", example.result.runs},
               {"worst_runs", example.result.worst_runs},
               {"repeats", enough_runs(example)},
               {"version", results.version},
               {"windows", results.system != System::on_linux},
               {"bits", results.bits},
               {"wine", results.wine},
               {"size", example.size},
               {"real_drivers", example.real_drivers},
               {"has_vendors", has_vendors(example)},
               {"excuses_crashes", definition.crash_level == CrashLevel::observation},
               {"counted_rules", counted_rules(example)},
               {"variables", example.variables()},
               {"needed_variables", example.needed_variables},
               {"launcher", launcher_words(example.options.wrap)},
               {"platform", example.options.platform},
               {"device", example.options.device},
               {"max_events", example.options.max_events},
               {"timeout", compose("{}", seconds_until_hung(example))},
               {"assume_unloadable", example.options.assume_unloadable},
               {"files", program.files}};
  for (const char* list : {"unused", "default_mocks", "findings", "preconditions"})
    project[list] = Json::array();
  for (const auto& file : program.files) project["program"].push_back(file.first);
  add_parts(example, project);
  add_clients(definition, program, project);
  add_findings(example, project);
  for (const DriverTraits& driver : definition.drivers)
    add_precondition("a driver", driver, project["preconditions"]);
  for (const LayerTraits& layer : definition.layers)
    add_precondition("a layer", layer, project["preconditions"]);
  project["files"]["case.toml"] = write_scenario(definition);
  const std::optional<MinimalMocks> mocks = minimal_mocks(example);
  project["mocks"] = mocks ? mocks->list : Json::array();
  if (mocks) project["files"].update(Json(mocks->files));
  const bool shows_finding = program.checks_answer || !History(example.evidence.journal).ended_as_planned();
  project["runs_alone"] = mocks.has_value();
  project["shows_alone"] = mocks && !program.lacks_steps && !example.findings.empty() && shows_finding;
  return project;
}

}  // namespace clshutdown::reproducer
