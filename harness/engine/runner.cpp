#include "engine/runner.hpp"

namespace clshutdown {

Runner::Runner(std::uint32_t max_events) : session(folder.path, max_events) {}

Plan& Runner::prepare(Header& header, os::Command& command) {
  static const bool wine = !os::wine_version().empty();
  header.system = os::system;
  header.wine = wine;
  header.max_events = session.memory->capacity = session.capacity;
  header.note_switches(command.variables);
  command.variables[session_variable] = session.path;

  session.memory->companion = {};
  Plan& plan = session.memory->plan;
  plan.module_count = plan.planned_count = static_cast<std::uint32_t>(header.modules.size());
  for (const ModuleInfo& module : header.modules) {
    ModulePlan& planned = plan.modules[place_of(module.id)];
    planned = {.id = module.id,
               .role = module.role,
               .real = module.real,
               .binding = module.binding,
               .source = module.source,
               .driver = module.driver,
               .layer = module.layer};
    module.path.copy(planned.path, max_path - 1);
  }
  return plan;
}

Journal Runner::run(Header header, const os::Command& command, double seconds) {
  Journal journal{std::move(header)};
  journal.ending = os::run_child(command, session, seconds);
  journal.ending.digest_output();
  take_events(*session.memory, journal);
  return journal;
}

}  // namespace clshutdown
