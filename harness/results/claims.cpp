#include "results/claims.hpp"

#include "results/tally.hpp"
#include "rules/observations.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

bool is_among(const std::vector<const char*>& patterns, const std::string& id) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return names_case(pattern, id); });
}

bool owns(const Claim& claim, const std::string& rule) { return contains(claim.own_rules, rule); }

bool counts_against(const Claim& claim, const CaseResult& result, const Finding& finding) {
  if (finding.declared) return false;
  for (const Claim& any : all_claims())
    if (owns(any, finding.rule)) return &any == &claim;
  return !claim.has_only_own_rules && is_among(claim.cases, result.id);
}

// A case may have been judged by other rules alone, as on a system where the claim's own cannot be checked.
bool bears_on(const Claim& claim, const CaseResult& result) {
  if (!is_among(claim.cases, result.id)) return false;
  return !claim.has_only_own_rules || !result.reached_its_point() ||
         std::ranges::any_of(result.checked, [&](const std::string& rule) { return owns(claim, rule); });
}

bool blames_the_subject(const Finding& finding, const Results& results) {
  if (finding.party == wrapped_loader) return false;
  if (results.is_of_a_client()) return finding.blame == Blame::client;
  return !results.has_vendor() || finding.blames_a_vendor();
}

// Every case ends, so a bug at exit shows in the cases of other claims too, whatever those put to the test.
std::set<std::string> causes_of_other_exits(const Claim& claim, const Results& results) {
  const Claim& at_exit = *find_claim("safe-at-exit");
  std::set<std::string> causes;
  for (const CaseResult& result : results.cases)
    if (is_among(at_exit.cases, result.id) && !is_among(claim.cases, result.id))
      for (const Finding& finding : result.findings)
        if (!owns(claim, finding.rule)) causes.insert(finding.cause);
  return causes;
}

// Another party's crash may have cut the case short. Its other findings say nothing of the subject.
void weigh_findings(const Claim& claim, const Results& results, Tally& tally) {
  const std::set<std::string> of_other_exits = causes_of_other_exits(claim, results);
  for (const CaseResult& result : results.cases) {
    if (bears_on(claim, result)) tally.count(result, is_among(claim.needed, result.id));
    if (is_among(claim.races, result.id) && result.by_chance && !result.was_scheduled())
      tally.doubt(result.id, doubt_of_chance(result));
    if (owns(claim, "reload-leaks-nothing") && is_among(claim.needed, result.id) &&
        result.observed(heap_lost) == not_measured)
      tally.doubt(result.id, compose("{}: its share of the heap could not be measured", result.id));
    for (const Finding& finding : result.findings) {
      const bool is_its_own = blames_the_subject(finding, results) && counts_against(claim, result, finding);
      const bool cut_it_short = finding.is_damage() && !finding.declared &&
                                is_among(claim.has_only_own_rules ? claim.needed : claim.cases, result.id);
      // What the loader inside it does wrong would hide the same fault of the subject's.
      const bool may_hide_its_own = finding.party == wrapped_loader && counts_against(claim, result, finding);
      const bool is_of_any_exit = of_other_exits.contains(finding.cause);
      if (is_of_any_exit && finding.level == Level::advisory && !finding.is_damage()) continue;
      if (is_its_own && !finding.is_doubtful() && !is_of_any_exit)
        tally.deny(result.id, finding.cause);
      else if (is_its_own || cut_it_short || may_hide_its_own)
        tally.doubt(result.id, compose("{} has {}", result.id, finding.cause));
    }
  }
}

// Other answers know of more than the findings: of forced unloadings, and of races that were left to chance.
void weigh_other_answers(const Claim& claim, const Results& results, Tally& tally) {
  std::set<std::string> weighed;
  for (const CaseResult& result : results.cases)
    if (std::ranges::any_of(result.findings, &Finding::is_damage)) weighed.insert(result.id);
  for (const Answer& other : results.answers) {
    const bool is_about_harm = other.kind == Answer::Kind::survival || other.kind == Answer::Kind::client;
    if (!is_about_harm || other.answer == Answer::Is::yes) continue;
    for (const std::string& id : other.shown_by) {
      if (!is_among(claim.cases, id)) continue;
      if (other.answer == Answer::Is::unknown)
        tally.doubt(id, other.reasons.front());
      else if (other.kind == Answer::Kind::survival && !tally.is_denied() && !weighed.contains(id))
        tally.deny(id, "it does not survive " + other.about);
    }
  }
}

}  // namespace

