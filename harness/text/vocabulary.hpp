// The names by which files spell enumerators. Each list is in the order of its enumeration.
#pragma once

#include <algorithm>
#include <optional>

#include "protocol/event.hpp"
#include "protocol/plan.hpp"
#include "text/words.hpp"

namespace clshutdown {

// An enumeration joins by declaring spellings() for itself.
constexpr const char* spellings(Module /*tag*/) {
  return "none host library1 library2 library3 library4 loader loader-copy static-loader "
         "driver1 driver2 driver3 driver4 layer1 layer2 layer3";
}
constexpr const char* spellings(Hook /*tag*/) {
  return "constructor run thread thread-local local-static late-static late-atexit early-atexit "
         "static-destructor destructor-function";
}
constexpr const char* spellings(Object /*tag*/) {
  return "platform device context queue buffer program kernel event sampler";
}
constexpr const char* spellings(StallPoint /*tag*/) { return "none driver layer initialisation"; }
constexpr const char* spellings(DriverTrait /*tag*/) {
  return "icd1 icd2 resident unloadable two-platforms no-platforms second-platform-resident answers-false "
         "answers-true near-miss-name refuses-set refuses-second-set first-tag-only second-tag-only "
         "no-set-function no-address-function no-platform-function no-khr-icd no-suffix khr-suffix "
         "lacks-entries old-table thread reentrant non-icd empty-file crlf-file no-newline listed-twice "
         "missing-library not-a-driver subject";
}
constexpr const char* spellings(LayerTrait /*tag*/) {
  return "old new new-only no-deinit calls-at-end reentrant fails-init subject";
}
constexpr const char* spellings(Kind /*tag*/) {
  return "unwritten hook-began hook-ended step step-missed exit-began opened open-failed bound close-began "
         "close-ended call-began call-ended platforms-listed platform-seen layer-seen looked-up "
         "release-dropped torn-down errors-reported result-checked callback-ran object-seen icd-flaw "
         "data-offered claim lacks identity signal-checked child-ended race-began race-ended "
         "icd2-asked platforms-given data-set unloadable-asked driver-called object-destroyed "
         "statics-destroyed layer-initialised layer-called layer-ending layer-ended reentered "
         "load-requested unload-requested finalising finalised fault fault-handled frame stalled measured "
         "leftover cannot-observe forked wrote-freed";
}
constexpr const char* spellings(FaultSite /*tag*/) { return "elsewhere freed-memory unloaded-code"; }
constexpr const char* spellings(Resource /*tag*/) {
  return "heap-blocks heap-bytes threads handles mappings";
}
constexpr const char* spellings(Leftover /*tag*/) {
  return "thread signal-handler thread-exit-handler exit-handler pinned";
}
constexpr const char* spellings(Blindness /*tag*/) { return "unloads frees loads registry"; }
constexpr const char* spellings(Identity /*tag*/) {
  return "loader platform device driver-version driver-file";
}

template <class Enum>
const std::vector<std::string>& names_of() {
  static const std::vector<std::string> names = words_of(spellings(Enum{}));
  return names;
}

template <class Enum>
const std::string& name_of(Enum value) {
  return names_of<Enum>().at(ordinal(value));
}

// "heap-bytes" as "heap bytes".
template <class Enum>
std::string phrase_of(Enum value) {
  std::string name = name_of(value);
  std::replace(name.begin(), name.end(), '-', ' ');
  return name;
}

template <class Enum>
std::optional<Enum> find_named(std::string_view name) {
  const auto& names = names_of<Enum>();
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

template <class Enum>
Enum parse_named(std::string_view what, std::string_view name) {
  if (const auto value = find_named<Enum>(name)) return *value;
  throw unknown(what, name, names_of<Enum>());
}

template <class Trait>
std::vector<std::string> names_in(Traits<Trait> traits) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < names_of<Trait>().size(); ++index)
    if (traits.has(static_cast<Trait>(index))) names.push_back(names_of<Trait>()[index]);
  return names;
}

}  // namespace clshutdown
