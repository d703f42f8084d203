#include "storage/results_file.hpp"

#include "results/answers.hpp"
#include "scenario/selection.hpp"
#include "storage/cause_json.hpp"
#include "storage/format1.hpp"
#include "text/json_keys.hpp"

namespace clshutdown {

static void list_keys(Keys& keys, Part& part) {
  keys.required("role", part.role);
  keys.required("name", part.name);
  keys.required("path", part.path);
  keys.required("hash", part.hash);
  keys.required("version", part.version);
  keys.optional("vendor", part.vendor);
  keys.optional("trouble", part.trouble);
  keys.optional("features", part.features.known);
}

static void list_keys(Keys& keys, Finding& finding) {
  keys.required("rule", finding.rule);
  keys.required("level", finding.level);
  keys.required("blame", finding.blame);
  keys.optional("module", finding.module);
  keys.optional("kind", finding.kind);
  keys.optional("details", finding.details);
  keys.required("message", finding.message);
  keys.required("event", finding.event);
  keys.required("run", finding.run);
  keys.optional("party", finding.party);
  keys.optional("cause", finding.cause);
  keys.required("declared", finding.declared);
  keys.required("known", finding.known);
  keys.optional("items", finding.items);
  keys.optional("grown", finding.grown);
  keys.optional("breaks_a_limit", finding.breaks_a_limit);
}

static void list_keys(Keys& keys, CaseResult& result) {
  keys.required("scenario", result.id);
  keys.required("verdict", result.verdict);
  keys.optional("checked", result.checked);
  keys.required("observations", result.observations);
  keys.required("reason", result.reason);
  keys.required("summary", result.summary);
  keys.required("origin", result.origins);
  keys.optional("related", result.related);
  keys.optional("accepted", result.accepted);
  keys.optional("by_chance", result.by_chance);
  keys.required("runs", result.runs);
  keys.required("worst_runs", result.worst_runs);
  keys.required("shown", result.shown);
  keys.required("journals", result.journals);
  keys.required("gone", result.gone);
  keys.if_set("size", result.size);
  keys.if_set("scenario_file", result.scenario_file);
  keys.if_set("occurrences", result.occurrences);
}

static void list_keys(Keys& keys, Answer& answer) {
  keys.optional("kind", answer.kind);
  keys.optional("id", answer.id);
  keys.required("question", answer.question);
  keys.required("about", answer.about);
  if (answer.kind == Answer::Kind::behaviour)
    keys.required("answer", answer.value);
  else
    keys.required("answer", answer.answer);
  keys.required("reasons", answer.reasons);
  keys.optional("shown_by", answer.shown_by);
  keys.optional("cases", answer.cases);
  keys.optional("schedules", answer.schedules);
}

static void list_keys(Keys& keys, Exploration& explored) {
  keys.required("seed", explored.seed);
  keys.required("cases", explored.cases);
  keys.required("judged", explored.judged);
  keys.required("orders", explored.orders);
}

static void list_keys(Keys& keys, Results& results) {
  keys.optional("version", results.version);
  keys.optional("date", results.date);
  keys.required("arguments", results.arguments);
  keys.if_set("program", results.program);
  keys.required("shard", results.shard);
  keys.required("strict", results.strict);
  keys.required("complete", results.complete);
  keys.optional("whole_suite", results.whole_suite);
  keys.optional("features", results.features.known);
  keys.optional("unearned_claims", results.unearned_claims);
  keys.optional("missing_features", results.missing_features);
  keys.optional("changed_answers", results.changed_answers);
  keys.optional("unjudged", results.unjudged);
}

namespace {

Json json_of_subject(const Results& results) {
  Json subject;
  for (const Part& part : results.parts) subject["parts"].push_back(Keys::write(part));
  for (const Role role : {Role::loader, Role::driver, Role::layer}) {
    const Part* first = find_by(results.parts, &Part::role, role);
    subject[name_of(role)] = first ? Keys::write(*first) : Json();
  }
  subject.update({{"os", name_of(results.system)}, {"bits", results.bits}, {"wine", !results.wine.empty()}});
  subject.update({{"wine_version", results.wine}, {"machine", results.machine}});
  return subject;
}

void read_subject(const Json& subject, Results& results) {
  for (const Json& part : subject.at("parts")) results.parts.push_back(Keys::read<Part>(part));
  if (results.parts.empty()) throw InputError("the subject has no part");
  results.system = named_field<System>(subject, "os");
  results.bits = subject.at("bits");
  results.wine = subject.at("wine_version");
  results.machine = subject.value("machine", "");
}

Json json_of_row(const CaseResult& result, const Results& results) {
  Json row = Keys::write(result);
  row.update({{"rank", ordinal(result.verdict)},
              {"judged", is_judged(result.verdict)},
              {"family", family_of(result.id)},
              {"untested", result.is_untested()},
              {"again", results.again(result)},
              {"fails_the_run", result.fails_the_run(results.strict)},
              {"findings", Json::array()}});
  if (results.exploration || !result.scenario_file.empty())
    row.update({{"scenario_file", result.scenario_file}, {"occurrences", result.occurrences}});
  for (const Finding& finding : result.findings)
    row["findings"]
        .emplace_back(Keys::write(finding))
        .update({{"signature", json_of(finding.diagnosis.signature)},
                 {"fails_the_run", finding.fails_the_run(results.strict)}});
  return row;
}

// A run's files lie in its own folder, whatever an edited results.json says.
void require_inside(const std::string& name) {
  const Path path = to_path(name).lexically_normal();
  if (path.has_root_path() || utf8(path).starts_with(".."))
    throw InputError(compose("\"{}\" is outside the run's folder", name));
}

CaseResult read_row(const Json& row) {
  auto result = Keys::read<CaseResult>(row);
  for (const Json& stored : row.at("findings")) {
    Finding& finding = result.findings.emplace_back(Keys::read<Finding>(stored));
    finding.diagnosis.signature = read_signature(stored.value("signature", Json::object()));
    if (finding.party.empty()) finding.party = name_of(finding.blame);
  }
  for (const std::string& name : result.journals) require_inside(name);
  require_inside(result.scenario_file);
  return result;
}

Results read_run(Json file, const Path& folder) {
  const int format = format_of(file);
  format1::add_missing_keys(file);
  auto results = Keys::read<Results>(file);
  read_subject(file.at("subject"), results);
  if (file.contains("exploration")) results.exploration = Keys::read<Exploration>(file["exploration"]);
  for (const Json& one : file["answers"]) {
    Answer& answer = results.answers.emplace_back(Keys::read<Answer>(one));
    // Release 0.2.0 had only a vendor's two questions, and no kinds.
    if (answer.question == may_claim) answer.kind = Answer::Kind::unloadable;
  }
  for (const auto& [id, rule] : file["rules"].items())
    results.rules.push_back({id, named_field<Level>(rule, "level"), rule.at("holds"), rule.at("basis")});
  for (const Json& row : file.at("results")) results.cases.push_back(read_row(row));
  read_stacks(file["causes"], results);
  if (format == 1) format1::complete_findings(results, folder);
  return results;
}

}  // namespace

Json json_of(const Results& results) {
  Json file{{"format", current_format}, {"subject", json_of_subject(results)}};
  file.update(Keys::write(results));
  if (results.exploration) file["exploration"] = Keys::write(*results.exploration);
  file["answers"] = Json::array();
  for (const Answer& one : results.answers) file["answers"].push_back(Keys::write(one));
  file["rules"] = Json::object();
  for (const RuleText& rule : results.rules)
    file["rules"][rule.id] = {{"level", name_of(rule.level)}, {"holds", rule.holds}, {"basis", rule.basis}};
  file["causes"] = json_of_causes(results);
  Json& rows = file["results"] = Json::array();
  for (const CaseResult& result : results.cases) rows.push_back(json_of_row(result, results));
  return file;
}

std::string write_results(const Results& results) { return dump(json_of(results), 1) + '\n'; }

Results read_results(const Path& folder) {
  const Path path = folder / "results.json";
  const std::string text = read_text(path, largest_results_mebibytes);
  return reading([&] { return utf8(path); }, [&] { return read_run(parse_json(text), folder); });
}

}  // namespace clshutdown
