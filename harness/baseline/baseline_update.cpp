#include "baseline/baseline_update.hpp"

#include "baseline/baseline_writer.hpp"
#include "baseline/revisions.hpp"
#include "text/compose.hpp"
#include "text/toml_editor.hpp"

namespace clshutdown {
namespace {

struct BaselineUpdate {
  std::string text;
  std::vector<std::string> changes;
};

class Updater {
 public:
  Updater(const std::string& text, const std::string& file_name, Results stored,
          const std::vector<std::string>& ids)
      : file(parse_toml(text, file_name)),
        editor(text),
        runs(std::move(stored)),
        all_ids(ids.begin(), ids.end()) {
    baseline.read(text, file_name);
    // An entry that only an earlier revision would have written makes way for the one of today.
    for (BaselineEntry& entry : baseline.entries) entry.revision = current_revision;
    for (const char* key : {"inconclusive", "known"})
      if (file.contains(key))
        for (const toml::node* node : elements_of(*file.get(key))) tables.push_back(node->as_table());
    for (CaseResult& result : runs.cases) {
      result.accepted.clear();
      for (Finding& finding : result.findings) finding.known = finding.grown = "";
      baseline.apply(result);
      rows[result.id].push_back(&result);
      all_ids.insert(result.id);
    }
  }

  BaselineUpdate update() {
    update_revision();
    update_features();
    for (const LoaderQuestion& question : loader_questions()) update_pins(question);
    std::vector<BaselineEntry> news = entries_for(runs, true);
    for (std::size_t index = 0; index < tables.size(); ++index)
      update_entry(baseline.entries[index], *tables[index], news);
    for (const BaselineEntry& entry : news) {
      editor.add_lines_last(write_entry(entry));
      note("added", entry, entry.cases);
    }
    if (const toml::node* format = file.get("format"); format && !changes.empty())
      editor.replace(*format, std::to_string(baseline_format));
    return {editor.result(), changes};
  }

 private:
  void note(const char* verb, const BaselineEntry& entry, const std::vector<std::string>& cases) {
    const std::string what = !entry.is_of_findings ? "inconclusive"
                             : entry.cause.empty() ? entry.rule
                                                   : entry.cause;
    changes.push_back(compose("{} {}{}{}", verb, what, cases.empty() ? "" : " in ", a_few_of(cases)));
  }

  // The file's revision holds for all its entries, so it changes only once the runs have judged every case
  // that it lists.
  void update_revision() {
    const auto is_covered = [&](const BaselineEntry& entry) {
      return std::ranges::all_of(entry.cases, [&](const std::string& name) {
        const std::vector<std::string> ids = matched_by(name, entry);
        return std::ranges::all_of(ids, [&](const std::string& id) { return rows.contains(id); });
      });
    };
    const toml::node* stated = file.get("revision");
    if (stated && stated->value_or(0) >= current_revision) return;
    if (!std::ranges::all_of(baseline.entries, is_covered)) return;
    const std::string line = compose("revision = {}\n", current_revision);
    if (stated)
      editor.replace(*stated, std::to_string(current_revision));
    else if (file.contains("format"))
      editor.add_lines_after(*file.get("format"), line);
    else
      editor.add_lines_first(line);
    changes.push_back(compose("raised the revision to {}", current_revision));
  }

  void update_features() {
    std::vector<std::string> gained = runs.features.those(true);
    std::erase_if(gained, [&](const std::string& name) { return contains(baseline.features, name); });
    for (const std::string& name : gained) changes.push_back("added the feature " + name);
    const toml::node* listed = file.get("features");
    if (!listed) {
      if (!gained.empty() && file.contains("format"))
        editor.add_lines_after(*file.get("format"), write_list("features", gained));
      else if (!gained.empty())
        editor.add_lines_first(write_list("features", gained));
      return;
    }
    editor.add_elements(*listed, gained);
    for (const toml::node* element : elements_of(*listed)) {
      const auto tried = runs.features.known.find(string_of(*element));
      if (tried == runs.features.known.end() || tried->second) continue;
      changes.push_back("removed the feature " + tried->first);
      if (listed->is_array() || !gained.empty())
        editor.remove_element(*element);
      else
        editor.replace(*listed, "[]");
    }
  }

  // What the file says of cases that the runs lack is kept where it lists them.
  void update_pins(const LoaderQuestion& question) {
    Variables values = question.pinned_values_in(runs);
    std::vector<const toml::table*> old_tables;
    for (std::size_t index = 0; index < baseline.pins.size(); ++index) {
      const Pin& pin = baseline.pins[index];
      if (pin.id != question.id || pin.system != runs.system) continue;
      old_tables.push_back(elements_of(*file.get("answer"))[index]->as_table());
      for (const std::string& id : pin.cases) values.emplace(id, pin.value);
    }
    const std::vector<ChangedAnswer> changed = changes_from(baseline.pins, question, runs);
    if (values.empty() || (!old_tables.empty() && changed.empty())) return;
    if (old_tables.empty()) changes.push_back(compose("added the answer {}", question.id));
    for (const ChangedAnswer& change : changed)
      changes.push_back(
          compose("changed the answer {} from {} to {}", question.id, change.before, change.after));
    const Pins pins = pins_for(question, runs.system, values);
    if (old_tables.size() == 1 && pins.size() == 1 && !old_tables[0]->contains("cases"))
      return editor.replace(*old_tables[0]->get("is"), toml_string(pins[0].value));
    for (const toml::table* table : old_tables) editor.remove_table(*table);
    for (const Pin& pin : pins) editor.add_lines_last(write_pin(pin));
  }

