#include "diagnosis/diagnosis.hpp"

#include "diagnosis/circumstances.hpp"
#include "diagnosis/deeds.hpp"
#include "diagnosis/mistakes.hpp"
#include "rules/blame.hpp"
#include "rules/facts.hpp"
#include "text/compose.hpp"
#include "text/demangle.hpp"

namespace clshutdown {
namespace {

// Fit to stand in an id.
std::string short_name(const std::string& function) {
  const std::string name = plain_name(bare_name(function).substr(0, 80), "_:~", "");
  return name.empty() ? unnamed_function : name;
}

bool is_entry_point(const Frame& frame) {
  return std::ranges::any_of(all_entries,
                             [&](const EntryInfo& entry) { return frame.function.starts_with(entry.name); });
}

// Two lines of one function are two places. An abort is mostly raised by a helper, so its caller counts too.
void place_crash(Signature& signature, const Frames& frames, const History& history,
                 const Violation& violation) {
  const Frame* frame = likeliest_frame(frames);
  // A loader's entry points are all alike, and what they trip over lies elsewhere.
  if (!frame || (history.role(violation.blamed) == Role::loader && is_entry_point(*frame))) return;
  signature.function = short_name(frame->function);
  signature.spot = frame->line != 0 ? frame->place() : compose("{:#x}", frame->offset);
  const auto* fault = violation.event->as<Faulted>();
  // Where a thread is when its code goes is chance.
  if (fault && fault->site == FaultSite::unloaded_code) signature.spot = signature.function;
  if (fault && fault->signal == linux_abort_signal && frame != &frames.back())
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
  signature.function = join(functions, ",");
  signature.spot = join(spots, " ");
}

// The main thread may have ended, and left the exit to another.
Frames waiting_frames(const Event& last, const History& history) {
  Frames frames = own_frames(history, last);
  for (const Stack& thread : hung_threads(history))
    if (frames.empty() && likeliest_frame(thread.frames)) frames = thread.frames;
  return frames;
}

void place(Signature& signature, const Violation& violation, const History& history) {
  const Event& event = *violation.event;
  const auto* fault = event.as<Faulted>();
  if (event.as<WroteFreed>() || (fault && fault->site == FaultSite::freed_memory)) {
    signature.what = used_after_free;
    place_deeds(signature, {freer_frames(violation, history)});
    // If nobody knows who freed the block, its user is all that tells one such bug from another.
    const Frames users = own_frames(history, event);
    if (const Frame* user = likeliest_frame(users);
        user && !signature.has_place() && is_vendors(history.modules[violation.blamed]))
      signature.spot = "used by " + short_name(user->function);
  } else if (const auto* write = event.as<WroteOutside>()) {
    // The block is known by who freed it. That is not who wrote, and so stays out of the id.
    place_deeds(signature, {frames_at(history, write->place)});
    signature.function.clear();
  } else if (const auto* left = event.as<LeftBehind>();
             left && left->dangling && left->place.module == Module::none) {
    // It points into no library, and so has nothing to do with an unloading.
    signature.what = kinds::left_dangling.name;
  } else if (violation.is(kinds::leak)) {
    place_deeds(signature, leaker_frames(violation, history));
    const std::string& resource = violation.details.begin()->first;
    // A block that is lost between guard pages counts as a mapping.
    if (signature.has_place() && resource == name_of(Resource::mappings))
      signature.present.insert(resource);
    else if (!violation.details.contains(name_of(Resource::heap_blocks)))
      signature.check = resource;
  } else if (const auto* use = event.as<UsedInherited>(); use && !violation.is_damage()) {
    // The mistake is the fork, however many places then use what the parent has made.
    signature.check = library_name(history.name(violation.blamed));
    signature.moment = use->does_work ? "working" : "";
    signature.spot = use->does_work ? "work" : "release";
  } else if (history.header.watched && is(event.kind, EventClass::from_client) &&
             !violation.is(kinds::hang) && !violation.is(kinds::crash)) {
    // A client that opens its loader has functions of its own with the entry points' names.
    Frames frames = client_frames(history, event);
    std::erase_if(frames, is_entry_point);
    place_crash(signature, frames, history, violation);
  } else if (violation.is(kinds::checker_report)) {
    signature.function = short_name(violation.details.at("function"));
  } else if (violation.is(kinds::crash) ||
             (violation.is(kinds::hang) && history.modules[violation.blamed].real &&
              history.role(violation.blamed) != Role::loader)) {
    // A loader that hangs has mostly jumped to where it waits, and so its frames differ from build to build.
    if (fault && fault->site == FaultSite::outside_block) signature.what = out_of_bounds;
    place_crash(signature,
                violation.is(kinds::hang) ? waiting_frames(event, history) : own_frames(history, event),
                history, violation);
  }
}

void place_late_call(Signature& signature, const Violation& violation, const History& history) {
  signature.check = library_name(history.name(violation.blamed));
  // One hook meets the loader in every state there, and is one bug all the same.
  if (history.header.is_one_of_many &&
      (violation.is(kinds::call_after_loader) || violation.is(kinds::refused_after_loader)))
    signature.what = kinds::late_call.name;
  const Frames hook = deed_frames(history, *violation.event, Deed::hooked);
  if (hook.empty()) return;
  signature.function = short_name(hook.back().function);
  signature.spot = compose("{:#x}", hook.back().offset);
}

// The first that the journal proves, and the event at which it was made.
std::pair<const Mistake*, const Event*> mistake_behind(const Violation& violation, const History& history) {
  for (const Mistake& mistake : known_mistakes())
    if (const Event* made = mistake.find(violation, history)) return {&mistake, made};
  return {nullptr, violation.event};
}

Signature signature_of(const Violation& violation, const History& history) {
  const ModuleInfo& blamed = history.modules[violation.blamed];
  Signature signature{.party = blamed.label.empty() ? name_of(blame_for(blamed.role)) : blamed.label,
                      .what = violation.name(),
                      .check = fill_in(violation.kind.get().check, violation.details)};
  if (!violation.event) return signature;
  if (violation.details.contains("hook"))
    place_late_call(signature, violation, history);
  else
    place(signature, violation, history);
  if (signature.what == kinds::crash.name || violation.is(kinds::hang))
    signature.moment = moment_of(violation, history);
  if (const Mistake* mistake = mistake_behind(violation, history).first) signature.mistake = mistake->name;
  signature.present.merge(surroundings_of(violation, history).present);
  return signature;
}

Diagnosis diagnose_one(const Violation& violation, const History& history) {
  Diagnosis diagnosis{signature_of(violation, history)};
  if (violation.is_damage()) diagnosis.last_words = last_lines_of(history.ending.output, 3);
  if (!violation.event) return diagnosis;
  diagnosis.to_try = surroundings_of(violation, history).to_try;
  if (const Module mock = mock_concerned(violation, history); mock != Module::none)
    diagnosis.mock = history.modules[mock].key;
  // An assertion is about the whole run, and so has no place.
  if (violation.is(kinds::assertion_failed)) return diagnosis;
  const Event& origin = *mistake_behind(violation, history).second;
  diagnosis.stacks = stacks_for(violation, origin, history);
  diagnosis.trace = trace_for(violation, origin, history);
  return diagnosis;
}

// Whether a watched program came to harm in a late call that it should not have made.
bool follows_late_call(const Violation& effect, const Violation& source, const History& history) {
  const Call* call = history.around(*effect.event).call;
  const auto* late = source.event->as<CalledLate>();
  if (!late || !call || !call->watched || !effect.is(kinds::crash)) return false;
  const bool is_callers_fault = effect.details.contains("ended") || goes_to_closed_loader(history, *call);
  return is_callers_fault && late->hook == call->watched->hook &&
         late->hook_address == call->watched->hook_address;
}

// Whether a watched client came to harm through an object or a callback that it has mishandled.
bool follows_misuse(const Violation& effect, const Violation& source, const History& history) {
  if (!effect.is_damage()) return false;
  const auto* fault = effect.event->as<Faulted>();
  if (source.is(kinds::callback_left))
    return fault && fault->site == FaultSite::unloaded_code && fault->target == source.blamed;
  const Event* misuse = misuse_before(history, *effect.event);
  return misuse && misuse->kind == source.event->kind && misuse->module == source.blamed;
}

// A layer that has started can only have been bypassed. A loader that starts layers of version 200 with
// clInitLayer must leave out one that lacks that function.
bool explains_missing_layer(const Violation& effect, const Violation& source, const History& history) {
  const ModuleInfo& missing = history.modules[mock_concerned(effect, history)];
  if (source.is(kinds::layer_bypassed)) return was_taken(history, missing.id, *effect.event);
  if (source.is(kinds::old_layer_left_out)) return mock_concerned(source, history) == missing.id;
  return source.is(kinds::wrong_layer_start) && source.details.at("known") == truth(true) &&
         missing.layer.has(LayerTrait::layer_api_200) && missing.layer.has(LayerTrait::new_only);
}

// Two rules can see the same thing, each in its own way.
bool is_told_again(const Violation& effect, const Violation& source) {
  if (effect.is(kinds::leak) && effect.details.contains(name_of(Resource::threads)))
    return source.event->as<LeftBehind>() && source.event->as<LeftBehind>()->what == Leftover::thread;
  const auto* answer = effect.event->as<LoaderAnswered>();
  return answer && source.is(kinds::no_platform_error) &&
         answer->wanted.view().find("CL_PLATFORM_NOT_FOUND_KHR") != std::string_view::npos;
}

bool concerns_same_mock(const Violation& one, const Violation& other, const History& history) {
  const Module first = mock_concerned(one, history);
  const Module second = mock_concerned(other, history);
  return first == second || first == Module::none || second == Module::none;
}

// The place's library may have been loaded again at another address meanwhile.
bool runs_into(const Faulted& fault, const Location& place) {
  if (place.module == Module::none) return place.offset == fault.address;
  return fault.place.unloaded && fault.place.module == place.module && fault.place.offset == place.offset;
}

// The violations are in the order of the rules, where those for any crash come first.
bool follows_from(const Violation& effect, const Violation& source, bool source_is_first,
                  const History& history) {
  // A late call may be accepted, and the complaint about its refusal not.
  if (!effect.event || !source.event || effect.is(kinds::complaint) || source.is(kinds::complaint))
    return false;
  if (follows_misuse(effect, source, history) || follows_late_call(effect, source, history) ||
      is_told_again(effect, source))
    return true;
  if (effect.is(kinds::layer_left_out) && explains_missing_layer(effect, source, history)) return true;
  const auto* fault = effect.event->as<Faulted>();
  if (effect.event == source.event) {
    if (!fault)
      return source_is_first && !effect.is(source.kind) && effect.blamed == source.blamed &&
             effect.is_damage() == source.is_damage() && concerns_same_mock(effect, source, history);
    return source.is(kinds::called_null_entry) || (source_is_first && !effect.is(kinds::called_null_entry));
  }
  if (!fault || source.event->at > fault->at) return false;
  if (source.is(kinds::entered_ended_layer)) return true;
  const auto* left = source.event->as<LeftBehind>();
  if (left && left->dangling && runs_into(*fault, left->place)) return true;
  if (fault->site != FaultSite::unloaded_code) return false;
  if (const auto* unload = source.event->as<UnloadRequested>()) return unload->target == fault->target;
  return (left && left->dangling) || (source.event->as<Finalised>() && source.event->module == fault->target);
}

}  // namespace

std::string library_name(const std::string& file) { return short_name(file.substr(0, file.find('.'))); }

std::vector<Distinct> distinct_among(const std::vector<Violation>& violations, const History& history) {
  std::vector<Distinct> distinct;
  std::map<std::tuple<const char*, Module, bool, Signature>, std::size_t> places;
  for (const Violation& violation : violations) {
    const Signature signature = signature_of(violation, history);
    const auto [place, is_new] = places.try_emplace(
        {violation.name(), violation.blamed, violation.only_advisory, signature}, distinct.size());
    if (is_new) distinct.push_back({violation});
    const char* pattern = violation.kind.get().item;
    // A crash that has a place is known by that.
    if (*pattern == 0 || (violation.is_damage() && (signature.has_place() || !signature.mistake.empty())))
      continue;
    if (std::string item = fill_in(pattern, all_details(violation, history)); !item.empty())
      distinct[place->second].items.insert(std::move(item));
  }
  return distinct;
}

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
    diagnoses[effect].to_try = diagnoses[root].to_try;
    diagnoses[effect].mock = diagnoses[root].mock;
    diagnoses[effect].follows = root != effect;
  }
  return diagnoses;
}

}  // namespace clshutdown