std::span<const Claim> all_claims() {
  static const Claim claims[] = {
      {.id = "starts-safely",
       .means =
           "Its first use comes to no harm on several threads at once, beside unsound drivers and layers, "
           "when a call or a file fails it, or when OpenCL is missing.",
       .cases = {"announce", "discovery", "failure", "first-call", "memory", "double-init.first-set-refused",
                 "layers.fails-to-start", "layers.no-table", "layers.reentrant", "threads.first-calls*",
                 "driver.icd-interface", "driver.failed-first-use", "driver.short-of-memory",
                 "library.first-use-race", "schedule.race*", "workload.race", "library.absent",
                 "program.absent"},
       .needed = {"first-call.linked", "failure.system/allocation", "workload.race", "library.absent"},
       .races = {"workload.race"},
       .own_rules = {"loading-starts-nothing"}},
      {.id = "safe-at-exit",
       .means = "However the process ends, with work unfinished, with threads at work or with releases after "
                "main, nothing crashes, hangs or runs into what has already been ended.",
       .cases = {"adapter",
                 "exit",
                 "late-call",
                 "static-cache",
                 "static-release",
                 "layers.early-atexit",
                 "layers.exit",
                 "layers.finalised-before-loader",
                 "layers.late-call",
                 "reload.then-exit",
                 "threads.*exit*",
                 "threads.*shutdown",
                 "threads.thread-local-release",
                 "driver.busy-thread",
                 "driver.exit",
                 "driver.host-releases",
                 "driver.*late-work",
                 "driver.leak",
                 "driver.library-releases",
                 "driver.pending*",
                 "driver.thread-releases",
                 "driver.two-threads",
                 "schedule.caller",
                 "schedule.finalisers",
                 "schedule.finished",
                 "schedule.released",
                 "schedule.starting",
                 "schedule.workers",
                 "vendor-layer.exit",
                 "vendor-layer.late-release",
                 "workload.cold",
                 "workload.endings",
                 "workload.places",
                 "workload.released-late",
                 "workload.warm",
                 "library.exit*",
                 "library.refused",
                 "library.slow-exit",
                 "library.*/exit",
                 "library.two-threads",
                 "program.as-it-is",
                 "program.poisoned",
                 "program.refused",
                 "program.slow-exit"},
       .needed = {"exit.clean/return/icd1", "driver.exit", "library.refused", "program.as-it-is"},
       .own_rules = {"no-late-calls", "commands-are-finished"}},
      {.id = "safe-to-unload-and-reload",
       .means = "It can be unloaded while the program goes on, leaves nothing that points into it, and works "
                "when it is loaded again.",
       .cases = {"reload",
                 "unload",
                 "double-init.reload*",
                 "layers.*unload",
                 "switches.*unload*",
                 "threads.ends-after-unload",
                 "proposed.instances-reload",
                 "driver.loader-reload",
                 "driver.no-hardware",
                 "driver.plugin-releases",
                 "driver.unload*",
                 "schedule.unload",
                 "vendor-layer.reload",
                 "vendor-layer.thread-ends",
                 "vendor-layer.unload*",
                 "workload.compiler-unloaded",
                 "library.cycles",
                 "library.reload",
                 "library.*unload*",
                 "library.thread-outlives-it"},
       .needed = {"unload.loader/icd1", "driver.unload", "vendor-layer.unload/current", "library.unload"},
       .own_rules = {"no-callback-left-behind"}},
      {.id = "safe-beside-a-second-loader",
       .means =
           "Two loaders in one process can share the drivers, and either can be unloaded while the other "
           "goes on.",
       .cases = {"double-init.*copies*", "layers.two-loaders", "routing.two-copies", "static-loader",
                 "threads.call-in-flight-at-unload", "proposed.instances-two-copies", "driver.icd2-objects",
                 "driver.icd2-second-set"},
       .needed = {"double-init.two-copies/icd1"}},
      {.id = "safe-across-fork",
       .means = "A forked child can exit, and its parent then works as before.",
       .cases = {"*.fork"},
       .needed = {"threads.fork/icd1/no-layer", "driver.fork/launched", "library.fork"},
       .own_rules = {"child-has-own-objects"}},
      {.id = "leaves-its-host-alone",
       .means = "The program keeps its signal handlers, environment, locale and working folder, and gets no "
                "driver that it has not asked for.",
       .cases = {"exit.clean", "exit.unused", "host", "driver.signals", "workload.settings",
                 "workload.signal-handlers"},
       .needed = {"host", "workload.settings", "workload.signal-handlers"},
       .own_rules = {"host-is-left-alone", "host-settings-untouched", "host-handlers-run",
                     "host-signals-stay", "unused-loads-nothing", "exports-are-not-called"},
       .has_only_own_rules = true},
      {.id = "leaks-nothing",
       .means =
           "Memory, threads and handles do not grow as it is loaded and unloaded, or as work is done and "
           "released, again and again.",
       .cases = {"failure", "reload", "*cycles"},
       .needed = {"reload.cycles/icd1", "driver.unload-cycles", "vendor-layer.unload-cycles",
                  "library.cycles"},
       .own_rules = {"reload-leaks-nothing", "reload-closes-handles", "failures-leak-nothing",
                     "driver-reload-leaks-nothing", "released-work-leaks-nothing",
                     "library-reload-leaks-nothing"},
       .has_only_own_rules = true},
  };
  return claims;
}

std::string Claim::words() const {
  std::string text = id;
  std::ranges::replace(text, '-', ' ');
  return text;
}

std::string describe_rules(const Claim& claim) {
  const std::string own = join(claim.own_rules, ", ");
  if (claim.has_only_own_rules) return own + ", in any case";
  return "every rule that no other claim names" + (own.empty() ? "" : compose("; {}, in any case", own));
}

const Claim* find_claim(std::string_view id) { return find_by(all_claims(), &Claim::id, id); }

std::vector<Answer> claims_of(const Results& results) {
  std::vector<Answer> answers;
  for (const Claim& claim : all_claims()) {
    Tally tally;
    weigh_findings(claim, results, tally);
    if (tally.is_empty()) continue;
    if (!claim.has_only_own_rules) weigh_other_answers(claim, results, tally);
    for (const std::string& trouble : results.unjudged) tally.doubt("", trouble);
    answers.push_back(tally.answer(
        {.kind = Answer::Kind::claim, .question = claim.words(), .about = claim.means, .id = claim.id}));
  }
  return answers;
}

bool earns(const Results& results, const std::string& claim) {
  return std::ranges::any_of(results.answers, [&](const Answer& one) {
    return one.kind == Answer::Kind::claim && one.id == claim && one.answer == Answer::Is::yes;
  });
}

}  // namespace clshutdown
