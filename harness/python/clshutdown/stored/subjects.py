"""A subject with its runs, as the program has sorted and merged them."""
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..export import exported
from .causes import Cause, read_cause
from .records import built
from .runs import Run, read_run

_SCHEMA = json.loads((Path(__file__).parents[1] / "schema.json").read_text("utf-8"))
LEVELS: list[str] = _SCHEMA["$defs"]["finding"]["properties"]["level"]["enum"]  # the gravest first


@dataclass(frozen=True)
class Part:
    name: str  # as it was given: a path, "model[:FAULT]" or "mock[:FAULT]"
    path: str
    hash: str
    version: str
    vendor: str


@dataclass(frozen=True)
class Rule:
    level: str
    holds: str
    basis: str


@dataclass(frozen=True)
class Answer:
    question: str
    about: str  # a way of ending, or a driver
    answer: str
    reasons: list[str]
    cases: int
    schedules: int
    is_doubted_claim: bool  # the run was made to prove this claim, and did not
    id: str = ""  # only a loader's answer has these two
    shown_by: str = ""


@dataclass(frozen=True)
class Subject:
    identity: str  # a strict run and each seed of the explorer stand apart, and yet share this
    parts: dict[str, Part]  # by role, and after the first of a role as "driver2"
    os: str
    bits: int
    wine: bool
    wine_version: str
    settings: str  # the options that tell it from another with the same parts
    strict: bool
    runs: tuple[Run, ...]
    rules: dict[str, Rule]
    outcome: str
    causes: tuple[Cause, ...]  # the worst first
    answers: tuple[Answer, ...]  # likewise
    features: dict[str, bool]
    missing_features: dict[str, str]  # with who demands each
    changed_answers: list[str]  # as sentences
    unjudged: list[str]  # why each part that was named could not be judged
    missing_shards: list[str]  # as sentences
    cut_short: list[str]  # folders


def _parts(listed: list[dict[str, Any]]) -> dict[str, Part]:
    seen: Counter[str] = Counter()
    parts = {}
    for part in sorted(listed, key=lambda one: one["role"] not in ("host", "library")):
        role = part["role"]
        seen[role] += 1
        parts[role if seen[role] == 1 else f"{role}{seen[role]}"] = built(Part, part)
    return parts


def _subject(values: dict[str, Any], folders: Sequence[Path]) -> Subject:
    return built(Subject, values | values["subject"], parts=_parts(values["subject"]["parts"]),
                 runs=tuple(read_run(run, folders[run["given"]]) for run in values["runs"]),
                 rules={name: built(Rule, rule)
                        for run in values["runs"] for name, rule in run["rules"].items()},
                 causes=tuple(map(read_cause, values["causes"])),
                 answers=tuple(built(Answer, one) for one in values["answers"]))


def load_subjects(folders: Sequence[Path]) -> list[Subject]:
    return [_subject(values, folders) for values in json.loads(exported("--columns", "--", *folders))]
