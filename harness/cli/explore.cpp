#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "explorer/explorer.hpp"
#include "results/baseline.hpp"
#include "results/run_folder.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t default_cases = 2000;

explorer::Settings settings_from(const Options& options) {
  const Shard shard = parse_shard(options.shard);
  const std::size_t all = options.cases != 0 ? options.cases : default_cases;
  const std::size_t share = all / shard.count + (shard.index <= all % shard.count ? 1 : 0);
  // No seed goes into an exhaustive run, and its 0 keeps it apart from the searches in a report.
  return {options.exhaustive ? 0 : options.seed, options.exhaustive && options.cases == 0 ? SIZE_MAX : share,
          shard, options.jobs, options.exhaustive};
}

// A group is known by its own rule. What else its smallest program breaks can differ with the seed.
void apply(const Baseline& baseline, const explorer::Group& group, Row& row) {
  baseline.apply(row);
  row.gone.clear();
  for (const Finding& own : row.findings)
    if (own.rule == group.cause.symptom.rule)
      for (Finding& other : row.findings)
        if (other.known.empty()) other.known = own.known;
}

}  // namespace

int explore_command(const Options& options) {
  const explorer::Settings settings = settings_from(options);
  const Baseline baseline = options.baseline.empty() ? Baseline() : Baseline(to_path(options.baseline));
  os::catch_interruptions();
  Engine engine(options.subject);
  RunFolder folder(to_path(options.out));
  Results results = results_for(engine.subject());
  results.strict = options.strict;
  results.shard = settings.shard.text();
  Console console(results, options.verbose);

  const auto found = [&](const explorer::Group& group, const Journal& journal) {
    Row row = row_for(journal.definition);
    row.add(judge(journal, options.strict));
    folder.keep_journal(journal, row);
    folder.keep_scenario(journal.definition, row);
    apply(baseline, group, row);
    console.show(row, {journal},
                 folder.path.empty() ? "explore with --out DIR, which keeps this program as a scenario file"
                                     : results.again(row, folder.path));
    results.rows.push_back(std::move(row));
  };
  const auto advanced = [&](const Exploration& totals) {
    console.show_progress(compose("{}, {}, {}", counted(totals.cases, "case"),
                                  counted(totals.orders, "order"), counted(results.rows.size(), "group")));
  };
  explorer::Explorer search(engine, settings, {found, advanced});
  const auto take_totals = [&] {
    results.exploration = search.totals;
    for (std::size_t index = 0; index < results.rows.size(); ++index)
      results.rows[index].occurrences = search.groups[index].occurrences;
  };
  return conclude(results, folder, console, [&] {
    try {
      search.explore();
    } catch (...) {
      take_totals();
      throw;
    }
    take_totals();
  });
}

}  // namespace clshutdown
