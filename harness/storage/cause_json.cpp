#include "storage/cause_json.hpp"

#include "diagnosis/circumstances.hpp"
#include "diagnosis/mistakes.hpp"
#include "results/causes.hpp"
#include "wording/cause_words.hpp"

namespace clshutdown {
namespace {

Json json_of_frames(const Frames& frames) {
  Json list = Json::array();
  for (const Frame& frame : frames)
    list.push_back({{"function", frame.function},
                    {"file", frame.file},
                    {"line", frame.line},
                    {"module", frame.module},
                    {"library", frame.library},
                    {"offset", frame.offset},
                    {"place", frame.place()},
                    {"in_subject", frame.in_subject}});
  return list;
}

Json json_of_stacks(const std::vector<Stack>& stacks) {
  Json list = Json::array();
  for (const Stack& stack : stacks)
    list.push_back({{"deed", stack.deed},
                    {"frames", json_of_frames(stack.frames)},
                    {"brief", json_of_frames(in_brief(stack.frames))}});
  return list;
}

std::vector<Stack> stacks_in(const Json& list) {
  std::vector<Stack> stacks;
  for (const Json& stack : list) {
    stacks.push_back({stack.at("deed")});
    for (const Json& frame : stack.at("frames"))
      stacks.back().frames.push_back({{frame.at("function"), frame.at("file"), frame.at("line")},
                                      frame.at("module"),
                                      frame.at("library"),
                                      frame.at("offset"),
                                      frame.at("in_subject")});
  }
  return stacks;
}

}  // namespace

Json json_of(const Signature& signature) {
  return {{"party", signature.party},
          {"what", signature.what},
          {"check", signature.check},
          {"function", signature.function},
          {"spot", signature.spot},
          {"moment", signature.moment},
          {"topic", signature.mistake == signature.what ? "" : signature.mistake},
          {"present", signature.present},
          {"tried", signature.needs.has_value()},
          {"suspects", signature.needs.value_or(Circumstances{})}};
}

// A signature without the keys "present" and "tried" takes all its suspects to be needed, and may have a
// known mistake as its "what". Beside a function's name, its suspects are the rest of its id.
Signature read_signature(const Json& object) {
  if (object.empty()) return {};
  const Circumstances suspects = object.at("suspects");
  Signature signature{.party = object.at("party"),
                      .what = object.at("what"),
                      .check = object.value("check", ""),
                      .function = object.at("function"),
                      .spot = object.at("spot"),
                      .moment = object.value("moment", ""),
                      .mistake = object.at("topic"),
                      .present = object.value("present", suspects)};
  if (object.value("tried", true)) signature.needs = suspects;
  if (!object.contains("tried") && signature.has_name()) signature.moment = join(suspects, "+");
  if (find_mistake(signature.what)) signature.mistake = signature.what;
  return signature;
}

Json json_of_causes(const Results& results) {
  Json list = Json::array();
  for (const Cause& cause : results.causes) {
    const Finding& finding = cause.finding;
    list.push_back({{"id", cause.id},
                    {"level", name_of(finding.level)},
                    {"blame", name_of(finding.blame)},
                    {"party", finding.party},
                    {"rule", finding.rule},
                    {"verdict", name_of(verdict_of(cause, results.strict))},
                    {"message", finding.message},
                    {"remedy", remedy_of(cause)},
                    {"needs", describe_needs(cause.signature)},
                    {"items", finding.items},
                    {"grown", finding.grown},
                    {"cases", cause.cases},
                    {"stacks", json_of_stacks(stacks_of(finding, results))},
                    {"again", results.again(results.cases[cause.row])},
                    {"known", finding.known},
                    {"fails_the_run", finding.fails_the_run(results.strict)}});
  }
  return list;
}

void read_stacks(const Json& causes, Results& results) {
  std::map<std::string, CaseResult*> by_id;
  for (CaseResult& result : results.cases) by_id[result.id] = &result;
  for (const Json& cause : causes) {
    const auto smallest = by_id.find(cause.at("cases").at(0));
    if (smallest == by_id.end()) continue;
    for (Finding& finding : smallest->second->findings)
      if (cause.at("id") == finding.cause) finding.diagnosis.stacks = stacks_in(cause.at("stacks"));
  }
}

}  // namespace clshutdown
