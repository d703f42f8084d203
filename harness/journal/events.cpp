#include "journal/journal.hpp"
#include "protocol/entry.hpp"

namespace clshutdown {
namespace {

const std::vector<std::string>& entry_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all(256);
    for (std::uint32_t number = 0; number < all.size(); ++number)
      if (const EntryInfo* info = find_entry(number)) all[number] = info->name;
    return all;
  }();
  return names;
}

}  // namespace

const std::vector<std::string>* index_names(Kind kind) {
  using enum Kind;
  switch (kind) {
    case hook_began:
    case hook_ended:
    case step: return &names_of<Hook>();
    case call_began:
    case call_ended:
    case driver_called:
    case layer_called: return &entry_names();
    case release_dropped:
    case object_seen:
    case object_destroyed: return &names_of<Object>();
    case identity: return &names_of<Identity>();
    case fault: return &names_of<FaultSite>();
    case stalled: return &names_of<StallPoint>();
    case measured: return &names_of<Resource>();
    case leftover: return &names_of<Leftover>();
    case cannot_observe: return &names_of<Blindness>();
    default: return nullptr;
  }
}

bool is_sound(const Event& event, const Case& definition) {
  if (ordinal(event.kind) >= names_of<Kind>().size() || ordinal(event.module) >= module_count ||
      ordinal(event.target) >= module_count)
    return false;
  if (const auto* names = index_names(event.kind);
      names && (event.index >= names->size() || (*names)[event.index].empty()))
    return false;
  const bool from_client =
      event.kind != Kind::unwritten && event.kind != Kind::callback_ran && event.kind < Kind::icd2_asked;
  if (!from_client) return true;
  if (position(event.module, Module::host) >= definition.clients.size()) return false;
  return event.kind != Kind::step ||
         event.value < definition.client(event.module).scripts[event.index].size();
}

void take_events(Session& session, Journal& journal) {
  const std::uint32_t reserved = session.reserved.exchange(0);
  journal.ending.journal_flooded = reserved > journal_capacity;
  journal.lines.resize(std::min(reserved, journal_capacity));
  std::vector<std::uint32_t> threads;
  for (std::size_t at = 0; at < journal.lines.size(); ++at) {
    Record& record = session.records[at];
    Line& line = journal.lines[at];
    line.at = at;
    if (record.complete.exchange(0) == 0) continue;
    if (!is_sound(record.event, journal.definition)) {
      journal.ending.journal_flooded = true;
      continue;
    }
    static_cast<Event&>(line) = record.event;
    line.text.assign(record.text, std::find(record.text, std::end(record.text), '\0'));
    const auto known = std::find(threads.begin(), threads.end(), line.thread);
    const auto number = static_cast<std::uint32_t>(known - threads.begin());
    if (known == threads.end()) threads.push_back(line.thread);
    line.thread = number;
  }
}

}  // namespace clshutdown
