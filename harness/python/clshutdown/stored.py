"""Reads a run's folder: results.json and the journals beside it.

Text that is not Unicode (invalid UTF-8, a lone surrogate) becomes U+FFFD here, so all of it can be encoded.
"""
import json
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from .errors import InputError

LARGEST_RESULTS_MIB = 256
LARGEST_JOURNAL_MIB = 64
DEEPEST_JSON = 16

VERDICTS = ("pass", "skip", "inconclusive", "warn", "error", "fail")  # from best to worst
LEVELS = ("spec", "platform", "safety", "advisory")
BLAMES = ("loader", "driver", "layer", "client")
SYSTEMS = ("linux", "windows")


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
    message: str
    event: int  # index into the journal's events
    run: int  # index into the row's journals
    declared: bool  # the scenario's client does this on purpose
    known: str  # the baseline's reason, if it lists this finding


@dataclass(frozen=True)
class Row:
    id: str
    verdict: str
    findings: tuple[Finding, ...]
    observations: dict[str, str]
    reason: str
    summary: str
    origins: tuple[str, ...]
    runs: int
    worst_runs: int  # how many of the runs had the row's verdict
    shown: int  # one of those, as an index into journals
    journals: tuple[str, ...]
    gone: tuple[str, ...]  # rules that the baseline lists and the case no longer breaks
    fails_the_run: bool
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
    rows: tuple[Row, ...]

    @property
    def results_file(self) -> Path:
        return self.folder / "results.json"


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    module: str
    says: str
    target: str = "none"
    index: str | int = 0
    flag: bool = False
    code: int = 0
    value: int = 0
    thread: int = 0
    text: str = ""


@dataclass(frozen=True)
class Ending:
    how: str
    status: int
    output: str
    output_flooded: bool
    journal_flooded: bool
    strays: int


@dataclass(frozen=True)
class Journal:
    path: Path
    scenario: str  # the case, as a scenario file
    modules: dict[str, str]  # what the scenario calls each module
    os: str
    wine: bool
    loader_fingerprint: int
    copy_fingerprint: int
    assume_unloadable: bool
    lacks: str
    control_failure: str
    events: tuple[Event, ...]
    ending: Ending


T = TypeVar("T")

_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list",
               dict: "an object"}


