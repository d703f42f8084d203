#include "engine/sound_mocks.hpp"

#include "engine/engine.hpp"
#include "engine/new_output.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown {
namespace {

bool are_the_others_sound(const Subject& subject, bool (*is_replaced)(Role)) {
  return std::ranges::all_of(
      subject.parts, [&](const Part& part) { return is_replaced(part.role) || part.is_sound_mock(); });
}

std::vector<Finding> findings_against_vendors(const Evidence& evidence) {
  std::vector<Finding> findings = judge(evidence).findings;
  std::erase_if(findings, [](const Finding& finding) { return !finding.blames_a_vendor(); });
  return findings;
}

// Any of a program's libraries may be blamed. A late call is the client's own doing, whatever lies under it.
std::vector<Finding> findings_against_client(const Journal& journal, const Case& definition) {
  std::vector<Finding> findings = judge(journal, &definition).findings;
  std::erase_if(findings, [&](const Finding& finding) {
    const bool is_subjects = definition.runs_program() ? finding.blame == Blame::client
                                                       : finding.module == definition.subject_client().key();
    return !is_subjects || finding.declared || finding.rule == "no-late-calls";
  });
  return findings;
}

// Zero unless the finding is a crash.
std::uint32_t signal_of(const Finding& finding, const Journal& journal) {
  const auto* fault =
      finding.kind == kinds::crash.name ? journal.events.at(finding.event)->as<Faulted>() : nullptr;
  return fault ? fault->signal : 0;
}

// The mock library uses the first platform alone, so each driver needs a subject of its own.
std::vector<SubjectOptions> subjects_with_sound_library(const Subject& judged) {
  if (judged.loader().role != Role::loader) return {};
  SubjectOptions options = judged.options;
  options.loader = judged.loader().name;
  options.library = "mock";
  options.installed = false;
  options.function.clear();
  options.program.clear();
  options.layers.clear();
  for (const Part* layer : judged.with_role(Role::layer)) options.layers.push_back(layer->name);
  std::vector<SubjectOptions> subjects;
  for (const Part* driver : judged.with_role(Role::driver))
    subjects.emplace_back(options).drivers = {driver->name};
  return subjects.empty() ? std::vector{options} : subjects;
}

// A library in a host of the suite's meets what a program meets.
Case library_case_for(const Case& of_program) {
  Case definition = read_scenario(
                        "id = 'in-place-of-the-program'\nsummary = 'It tries the stack.'\n[library.it]\n"
                        "file = 'subject'\n[host]\nlinks = ['it']\nmain = ['call it']",
                        "in-place-of-the-program", os::system)
                        .front();
  definition.provocation = of_program.provocation;
  definition.variables = of_program.variables;
  return definition;
}

}  // namespace

void try_sound_vendors(Evidence& evidence, const Subject& subject, const Participants& participants,
                       const std::function<Evidence(const Participants&)>& run_with) {
  if (are_the_others_sound(subject, is_driver_or_layer)) return;
  const std::vector<Finding> own = findings_against_vendors(evidence);
  if (own.empty()) return;
  const Part driver{.role = Role::driver, .name = "mock", .label = "the mock driver"};
  const Part layer{.role = Role::layer, .name = "mock", .label = "the mock layer"};
  Participants sound;
  if (!participants.drivers.empty()) sound.drivers = {&driver};
  if (!participants.layers.empty()) sound.layers = {&layer};
  for (const Finding& finding : findings_against_vendors(run_with(sound)))
    if (find_by(own, &Finding::rule, finding.rule))
      evidence.journal.header.failure_with_mocks = finding.message;
}

void SoundLibrary::start_engines() {
  for (const SubjectOptions& options : subjects_with_sound_library(judged)) {
    try {
      engines.push_back(std::make_shared<Engine>(options));
    } catch (const std::runtime_error&) {
      continue;  // That driver has no device, or the stack cannot do the library's work.
    }
  }
}

void SoundLibrary::try_in_place_of_client(Journal& journal, const Case& definition) {
  if (are_the_others_sound(judged, is_client)) return;
  const std::vector<Finding> own = findings_against_client(journal, definition);
  if (own.empty()) return;
  std::call_once(has_started, [this] { start_engines(); });
  Case with_library = definition.runs_program() ? library_case_for(definition) : definition;
  with_library.only_driver.reset();
  for (const std::shared_ptr<Engine>& engine : engines) {
    const Evidence sound = engine->run_plainly(with_library);
    drop_lines_of(sound.journal.ending, journal.header.new_output);
    for (const Finding& of_mock : findings_against_client(sound.journal, sound.scenario.value()))
      for (const Finding& finding : own)
        if (finding.kind == of_mock.kind && signal_of(finding, journal) == signal_of(of_mock, sound.journal))
          journal.header.failure_with_mocks = of_mock.message;
  }
}

}  // namespace clshutdown
