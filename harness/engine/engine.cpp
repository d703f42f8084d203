#include "engine/engine.hpp"

#include <atomic>

#include "engine/feature_cache.hpp"
#include "engine/new_output.hpp"
#include "engine/static_loader.hpp"
#include "scenario/scenario_file.hpp"
#include "system/watching.hpp"

namespace clshutdown {

namespace {

double time_limit(const Case& of, const Participants& participants, const Subject& subject, bool brief) {
  const bool on_linux = os::system == System::on_linux;
  double limit = (on_linux ? 1 : 3) * (of.has_step(StepClass::slow) ? 5 : 1);
  // Each mock driver does the whole work.
  limit *= std::max<double>(participants.drivers.size(), 1);
  if (of.trace.is_wanted()) limit *= 5;
  if (participants.has_file()) limit = 30;
  // A library's first call may compile many kernels. Its time tells what the later ones need.
  if (subject.library() && !subject.options.has_mock_library())
    limit = subject.first_call_seconds == 0 ? 120 : 5 + 10 * subject.first_call_seconds;
  if (!subject.launcher.empty()) limit = 300;
  if (subject.options.timeout != 0) limit = subject.options.timeout;
  if (of.provocation != Provocation::none) limit += 2 * milliseconds_of_a_slow_exit / 1000.0;
  return brief && subject.runs_quickly(of) ? std::min(on_linux ? 0.1 : 1.0, limit) : limit;
}

// Null if a child can be staged for the case.
const char* lack_for(const Case& definition, const Subject& subject) {
  if (definition.runs_program()) return "the case is for --program";
  if (definition.subject_client() != nobody && !subject.library() && !os::can_watch())
    return "judging a library needs glibc 2.35 or later";
  if (definition.has_binding(Binding::static_subject) && !has_static_clients(subject))
    return "the subject is no static library, and the suite was configured without CLSHUTDOWN_STATIC_LOADER";
  return nullptr;
}

bool has_failed_in_use(const Evidence& evidence) {
  const History history(evidence.journal);
  for (const auto& result : history.all<LibraryReturned>())
    if (result.status != 0) return true;
  return !history.exit || history.first<UsedReleased>();
}

// Null if that library is only a part of the loader.
std::unique_ptr<Engine> engine_for_wrapped_loader(Subject& subject) {
  SubjectOptions options = subject.options;
  options.loader = subject.wrapped_loader;
  if (!options.cache.empty()) options.cache += ".wrapped";
  std::unique_ptr<Engine> engine;
  try {
    engine = std::make_unique<Engine>(options);
  } catch (const SubjectError&) {
    return nullptr;
  }
  Part& outer = subject.parts.front();
  const Part& inner = engine->subject().loader();
  // It may have passed the question for its name on, like any other.
  if (outer.version == inner.version) outer.version = outer.vendor = "";
  outer.version += compose("{}it wraps {}{}{}", outer.version.empty() ? "" : "; ", inner.name,
                           inner.version.empty() ? "" : ", ", inner.version);
  return engine;
}

std::string key_for(const Case& definition, const Participants& participants) {
  std::string key = write_scenario(definition);
  for (const Part* part : participants.all()) key += part->label + '\n';
  return key;
}

}  // namespace

Engine::Engine(const SubjectOptions& options)
    : program(options.program.empty() ? nullptr : std::make_unique<ProgramRuns>(options)),
      judged(program ? Subject{options, program->parts()} : find_subject(options)) {
  if (program) return;
  const RunOnce run_test = [this](const Case& definition, const Participants& participants) {
    Journal journal = run_once(cast(definition, participants), participants);
    if (is_feature_test(definition) && !judged.library() && !definition.has_real_vendor())
      tested.push_back({journal, definition});
    return journal;
  };
  if (const FeatureCache cache(judged); !cache.recall(judged)) {
    try_subject(judged, run_test);
    find_features(judged, run_test);
    // One that has crashed or hung is a finding of every run, which must therefore see it.
    const auto ended_well = [](const Evidence& test) { return History(test.journal).ended_as_planned(); };
    if (std::ranges::all_of(tested, ended_well)) cache.keep(judged);
  }
  if (!judged.wrapped_loader.empty() && !judged.library()) wrapped = engine_for_wrapped_loader(judged);
}

Journal Engine::run_once(const Case& definition, const Participants& participants, bool brief) {
  if (const char* lack = lack_for(definition, judged))
    return {{.system = os::system, .modules = modules_of(definition), .lacks = lack}};
  std::unique_ptr<Stage> stage;
  if (const std::lock_guard lock(mutex); !idle_stages.empty()) {
    stage = std::move(idle_stages.back());
    idle_stages.pop_back();
  }
  if (!stage) stage = std::make_unique<Stage>(judged);
  Header header;
  const os::Command command = stage->prepare(definition, participants, header);
  Journal journal =
      stage->runner.run(std::move(header), command, time_limit(definition, participants, judged, brief));
  symbolizer.add_symbols(journal);
  const std::lock_guard lock(mutex);
  idle_stages.push_back(std::move(stage));
  return journal;
}

template <class Result, class Work>
Result Engine::once(std::map<std::string, std::shared_future<Result>>& known, const std::string& key,
                    Work work) {
  std::unique_lock lock(mutex);
  const std::shared_future<Result> result =
      known.try_emplace(key, std::async(std::launch::deferred, std::move(work))).first->second;
  lock.unlock();
  return result.get();
}

// Many cases share their steps, and so their control run. Each driver has its own, since whether they work
// together is for the case to show.
Engine::Control Engine::control_for(const Case& definition, const Participants& participants) {
  Control all;
  for (std::size_t number = 0; number < std::max<std::size_t>(participants.drivers.size(), 1); ++number) {
    Participants one{.layers = participants.layers};
    if (!participants.drivers.empty()) one.drivers = {participants.drivers[number]};
    const Case control = cast(control_of(definition), one);
    const Control own = once(controls, key_for(control, one), [this, control, one] {
      const Journal journal = run_once(control, one);
      Control outcome{control_failure(journal)};
      for (const CheckerReport& report : journal.ending.checker_reports)
        outcome.reports.push_back(report.key());
      return outcome;
    });
    if (all.failure.empty() && !own.failure.empty())
      all.failure = participants.drivers.size() > 1 ? compose("{} ({})", own.failure, one.drivers[0]->label)
                                                    : own.failure;
    append(all.reports, own.reports);
  }
  return all;
}

// A loader that has shut down refuses late calls without any provocation, so those are accepted in its place.
std::vector<std::string> Engine::new_output_of(const Journal& provoked, Case definition,
                                               const Participants& participants) {
  if (definition.provocation == Provocation::none || provoked.header.lacks_opencl() ||
      !History(provoked).ended_as_planned())
    return {};
  definition.provocation =
      definition.provocation == Provocation::refusal ? Provocation::acceptance : Provocation::none;
  return new_output(provoked.ending,
                    [&](int /*number*/) { return run_once(definition, participants).ending; });
}

Evidence Engine::run_after_a_use(Case definition, const Participants& participants) {
  Steps& main = definition.client(the_host)[Hook::run];
  main.insert(main.begin(), {.op = Op::call, .library = definition.subject_client()});
  return {run_once(definition, participants), definition};
}

Evidence Engine::run_with(const Case& definition, const Participants& participants, bool brief) {
  if (os::interrupted()) throw Interrupted{};
  const Case as_run = cast(definition, participants);
  Evidence evidence{run_once(as_run, participants, brief), as_run};
  // A library's first call has been its control run.
  if (definition.subject_client() != nobody) {
    if (definition.has_step(Op::give_way) && has_failed_in_use(evidence) &&
        has_failed_in_use(run_after_a_use(as_run, participants)))
      evidence.journal.header.lacks =
          "the library does not bear two threads at once, even after its first use";
    evidence.journal.header.new_output = new_output_of(evidence.journal, as_run, participants);
    return evidence;
  }
  if (!definition.has_real_vendor() || !needs_control(evidence)) return evidence;
  const Control control = control_for(definition, participants);
  evidence.journal.header.control_failure = control.failure;
  evidence.journal.header.control_reports = control.reports;
  return evidence;
}

Engine::Findings Engine::run_alone(const Case& definition, const Part& part, bool by_chance) {
  const Participants alone = Participants::of(part);
  return once(runs_alone, key_for(definition, alone), [this, definition, alone, by_chance] {
    Case apart = definition;
    if (alone.layers.empty()) std::erase(apart.layers, LayerTraits{LayerTrait::subject});
    Findings broken;
    for (int tries = by_chance ? 5 : 1; tries > 0 && (!broken || broken->empty()); --tries) {
      const Judgement judgement = judge(run_with(apart, alone));
      // A part that lacks what the case needs cannot have done what the parts did together.
      if (judgement.verdict == Verdict::inconclusive || judgement.verdict == Verdict::error) break;
      broken = judgement.findings;
    }
    return broken;
  });
}

void Engine::try_wrapped_loader(Evidence& evidence, const Case& definition, bool brief) {
  if (judge(evidence).findings.empty()) return;
  for (const Finding& finding : judge(wrapped->run(definition, brief)).findings)
    evidence.journal.header.wrapped_loaders_findings.push_back(finding.gist());
}

Evidence Engine::run_plainly(const Case& definition) {
  const Case as_run = with_subject(definition);
  return {run_once(as_run, participants_for(definition, judged)), as_run};
}

Evidence Engine::run(const Case& definition, bool brief) {
  if (program) {
    Evidence evidence = program->run(definition);
    sound_library.try_in_place_of_client(evidence.journal, definition);
    for (Journal& other : evidence.others) sound_library.try_in_place_of_client(other, definition);
    return evidence;
  }
  if (const std::vector<const Part*> absent = absent_parts(definition, judged); !absent.empty()) {
    const Part& part = *absent.front();
    return {
        {{.system = os::system,
          .modules = modules_of(definition),
          .lacks = part.trouble.empty() ? "the case is for a driver that finds no hardware" : part.trouble}},
        definition};
  }
  const Participants participants = participants_for(definition, judged);
  Evidence evidence = run_with(definition, participants, brief);
  if (wrapped) try_wrapped_loader(evidence, definition, brief);
  if (brief) return evidence;
  // A library takes whichever driver it likes, and so may not work with one alone.
  if (definition.subject_client() != nobody) {
    sound_library.try_in_place_of_client(evidence.journal, evidence.scenario.value());
    return evidence;
  }
  if (definition.has_real_vendor())
    try_sound_vendors(evidence, judged, participants,
                      [&](const Participants& mocks) { return run_with(definition, mocks); });
  if (participants.all().size() < 2) return evidence;
  const Judgement together = judge(evidence);
  if (together.findings.empty()) return evidence;
  ModuleTable& modules = evidence.journal.header.modules;
  for (const Member member : evidence.scenario.value().members()) {
    const Part* part = participants.part_for(member);
    const Findings alone = part ? run_alone(definition, *part, together.by_chance) : std::nullopt;
    if (!alone) continue;
    ModuleInfo& module = modules.edit(modules.with_key(member.key()));
    std::vector<std::string>& rules = module.broken_alone.emplace();
    for (const Finding& finding : *alone) {
      rules.push_back(finding.rule);
      module.found_alone.push_back(finding.kind);
    }
  }
  return evidence;
}

void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> workers;
  while (workers.size() < std::min<std::size_t>(jobs, count))
    workers.push_back(std::async(std::launch::async, [&] {
      try {
        for (std::size_t number = next++; number < count; number = next++) work(number);
      } catch (...) {
        next = count;
        throw;
      }
    }));
  for (auto& worker : workers) worker.get();
}

}  // namespace clshutdown
