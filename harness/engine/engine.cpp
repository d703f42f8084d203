#include "engine/engine.hpp"

#include <atomic>

#include "rules/facts.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown {

Engine::Engine(const SubjectOptions& options) : judged(find_subject(options)) {
  try_subject(judged, [this](const Case& definition) { return run_once(definition); });
}

Journal Engine::run_once(const Case& definition, bool brief) {
  static const bool wine = !os::wine_version().empty();
  Journal journal{
      definition,
      {.system = os::system, .wine = wine, .assume_unloadable = judged.options.assume_unloadable}};
  // The rules must know of a switch that --env has set.
  for (const char* name : {legacy_switch, no_unloading_switch})
    if (const auto set = judged.variables.find(name); set != judged.variables.end())
      journal.definition.variables.insert(*set);
  if (definition.has_binding(Binding::static_subject) && !has_static_subject()) {
    journal.setup.lacks = "the suite was configured without CLSHUTDOWN_STATIC_LOADER";
    return journal;
  }
  std::unique_ptr<Stage> stage;
  if (const std::lock_guard lock(mutex); !idle_stages.empty()) {
    stage = std::move(idle_stages.back());
    idle_stages.pop_back();
  }
  if (!stage) stage = std::make_unique<Stage>(judged);
  journal.ending = os::run_child(stage->prepare(definition, journal.setup), stage->session,
                                 judged.time_limit(definition, brief));
  take_events(*stage->session.memory, journal);
  const std::lock_guard lock(mutex);
  idle_stages.push_back(std::move(stage));
  return journal;
}

// Many cases share their steps, and so their control run.
Engine::Control Engine::control_for(const Case& definition) {
  const Case control = control_of(definition);
  std::unique_lock lock(mutex);
  const std::shared_future<Control> result =
      controls
          .try_emplace(
              write_scenario(control),
              std::async(std::launch::deferred,
                         [this, control] {
                           const Journal journal = run_once(control);
                           return Control{control_failure(journal), checker_reports(journal.ending.output)};
                         }))
          .first->second;
  lock.unlock();
  return result.get();
}

Journal Engine::run(const Case& definition, bool brief) {
  if (os::interrupted()) throw Interrupted{};
  const Control control = definition.vendors_module() == Module::none ? Control{} : control_for(definition);
  Journal journal = run_once(definition, brief);
  journal.setup.control_failure = control.failure;
  journal.setup.control_reports = control.reports;
  return journal;
}

void in_parallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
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
