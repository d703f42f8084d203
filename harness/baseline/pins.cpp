#include "baseline/pins.hpp"

#include "baseline/baseline_writer.hpp"
#include "text/compose.hpp"

namespace clshutdown {

Pin read_pin(const toml::table& table) {
  allow_only(table, {"id", "os", "is", "cases"});
  const toml::node& id = required(table, "id");
  const toml::node& system = required(table, "os");
  Pin pin{.id = string_of(id),
          .system = at(system, [&] { return parse_named<System>("system", string_of(system)); }),
          .value = string_of(required(table, "is"))};
  std::vector<std::string> ids;
  for (const LoaderQuestion& question : loader_questions())
    if (question.is_pinned()) ids.emplace_back(question.id);
  if (std::find(ids.begin(), ids.end(), pin.id) == ids.end())
    throw error_at(id.source(), unknown("answer", pin.id, ids).what());
  if (const toml::node* cases = table.get("cases"))
    for (const toml::node* element : elements_of(*cases)) pin.cases.push_back(string_of(*element));
  return pin;
}

std::string write_pin(const Pin& pin) {
  return compose("\n[[answer]]\nid = {}\nos = {}\nis = {}\n{}", toml_string(pin.id),
                 toml_string(name_of(pin.system)), toml_string(pin.value),
                 pin.cases.empty() ? "" : write_list("cases", pin.cases));
}

Pins pins_for(const LoaderQuestion& question, System system, const Variables& values) {
  std::map<std::string, std::vector<std::string>> cases_by_value;
  for (const auto& [id, value] : values) cases_by_value[value].push_back(id);
  Pins pins;
  for (const auto& [value, cases] : cases_by_value) pins.push_back({question.id, system, value, cases});
  std::stable_sort(pins.begin(), pins.end(),
                   [](const Pin& one, const Pin& other) { return one.cases.size() > other.cases.size(); });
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
