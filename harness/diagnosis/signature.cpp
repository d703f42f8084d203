#include "diagnosis/signature.hpp"

#include <algorithm>

#include "diagnosis/circumstances.hpp"
#include "diagnosis/mistakes.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// Takes the last part off the id, if it has that separator.
std::string take_part(std::string_view& id, char separator) {
  const std::size_t at = id.rfind(separator);
  if (at == std::string_view::npos) return "";
  std::string part(id.substr(at + 1));
  id = id.substr(0, at);
  return part;
}

// A check that is a whole sentence does not fit in an id.
bool is_word(const std::string& text) { return !text.empty() && text.find(' ') == std::string::npos; }

bool is_a_switch(const std::string& circumstance) {
  return std::ranges::any_of(switch_circumstances, [&](const SwitchCircumstance& one) {
    return circumstance.starts_with(one.name);
  });
}

}  // namespace

CauseId CauseId::parse(std::string_view text) {
  CauseId id;
  take_part(text, '/');
  for (std::string tag; !(tag = take_part(text, '+')).empty();) id.tags.insert(tag);
  id.function = take_part(text, '@');
  id.what = take_part(text, ':');
  id.party = text;
  return id;
}

std::string CauseId::text() const {
  std::string text = compose("{}:{}{}{}", party, what, function.empty() ? "" : "@", function);
  for (const std::string& tag : tags) text += "+" + tag;
  return text;
}

// A function's name makes the circumstances needless, and they would vary with the cases that were run.
CauseId Signature::id() const {
  if (!mistake.empty()) return {party, mistake};
  Signature proven = *this;
  proven.present = needs && !has_name() ? *needs : Circumstances{};
  std::erase_if(proven.present, is_a_switch);
  return {party, what, function, proven.tags()};
}

std::set<std::string> Signature::tags() const {
  std::set<std::string> all = present;
  if (is_word(check)) all.insert(check);
  if (!moment.empty()) all.insert(moment);
  return all;
}

bool Signature::is_same_check(const Signature& other) const {
  return party == other.party && what == other.what && check == other.check && function == other.function &&
         spot == other.spot;
}

bool Signature::explains(const Signature& other) const {
  if (!mistake.empty()) {
    const bool has_another_place = has_place() && other.has_place() && !is_same_check(other);
    return party == other.party && mistake == other.mistake &&
           (!has_another_place || shows_anywhere(mistake));
  }
  if (!is_same_check(other)) return false;
  // If nobody knows who freed a block, a race that the journal proves says more than who used it.
  if (has_place()) return !(what == used_after_free && function.empty() && shows_anywhere(other.mistake));
  const Circumstances& needed = needs ? *needs : present;
  return (moment.empty() || moment == other.moment) && std::ranges::includes(other.present, needed);
}

}  // namespace clshutdown
