"""A run's journals."""
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..errors import InputError
from ..export import exported
from .records import built
from .runs import Run

# So many names fit on a command line of Windows.
JOURNALS_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    module: str
    says: str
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
    modules: dict[str, Module]
    events: tuple[Event, ...]
    ending: Ending
    scenario: str = ""  # the case, as a scenario file


# Journals share most of their lines.
@lru_cache(maxsize=65536)
def _event_or_ending(line: str) -> Event | Ending:
    values = json.loads(line)
    return built(Ending, values) if "ending" in values else built(Event, values)


def _journals_in(text: str) -> Iterator[Journal]:
    # Not splitlines(), which also splits at characters that JSON leaves unescaped, such as U+2028.
    lines = iter(text.rstrip("\n").split("\n"))
    for header in map(json.loads, lines):
        events = []
        while isinstance(entry := _event_or_ending(next(lines)), Event):
            events.append(entry)
        yield built(Journal, header, events=tuple(events), ending=entry,
                    modules={module["id"]: built(Module, module) for module in header["modules"]})


def _check_file(run: Run, name: str) -> None:
    """A page is published, so no link may bring a file from elsewhere into it. A pipe would never open."""
    path = run.folder / name
    if not os.path.realpath(path).startswith(os.path.join(os.path.realpath(run.folder), "")):
        raise InputError(f'{run.results_file}: "{name}" is outside the run\'s folder')
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path}: not a regular file")


def load_journals(run: Run, names: Sequence[str]) -> dict[str, Journal]:
    for name in names:
        _check_file(run, name)
    journals: list[Journal] = []
    for start in range(0, len(names), JOURNALS_AT_ONCE):
        options = (f"--journal={name}" for name in names[start:start + JOURNALS_AT_ONCE])
        journals += _journals_in(exported(*options, "--", run.folder))
    return dict(zip(names, journals))
