#include "wording/program_words.hpp"

#include "diagnosis/deeds.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"
#include "wording/cause_words.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_entries_shown = 10;

std::string section(const std::string& title, const std::vector<std::string>& entries, bool in_full) {
  std::string text = compose("{}:{}\n", title, entries.empty() ? " none" : "");
  const std::size_t shown = in_full ? entries.size() : std::min(entries.size(), most_entries_shown);
  for (std::size_t index = 0; index < shown; ++index) text += entries[index];
  return shown == entries.size() ? text
                                 : text + compose("  and {} more, which -v shows\n", entries.size() - shown);
}

// One frame for each source file or library that the stack leads through, so that the program's own code
// shows behind a wrapper's. A frame with a name is preferred.
Frames one_for_each_file(const Frames& frames) {
  Frames shown;
  for (const Frame& frame : frames) {
    if (is_runtime(frame)) continue;
    if (shown.empty() || shown.back().library != frame.library || shown.back().file != frame.file)
      shown.push_back(frame);
    else if (shown.back().function.empty() && !frame.function.empty())
      shown.back() = frame;
  }
  if (shown.size() > 3) shown.erase(shown.begin() + 1, shown.end() - 2);
  return shown.empty() ? frames : shown;
}

std::string describe_places(std::vector<Stack> stacks, bool in_full) {
  for (Stack& stack : stacks)
    if (!in_full) stack.frames = one_for_each_file(stack.frames);
  return describe_stacks(stacks, in_full);
}

std::string names_of_modules(const ModuleList& list, const History& history) {
  std::vector<std::string> names;
  for (const Module module : list.all()) names.push_back(history.name(module));
  return one_line(join(names, ", "));
}

std::string what_had_ended(const CalledLate& late, const History& history) {
  const std::string finalised = names_of_modules(late.finalised, history);
  const std::string destroyed = names_of_modules(late.destroyed, history);
  return compose("    by then {}{}\n",
                 finalised.empty() ? "no library had been finalised" : "finalised: " + finalised,
                 destroyed.empty() ? "" : "; statics destroyed: " + destroyed);
}

std::vector<std::string> calls_in(const History& history, bool during_exit, bool in_full) {
  std::vector<std::string> entries;
  for (const Call& call : history.calls) {
    const auto* late = call.watched;
    if (!late || history.during_exit(*late) != during_exit) continue;
    entries.push_back(
        compose("  {} of {} by {}, {}: {}{}\n{}{}", counted(late->count, "call"), call.name(),
                one_line(history.name(late->module)),
                one_line(describe_origin(late->hook, late->is_handler, late->owner, history.header)),
                answer_to(call), late->was_released ? ", on an object that it had released" : "",
                describe_places(late_call_stacks(history, *late), in_full), what_had_ended(*late, history)));
  }
  return entries;
}

// Places that are shown alike are counted together, and the one with the most objects comes first.
std::vector<std::string> unreleased_in(const History& history, bool in_full) {
  std::map<std::pair<Entry, std::string>, ObjectsMade> by_place;
  for (const auto& made : history.all<ObjectsMade>()) {
    if (made.live == 0 && made.unfollowed == 0) continue;
    const std::string place =
        describe_places({{"made by", deed_frames(history, made, Deed::allocated)}}, in_full);
    ObjectsMade& sum =
        by_place.try_emplace({made.entry, place}, ObjectsMade{made.entry, made.object}).first->second;
    sum.live += made.live;
    sum.unfollowed += made.unfollowed;
  }
  std::multimap<std::uint64_t, std::string, std::greater<>> by_count;
  for (const auto& [key, made] : by_place)
    by_count.emplace(
        made.live,
        compose("  {} from {}{}\n{}", counted(made.live, name_of(made.object)), info_of(made.entry).name,
                made.unfollowed == 0 ? "" : compose(", and {} that could not be followed", made.unfollowed),
                key.second));
  std::vector<std::string> entries;
  entries.reserve(by_count.size());
  for (const auto& entry : by_count) entries.push_back(entry.second);
  return entries;
}

std::vector<std::string> threads_in(const History& history, bool in_full) {
  std::vector<std::string> entries;
  for (const auto& busy : history.all<StillInCall>())
    entries.push_back(compose("  one in {}\n{}", info_of(busy.entry).name,
                              describe_places({{"called by", frames_at(history, busy.place)}}, in_full)));
  return entries;
}

}  // namespace

std::string describe_program_ending(const Journal& journal, bool in_full) {
  const History history(journal);
  std::uint64_t calls = 0;
  for (const auto& first : history.all<FirstCalled>()) calls += first.count;
  if (calls == 0) return "";
  std::string text =
      compose("{} made {} and {}.\n", one_line(history.name(judged_client(history))),
              counted(calls, "OpenCL call"), how_it_ended(journal.ending, journal.header.system));
  if (const auto* fault = history.crash; fault && !history.during_exit(*fault))
    text += describe_stacks({{"crashed in", own_frames(history, *fault)}}, in_full);
  if (const std::vector<std::string> earlier = calls_in(history, false, in_full); !earlier.empty())
    text += section("Calls in or after an unloading, or as a thread ended", earlier, in_full);
  if (history.exit) text += section("Calls after main had ended", calls_in(history, true, in_full), in_full);
  text += section(history.exit ? "Objects never released" : "Objects that it still held",
                  unreleased_in(history, in_full), in_full);
  if (history.exit)
    text += section("Other threads in OpenCL as main ended", threads_in(history, in_full), in_full);
  return printable(text);
}

}  // namespace clshutdown
