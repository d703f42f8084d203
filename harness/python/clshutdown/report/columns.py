"""Merges the runs and shards of each subject into one column."""
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..stored import Cause, Exploration, Rule, Run, derived_causes, merged_causes
from .answers import MAY_CLAIM, SURVIVES, claim_words, merged_answers
from .cells import STATUSES, Cell, Source
from .subjects import Label, assumes_unloadable, identity, labels
from .text import counted

MOST_SHARDS_NAMED = 8


class Column:
    def __init__(self, label: Label, runs: Sequence[Run]) -> None:
        self.label = label
        self.runs = runs
        self.rules: dict[str, Rule] = {name: rule for run in runs for name, rule in run.rules.items()}
        sources: dict[str, list[Source]] = defaultdict(list)
        for run in runs:
            for row in run.rows:
                sources[row.id].append(Source(run, row))
        self.cells = {case: Cell(sources[case]) for case in sorted(sources)}
        counts = Counter(cell.status for cell in self.cells.values())
        self.counts = {status: counts[status] for status in STATUSES if counts[status]}
        killed = {folder for run in runs if run.collection for folder in run.collection.killed}
        self.cut_short = [*(run.folder for run in runs if not run.complete), *sorted(killed)]
        self.features = {name: has for run in runs for name, has in run.features.items()}
        self.missing_features = {name: f"The subject lacks the feature {name}, and {demand}."
                                 for run in runs for name, demand in run.missing_features.items()}
        self.unjudged = sorted({f"A part was not judged: {why}." for run in runs for why in run.unjudged})
        self.answers = merged_answers(runs)
        self.claims = [one for one in self.answers if one.question == MAY_CLAIM]
        self.endings = [one for one in self.answers if one.question == SURVIVES]
        # Whether the driver may make the claim is what such a run was for.
        self.doubted_claims = [one for one in self.claims
                               if one.answer != "yes" and assumes_unloadable(runs[0])]

    @cached_property
    def folders(self) -> dict[Path, list[Run]]:
        """Where the runs lie. A folder of runs stands for them if all of them are of this subject."""
        sizes = Counter(run.collection for run in self.runs)
        folders = defaultdict(list)
        for run in self.runs:
            whole = run.collection
            folders[whole.folder if whole and sizes[whole] == whole.size else run.folder].append(run)
        return folders

    @cached_property
    def causes(self) -> Sequence[Cause]:
        """The worst first."""
        first, *others = self.runs
        if not others and first.causes is not None:
            return first.causes
        if not any(cell.findings for cell in self.cells.values()):
            return ()
        return merged_causes(list(self.folders)) if others else derived_causes(first.folder)

    def causes_of(self, case: str) -> list[Cause]:
        return [cause for cause in self.causes if case in cause.cases]

    def again(self, cause: Cause) -> str:
        cell = self.cells.get(cause.cases[0])
        return cause.again + (cell.scenario_option if cell else "")

    @property
    def outcome(self) -> str:
        """What one run of these cases would have said by its exit status, or of a claim that it assumed."""
        if self.missing_features or any(cell.fails_the_run for cell in self.cells.values()):
            return "failed"
        was_judged = (any(cell.was_judged for cell in self.cells.values())
                      or any(shard.judged for shard in self._explorations().values()))
        if not was_judged:
            return "nothing judged"
        if any(one.answer == "no" for one in self.doubted_claims):
            return "not unloadable"
        is_untested = any(cell.is_untested for cell in self.cells.values())
        return "incomplete" if self.gaps or is_untested else "passed"

    @property
    def gaps(self) -> list[str]:
        """What the column lacks, a sentence each."""
        cut = [f"The run in {folder} was cut short." for folder in self.cut_short]
        return [*self.missing_features.values(), *self.unjudged, *self._missing_shards(), *cut]

    def _missing_shards(self) -> list[str]:
        divisions: dict[int, set[int]] = defaultdict(set)
        for run in self.runs:
            divisions[run.shard[1]].add(run.shard[0])
        sentences = []
        for count, present in sorted(divisions.items()):
            if missing := count - len(present):
                absent = (f"{index}/{count}" for index in range(1, count + 1) if index not in present)
                names = ", ".join(islice(absent, MOST_SHARDS_NAMED))
                if missing > MOST_SHARDS_NAMED:
                    names += f" and {missing - MOST_SHARDS_NAMED} more"
                sentences.append(f"Shard {names} is missing." if missing == 1
                                 else f"Shards {names} are missing.")
        return sentences

    def _explorations(self) -> dict[tuple[int, int], Exploration]:
        explored = [(run.shard, run.exploration) for run in self.runs if run.exploration]
        return dict(sorted(explored, key=lambda one: (one[0], one[1].cases)))

    @property
    def extent(self) -> str:
        """How much was run."""
        shards = self._explorations()
        if not shards:
            merged = f", merged from {len(self.runs)} runs" if len(self.runs) > 1 else ""
            return counted(len(self.cells), "case") + merged
        orders = [shard.orders for shard in shards.values()]
        seen = counted(orders[0], "distinct order") + " seen"
        if len(orders) > 1:
            seen = (f"at least {max(orders)} distinct orders seen (by shard: {', '.join(map(str, orders))}; "
                    "shards share orders, so these do not add up)")
        overlap = "; shards of different sizes overlap" if len({count for _, count in shards}) > 1 else ""
        return (f"{counted(sum(shard.cases for shard in shards.values()), 'case')} run, "
                f"{sum(shard.judged for shard in shards.values())} judged, {seen}; "
                f"{counted(len(self.cells), 'group')}{overlap}")


def merge(runs: Sequence[Run]) -> list[Column]:
    """In the order in which the subjects first appear."""
    groups: dict[Hashable, list[Run]] = defaultdict(list)
    for run in runs:
        # --strict changes what a verdict means, and a seed what a shard means.
        groups[identity(run), run.strict, run.exploration and run.exploration.seed].append(run)
    names = labels([group[0] for group in groups.values()])
    return [Column(label, group) for label, group in zip(names, groups.values())]


def _verdict(columns: Sequence[Column]) -> str:
    failing = {cell.id for column in columns for cell in column.cells.values() if cell.fails_the_run}
    outcomes = Counter(column.outcome for column in columns)
    if failing:
        where = f" on {outcomes['failed']} of {len(columns)} subjects" if len(columns) > 1 else ""
        causes = sum(cause.fails_the_run for column in columns for cause in column.causes)
        why = f", from {counted(causes, 'cause')}" if causes else ""
        return f"{counted(len(failing), 'case')} failed{where}{why}"
    if missing := {name for column in columns for name in column.missing_features}:
        return f"{counted(len(missing), 'feature')} missing"
    if outcomes["nothing judged"] == len(columns):
        return "Nothing was judged"
    nothing = "Nothing new failed" if any("known" in one.counts for one in columns) else "Nothing failed"
    is_whole = not outcomes["incomplete"] and not outcomes["nothing judged"]
    return nothing if is_whole else f"{nothing}, but not everything was tested"


def headline(columns: Sequence[Column]) -> str:
    claims = dict.fromkeys(claim_words(one) for column in columns for one in column.doubted_claims)
    if claims and all(column.outcome == "not unloadable" for column in columns):
        return "; ".join(claims)
    return "; ".join([_verdict(columns), *claims])
