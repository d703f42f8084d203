#include "diagnosis/diagnosis.hpp"

#include "diagnosis/deeds.hpp"
#include "diagnosis/mistakes.hpp"
#include "diagnosis/suspects.hpp"
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "text/compose.hpp"
#include "text/demangle.hpp"

namespace clshutdown {
namespace {

// Fit to stand in an id.
std::string short_name(const std::string& function) {
  std::string name = bare_name(function).substr(0, 80);
  std::erase_if(name, [](unsigned char letter) {
    return letter >= 0x80 || (!std::isalnum(letter) && letter != '_' && letter != ':' && letter != '~');
  });
  return name.empty() ? unnamed_function : name;
}

bool is_entry_point(const Frame& frame) {
  return std::any_of(all_entries.begin(), all_entries.end(),
                     [&](const EntryInfo& entry) { return frame.function.starts_with(entry.name); });
}

// Two lines of one function are two places. An abort is mostly raised by a helper, so its caller counts too.
void place_crash(Signature& signature, const Frames& frames, const History& history,
                 const Violation& violation) {
  constexpr std::uint32_t abort_signal = 6;
  const Frame* frame = likeliest_frame(frames);
  // A loader's entry points are all alike, and what they trip over lies elsewhere.
  if (!frame || (history.role(violation.blamed) == Role::loader && is_entry_point(*frame))) return;
  signature.function = short_name(frame->function);
  signature.spot = frame->line != 0 ? frame->place() : compose("{:#x}", frame->offset);
  const auto* fault = violation.event->as<Faulted>();
  if (fault && fault->signal == abort_signal && frame != &frames.back())
    signature.spot += " " + frame[1].place();
}

// Only the function that made the call counts, since a run that is not traced knows no more. Its template
// arguments tell one container from another.
void place_deeds(Signature& signature, const std::vector<Frames>& stacks) {
  std::set<std::string> functions;
  std::set<std::string> spots;
  for (Frames frames : stacks) {
    const Frame top = frames.empty() ? Frame{} : frames.front();
    std::erase_if(frames,
                  [&](const Frame& one) { return one.offset != top.offset || one.module != top.module; });
    const Frame* frame = likeliest_frame(frames);
    if (!frame) continue;
    functions.insert(short_name(frame->function));
    spots.insert(frame->function.empty() ? compose("{:#x}", frame->offset) : frame->function);
  }
  signature.function = join({functions.begin(), functions.end()}, ",");
  signature.spot = join({spots.begin(), spots.end()}, " ");
}

void place(Signature& signature, const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const auto* fault = event.as<Faulted>();
  if (event.as<WroteFreed>() || (fault && fault->site == FaultSite::freed_memory)) {
    signature.what = used_after_free;
    place_deeds(signature, {freer_frames(violation, history)});
  } else if (violation.is(kinds::leak)) {
    place_deeds(signature, leaker_frames(violation, history));
  } else if (const auto* left = event.as<LeftBehind>()) {
    signature.suspects = {name_of(left->what)};
  } else if (const auto* checked = event.as<HostChecked>()) {
    signature.suspects = {name_of(checked->what)};
  } else if (violation.is(kinds::checker_report)) {
    signature.function = short_name(violation.details.at("function"));
  } else if (violation.is(kinds::crash) ||
             (violation.is(kinds::hang) && is_vendors(history.modules[violation.blamed]))) {
    // A loader that hangs has mostly jumped to where it waits, and so its frames differ from build to build.
    if (fault && fault->site == FaultSite::outside_block) signature.what = out_of_bounds;
    place_crash(signature, own_frames(history, event), history, violation);
  }
}

// The library is named without its version, which a rebuild may change.
Signature signature_of_late_call(const Violation& violation, const History& history) {
  const std::string& library = history.name(violation.blamed);
  Signature signature{.what = violation.name()};
  signature.suspects = {short_name(library.substr(0, library.find('.')))};
  const Frames hook = deed_frames(history, *violation.event, Deed::hooked);
  if (hook.empty()) return signature;
  signature.function = short_name(hook.back().function);
  signature.spot = compose("{:#x}", hook.back().offset);
  return signature;
}

Signature signature_by_kind(const Violation& violation, const History& history) {
  if (violation.details.contains("hook")) return signature_of_late_call(violation, history);
  Signature signature{.what = violation.name()};
  place(signature, violation, history);
  if (signature.what == kinds::crash.name || violation.is(kinds::hang))
    signature.suspects = moments_of(violation, history);
  if (violation.is(kinds::leak) && !violation.details.contains(name_of(Resource::heap_blocks)))
    signature.suspects = {violation.details.begin()->first};
  if (signature.function.empty() || signature.function == unnamed_function)
    signature.suspects.merge(oddities_of(violation, history));
  const bool is_about_consent =
      violation.is(kinds::unloaded_without_consent) || violation.is(kinds::platform_left_out);
  if (is_about_consent &&
      any_is(history.modules[mock_concerned(violation, history)].driver, TraitClass::near_miss))
    signature.topic = misreads_extension_names;
  return signature;
}

std::vector<std::string> last_lines_of(const std::string& output) {
  const std::vector<std::string> lines = lines_of(output);
  return {lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), 3), lines.end()};
}