def _typed(what: str, value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise InputError(f"{what} must be {_TYPE_NAMES[kind]}")
    if isinstance(value, str) and not value.isascii():
        value = _SURROGATE.sub("\ufffd", value)
    checked: T = value
    return checked


class _Fields:
    """A JSON object whose fields are checked as they are taken."""

    def __init__(self, what: str, value: Any) -> None:
        self.values: dict[str, Any] = _typed(what, value, dict)

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        if key in self.values:
            return _typed(f'"{key}"', self.values[key], kind)
        if default is None:
            raise InputError(f'"{key}" is missing')
        return default

    def count(self, key: str, default: int | None = None) -> int:
        number = self.get(key, int, default)
        if not 0 <= number < 2**64:
            raise InputError(f'"{key}" is out of range')
        return number

    def one_of(self, key: str, words: Sequence[str]) -> str:
        word = self.get(key, str)
        if word not in words:
            raise InputError(f'"{key}" is "{word[:40]}", which is none of {", ".join(words)}')
        return word

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(_typed(f'each of "{key}"', item, str) for item in self.get(key, list))

    def table(self, key: str) -> dict[str, str]:
        return {_typed("a key", name, str): _typed(f'each of "{key}"', value, str)
                for name, value in self.get(key, dict).items()}

    def child(self, key: str) -> "_Fields":
        return _Fields(key, self.get(key, dict))

    def child_if_any(self, key: str) -> "_Fields | None":
        return None if self.values.get(key) is None else self.child(key)

    def check_format(self) -> None:
        if "format" not in self.values:
            raise InputError("clshutdown did not write this file")
        if type(self.values["format"]) is not int or self.values["format"] != 1:
            raise InputError("this version of clshutdown reads format 1 only")


@contextmanager
def _at(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _read_text(path: Path, mebibytes: int) -> str:
    try:
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file")
        if status.st_size > mebibytes << 20:
            raise InputError(f"{path}: larger than the limit of {mebibytes} MiB")
        return path.read_bytes().decode("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
        level = [inner for outer in level if isinstance(outer, dict | list)
                 for inner in (outer.values() if isinstance(outer, dict) else outer)]
    return any(isinstance(item, dict | list) for item in level)


def _parse(text: str) -> _Fields:
    too_deep = InputError(f"nested past the limit of {DEEPEST_JSON} levels")
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError("a number is too long") from None
    if text.count("[") + text.count("{") > DEEPEST_JSON and _is_too_deep(value):
        raise too_deep
    if not isinstance(value, dict):
        raise InputError("clshutdown did not write this file")
    return _Fields("the file", value)


def _inside(name: str) -> str:
    # Windows's reading of a path is the stricter one, and a run may have come from there.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or "\0" in name:
        raise InputError(f'"{name}" is outside the run\'s folder')
    return name


def _part(fields: _Fields) -> Part:
    return Part(*(fields.get(key, str) for key in ("name", "path", "hash", "version")))


def _subject(fields: _Fields) -> Subject:
    driver, layer = fields.child_if_any("driver"), fields.child_if_any("layer")
    return Subject(_part(fields.child("loader")), _part(driver) if driver else None,
                   _part(layer) if layer else None, fields.one_of("os", SYSTEMS), fields.count("bits"),
                   fields.get("wine", bool), fields.get("wine_version", str))


def _rule(fields: _Fields) -> Rule:
    return Rule(fields.one_of("level", LEVELS), fields.get("holds", str), fields.get("basis", str))


def _finding(fields: _Fields) -> Finding:
    return Finding(fields.get("rule", str), fields.one_of("level", LEVELS), fields.one_of("blame", BLAMES),
                   fields.get("message", str), fields.count("event"), fields.count("run"),
                   fields.get("declared", bool), fields.get("known", str))


def _row(fields: _Fields) -> Row:
    case = fields.get("scenario", str)
    with _at(f'case "{case}"'):
        row = Row(case, fields.one_of("verdict", VERDICTS),
                  tuple(_finding(_Fields("a finding", one)) for one in fields.get("findings", list)),
                  fields.table("observations"), fields.get("reason", str), fields.get("summary", str),
                  fields.strings("origin"), fields.count("runs"), fields.count("worst_runs"),
                  fields.count("shown"), tuple(map(_inside, fields.strings("journals"))),
                  fields.strings("gone"), fields.get("fails_the_run", bool),
                  _inside(fields.get("scenario_file", str, "")), fields.count("occurrences", 0))
        latest = max([row.shown, *(finding.run for finding in row.findings)])
        if row.journals and latest >= len(row.journals):
            raise InputError(f"run {latest} has no journal")
    return row


def _shard(text: str) -> tuple[int, int]:
    # It is stored as it was typed, and the program allows spaces and a sign.
    match = re.fullmatch(r"\s*\+?([0-9]{1,10})\s*/\s*\+?([0-9]{1,10})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError('"shard" must be I/N, with I from 1 to N')
    return int(match[1]), int(match[2])


def _exploration(fields: _Fields) -> Exploration:
    return Exploration(*(fields.count(key) for key in ("seed", "cases", "judged", "orders")))


def load_run(folder: Path) -> Run:
    path = folder / "results.json"
    text = _read_text(path, LARGEST_RESULTS_MIB)
    try:
        with _at(path):
            file = _parse(text)
            file.check_format()
            explored = file.child_if_any("exploration")
            return Run(
                folder, file.get("version", str, ""), _subject(file.child("subject")),
                file.get("arguments", str), _shard(file.get("shard", str)), file.get("strict", bool),
                file.get("complete", bool), _exploration(explored) if explored else None,
                {_typed("a key", name, str): _rule(_Fields("a rule", rule))
                 for name, rule in file.get("rules", dict, {}).items()},
                tuple(_row(_Fields("a result", row)) for row in file.get("results", list)))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}") from None


def path_in(run: Run, name: str) -> Path:
    """Where one of the run's files lies. Neither the name nor a link may lead out of the run's folder."""
    with _at(run.results_file):
        path = run.folder.joinpath(*PureWindowsPath(_inside(name)).parts)
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(run.folder)):
            raise InputError(f'"{name}" is outside the run\'s folder')
    return path


def _event(fields: _Fields) -> Event:
    get = fields.get
    is_named = isinstance(fields.values.get("index"), str)
    index: str | int = get("index", str) if is_named else get("index", int, 0)
    return Event(get("kind", str), get("module", str), get("says", str), get("target", str, "none"), index,
                 get("flag", bool, False), get("code", int, 0), get("value", int, 0), get("thread", int, 0),
                 get("text", str, ""))


def _ending(fields: _Fields) -> Ending:
    return Ending(fields.get("ending", str), fields.get("status", int), fields.get("output", str),
                  fields.get("output_flooded", bool), fields.get("journal_flooded", bool),
                  fields.count("strays"))


def load_journal(run: Run, name: str) -> Journal:
    path = path_in(run, name)
    # Not splitlines(), which also splits at characters that JSON leaves unescaped, such as U+2028.
    lines = _read_text(path, LARGEST_JOURNAL_MIB).split("\n")
    header: _Fields | None = None
    events: list[Event] = []
    ending: Ending | None = None
    number = first = 1
    try:
        for at, line in enumerate(lines, 1):
            if not line.strip():
                continue
            number = at
            if ending:
                raise InputError("the journal goes on after its ending")
            fields = _parse(line)
            if not header:
                fields.check_format()
                header, first = fields, at
            elif "ending" in fields.values:
                ending = _ending(fields)
            else:
                events.append(_event(fields))
        if not header or not ending:
            raise InputError("the journal is cut off before its ending")
        number = first
        return Journal(path, header.get("scenario", str), header.table("modules"),
                       header.one_of("os", SYSTEMS), header.get("wine", bool),
                       header.count("loader_fingerprint"), header.count("copy_fingerprint"),
                       header.get("assume_unloadable", bool), header.get("lacks", str),
                       header.get("control_failure", str), tuple(events), ending)
    except json.JSONDecodeError as error:
        is_cut = number == len(lines)
        cause = "the journal is cut off before its ending" if is_cut else f"not JSON: {error.msg}"
        raise InputError(f"{path}:{number}: {cause}") from None
    except InputError as error:
        raise InputError(f"{path}:{number}: {error}") from None
