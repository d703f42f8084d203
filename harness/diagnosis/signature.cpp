#include "diagnosis/signature.hpp"

#include <algorithm>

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

Signature signature_in(std::string_view id) {
  Signature signature;
  take_part(id, '/');
  for (std::string suspect; !(suspect = take_part(id, '+')).empty();) signature.suspects.insert(suspect);
  signature.function = take_part(id, '@');
  signature.what = take_part(id, ':');
  signature.party = id;
  return signature;
}

}  // namespace

std::string Signature::id() const {
  if (!topic.empty()) return compose("{}:{}", party, topic);
  std::string text = compose("{}:{}{}{}", party, what, function.empty() ? "" : "@", function);
  for (const std::string& suspect : suspects) text += "+" + suspect;
  return text;
}

bool Signature::explains(const Signature& other) const {
  if (party != other.party) return false;
  if (!other.topic.empty() && (other.topic == topic || other.topic == what)) return true;
  if (what != other.what || function != other.function) return false;
  if (!spot.empty() && !other.spot.empty() && spot != other.spot) return false;
  const bool is_same_instruction = function == unnamed_function && !spot.empty() && spot == other.spot;
  return is_same_instruction ||
         std::includes(other.suspects.begin(), other.suspects.end(), suspects.begin(), suspects.end());
}

bool Signature::falls_under(std::string_view id) const { return signature_in(id).explains(*this); }

bool Signature::resembles(std::string_view id) const {
  Signature listed = signature_in(id);
  listed.suspects.clear();
  if (listed.function == unnamed_function || function == unnamed_function) listed.function = function;
  return listed.explains(*this);
}

}  // namespace clshutdown
