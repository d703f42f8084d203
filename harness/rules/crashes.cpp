// Rules about crashes, hangs and memory errors.
#include "rules/facts.hpp"

namespace clshutdown {
namespace {

// The fixtures and mocks are taken to be sound, so what goes wrong in them was done to them.
Blame blame_for_damage(const History& history, const Line* where = nullptr) {
  const Module vendors = history.definition.vendors_module();
  if (vendors == Module::none) return Blame::loader;
  if (where && is_loader(where->module)) {
    // While it is alive, a loader that crashes in a call has tripped over the vendor's object.
    const Line* ended = history.last_before(*where, Kind::finalising, where->module);
    if (!history.around(*where).call || (ended && ended->flag)) return Blame::loader;
  }
  return is_driver(vendors) ? Blame::driver : Blame::layer;
}

std::string circumstances(const History& history, const Line& line) {
  const Context& context = history.around(line);
  std::string text;
  if (context.call)
    text = compose(" in {}", context.call->entry().name);
  else if (context.finalising != Module::none)
    text = compose(" while {} was finalised", history.name(context.finalising));
  else if (context.closing)
    text = " while a library was unloaded";
  return text + (history.during_exit(line) ? " during exit" : "");
}

Breaches crashed(const History& history) {
  const Line& fault = *history.crash;
  return blaming(blame_for_damage(history, &fault),
                 broken(fault, "{} crashed{}: {}{}", fault.thread == 0 ? "the process" : "a thread",
                        circumstances(history, fault), history.says(fault),
                        history.ended_as_planned() ? "; the exit status hides it" : ""));
}

// The last thing that the main thread was seen to do; for a hang, the top of its stack if there is one.
const Line* last_seen(const History& history) {
  const Line* last = nullptr;
  for (const Line& line : history.journal.lines)
    if (line.thread == 0 && line.kind != Kind::unwritten &&
        (!last || last->kind != Kind::frame || line.kind != Kind::frame))
      last = &line;
  return last;
}

// Windows ends an exiting process on the spot if it waits for a lock that a killed thread holds.
Breaches exit_cut_short(const History& history) {
  const Lines begun = history.all(Kind::finalising);
  const Lines ended = history.all(Kind::finalised);
  if (begun.empty()) return {};
  const Line& last = begun.back();
  if (!last.flag || last.thread != history.exit->thread ||
      (!ended.empty() && ended.back().get().at > last.at))
    return {};
  return blaming(blame_for_damage(history, &last),
                 broken(last, "the process vanished while {} was finalised; the exit status hides it",
                        history.name(last.module)));
}

Breaches ends_cleanly(const History& history) {
  if (history.crash) return crashed(history);
  const Blame blame = blame_for_damage(history);
  for (const Line& child : history.all(Kind::child_ended))
    if (child.code != 0) return blaming(blame, broken(child, "{}", history.says(child)));
  if (history.ended_as_planned()) return exit_cut_short(history);

  const Ending& ending = history.journal.ending;
  const Line* last = last_seen(history);
  const std::string when = last ? circumstances(history, *last) : "";
  const System system = history.journal.setup.system;
  if (ending.how == Ending::How::hung) return {{last, "the process hung" + when, blame}};
  if (ending.is_crash())
    return {
        {last, compose("the process died of {}{}", describe_fault_code(ending.status, system), when), blame}};
  const std::string planned =
      history.exit ? compose("not {}", history.exit->code) : "before its plan was done";
  return {{last, compose("the process exited{} with status {}, {}", when, ending.status, planned), blame}};
}

Breaches no_call_into_dead_code(const History& history) {
  for (const Line& call : history.all(Kind::layer_called))
    if (call.flag)
      return broken(call, "{} entered {} after its clDeinitLayer", find_entry(call.index)->name,
                    history.name(call.module));
  if (history.crash && history.crash->index != as_index(FaultSite::elsewhere)) return crashed(history);
  const Line* write = history.first(Kind::wrote_freed);
  return write ? blaming(blame_for_damage(history, write), broken(*write, "{}", history.says(*write)))
               : Breaches{};
}

Breaches checker_is_quiet(const History& history) {
  const std::vector<std::string>& anyway = history.journal.setup.control_reports;
  for (const std::string& report : checker_reports(history.journal.ending.output))
    if (std::find(anyway.begin(), anyway.end(), report) == anyway.end())
      return {{history.crash ? history.crash : last_seen(history), "the memory checker reports: " + report,
               blame_for_damage(history)}};
  return {};
}

Breaches work_is_right(const History& history) {
  for (const Line& result : history.all(Kind::result_checked))
    if (!result.flag)
      return blaming(blame_for_damage(history),
                     broken(result, "every call succeeded, but the kernel's result is wrong"));
  return {};
}

}  // namespace

Rules crash_rules() {
  const char* no_text = "no text; an ordinary program must be able to end";
  return {
      {"ends-cleanly", Level::safety,
       "the process ends with its planned status, with no crash on any thread, even a swallowed one, and no "
       "hang",
       no_text, ends_cleanly},
      {"no-call-into-dead-code", Level::safety,
       "nothing enters a layer, driver or table that has been deinitialised, unloaded or freed, and nothing "
       "writes to freed memory during exit",
       no_text, no_call_into_dead_code},
      {"checker-is-quiet", Level::safety,
       "Valgrind or a sanitizer, where one is in use, reports no error beyond those of the control run",
       no_text, checker_is_quiet},
      {"work-is-right", Level::safety, "a kernel whose calls all succeeded has computed the right result",
       "no text; success must mean that the work was done", work_is_right},
  };
}

}  // namespace clshutdown
