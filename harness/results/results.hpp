// The results of a run.
#pragma once

#include "engine/subject.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {

struct CaseResult : Judgement {
  std::string id;
  std::string summary;
  std::vector<std::string> origins;
  std::vector<std::string> related;
  std::string accepted;  // the baseline's reason, if it lists the case as inconclusive
  std::size_t runs = 0;
  std::size_t worst_runs = 0;         // how many of them had the result's verdict
  std::size_t shown = 0;              // one of those
  std::vector<std::string> journals;  // by run, relative to the results' folder
  std::string scenario_file;          // of a group that the explorer found
  std::size_t occurrences = 0;        // likewise: how many programs fell into it
  std::vector<std::string> gone;      // rules that the baseline lists for it and that it no longer breaks

  // Counts one more run in. The worst verdict stands, and a finding stays once any run has had it.
  void add(Judgement run);
  bool fails_the_run(bool strict) const;
  bool is_watched() const { return id.starts_with("watch."); }
  bool is_explored() const { return id.starts_with("explored."); }
  bool is_intermittent() const { return by_chance || worst_runs < runs; }
  // Empty if it has no such observation.
  std::string observed(const std::string& name) const { return value_in(observations, name); }
  // A case that warns may have had a reason to skip as well.
  bool reached_its_point() const {
    return is_judged(verdict) && (verdict != Verdict::warn || reason.empty());
  }
  bool came_to_no_verdict() const { return !is_judged(verdict) && verdict != Verdict::skip; }
  // Whether a thread was stopped in it.
  bool was_scheduled() const;
  // Whether it keeps the run from being green although nothing failed.
  bool is_untested() const {
    return verdict == Verdict::error || (verdict == Verdict::inconclusive && accepted.empty());
  }
};

CaseResult result_for(const Case& definition);

// One bug, with every case that shows it.
struct Cause {
  std::string id;
  Signature signature;
  Finding finding;                 // in the smallest case
  std::size_t row = 0;             // that case's place among the results
  std::vector<std::string> cases;  // that one first
  std::size_t programs = 0;        // how many of the explorer's showed it
};

struct Exploration {
  std::uint64_t seed = 0;
  std::size_t cases = 0;
  std::size_t judged = 0;
  std::size_t orders = 0;
};

struct RuleText {
  std::string id;
  Level level = Level::safety;
  std::string holds;
  std::string basis;
};

// What a user asks of a whole run.
struct Answer {
  // What a loader does, whether a vendor's library survives an ending, whether a driver may claim to be
  // unloadable, what is asked of a library or program, and a claim.
  enum class Kind : std::uint8_t { behaviour, survival, unloadable, client, claim };
  enum class Is : std::uint8_t { yes, no, unknown };
  Kind kind = Kind::survival;
  std::string question;
  std::string about;  // a circumstance, a way of ending, or a part
  Is answer = Is::unknown;
  std::vector<std::string> reasons;
  std::vector<std::string> shown_by;  // the cases that stand in the way of a yes, or else all behind it
  std::size_t cases = 0;              // that were judged for it
  std::size_t schedules = 0;          // those of them in which a thread was stopped
  std::string id;                     // of a behaviour or a claim
  std::string value;                  // a behaviour has this in place of a yes or a no
};
constexpr const char* spellings(Answer::Kind /*tag*/) { return "behaviour survival unloadable client claim"; }
constexpr const char* spellings(Answer::Is /*tag*/) { return "yes no unknown"; }

struct Results {
  std::string version;
  Parts parts;
  System system = System::on_linux;
  std::size_t bits = 8 * sizeof(void*);
  std::string wine;     // its version, or empty
  std::string machine;  // the system's version and its C library
  std::string date;
  std::string arguments;  // that choose this subject again
  std::string shard = "1/1";
  bool strict = false;
  bool complete = true;
  bool whole_suite = false;  // no case was left out, but for those of other shards
  std::optional<Exploration> exploration;
  Features features;
  Variables missing_features;                // each that is demanded and lacking, with who demands it
  std::set<std::string> unearned_claims;     // of those that --require demands
  std::vector<std::string> changed_answers;  // a sentence for each that differs from the baseline
  std::vector<RuleText> rules;               // as the version that judged them had them
  std::vector<CaseResult> cases;
  std::vector<Cause> causes;          // the worst first
  std::vector<std::string> unjudged;  // why each part that was named could not be judged
  std::vector<Answer> answers;
  std::string program;  // the command that was watched or run, quoted for the shell

  // The command that runs these cases again, or without a pattern all.
  std::string command(const std::string& pattern = "", const std::string& more_options = "") const;
  // The command that runs a case again.
  std::string again(const CaseResult& result, const std::string& more_options = "") const;
  // Likewise, also for a case whose scenario file lies in `folder`, with these results.
  std::string again_from(const Path& folder, const CaseResult& result,
                         const std::string& more_options = "") const;
  // A program or library, or else a driver or layer if there is one, since the loader is then only the means.
  const Part& judged() const;
  // Notes each of the features that the subject lacks. `demand` completes "The subject lacks it, and".
  void demand(const std::vector<std::string>& names, const std::string& demand);
  bool is_of_a_client() const { return is_client(parts.back().role); }
  bool is_whole() const { return whole_suite && complete && shard == "1/1"; }
  bool has_vendor() const { return is_driver_or_layer(judged().role); }
  bool has_judged_something() const;
  ExitStatus exit_status() const;
};

Results results_for(const Subject& subject);

}  // namespace clshutdown
