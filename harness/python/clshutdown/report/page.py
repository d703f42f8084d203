"""The HTML page. The template lays it out, and its scripts draw the matrix and timelines from this data."""
import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from .cells import FAILING, STATUSES, Cell, Found, Source
from .columns import Column, headline
from .rendering import TEMPLATES, template
from .subjects import parts_of
from .text import one_line, visible
from .timelines import Pool, Timelines

SCRIPTS = ("elements.js", "timeline.js", "details.js", "filters.js", "matrix.js", "page.js")
SIGNS = dict(zip(STATUSES, "✕↺!≈▲?–✓"))


def _journal(source: Source, which: int, timelines: Timelines) -> int | None:
    return timelines.number(source.run, source.row.journals[which]) if source.row.journals else None


def _finding(found: Found, timelines: Timelines) -> dict[str, Any]:
    one = found.finding
    standing = ("declared" if one.declared else "known" if one.known
                else "fail" if found.fails_the_run else "warn")
    return {"rule": one_line(one.rule), "level": one.level, "blame": one.blame, "standing": standing,
            "message": one_line(one.message), "known": one_line(one.known), "event": one.event,
            "journal": _journal(found.source, one.run, timelines)}


def _cell(cell: Cell, timelines: Timelines, observations: Pool) -> dict[str, Any]:
    row = cell.worst.row
    is_mixed = cell.worst_runs < cell.runs
    data = {"status": cell.status, "word": cell.word, "rate": cell.rate, "reason": one_line(cell.reason),
            "share": f"{cell.worst_runs}/{cell.runs}" if is_mixed else "",
            "findings": [_finding(found, timelines) for found in cell.findings],
            "gone": [one_line(rule) for rule in cell.gone],
            "observations": observations.number([[one_line(name), one_line(value)]
                                                 for name, value in row.observations.items()]),
            "journal": _journal(cell.worst, row.shown, timelines), "again": one_line(cell.again)}
    return {key: value for key, value in data.items() if value not in ("", [], None)}


def _origin(text: str) -> dict[str, Any]:
    is_link = text.isprintable() and re.fullmatch(r"https?://[^\s/]\S*", text, re.IGNORECASE) is not None
    return {"text": one_line(text), "isLink": is_link}


def _data(columns: Sequence[Column]) -> dict[str, Any]:
    timelines, observations = Timelines(), Pool()
    cases = []
    for family, case in sorted({(cell.family, cell.id) for one in columns for cell in one.cells.values()}):
        cells = [column.cells.get(case) for column in columns]
        row = next(cell.worst.row for cell in cells if cell)
        cases.append({"id": one_line(case), "family": one_line(family),
                      "summary": one_line(row.summary), "origins": [_origin(one) for one in row.origin],
                      "cells": [cell and _cell(cell, timelines, observations) for cell in cells]})
    rules = [[[one_line(name), {"holds": one_line(rule.holds), "basis": one_line(rule.basis)}]
              for name, rule in column.rules.items()] for column in columns]
    return {"columns": [{"label": one_line(str(column.label)), "rules": own}
                        for column, own in zip(columns, rules)],
            "signs": SIGNS, "failing": FAILING, "cases": cases, "observations": observations.values,
            "events": timelines.events.values, "scenarios": timelines.scenarios.values,
            "journals": timelines.journals.values}


def _policy_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value))


def render(columns: Sequence[Column]) -> str:
    style = (TEMPLATES / "page.css").read_text("utf-8")
    script = '"use strict";\n' + "\n".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS)
    # With no "<" in it, nothing can end the element that holds it or open a comment there.
    data = json.dumps(_data(columns), separators=(",", ":")).replace("<", "\\u003c")
    breaches = [Counter(rule for cell in column.cells.values()
                        for rule in {found.finding.rule for found in cell.findings}) for column in columns]
    return template("page.html", _shown).render(
        headline=headline(columns), columns=columns, signs=SIGNS, parts_of=parts_of, breaches=breaches,
        rules={name: rule for column in columns for name, rule in column.rules.items()},
        policy=f"default-src 'none'; style-src {_policy_source(style)}; script-src {_policy_source(script)}; "
               "img-src data:; base-uri 'none'; form-action 'none'",
        style=Markup(style), script=Markup(script), data=Markup(data))
