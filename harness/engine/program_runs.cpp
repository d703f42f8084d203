#include "engine/program_runs.hpp"

#include <chrono>
#include <utility>

#include "engine/new_output.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// Without a device a program may do its work on the processor, and take many times as long.
constexpr double least_seconds_allowed = 10;
constexpr double times_the_plain_run = 20;
constexpr double seconds_for_a_plain_ending = 30;

template <class Holds>
bool any_process(const std::vector<Journal>& journals, Holds holds) {
  return std::ranges::any_of(journals, [&](const Journal& journal) { return holds(History(journal)); });
}

bool has_late_call(const History& history) { return history.first<StillInCall>() || history.has_late_call(); }

bool has_calling_threads(const History& history) {
  const auto* threads = history.first<ThreadsAlive>();
  return threads && threads->have_called;
}

bool has_refused_call(const History& history) {
  return std::ranges::any_of(history.calls, &Call::was_refused);
}

bool opens_its_loader(const History& history) {
  for (const auto& first : history.all<FirstCalled>())
    if (!first.is_linked) return true;
  return false;
}

bool has_come_to_harm(const History& history) {
  return history.crash || history.ending.is_crash() || history.ending.has_hung();
}

// The worst process comes first. One that never asked for what was withheld says nothing beside one that did.
Evidence evidence_of(std::vector<Journal> journals, const Case& definition) {
  std::vector<std::pair<Verdict, Journal>> judged;
  judged.reserve(journals.size());
  for (Journal& journal : journals)
    judged.emplace_back(judge(journal, &definition).verdict, std::move(journal));
  const auto is_skip = [](const auto& one) { return one.first == Verdict::skip; };
  if (!std::ranges::all_of(judged, is_skip)) std::erase_if(judged, is_skip);
  std::ranges::stable_sort(judged, std::greater(), &std::pair<Verdict, Journal>::first);
  Evidence evidence{std::move(judged.at(0).second), definition};
  for (std::size_t index = 1; index < judged.size(); ++index)
    evidence.others.push_back(std::move(judged[index].second));
  return evidence;
}

}  // namespace

ProgramRuns::ProgramRuns(SubjectOptions given) : options(std::move(given)) {
  const Stopwatch stopwatch;
  plain = run_once(Provocation::none);
  plain_seconds = stopwatch.seconds();
  usual_endings[{Provocation::none, 0}] = plain.watched.ending;
  // Whatever a provocation did to a program that fails anyway, nobody could tell.
  const Evidence as_it_is = evidence_of(plain.journals, case_of_a_program(Provocation::none));
  const Judgement judgement = judge(as_it_is);
  if (!is_judged(judgement.verdict) &&
      (plain.watched.ending.is_crash() || plain.watched.ending.status != options.status))
    throw SubjectError(
        compose("{}: {}\n{}", options.program[0], judgement.reason, last_output(plain.watched.ending)));
}

ProgramRuns::Run ProgramRuns::run_once(Provocation provocation, const Variables& variables) const {
  Watch watch{
      .subject = options, .command = options.program, .provocation = provocation, .is_attended = false};
  for (const auto& [name, value] : variables) watch.subject.variables[name] = value;
  if (options.timeout == 0)
    watch.subject.timeout = provocation == Provocation::none
                                ? seconds_for_a_plain_ending
                                : least_seconds_allowed + times_the_plain_run * plain_seconds;
  watch.limits_the_whole_run = options.timeout == 0 && provocation != Provocation::none;
  if (provocation != Provocation::none) watch.subject.timeout += milliseconds_of_a_slow_exit / 1000.0;
  Run run;
  run.watched = watch_program(watch, run.journals);
  return run;
}

std::string ProgramRuns::why_needless(const Case& definition) const {
  const auto has_threads = [](const History& history) { return history.first<ThreadsAlive>() != nullptr; };
  const auto has_commands = [](const History& history) {
    return history.first<CommandUnfinished>() != nullptr;
  };
  const Provocation provocation = definition.provocation;
  const bool is_late = any_process(plain.journals, has_late_call);
  if (!definition.variables.empty()) return "";
  if (provocation == Provocation::refusal && !is_late && !any_process(plain.journals, has_calling_threads))
    return "the program makes no call after main, so none could be refused";
  if (provocation == Provocation::poison && !is_late && !any_process(plain.journals, has_commands))
    return "the program leaves OpenCL nothing to do after main, so nothing there could read freed memory";
  if (provocation == Provocation::slow_exit && !any_process(plain.journals, has_threads))
    return "the program has no other thread as it ends, so none could run into a slow exit";
  if (provocation == Provocation::no_loader && !any_process(plain.journals, opens_its_loader))
    return "the program links the loader, so the system does not start it without one";
  return "";
}

const Ending& ProgramRuns::usual_ending(Provocation provocation, int number) {
  const std::pair key{provocation, number};
  if (!usual_endings.contains(key)) usual_endings[key] = run_once(provocation).watched.ending;
  return usual_endings.at(key);
}

// A program whose own loader refuses its late calls has complained in the plain run too, and one with threads
// may print more in any exit that is held for them.
void ProgramRuns::compare_with_usual(Provocation provocation, Run& provoked) {
  const bool needs_acceptance =
      provocation == Provocation::refusal &&
      (any_process(plain.journals, has_refused_call) || any_process(plain.journals, has_calling_threads));
  for (Journal& journal : provoked.journals)
    journal.header.had_usual_status =
        plain.watched.ending.status == options.status && !plain.watched.ending.is_crash();
  if (any_process(provoked.journals, has_come_to_harm)) return;
  const auto refused = std::ranges::find_if(
      provoked.journals, [](const Journal& one) { return has_refused_call(History(one)); });
  (refused == provoked.journals.end() ? provoked.journals.back() : *refused).header.new_output =
      new_output(provoked.watched.ending, [&](int number) {
        return usual_ending(needs_acceptance ? Provocation::acceptance : Provocation::none, number);
      });
}

Evidence ProgramRuns::run(const Case& definition) {
  const std::lock_guard lock(mutex);
  const Provocation provocation = definition.provocation;
  if (std::string reason = why_needless(definition); !reason.empty())
    return {{{.system = os::system, .modules = modules_of(definition), .lacks = reason}}, definition};
  if (provocation == Provocation::none && definition.variables.empty() &&
      std::exchange(is_plain_unused, false))
    return evidence_of(plain.journals, definition);
  Run provoked = run_once(provocation, definition.variables);
  for (Journal& journal : provoked.journals) journal.header.assertions = definition.asserts;
  if (provocation != Provocation::none && !is(provocation, ProvocationClass::absence))
    compare_with_usual(provocation, provoked);
  return evidence_of(std::move(provoked.journals), definition);
}

}  // namespace clshutdown
