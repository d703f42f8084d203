#include "rules/confirmation.hpp"

#include "rules/facts.hpp"
#include "scenario/phrases.hpp"

namespace clshutdown {
namespace {

constexpr std::uint32_t dll_not_found = 0xC0000135;
constexpr std::uint32_t entry_point_not_found = 0xC0000139;

bool is_at(const Line& line, const Mark& mark) {
  if (ordinal(mark.moment) < hook_count)
    return line.kind == Kind::hook_began && line.module == mark.module && line.index == as_index(mark.moment);
  const auto is = [&](Kind kind) { return line.kind == kind && line.module == mark.module; };
  switch (mark.moment) {
    case Moment::exit: return is(Kind::exit_began);
    case Moment::opened: return line.kind == Kind::opened && line.target == mark.module;
    case Moment::unmapped: return line.kind == Kind::close_ended && (line.value & bit(mark.module)) == 0;
    case Moment::finalised: return is(Kind::finalised);
    case Moment::destroyed: return is(Kind::statics_destroyed);
    case Moment::torn_down: return is(Kind::torn_down);
    case Moment::stalled: return is(Kind::stalled);
    case Moment::callback: return is(Kind::callback_ran);
  }
  return false;
}

// Whether the ending that the case reached promises to run this hook.
bool is_due(const History& history, Module client, Hook hook) {
  const Case& in = history.definition;
  if (!is_teardown(hook)) return true;
  if (hook == Hook::thread_local_destructor && !in.client(client)[Hook::thread].empty())
    return in.has_step(Op::finish_thread);
  if (in.has_step(Op::exit_process)) return client != Module::host && hook != Hook::thread_local_destructor;
  return !in.has_step(Op::immediate_exit) && !in.has_step(Op::terminate_process);
}

std::string hook_not_run(const History& history) {
  const Case& in = history.definition;
  for (const Module client : in.client_modules())
    for (std::uint32_t hook = 0; hook < hook_count; ++hook) {
      const Mark mark{client, static_cast<Moment>(hook)};
      const auto& lines = history.journal.lines;
      if (!in.client(client).scripts[hook].empty() && is_due(history, client, static_cast<Hook>(hook)) &&
          std::none_of(lines.begin(), lines.end(), [&](const Line& line) { return is_at(line, mark); }))
        return compose("the {} steps of {} never ran", hook_key(client, static_cast<Hook>(hook)),
                       in.name(client));
    }
  return "";
}

// Whether the case itself keeps the closed module mapped: by another handle, a link or a thread_local.
bool is_held(const History& history, const Line& close) {
  const Case& in = history.definition;
  const Module target = close.target;
  const auto balance =
      std::count_if(history.journal.lines.data(), &close + 1,
                    [&](const Line& line) { return line.kind == Kind::opened && line.target == target; }) -
      std::count_if(history.journal.lines.data(), &close + 1, [&](const Line& line) {
        return line.kind == Kind::close_ended && line.target == target;
      });
  for (const Module client : in.client_modules())
    if ((close.value & bit(client)) != 0 &&
        (in.client(client).links_to(target) ||
         (client == target && !in.client(client)[Hook::thread_local_destructor].empty())))
      return true;
  // Staying mapped is how a loader can keep an old layer's exit handler safe.
  return balance > 0 || (is_loader(target) && !in.layers.empty() && in.variables.contains(legacy_switch));
}

std::string stayed_mapped(const History& history) {
  for (const Line& close : history.closes) {
    if ((close.value & bit(close.target)) == 0 || is_held(history, close)) continue;
    std::string why = compose("{} stayed mapped after it was closed", history.name(close.target));
    for (const Line& left : history.all(Kind::leftover))
      if (left.index == as_index(Leftover::pinned)) return why + ": " + left.text;
    return why;
  }
  return "";
}

}  // namespace

std::string harness_failure(const History& history) {
  const Ending& ending = history.journal.ending;
  if (ending.how == Ending::How::not_started) return ending.output;
  const bool is_silent =
      history.journal.lines.empty() && ending.how == Ending::How::exited &&
      (!ending.is_crash() || ending.status == dll_not_found || ending.status == entry_point_not_found);
  if (!is_silent) return "";
  return compose("the child ended with status {} before its first event. {}", ending.status,
                 trimmed(ending.output));
}

std::string wrong_subject(const History& history) {
  const Setup& setup = history.journal.setup;
  if (!setup.control_failure.empty()) return "the same steps fail inside main too: " + setup.control_failure;
  // A crash or hang is plain to see without the journal. Anything else would rest on events that are missing.
  if (const Ending& ending = history.journal.ending;
      ending.journal_flooded && ending.how == Ending::How::exited && !ending.is_crash())
    return "the journal overflowed or was written over";
  for (const Line& bound : history.all(Kind::bound)) {
    const Module wanted = history.definition.client(bound.module).source;
    const bool is_other_file = (wanted == Module::loader && bound.value != setup.loader_fingerprint) ||
                               (wanted == Module::loader_copy && bound.value != setup.copy_fingerprint);
    if (bound.target != wanted || is_other_file)
      return compose("the calls of {} went to a file other than the planned {}", history.name(bound.module),
                     history.name(wanted));
  }
  for (const Line& blind : history.all(Kind::cannot_observe))
    if (blind.index == as_index(Blindness::registry) || blind.index == as_index(Blindness::loads))
      return compose("{} {}", history.name(blind.module), history.says(blind));
  return "";
}

std::string missing_premise(const History& history) {
  const bool lacks_icd2 =
      history.definition.needs_icd2 && history.first(Kind::platforms_listed) && !has_icd2(history);
  if (!lacks_icd2) return "";
  return history.definition.has_binding(Binding::direct) ? "the driver is not ICD2"
                                                         : "the loader does not support ICD2";
}

std::string missing_feature(const History& history) {
  if (const Line* lack = history.first(Kind::lacks)) return history.says(*lack);
  const Case& in = history.definition;
  const Line* listed = history.first(Kind::platforms_listed);
  for (const Module layer : in.layer_modules())
    if (listed && !history.first(Kind::layer_initialised, layer) && !history.was_taken(layer, *listed))
      return compose("the loader does not take {} ({})", history.name(layer),
                     join(names_in(in.layer(layer)), " "));
  return "";
}

std::string failed_set_up(const History& history) {
  for (const Call& call : history.calls) {
    const bool is_work = call.op == Op::create || (call.op >= Op::build_new_kernel && call.op <= Op::finish);
    if (is_work && !call.late && call.ended && call.ended->code != 0) return history.says(*call.ended);
  }
  return "";
}

std::string unconfirmed_order(const History& history) {
  const Case& in = history.definition;
  auto line = history.journal.lines.begin();
  for (auto mark = in.order.begin(); mark != in.order.end(); ++mark) {
    line =
        std::find_if(line, history.journal.lines.end(), [&](const Line& one) { return is_at(one, *mark); });
    if (line == history.journal.lines.end())
      return compose("the journal does not show \"{}\"{}", spell(*mark, in),
                     mark == in.order.begin() ? "" : compose(" after \"{}\"", spell(mark[-1], in)));
    // One close can unmap several modules.
    if (mark->moment != Moment::unmapped || mark + 1 == in.order.end() || mark[1].moment != Moment::unmapped)
      ++line;
  }
  return "";
}

std::string unconfirmed(const History& history) {
  const Case& in = history.definition;
  for (const Line& line : history.journal.lines) {
    const bool is_planned =
        line.kind == Kind::open_failed && line.target == Module::loader_copy && in.copy == Copy::missing;
    if (!is_planned && (line.kind == Kind::cannot_observe || line.kind == Kind::step_missed ||
                        line.kind == Kind::open_failed))
      return compose("{} {}", history.name(line.module), history.says(line));
  }
  if (in.uses(Module::loader) && !history.first(Kind::bound)) return "no client reached the loader";
  if (in.has_step(Op::race_first_calls) || in.has_step(Op::stall))
    if (!history.first(Kind::stalled)) return "the thread never reached the point where it was to be held";
  for (const auto check : {failed_set_up, hook_not_run, stayed_mapped, unconfirmed_order})
    if (std::string reason = check(history); !reason.empty()) return reason;
  return "";
}

}  // namespace clshutdown
