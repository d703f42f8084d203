"""How each subject stands with each rule, for the page's table of rules."""
from collections import Counter, defaultdict

from .columns import Column

# What the client does, on purpose or not, is never counted against the subject.
_STANDINGS = ("fail", "known", "warn", "client")


def tallies(column: Column) -> dict[str, dict[str, int]]:
    """For each rule that was tested, the number of cases that broke it, by standing."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in column.cells.values():
        for rule in cell.checked:
            counts.setdefault(rule, Counter())
        standings = defaultdict(set)
        for found in cell.findings:
            if not found.finding.declared:
                standings[found.finding.rule].add(
                    "client" if found.finding.blame == "client" else found.standing)
        for rule, own in standings.items():
            counts[rule][min(own, key=_STANDINGS.index)] += 1
    return {rule: {one: count[one] for one in _STANDINGS if count[one]} for rule, count in counts.items()}
