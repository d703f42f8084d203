// What a subject may have or lack without being wrong. A case that needs one skips a subject without it.
#pragma once

#include "protocol/trait.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown {

enum class Feature : std::uint8_t {
#define CLSHUTDOWN_FEATURE(id, name, sentence) id,
#include "journal/features.inc"
};

struct FeatureDefinition {
  Feature id;
  const char* name;
  const char* sentence;
};

inline constexpr auto feature_definitions = std::to_array<FeatureDefinition>({
#define CLSHUTDOWN_FEATURE(id, name, sentence) {Feature::id, name, sentence},
#include "journal/features.inc"
});
constexpr const auto& definitions(Feature /*tag*/) { return feature_definitions; }

// Those that a loader must have in order to take a mock with these traits.
template <class Trait>
Set<Feature> features_for(const Set<Trait>& traits) {
  Set<Feature> needed;
  for (const auto& trait : definitions(Trait{}))
    if (traits.has(trait.id) && is(trait.id, TraitClass::needs_feature))
      needed.add(parse_named<Feature>("feature", trait.name));
  return needed;
}

// By name, so that a later version's features are kept. One that is not here could not be found out.
struct Features {
  std::map<std::string, bool> known;

  bool has(Feature feature) const { return known.contains(name_of(feature)) && known.at(name_of(feature)); }
  bool lacks(Feature feature) const { return known.contains(name_of(feature)) && !has(feature); }
  bool has_all(const Set<Feature>& wanted) const {
    return std::ranges::all_of(feature_definitions, [&](const FeatureDefinition& one) {
      return !wanted.has(one.id) || has(one.id);
    });
  }
  std::vector<std::string> those(bool present) const {
    std::vector<std::string> names;
    for (const auto& [name, is_present] : known)
      if (is_present == present) names.push_back(name);
    return names;
  }
};

}  // namespace clshutdown
