"""Reads a run's results.json."""
import json
import os
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from ..documents import choices, exported, is_current, parse, read_text, validated
from ..errors import InputError
from .causes import Cause, causes_in
from .records import built, located

LARGEST_RESULTS_MIB = 256
LEVELS = choices("finding", "level")  # the gravest first


@dataclass(frozen=True)
class Part:
    name: str  # as it was given: a path, "model[:FAULT]" or "mock[:FAULT]"
    path: str
    hash: str
    version: str
    vendor: str = ""


@dataclass(frozen=True)
class Subject:
    loader: Part
    driver: Part | None
    layer: Part | None
    os: str
    bits: int
    wine: bool
    wine_version: str
    others: dict[str, Part] = field(default_factory=dict)  # all but the first of each role, as "driver2"
    host: Part | None = None  # the program that was watched


@dataclass(frozen=True)
class Rule:
    level: str
    holds: str
    basis: str


@dataclass(frozen=True)
class Finding:
    rule: str
    level: str
    blame: str
    kind: str
    details: dict[str, str]
    message: str
    event: int  # index into the journal's events
    run: int  # index into the row's journals
    declared: bool  # the scenario's client does this on purpose
    known: str  # the baseline's reason, if it lists this finding
    fails_the_run: bool


@dataclass(frozen=True)
class CaseResult:
    id: str
    family: str
    verdict: str
    rank: int  # the higher, the worse the verdict
    judged: bool
    findings: tuple[Finding, ...]
    checked: list[str]  # the rules that applied
    observations: dict[str, str]
    reason: str
    summary: str
    origin: list[str]
    runs: int
    worst_runs: int  # how many of the runs had the row's verdict
    shown: int  # one of those, as an index into journals
    journals: list[str]
    gone: list[str]  # rules that the baseline lists and the case no longer breaks
    again: str
    fails_the_run: bool
    untested: bool  # an error, or an inconclusive case that the baseline does not list
    scenario_file: str = ""  # of a group that the explorer found
    occurrences: int = 0  # likewise


@dataclass(frozen=True)
class Exploration:
    seed: int
    cases: int
    judged: int
    orders: int


@dataclass(frozen=True)
class Answer:
    question: str
    about: str  # a way of ending, or a driver
    answer: str
    reasons: list[str]


@dataclass(frozen=True)
class Collection:
    """A folder whose subfolders are runs."""

    folder: Path
    size: int
    killed: tuple[Path, ...]  # subfolders whose run stored no results


@dataclass(frozen=True)
class Run:
    folder: Path
    version: str
    subject: Subject
    arguments: str  # that choose this subject again; each begins with a space
    shard: tuple[int, int]  # the Ith of N, from 1
    strict: bool
    complete: bool
    exploration: Exploration | None
    rules: dict[str, Rule]
    rows: tuple[CaseResult, ...]
    features: dict[str, bool] = field(default_factory=dict)
    missing_features: dict[str, str] = field(default_factory=dict)  # with who demands each
    unjudged: tuple[str, ...] = ()  # why each part that was named could not be judged
    answers: tuple[Answer, ...] = ()
    causes: tuple[Cause, ...] | None = None  # None if the file has none stored
    collection: Collection | None = None  # through which the run was named

    @property
    def results_file(self) -> Path:
        return self.folder / "results.json"


def _inside(name: str) -> str:
    # Windows's reading of a path is the stricter one, and a run may have come from there.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or "\0" in name:
        raise InputError(f'"{name}" is outside the run\'s folder')
    return name


def _part(values: dict[str, Any]) -> Part:
    return built(Part, values, vendor=str(values.get("vendor", "")))


def _subject(values: dict[str, Any]) -> Subject:
    parts = {role: values[role] and _part(values[role]) for role in ("loader", "driver", "layer")}
    others: dict[str, Part] = {}
    for role in parts:
        of_role = [part for part in values.get("parts", []) if part.get("role") == role]
        others |= {f"{role}{number}": _part(part) for number, part in enumerate(of_role[1:], 2)}
    host = next((_part(part) for part in values.get("parts", []) if part.get("role") == "host"), None)
    return built(Subject, values, others=others, host=host, **parts)


def _result(values: dict[str, Any]) -> CaseResult:
    findings = tuple(built(Finding, one) for one in values["findings"])
    result = built(CaseResult, values, id=values["scenario"], findings=findings)
    with located(f'case "{result.id}"'):
        for name in (*result.journals, result.scenario_file):
            _inside(name)
        latest = max([result.shown, *(finding.run for finding in findings)])
        if result.journals and latest >= len(result.journals):
            raise InputError(f"run {latest} has no journal")
    return result


def _shard(text: str) -> tuple[int, int]:
    index, count = map(int, text.split("/"))
    if index > count:
        raise InputError('"shard" must be I/N, with I from 1 to N')
    return index, count


def load_run(folder: Path) -> Run:
    path = folder / "results.json"
    text = read_text(path, LARGEST_RESULTS_MIB)
    try:
        with located(path):
            file = parse(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}") from None
    if not is_current(file):
        file = parse(exported("--", folder))
    with located(path):
        validated("results", file)
        return built(Run, file, folder=folder, subject=_subject(file["subject"]), shard=_shard(file["shard"]),
                     exploration=built(Exploration, file["exploration"]) if "exploration" in file else None,
                     rules={name: built(Rule, rule) for name, rule in file["rules"].items()},
                     rows=tuple(map(_result, file["results"])), collection=None,
                     answers=tuple(built(Answer, one) for one in file.get("answers", [])),
                     causes=causes_in(file) if "causes" in file else None)


def path_in(run: Run, name: str) -> Path:
    """Where one of the run's files lies. Neither the name nor a link may lead out of the run's folder."""
    with located(run.results_file):
        path = run.folder.joinpath(*PureWindowsPath(_inside(name)).parts)
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(run.folder)):
            raise InputError(f'"{name}" is outside the run\'s folder')
    return path
