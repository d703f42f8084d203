"""Packs journals for the page. Cases and subjects share most events, so each distinct one is stored once."""
import json
from typing import Any

from ..stored import Ending, Event, Journal, Run, load_journal
from .text import counted, one_line, visible

_ROUTINE = frozenset({
    "bound", "call-began", "hook-ended", "icd2-asked", "layer-seen", "measured", "object-destroyed",
    "object-seen", "platform-seen", "platforms-given", "platforms-listed", "unloadable-asked"})
# The flag of these says that the call came after the module's end.
_ROUTINE_UNLESS_LATE = frozenset({"driver-called", "layer-called"})
_SIGNALS = {4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV",
            13: "SIGPIPE", 15: "SIGTERM"}  # Linux's numbers, which the signal module need not share


class Pool:
    """Numbers distinct JSON values in the order in which they are first seen."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._numbers: dict[str, int] = {}

    def number(self, value: Any) -> int:
        number = self._numbers.setdefault(json.dumps(value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def _is_routine(event: Event) -> bool:
    if event.kind == "call-ended":
        return event.code == 0
    if event.kind == "result-checked":
        return event.flag
    return event.kind in _ROUTINE or (event.kind in _ROUTINE_UNLESS_LATE and not event.flag)


def _how_it_ended(ending: Ending) -> str:
    status = f"{ending.status & 0xffffffff:#x}" if abs(ending.status) > 0xffff else ending.status
    sentences = {"exited": f"exited with status {status}",
                 "signalled": f"died of {_SIGNALS.get(ending.status, f'signal {status}')}",
                 "hung": "hung, and was killed", "not-started": "was not started"}
    parts = [f"The process {sentences.get(ending.how, ending.how)}"]
    if ending.journal_flooded:
        parts.append("its journal overflowed")
    if ending.strays:
        parts.append(f"{counted(ending.strays, 'stray')} had to be killed")
    return one_line("; ".join(parts))


class Timelines:
    def __init__(self) -> None:
        self.events = Pool()
        self.scenarios = Pool()
        self.journals = Pool()
        self._events: dict[Event, int] = {}
        self._journals: dict[tuple[int, str], int] = {}

    def number(self, run: Run, name: str) -> int:
        key = id(run), name
        if key not in self._journals:
            self._journals[key] = self.journals.number(self._packed(load_journal(run, name)))
        return self._journals[key]

    def _event(self, event: Event) -> int:
        if (number := self._events.get(event)) is None:
            number = self._events[event] = self.events.number(
                [event.kind, event.module, event.target, event.thread, int(_is_routine(event)),
                 one_line(event.says.strip())])
        return number

    def _packed(self, journal: Journal) -> dict[str, Any]:
        ending = journal.ending
        lanes = [[module, one_line(name)] for module, name in journal.modules.items()]
        return {"scenario": self.scenarios.number({"text": visible(journal.scenario), "lanes": lanes}),
                "events": [self._event(event) for event in journal.events],
                "ending": _how_it_ended(ending),
                "output": visible(ending.output) + ("\n[cut off]" if ending.output_flooded else "")}
