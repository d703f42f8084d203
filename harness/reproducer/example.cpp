#include "reproducer/example.hpp"

#include "explorer/shrinker.hpp"
#include "storage/stored_runs.hpp"
#include "text/compose.hpp"

namespace clshutdown::reproducer {
namespace {

void choose(Example& example, const std::string& id, const Path& folder) {
  const Results& results = example.results;
  std::vector<std::string> ids;
  for (const CaseResult& result : results.cases) {
    if (result.id == id) example.result = result;
    if (!is_cause_id(id)) ids.push_back(result.id);
  }
  std::ranges::copy_if(example.result.findings, std::back_inserter(example.findings),
                       [](const Finding& one) { return !one.declared; });
  std::ranges::stable_sort(example.findings, {}, &Finding::level);
  for (const Cause& cause : results.causes) {
    if (cause.id == id)
      std::tie(example.result, example.findings) =
          std::pair(results.cases[cause.row], std::vector{cause.finding});
    if (is_cause_id(id)) ids.push_back(cause.id);
  }
  if (!example.result.id.empty()) return;
  const auto begins_so = [&](const std::string& one) { return one.starts_with(id); };
  if (std::ranges::any_of(ids, begins_so)) std::erase_if(ids, std::not_fn(begins_so));
  throw InputError(compose("{}: the run has no {} \"{}\"{}", utf8(folder / "results.json"),
                           is_cause_id(id) ? "cause" : "case", id,
                           ids.empty() ? "" : compose("; did you mean \"{}\"?", nearest(id, ids))));
}

// A client that acts as the loader has only one of the run's drivers.
Parts parts_in(const Parts& all, const ModuleTable& modules) {
  Parts parts;
  std::ranges::copy_if(all, std::back_inserter(parts), [&](const Part& part) {
    return part.role == Role::loader || std::ranges::any_of(modules, [&](const ModuleInfo& module) {
             const std::string fault = part.name.substr(part.name.find(':') + 1);
             return module.real && module.role == part.role &&
                    (module.label.empty() ||
                     (part.path.empty() ? module.label.ends_with(fault) : module.path == utf8(part.path)));
           });
  });
  return parts;
}

// The options with only those drivers and layers, wherever the run was started from.
SubjectOptions options_for(const Example& example) {
  SubjectOptions options = example.options;
  options.installed = false, options.drivers.clear(), options.layers.clear();
  for (const Part& part : example.parts) {
    const bool is_built_in = part.path.empty() || part.is_model();
    const std::string name = is_built_in ? part.name : utf8(part.path);
    if (part.role == Role::driver) options.drivers.push_back(name);
    if (part.role == Role::layer) options.layers.push_back(name);
    if (part.role == Role::loader)
      (&part == example.parts.data() ? options.loader : options.second_loader) = name;
  }
  return options;
}

void try_real_drivers(Example& example) {
  Case definition = example.evidence.scenario.value();
  const Finding& wanted = example.findings[0];
  if (wanted.blame != Blame::loader || example.parts[0].is_model() || definition.drivers.size() != 1 ||
      definition.has_real_vendor())
    return;
  definition.drivers = {{DriverTrait::subject}};
  for (const std::string& driver : os::installed_drivers()) try {
      SubjectOptions options = options_for(example);
      options.drivers = {driver};
      Engine engine(options);
      const std::vector<Finding> found = judge(engine.run(definition)).findings;
      if (std::ranges::any_of(
              found, [&](const Finding& one) { return one.rule == wanted.rule && one.kind == wanted.kind; }))
        example.real_drivers.push_back(engine.subject().parts.back().version);
    } catch (const SubjectError&) {
      // A driver that does not work here shows nothing.
    }
}

void try_without_each_variable(Example& example) {
  const Case& definition = example.evidence.scenario.value();
  const SubjectOptions options = options_for(example);
  for (const auto& [name, value] : example.variables()) try {
      Case case_without = definition;
      case_without.variables.erase(name);
      SubjectOptions options_without = options;
      options_without.variables.erase(name);
      const Judgement judgement = judge(Engine(options_without).run(case_without));
      if (!explorer::same_finding(judgement, example.findings[0])) example.needed_variables.insert(name);
    } catch (const SubjectError&) {
      // The subject does not even start without it.
      example.needed_variables.insert(name);
    }
}

std::string shrink(Example& example) {
  if (example.results.system != os::system || example.results.bits != 8 * sizeof(void*))
    return "The case was not shrunk, since the run was made on another system.";
  if (!example.options.wrap.empty()) return "The case was not shrunk, since the run had a launcher.";
  if (example.result.worst_runs < example.result.runs)
    return "The case was not shrunk, since its finding is a matter of chance.";
  try {
    Engine engine(options_for(example));
    const std::optional<Evidence> smallest =
        explorer::shrink_case(example.evidence.scenario.value(), example.findings, engine);
    if (!smallest) return "The case was not shrunk, since it did not show the same cause again.";
    example.evidence = *smallest;
  } catch (const std::runtime_error&) {
    return "The case was not shrunk, since the run's subject cannot be started here.";
  }
  const Judgement judgement = judge(example.evidence);
  for (Finding& finding : example.findings) {
    // The stored stacks may have come from a second run, which took more of them.
    const std::vector<Stack> stacks = finding.diagnosis.stacks;
    const Signature tried = finding.diagnosis.signature;
    finding = *explorer::same_finding(judgement, finding);
    finding.diagnosis.signature = tried;
    if (stacks.size() > finding.diagnosis.stacks.size()) finding.diagnosis.stacks = stacks;
  }
  if (!example.result.by_chance) try_without_each_variable(example);
  try_real_drivers(example);
  return "The case was shrunk for as long as it showed the same cause.";
}

}  // namespace

Variables Example::variables() const {
  Variables all = evidence.scenario.value().variables;
  all.insert(options.variables.begin(), options.variables.end());
  return all;
}

Example find_example(const Path& folder, const std::string& id, bool shrinks) {
  Example example{load_results(folder)};
  example.options = SubjectOptions::from_arguments(example.results.arguments, example.results.system);
  if (example.options.names_client())
    throw InputError("a library or program is its own reproducer: send it with the cause's `again` line");
  choose(example, id, folder);
  const CaseResult& result = example.result;
  const std::size_t run = example.findings.empty() ? result.shown : example.findings[0].run;
  std::erase_if(example.findings, [&](const Finding& one) { return one.run != run; });
  if (run >= result.journals.size())
    throw InputError(compose("{}: the run kept no journal of \"{}\"", utf8(folder), result.id));
  example.evidence = load_journal(folder, result.journals[run]);
  if (!example.evidence.scenario)
    throw InputError(
        compose("\"{}\" is a watched program, and has no scenario. Run the scenario file that watch has "
                "written, with --out, and reproduce that run",
                result.id));
  example.parts = parts_in(example.results.parts, example.evidence.journal.header.modules);
  if (shrinks && !example.findings.empty()) example.size = shrink(example);
  return example;
}

}  // namespace clshutdown::reproducer