  bool has_gone(const BaselineEntry& entry, const std::string& id) const {
    return rows.contains(id) &&
           std::all_of(rows.at(id).begin(), rows.at(id).end(),
                       [&](const CaseResult* result) { return baseline.is_absent(entry, *result); });
  }

  // The new cases of the entry's own cause join it, and so have its reason.
  static std::vector<std::string> take_cases_for(const BaselineEntry& entry,
                                                 std::vector<BaselineEntry>& news) {
    const auto fitting = std::ranges::find_if(news, [&](const BaselineEntry& one) {
      const bool is_same_bug =
          std::tie(one.cause, one.rule, one.intermittent) ==
              std::tie(entry.cause, entry.rule, entry.intermittent) &&
          (entry.check.empty() || std::tie(one.check, one.function, one.place) ==
                                      std::tie(entry.check, entry.function, entry.place));
      const bool is_no_larger =
          one.size <= entry.size && (entry.items.empty() || std::ranges::includes(entry.items, one.items));
      return one.is_of_findings && is_same_bug && is_no_larger && !entry.cases.empty() &&
             entry.except.empty();
    });
    if (fitting == news.end()) return {};
    std::vector<std::string> cases = fitting->cases;
    news.erase(fitting);
    return cases;
  }

  // A pattern stays while any case that it matches may have the finding. The others become exceptions.
  void update_entry(const BaselineEntry& entry, const toml::table& table, std::vector<BaselineEntry>& news) {
    if (entry.cases.empty()) return;
    const toml::node& list = *table.get("cases");
    std::vector<const toml::node*> spent;
    std::vector<std::string> gone;
    std::vector<std::string> excepted;
    for (const toml::node* element : elements_of(list)) {
      std::vector<std::string> matched = matched_by(string_of(*element), entry);
      const std::size_t left =
          std::erase_if(matched, [&](const std::string& id) { return !has_gone(entry, id); });
      append(gone, matched);
      if (left != 0)
        append(excepted, matched);
      else if (!matched.empty())
        spent.push_back(element);
    }
    const std::vector<std::string> added = take_cases_for(entry, news);
    if (!gone.empty()) note("removed", entry, gone);
    if (!added.empty()) note("added", entry, added);
    if (spent.size() == entry.cases.size() && added.empty()) return editor.remove_table(table);
    for (const toml::node* element : spent) editor.remove_element(*element);
    editor.add_elements(list, added);
    if (const toml::node* except = table.get("except"))
      editor.add_elements(*except, excepted);
    else if (!excepted.empty())
      editor.add_lines_after(list, write_list("except", excepted));
  }

  std::vector<std::string> matched_by(const std::string& name, const BaselineEntry& entry) const {
    if (!is_pattern(name)) return {name};
    std::vector<std::string> ids;
    std::ranges::copy_if(all_ids, std::back_inserter(ids), [&](const std::string& id) {
      return matches(name, id) && !contains(entry.except, id);
    });
    return ids;
  }

  const toml::table file;
  TomlEditor editor;
  Results runs;
  std::set<std::string> all_ids;
  Baseline baseline;
  std::vector<const toml::table*> tables;  // one for each of its entries
  std::map<std::string, std::vector<const CaseResult*>> rows;
  std::vector<std::string> changes;
};

void refuse_inline_tables(const toml::table& file) {
  for (const char* key : {"answer", "inconclusive", "known"})
    if (const toml::node* list = file.get(key))
      for (const toml::node* node : elements_of(*list))
        if (table_of(*node).is_inline() || node == list)
          throw error_at(node->source(),
                         compose("--update needs each entry under a line [[{}]] of its own", key));
}

}  // namespace

std::vector<std::string> update_baseline(const std::string& file_name, Results runs,
                                         const std::vector<std::string>& all_ids) {
  const std::string text = read_file(to_path(file_name), largest_toml_mebibytes);
  refuse_inline_tables(parse_toml(text, file_name));
  const BaselineUpdate update = Updater(text, file_name, std::move(runs), all_ids).update();
  // A text that would not open again must not replace the user's.
  Baseline().read(update.text, file_name + ", as it would be after the update");
  if (!update.changes.empty()) replace_file(std::filesystem::canonical(to_path(file_name)), update.text);
  return update.changes;
}

}  // namespace clshutdown
