#include "engine/engine.hpp"

#include <atomic>

#include "engine/static_loader.hpp"
#include "scenario/scenario_file.hpp"

namespace clshutdown {

Engine::Engine(const SubjectOptions& options) : judged(find_subject(options)) {
  try_subject(judged, [this](const Case& definition) { return run_once(definition); });
  find_features(judged, [this](const Case& definition) { return run_once(definition); });
}

Journal Engine::run_once(const Case& definition, bool brief) {
  if (definition.has_binding(Binding::static_subject) && !has_static_clients(judged))
    return {{.system = os::system,
             .modules = modules_of(definition),
             .lacks = "the subject is no static library, and the suite was configured without "
                      "CLSHUTDOWN_STATIC_LOADER"}};
  std::unique_ptr<Stage> stage;
  if (const std::lock_guard lock(mutex); !idle_stages.empty()) {
    stage = std::move(idle_stages.back());
    idle_stages.pop_back();
  }
  if (!stage) stage = std::make_unique<Stage>(judged);
  Header header;
  const os::Command command = stage->prepare(definition, header);
  Journal journal = stage->runner.run(std::move(header), command, judged.time_limit(definition, brief));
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
          .try_emplace(write_scenario(control),
                       std::async(std::launch::deferred,
                                  [this, control] {
                                    const Journal journal = run_once(control);
                                    Control outcome{control_failure(journal)};
                                    for (const CheckerReport& report : journal.ending.checker_reports)
                                      outcome.reports.push_back(report.key());
                                    return outcome;
                                  }))
          .first->second;
  lock.unlock();
  return result.get();
}

Evidence Engine::run(const Case& definition, bool brief) {
  if (os::interrupted()) throw Interrupted{};
  const Control control = definition.has_real_vendor() ? control_for(definition) : Control{};
  Journal journal = run_once(definition, brief);
  journal.header.control_failure = control.failure;
  journal.header.control_reports = control.reports;
  return {std::move(journal), definition};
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
