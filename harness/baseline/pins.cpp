#include "baseline/pins.hpp"

namespace clshutdown {

Pins pins_for(const LoaderQuestion& question, System system, const Variables& values) {
  Pins pins;
  for (const auto& [value, cases] : cases_by_value(values))
    pins.push_back({question.id, system, value, cases});
  std::ranges::stable_sort(pins, std::greater(), [](const Pin& pin) { return pin.cases.size(); });
  if (!pins.empty()) pins.front().cases.clear();
  return pins;
}

std::vector<ChangedAnswer> changes_from(const Pins& pins, const LoaderQuestion& question,
                                        const Results& results) {
  const Variables values = question.pinned_values_in(results);
  Variables listed;
  Variables others;
  for (const Pin& pin : pins) {
    if (pin.id != question.id || pin.system != results.system) continue;
    for (const std::string& id : pin.cases) listed[id] = pin.value;
    if (pin.cases.empty())
      for (const auto& [id, value] : values) others[id] = pin.value;
  }
  listed.merge(others);
  return changes_between(question, listed, values);
}

}  // namespace clshutdown
