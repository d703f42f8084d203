"""Reads a journal."""
import json
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..documents import exported, is_current, parse, read_text, validated
from ..errors import InputError
from .records import built
from .runs import Run, path_in

LARGEST_JOURNAL_MIB = 128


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


# Journals share most of their lines, and checking one takes longer than parsing it.
@lru_cache(maxsize=65536)
def _event_or_ending(line: str) -> Event | Ending:
    values = parse(line)
    if "ending" in values:
        return built(Ending, validated("ending", values))
    return built(Event, validated("event", values), own=values)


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
    return built(Journal, header, path=path, events=tuple(events), ending=ending,
                 modules={module["id"]: built(Module, module) for module in header["modules"]})


def load_journal(run: Run, name: str) -> Journal:
    path = path_in(run, name)
    journal = (_journal(path, read_text(path, LARGEST_JOURNAL_MIB))
               or _journal(path, exported(f"--journal={name}", "--", run.folder)))
    if not journal:
        raise InputError(f"{path}: CLSHUTDOWN_PROGRAM names another version of clshutdown")
    return journal
