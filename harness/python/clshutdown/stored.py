"""Reads a run's folder: results.json and the journals beside it. schema.json describes both."""
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from .documents import exported, is_current, parse, read_text, validated
from .errors import InputError

LARGEST_RESULTS_MIB = 256
LARGEST_JOURNAL_MIB = 128


@dataclass(frozen=True)
class Part:
    name: str  # as it was given: a path, "model[:FAULT]" or "mock[:FAULT]"
    path: str
    hash: str
    version: str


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

    @property
    def results_file(self) -> Path:
        return self.folder / "results.json"


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    module: str
    says: str
    own: dict[str, Any] = field(compare=False)  # the fields of its kind
    target: str = "none"
    thread: int = 0
    routine: bool = False


@dataclass(frozen=True)
class Ending:
    says: str
    output: str
    output_flooded: bool


@dataclass(frozen=True)
class Module:
    role: str
    name: str


@dataclass(frozen=True)
class Journal:
    path: Path
    modules: dict[str, Module]
    os: str
    events: tuple[Event, ...]
    ending: Ending
    scenario: str = ""  # the case, as a scenario file
    assume_unloadable: bool = False


T = TypeVar("T")


def _built(kind: type[T], values: dict[str, Any], **given: Any) -> T:
    """Takes each field that is not given from the key of its name."""
    return kind(**{one.name: values[one.name] for one in fields(kind) if one.name in values} | given)


@contextmanager
def _at(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _inside(name: str) -> str:
    # Windows's reading of a path is the stricter one, and a run may have come from there.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or "\0" in name:
        raise InputError(f'"{name}" is outside the run\'s folder')
    return name


def _subject(values: dict[str, Any]) -> Subject:
    parts = {role: values[role] and _built(Part, values[role]) for role in ("loader", "driver", "layer")}
    others: dict[str, Part] = {}
    for role in parts:
        of_role = [part for part in values.get("parts", []) if part.get("role") == role]
        others |= {f"{role}{number}": _built(Part, part) for number, part in enumerate(of_role[1:], 2)}
    return _built(Subject, values, others=others, **parts)


def _result(values: dict[str, Any]) -> CaseResult:
    findings = tuple(_built(Finding, one) for one in values["findings"])
    result = _built(CaseResult, values, id=values["scenario"], findings=findings)
    with _at(f'case "{result.id}"'):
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
        with _at(path):
            file = parse(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}") from None
    if not is_current(file):
        file = parse(exported("--", folder))
    with _at(path):
        validated("results", file)
        return _built(Run, file, folder=folder, subject=_subject(file["subject"]),
                      shard=_shard(file["shard"]),
                      exploration=_built(Exploration, file["exploration"]) if "exploration" in file else None,
                      rules={name: _built(Rule, rule) for name, rule in file["rules"].items()},
                      rows=tuple(map(_result, file["results"])))


def path_in(run: Run, name: str) -> Path:
    """Where one of the run's files lies. Neither the name nor a link may lead out of the run's folder."""
    with _at(run.results_file):
        path = run.folder.joinpath(*PureWindowsPath(_inside(name)).parts)
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(run.folder)):
            raise InputError(f'"{name}" is outside the run\'s folder')
    return path


# Journals share most of their lines, and checking one takes longer than parsing it.
@lru_cache(maxsize=65536)
def _event_or_ending(line: str) -> Event | Ending:
    values = parse(line)
    if "ending" in values:
        return _built(Ending, validated("ending", values))
    return _built(Event, validated("event", values), own=values)


def _journal(path: Path, text: str) -> Journal | None:
    """None if the journal is of another format."""
    # Not splitlines(), which also splits at characters that JSON leaves unescaped, such as U+2028.
    lines = text.split("\n")
    header: dict[str, Any] | None = None
    events: list[Event] = []
    ending: Ending | None = None
    number = 1
    try:
        for at, line in enumerate(lines, 1):
            if not line.strip():
                continue
            number = at
            if ending:
                raise InputError("the journal goes on after its ending")
            if not header:
                if not is_current(header := parse(line)):
                    return None
                validated("header", header)
            elif isinstance(entry := _event_or_ending(line), Ending):
                ending = entry
            else:
                events.append(entry)
        if not header or not ending:
            raise InputError("the journal is cut off before its ending")
    except json.JSONDecodeError as error:
        is_cut = number == len(lines)
        cause = "the journal is cut off before its ending" if is_cut else f"not JSON: {error.msg}"
        raise InputError(f"{path}:{number}: {cause}") from None
    except InputError as error:
        raise InputError(f"{path}:{number}: {error}") from None
    return _built(Journal, header, path=path, events=tuple(events), ending=ending,
                  modules={module["id"]: _built(Module, module) for module in header["modules"]})


def load_journal(run: Run, name: str) -> Journal:
    path = path_in(run, name)
    journal = (_journal(path, read_text(path, LARGEST_JOURNAL_MIB))
               or _journal(path, exported(f"--journal={name}", "--", run.folder)))
    if not journal:
        raise InputError(f"{path}: CLSHUTDOWN_PROGRAM names another version of clshutdown")
    return journal