Diagnosis diagnose_one(const Violation& violation, const History& history) {
  const ModuleInfo& blamed = history.modules[violation.blamed];
  Diagnosis diagnosis{{.what = violation.name()}};
  if (violation.event) {
    const Event* origin = nullptr;
    for (const Mistake& mistake : known_mistakes())
      if (!origin && (origin = mistake.find(violation, history))) diagnosis.signature.what = mistake.name;
    if (!origin) diagnosis.signature = signature_by_kind(violation, history);
    diagnosis.stacks = stacks_for(violation, origin ? *origin : *violation.event, history);
    diagnosis.trace = trace_for(violation, origin ? *origin : *violation.event, history);
  }
  if (violation.is_damage()) diagnosis.last_words = last_lines_of(history.ending.output);
  diagnosis.signature.party = blamed.label.empty() ? name_of(blame_for(blamed.role)) : blamed.label;
  return diagnosis;
}

// A loader that starts layers of version 200 with clInitLayer must leave out one that lacks that function.
bool explains_missing_layer(const Violation& effect, const Violation& source, const History& history) {
  const ModuleInfo& missing = history.modules[mock_concerned(effect, history)];
  if (source.is(kinds::old_layer_left_out)) return mock_concerned(source, history) == missing.id;
  return source.is(kinds::wrong_layer_start) && source.details.at("known") == truth(true) &&
         missing.layer.has(LayerTrait::layer_api_200) && missing.layer.has(LayerTrait::new_only);
}

// The violations are in the order of the rules, where those for any crash come first.
bool follows_from(const Violation& effect, const Violation& source, bool source_is_first,
                  const History& history) {
  if (!effect.event || !source.event) return false;
  if (effect.is(kinds::layer_left_out) && explains_missing_layer(effect, source, history)) return true;
  const auto* fault = effect.event->as<Faulted>();
  if (effect.event == source.event) {
    if (!fault)
      return source_is_first && effect.blamed == source.blamed && effect.is_damage() == source.is_damage();
    return source.is(kinds::called_null_entry) || (source_is_first && !effect.is(kinds::called_null_entry));
  }
  if (!fault || source.event->at > fault->at) return false;
  if (source.is(kinds::entered_ended_layer)) return true;
  if (fault->site != FaultSite::unloaded_code) return false;
  const auto* left = source.event->as<LeftBehind>();
  return (left && left->dangling) || (source.event->as<Finalised>() && source.event->module == fault->target);
}

}  // namespace

std::vector<Diagnosis> diagnose(const std::vector<Violation>& violations, const History& history) {
  std::vector<Diagnosis> diagnoses;
  diagnoses.reserve(violations.size());
  for (const Violation& violation : violations) diagnoses.push_back(diagnose_one(violation, history));
  const auto source_of = [&](std::size_t effect) {
    for (std::size_t source = 0; source < violations.size(); ++source)
      if (source != effect && follows_from(violations[effect], violations[source], source < effect, history))
        return source;
    return effect;
  };
  for (std::size_t effect = 0; effect < violations.size(); ++effect) {
    std::size_t root = effect;
    for (std::size_t links = 0; links < violations.size(); ++links) root = source_of(root);
    diagnoses[effect].signature = diagnoses[root].signature;
    diagnoses[effect].follows = root != effect;
  }
  return diagnoses;
}

}  // namespace clshutdown
