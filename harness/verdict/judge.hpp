// From a journal to a verdict.
#pragma once

#include "diagnosis/diagnosis.hpp"
#include "rules/blame.hpp"

namespace clshutdown {

struct Case;

// From best to worst, which is how the runs of a repeated case are merged.
enum class Verdict : std::uint8_t { pass, skip, warn, inconclusive, fail, error };
constexpr const char* spellings(Verdict /*tag*/) { return "pass skip warn inconclusive fail error"; }

// Whether the rules had their say.
constexpr bool is_judged(Verdict verdict) {
  return verdict == Verdict::pass || verdict == Verdict::warn || verdict == Verdict::fail;
}

struct Finding {
  std::string rule;
  Level level = Level::safety;
  Blame blame = Blame::loader;
  std::string module;  // the blamed one's id in the journal
  std::string kind;
  Details details;
  std::string message;
  std::size_t event = 0;  // the offending event's place in the journal
  std::size_t run = 0;    // which of a repeated case's journals that is
  bool declared = false;  // the scenario's client does this on purpose
  std::string known;      // the baseline's reason, if it lists this finding
  std::string party;      // the blame, with the module's name where several could have it
  Diagnosis diagnosis;    // of which only the signature is stored with the finding
  std::string cause;      // the id of the run's cause that it belongs to

  std::set<std::string> items;  // that the check failed on, such as entry points
  std::string grown;            // how it exceeds what the baseline lists, if it does
  bool breaks_a_limit = false;  // it has grown beyond the size or the items that the baseline pins

  // Whether the other has the same cause, and tells of nothing graver.
  bool explains(const Finding& other) const {
    return level <= other.level && diagnosis.signature.explains(other.diagnosis.signature);
  }
  bool is_damage() const { return find_kind(kind) && find_kind(kind)->is_damage; }
  // The same in a run with another loader. Where damage strikes depends on that loader's frames, and the size
  // of a leak on its heap.
  std::string gist() const {
    return is_damage() ? kind : kind == kinds::leak.name ? diagnosis.signature.function : message;
  }
  bool blames_a_vendor() const { return blame == Blame::driver || blame == Blame::layer; }
  // Nothing shows that its holder would ever follow such a pointer.
  bool is_doubtful() const {
    return details.contains("may_be_stale") && details.at("may_be_stale") == truth(true);
  }
  bool fails(bool strict) const { return !declared && (strict || level != Level::advisory); }
  bool fails_the_run(bool strict) const { return (fails(strict) && known.empty()) || breaks_a_limit; }
};

struct Judgement {
  Verdict verdict = Verdict::error;
  std::string reason;  // for a skip, an inconclusive case or an error; otherwise what had to be contained
  std::vector<Finding> findings;
  Variables observations;
  std::vector<std::string> checked;  // the rules that applied, whether they held or not
  std::size_t size = 0;              // of the program: its modules, threads and distinct steps
  bool by_chance = false;            // another run may well differ
};

// `scenario` is null for a journal that has none. With `strict`, an advisory finding fails.
Judgement judge(const Journal& journal, const Case* scenario, bool strict = false);

}  // namespace clshutdown
