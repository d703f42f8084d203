#include "results/results.hpp"
#include "text/json.hpp"

namespace clshutdown {
namespace {

Json json_of(const Part& part) {
  if (part.name.empty()) return nullptr;
  return {{"name", part.name}, {"path", utf8(part.path)}, {"hash", part.hash}, {"version", part.version}};
}

Part read_part(const Json& part) {
  if (part.is_null()) return {};
  return {part.at("name"), to_path(part.at("path").get<std::string>()), part.at("hash"), part.at("version")};
}

Json json_of(const Finding& finding) {
  return {
      {"rule", finding.rule},         {"level", name_of(finding.level)}, {"blame", name_of(finding.blame)},
      {"message", finding.message},   {"event", finding.event},          {"run", finding.run},
      {"declared", finding.declared}, {"known", finding.known}};
}

Finding read_finding(const Json& finding) {
  return {finding.at("rule"),
          named_field<Level>(finding, "level"),
          named_field<Blame>(finding, "blame"),
          finding.at("message"),
          finding.at("event"),
          finding.at("run"),
          finding.at("declared"),
          finding.at("known")};
}

Json json_of(const Row& row, const Results& results) {
  Json findings = Json::array();
  for (const Finding& finding : row.findings) findings.push_back(json_of(finding));
  Json object = {{"scenario", row.id},
                 {"verdict", name_of(row.verdict)},
                 {"findings", findings},
                 {"observations", row.observations},
                 {"reason", row.reason},
                 {"summary", row.summary},
                 {"origin", row.origins},
                 {"runs", row.runs},
                 {"worst_runs", row.worst_runs},
                 {"shown", row.shown},
                 {"journals", row.journals},
                 {"gone", row.gone},
                 {"fails_the_run", row.fails_the_run(results.strict)}};
  if (results.exploration)
    object.update({{"scenario_file", row.scenario_file}, {"occurrences", row.occurrences}});
  return object;
}

// A run's files lie in its own folder, whatever an edited results.json says.
std::string inside(const std::string& name) {
  const Path path = to_path(name).lexically_normal();
  if (path.has_root_path() || utf8(path).starts_with(".."))
    throw InputError(compose("\"{}\" is outside the run's folder", name));
  return name;
}

Row read_row(const Json& object) {
  Row row;
  row.id = object.at("scenario");
  row.verdict = named_field<Verdict>(object, "verdict");
  for (const Json& finding : object.at("findings")) row.findings.push_back(read_finding(finding));
  object.at("observations").get_to(row.observations);
  row.reason = object.at("reason");
  row.summary = object.at("summary");
  object.at("origin").get_to(row.origins);
  row.runs = object.at("runs");
  row.worst_runs = object.at("worst_runs");
  row.shown = object.at("shown");
  for (const Json& journal : object.at("journals")) row.journals.push_back(inside(journal));
  object.at("gone").get_to(row.gone);
  row.scenario_file = inside(object.value("scenario_file", ""));
  row.occurrences = object.value("occurrences", std::size_t{0});
  return row;
}

}  // namespace

std::string write_results(const Results& results) {
  Json file = {{"format", 1},
               {"version", CLSHUTDOWN_VERSION},
               {"subject",
                {{"loader", json_of(results.loader)},
                 {"driver", json_of(results.driver)},
                 {"layer", json_of(results.layer)},
                 {"os", name_of(results.system)},
                 {"bits", results.bits},
                 {"wine", !results.wine.empty()},
                 {"wine_version", results.wine}}},
               {"arguments", results.arguments},
               {"shard", results.shard},
               {"strict", results.strict},
               {"complete", results.complete}};
  if (const auto& explored = results.exploration)
    file["exploration"] = {{"seed", explored->seed},
                           {"cases", explored->cases},
                           {"judged", explored->judged},
                           {"orders", explored->orders}};
  for (const Rule& rule : all_rules())
    file["rules"][rule.id] = {{"level", name_of(rule.level)}, {"holds", rule.holds}, {"basis", rule.basis}};
  Json& rows = file["results"] = Json::array();
  for (const Row& row : results.rows) rows.push_back(json_of(row, results));
  return dump(file, 1) + '\n';
}

Results read_results(const Path& folder) {
  const Path path = folder / "results.json";
  const std::string text = read_text(path, largest_results_mebibytes);
  return reading([&] { return utf8(path); },
                 [&] {
                   const Json file = parse_json(text);
                   check_json_format(file);
                   const Json& subject = file.at("subject");
                   Results results{read_part(subject.at("loader")),
                                   read_part(subject.at("driver")),
                                   read_part(subject.at("layer")),
                                   named_field<System>(subject, "os"),
                                   subject.at("bits"),
                                   subject.at("wine_version"),
                                   file.at("arguments"),
                                   file.at("shard"),
                                   file.at("strict"),
                                   file.at("complete")};
                   if (file.contains("exploration")) {
                     const Json& explored = file["exploration"];
                     results.exploration = {explored.at("seed"), explored.at("cases"), explored.at("judged"),
                                            explored.at("orders")};
                   }
                   for (const Json& row : file.at("results")) results.rows.push_back(read_row(row));
                   return results;
                 });
}

}  // namespace clshutdown
