#include "storage/format1.hpp"

#include <charconv>

#include "journal/fields.hpp"
#include "storage/stored_runs.hpp"

namespace clshutdown::format1 {
namespace {

// For each kind, pairs of words: a field of format 1, and what it is called now. `target` kept its name.
const std::map<std::string, std::string> renamed = {{"hook-began", "index hook"},
                                                    {"hook-ended", "index hook"},
                                                    {"step", "index hook value position"},
                                                    {"step-missed", "text why"},
                                                    {"exit-began", "code status"},
                                                    {"open-failed", "text reason"},
                                                    {"bound", "value fingerprint"},
                                                    {"call-began", "index entry target holder"},
                                                    {"call-ended", "index entry flag gave_pointer"},
                                                    {"platforms-listed", "index count value digest"},
                                                    {"platform-seen", "value handle"},
                                                    {"looked-up", "text request flag found"},
                                                    {"release-dropped", "index object"},
                                                    {"errors-reported", "value count"},
                                                    {"result-checked", "flag right"},
                                                    {"object-seen", "index object flag carries_data"},
                                                    {"icd-flaw", "text flaw"},
                                                    {"claim", "flag unloadable"},
                                                    {"lacks", "text what"},
                                                    {"identity", "index what"},
                                                    {"signal-checked", "flag ignored"},
                                                    {"platforms-given", "index count"},
                                                    {"data-set", "value platform flag has_data"},
                                                    {"driver-called", "index entry flag after_statics"},
                                                    {"object-destroyed", "index object"},
                                                    {"layer-initialised", "flag with_properties"},
                                                    {"layer-called", "index entry flag after_deinit"},
                                                    {"layer-ending", "flag in_deinit"},
                                                    {"layer-ended", "flag in_deinit"},
                                                    {"load-requested", "flag exiting"},
                                                    {"unload-requested", "flag exiting"},
                                                    {"finalising", "flag exiting"},
                                                    {"finalised", "flag exiting"},
                                                    {"fault", "index site value address flag fatal"},
                                                    {"stalled", "index point"},
                                                    {"measured", "index resource value count"},
                                                    {"leftover", "index what flag dangling"},
                                                    {"cannot-observe", "index means"},
                                                    {"forked", "value process"}};

// A set of modules was a number, with one bit for each of these.
constexpr const char* module_bits =
    "none host library1 library2 library3 library4 loader loader-copy static-loader "
    "driver1 driver2 driver3 driver4 layer1 layer2 layer3";

Json modules_in(std::uint64_t bits) {
  Json keys = Json::array();
  for (const std::string& key : words_of(module_bits)) {
    if ((bits & 1U) != 0) keys.push_back(key);
    bits >>= 1U;
  }
  return keys;
}

std::string key_for_file(const std::string& file, ModuleTable& modules) {
  for (const ModuleInfo& module : modules)
    if (module.path == file) return module.key;
  return modules[modules.adopt(file)].key;
}

// From "file+0x1a symbol", "file+0x1a (unloaded)" or "0x1a". `owner` is the module that held it, if known.
Json location_in(const std::string& text, Module owner, ModuleTable& modules) {
  const std::size_t plus = text.find("+0x");
  const std::string file = plus == std::string::npos ? "" : text.substr(0, plus);
  std::string_view rest = std::string_view(text).substr(plus == std::string::npos ? 0 : plus + 1);
  if (rest.starts_with("0x")) rest.remove_prefix(2);
  std::uint64_t offset = 0;
  rest = trimmed(std::from_chars(rest.data(), rest.data() + rest.size(), offset, 16).ptr);
  if (owner != Module::none && modules[owner].path.empty()) modules.edit(owner).path = file;
  const bool unloaded = rest == "(unloaded)";
  return {{"module", file.empty() ? "none" : key_for_file(file, modules)},
          {"offset", offset},
          {"symbol", unloaded ? "" : rest},
          {"unloaded", unloaded}};
}

void complete(Finding& stored, CaseResult& result, const Path& folder) {
  stored.diagnosis.signature = {.party = name_of(stored.blame),
                                .what = stored.kind.empty() ? stored.rule : stored.kind};
  if (stored.run >= result.journals.size() ||
      !std::filesystem::exists(folder / to_path(result.journals[stored.run])))
    return;
  const Judgement judgement = judge(load_journal(folder, result.journals[stored.run]));
  result.size = judgement.size;
  // Findings that are alike have since been merged into the first of them.
  for (const Finding& found : judgement.findings) {
    if (found.rule != stored.rule || found.event > stored.event) continue;
    std::tie(stored.module, stored.kind, stored.diagnosis) =
        std::tie(found.module, found.kind, found.diagnosis);
    if (found.event == stored.event) stored.details = found.details;
  }
}

// A call does not say whose object it has, so it is known to meet a gap only if every driver has that gap.
void add_owner_of_gap(Json& call, const ModuleTable& modules) {
  const EntryInfo& entry = info_of(parse_entry(call.at("entry")));
  const std::vector<Module> drivers = modules.with_role(Role::driver);
  const auto has_gap = [&](Module driver) {
    return modules[driver].driver.has(DriverTrait::icd2) && lacks_entry(modules[driver].driver, entry);
  };
  if (!drivers.empty() && std::ranges::all_of(drivers, has_gap)) call["owner"] = modules[drivers.front()].key;
}

void add_operands(Json& step, const Case& scenario) {
  const Hook hook = named_field<Hook>(step, "hook");
  const std::size_t position = step.value("position", std::size_t{0});
  for (const Member client : scenario.client_members()) {
    const Steps& script = scenario.client(client)[hook];
    if (step.at("module") != client.key() || position >= script.size()) continue;
    step.update({{"op", name_of(script[position].op)},
                 {"library", script[position].library.key()},
                 {"number", script[position].number}});
    return;
  }
  throw InputError("this event does not fit the journal's scenario");
}

}  // namespace

Header header(const Json& line, const Case& scenario) {
  Header header{.system = named_field<System>(line, "os"),
                .wine = line.at("wine"),
                .modules = modules_of(scenario),
                .assume_unloadable = line.at("assume_unloadable"),
                .lacks = line.at("lacks"),
                .control_failure = line.at("control_failure"),
                .control_reports = line.at("control_reports")};
  header.note_switches(scenario.variables);
  for (const auto& [loader, key] :
       {std::pair{the_loader, "loader_fingerprint"}, std::pair{the_copy, "copy_fingerprint"}})
    if (scenario.uses(loader))
      header.modules.edit(header.modules.with_key(loader.key())).fingerprint = line.at(key);
  return header;
}

Json event(const Json& line, Evidence& so_far) {
  ModuleTable& modules = so_far.journal.header.modules;
  const std::string kind = line.at("kind");
  const std::string text = line.value("text", "");
  const std::int32_t code = line.value("code", 0);
  Json event = line;
  const std::vector<std::string> names = words_of(value_in(renamed, kind));
  for (std::size_t at = 0; at < names.size(); at += 2)
    if (line.contains(names[at])) event[names[at + 1]] = line[names[at]];

  if (kind == "step") add_operands(event, so_far.scenario.value());
  if (kind == "call-began") event["untraced"] = true;
  if (kind == "call-began") add_owner_of_gap(event, modules);
  if (kind == "close-ended") event["mapped"] = modules_in(line.value("value", std::uint64_t{0}));
  if (kind == "child-ended") event[code < 0 ? "signal" : "status"] = std::abs(std::int64_t{code});
  if (kind == "fault") event["signal"] = static_cast<std::uint32_t>(code);
  if (kind == "unload-requested" && !line.contains("target")) event["target"] = key_for_file(text, modules);
  if (kind == "fault" || kind == "frame" || kind == "wrote-freed")
    event["place"] = location_in(text, modules.with_key(line.at("module").get<std::string>()), modules);
  if (kind == "leftover" && line.at("index") == "pinned")
    event.update({{"kind", "pinned"}, {"why", text}});
  else if (kind == "leftover")
    event["place"] = location_in(text, Module::none, modules);
  return event;
}

Json ending(Json line) {
  if (!line.contains("output_unread")) line["output_unread"] = line.at("output_flooded").get<bool>();
  if (line.contains("checker_reports")) return line;
  Json& reports = line["checker_reports"] = Json::array();
  for (const CheckerReport& report : checker_reports(line.at("output")))
    reports.push_back({{"error", report.error}, {"function", report.function}});
  return line;
}

void finish(Journal& journal) {
  Set<Instrument>& observed = journal.header.observed = {Instrument::unloads};
  if (journal.header.system == System::on_windows) observed.add({Instrument::loads, Instrument::registry});
  // Under a memory checker the probe counted no block at all.
  const bool had_checker = !journal.ending.checker_reports.empty() ||
                           std::ranges::any_of(journal.events, [](const std::shared_ptr<const Event>& event) {
                             const auto* count = event->as<Measured>();
                             return count && count->resource == Resource::heap_blocks && count->count == 0;
                           });
  if (!had_checker) observed.add({Instrument::heap, Instrument::frees});
}

void add_missing_keys(Json& results) {
  Json& subject = results.at("subject");
  if (subject.contains("parts")) return;
  Json parts = Json::array();
  for (const char* role : {"loader", "driver", "layer"})
    if (!subject.at(role).is_null()) parts.emplace_back(subject.at(role))["role"] = role;
  subject["parts"] = parts;
}

void complete_findings(Results& results, const Path& folder) {
  for (CaseResult& result : results.cases)
    for (Finding& finding : result.findings)
      if (finding.diagnosis.signature.what.empty()) complete(finding, result, folder);
}

std::vector<std::string> rules_split_from(const std::string& rule) {
  static const std::map<std::string, std::vector<std::string>> splits = {
      {"ends-cleanly", {"layer-atexit-can-call"}},
      {"layers-end-first", {"layers-end-once", "layers-end-while-alive"}},
      {"reload-leaks-nothing", {"reload-closes-handles"}},
      {"unloadable-claim-holds", {"driver-reload-leaks-nothing"}}};
  return splits.contains(rule) ? splits.at(rule) : std::vector<std::string>{};
}

}  // namespace clshutdown::format1
