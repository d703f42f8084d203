// From the memory that a child has written to, to a journal.
#include <utility>

#include "journal/fields.hpp"

namespace clshutdown {

void take_events(Session& session, Journal& journal) {
  ModuleTable& modules = journal.header.modules;
  const std::span<const ModulePlan> known = session.plan.known();
  for (const ModulePlan& found : known.subspan(std::min(modules.size(), known.size()))) {
    const bool has_role = journal.header.watched && ordinal(found.role) < names_of<Role>().size();
    ModuleInfo& added = modules.edit(
        modules.adopt({found.path, strnlen(found.path, max_path)}, has_role ? found.role : Role::other));
    added.real = added.role == Role::loader || is_driver_or_layer(added.role);
    if (has_role && modules.holds(found.source)) added.source = found.source;
  }
  journal.header.observed = std::exchange(session.observed, {});

  const std::uint32_t capacity = journal.header.max_events;
  const std::uint32_t reserved = session.reserved.exchange(0);
  journal.ending.journal_flooded = reserved > capacity;
  journal.events.reserve(std::min(reserved, capacity));
  std::vector<std::uint32_t> threads;
  const auto take = [&](const Record& record) {
    const auto number =
        static_cast<std::uint32_t>(std::ranges::find(threads, record.thread) - threads.begin());
    if (!add_if_sound(journal, record.kind, record.module, number, record.fields)) {
      journal.add(Module::none, Unwritten{});
      journal.ending.journal_flooded = true;
    } else if (number == threads.size()) {
      threads.push_back(record.thread);
    }
  };
  for (Record& record : std::span(session.records(), std::min(reserved, capacity))) {
    if (record.complete.exchange(0) != 0)
      take(record);
    else
      journal.add(Module::none, Unwritten{});
  }
  for (Record& record : session.faults_in_handlers)
    if (record.complete != 0 && record.complete.exchange(0) != 0) take(record);
}

}  // namespace clshutdown
