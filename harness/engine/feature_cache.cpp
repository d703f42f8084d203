#include "engine/feature_cache.hpp"

#include "text/compose.hpp"
#include "text/json.hpp"

namespace clshutdown {
namespace {

// AddTests.cmake gives it a new value whenever ctest starts. Features may rest on any file that the subject
// loads, so no key of hashes alone could tell that they are still true after a build.
constexpr const char* ctest_run_variable = "CLSHUTDOWN_CTEST_RUN";

Json learnt_of(const Part& part) {
  return {{"path", utf8(part.path)},
          {"hash", part.hash},
          {"version", part.version},
          {"vendor", part.vendor},
          {"needs_legacy_mode", part.needs_legacy_mode},
          {"features", part.features.known}};
}

// False if the file is not the one that was tried.
bool take_learnt(const Json& learnt, Part& part) {
  // The system had looked its bare name up.
  if (!part.path.empty() && part.hash.empty() && part.role == Role::driver) {
    part.path = to_path(learnt.at("path").get<std::string>());
    part.set_hash(read_file(part.path, largest_library_mebibytes));
  }
  learnt.at("version").get_to(part.version);
  learnt.at("vendor").get_to(part.vendor);
  learnt.at("needs_legacy_mode").get_to(part.needs_legacy_mode);
  learnt.at("features").get_to(part.features.known);
  return part.hash == learnt.at("hash").get<std::string>();
}

}  // namespace

FeatureCache::FeatureCache(const Subject& subject) {
  // A library's first call is also its control run, and sets its time limit.
  if (subject.options.cache.empty() || subject.library()) return;
  const Variables variables = os::environment();
  if (!variables.contains(ctest_run_variable)) return;
  std::string text = subject.options.as_arguments();
  for (const Part& part : subject.parts) text += compose("\n{} {} {}", part.name, utf8(part.path), part.hash);
  for (const auto& [name, value] : variables) text += compose("\n{}={}", name, value);
  key = compose("{:016x}", hash_of(text));
}

bool FeatureCache::recall(Subject& subject) const {
  if (key.empty()) return false;
  try {
    const Json kept = parse_json(read_file(to_path(subject.options.cache), 1));
    if (kept.at("key").get<std::string>() != key) return false;
    Subject known = subject;
    for (std::size_t index = 0; index < known.parts.size(); ++index)
      if (!take_learnt(kept.at("parts").at(index), known.parts[index])) return false;
    known.loader_features = known.loader().features;
    kept.at("features").get_to(known.features.known);
    kept.at("wrapped_loader").get_to(known.wrapped_loader);
    subject = std::move(known);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void FeatureCache::keep(const Subject& subject) const {
  // Trouble may pass, as that of a busy device does.
  const auto has_trouble = [](const Part& part) { return !part.trouble.empty(); };
  if (key.empty() || std::ranges::any_of(subject.parts, has_trouble)) return;
  Json kept{{"key", key}, {"features", subject.features.known}, {"wrapped_loader", subject.wrapped_loader}};
  for (const Part& part : subject.parts) kept["parts"].push_back(learnt_of(part));
  try {
    replace_file(to_path(subject.options.cache), kept.dump());
  } catch (const std::exception&) {
    return;  // the next test then finds the features itself
  }
}

}  // namespace clshutdown
