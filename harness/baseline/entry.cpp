#include "baseline/entry.hpp"

#include "baseline/revisions.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// A rule may report one bug as several kinds, and an entry that names one of them is about them all.
bool has_its_rule(const BaselineEntry& entry, const Finding& finding, const CaseResult& result) {
  const auto is_same_bug = [&](const Finding& named) {
    return named.rule == entry.rule && named.kind == entry.kind &&
           (named.kind == finding.kind ||
            named.diagnosis.signature.id().text() == finding.diagnosis.signature.id().text());
  };
  if (!entry.kind.empty())
    return finding.rule == entry.rule && std::ranges::any_of(result.findings, is_same_bug);

  return finding.rule == entry.rule || contains(entry.narrower_rules, finding.rule);
}

// In the entry's own cases the subject may have been stripped since, or have gained symbols.
bool has_its_function(const BaselineEntry& entry, const CauseId& id, const Signature& signature,
                      bool is_own_case) {
  const bool names_mistake = id.what == signature.mistake;
  const std::string& function = names_mistake ? entry.function : id.function;
  if (function == signature.function || (names_mistake && function.empty())) return true;
  return is_own_case && (function == unnamed_function || signature.function == unnamed_function);
}

// A place that is known for sure makes the circumstances needless, and so do the cases of an entry without a
// check.
bool has_its_circumstances(const BaselineEntry& entry, const CauseId& id, const Signature& signature,
                           bool is_own_case) {
  const bool has_name =
      signature.has_place() && signature.function != unnamed_function && signature.function == id.function;
  const bool is_same_place = !entry.place.empty() && entry.place == signature.spot;
  if (entry.check.empty() ? is_own_case : has_name || is_same_place) return true;
  const std::set<std::string> tags = signature.tags();
  return std::ranges::includes(tags, id.tags);
}

// "client:*+libsycl" stands for all that this library is blamed for, in whichever version.
bool is_of_library(const Finding& finding, const std::set<std::string>& names) {
  const std::string file = finding.party.substr(finding.party.find(' ') + 1);
  return names.empty() || names.contains(library_name(file));
}

bool has_its_cause(const BaselineEntry& entry, const Finding& finding, bool is_own_case) {
  const CauseId id = CauseId::parse(entry.cause);
  const Signature& signature = finding.diagnosis.signature;
  if (is_own_case && was_named_otherwise(entry, finding)) return true;
  if (id.what == "*") return id.party == signature.party && is_of_library(finding, id.tags);
  if (id.party != signature.party || (id.what != signature.what && id.what != signature.mistake))
    return false;
  if (!entry.check.empty() && entry.check != check_of(signature)) return false;
  return has_its_function(entry, id, signature, is_own_case) &&
         has_its_circumstances(entry, id, signature, is_own_case);
}

// The place of a leak is a list of offsets, and one more of them is one more leak.
bool may_have_moved_to(const BaselineEntry& entry, const Signature& signature) {
  const bool are_offsets = entry.place.starts_with("0x") && signature.spot.starts_with("0x");
  return !are_offsets || signature.what != kinds::leak.name ||
         words_of(entry.place).size() >= words_of(signature.spot).size();
}

}  // namespace

std::string check_of(const Signature& signature) {
  return signature.check.empty() ? signature.what : compose("{}: {}", signature.what, signature.check);
}

// A rebuild moves lines and offsets. So if nothing happens at the entry's place, it stands for one other that
// no entry lists.
std::vector<std::size_t> BaselineEntry::findings_in(const CaseResult& result, bool is_own_case,
                                                    const std::set<std::string>& listed_places) const {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; is_of_findings && index < result.findings.size(); ++index) {
    const Finding& finding = result.findings[index];
    if (!finding.declared &&
        (cause.empty() ? has_its_rule(*this, finding, result) : has_its_cause(*this, finding, is_own_case)))
      found.push_back(index);
  }
  if (place.empty()) return found;
  const auto signature_of = [&](std::size_t index) -> const Signature& {
    return result.findings[index].diagnosis.signature;
  };
  auto chosen =
      std::ranges::find_if(found, [&](std::size_t index) { return signature_of(index).spot == place; });
  if (chosen == found.end())
    chosen = std::ranges::find_if(found, [&](std::size_t index) {
      return !listed_places.contains(signature_of(index).spot) &&
             may_have_moved_to(*this, signature_of(index));
    });
  if (chosen == found.end()) return {};
  const std::string spot = signature_of(*chosen).spot;
  std::erase_if(found, [&](std::size_t index) { return signature_of(index).spot != spot; });
  return found;
}

bool BaselineEntry::is_elsewhere_too(const Finding& finding) const {
  return has_its_cause(*this, finding, false) && (place.empty() || place == finding.diagnosis.signature.spot);
}

bool BaselineEntry::is_absent_from(const CaseResult& result,
                                   const std::set<std::string>& listed_places) const {
  if (intermittent || !is_judged(result.verdict) || result.is_explored()) return false;
  if (!is_of_findings) return true;
  // A leak is named by all that it loses, so the known one may be part of another now.
  const auto may_hold_it = [&](const Finding& finding) {
    return finding.rule == rule && !finding.declared &&
           (cause.empty() || (size != 0 && size_of(finding) != 0));
  };
  return contains(result.checked, rule) && findings_in(result, true, listed_places).empty() &&
         std::ranges::none_of(result.findings, may_hold_it);
}

}  // namespace clshutdown
