"""A summary in GitHub's Markdown, short enough for a job summary or a comment."""
from collections import Counter
from collections.abc import Sequence

from .cells import FAILING, STATUSES
from .columns import Column, headline
from .rendering import template
from .text import markdown_code, markdown_text

MOST_CASES = 25  # for each subject
LONGEST_TEXT = 400


class Code(str):
    """Text to be set as a code span."""


def _escaped(value: object) -> str:
    if isinstance(value, Code):
        return markdown_code(value)
    text = str(value)
    return markdown_text(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")


def _other_findings(column: Column) -> list[tuple[tuple[str, str], int]]:
    """How many of the cases that do not fail the run break each rule."""
    counts = Counter(key for cell in column.cells.values() if cell.status not in FAILING
                     for key in {(one.rule, "known" if one.known else "warn")
                                 for one, _ in cell.findings if not one.declared})
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def render(columns: Sequence[Column]) -> str:
    statuses = [status for status in STATUSES
                if status in ("fail", "pass") or any(status in column.counts for column in columns)]
    sections = []
    for column in columns:
        cells = sorted(column.cells.values(), key=lambda cell: STATUSES.index(cell.status))
        listed = [cell for cell in cells if cell.status in (*FAILING, "inconclusive")]
        sections.append((column, listed, _other_findings(column)))
    return template("summary.md", _escaped).render(
        headline=headline(columns), columns=columns, statuses=statuses, sections=sections, most=MOST_CASES,
        code=Code)
