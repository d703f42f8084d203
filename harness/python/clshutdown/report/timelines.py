"""Packs journals for the page. Cases and subjects share most events, so each distinct one is stored once."""
import json
from typing import Any

from ..stored import Event, Journal, Run, load_journals
from .text import one_line, visible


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


class Timelines:
    def __init__(self) -> None:
        self.events = Pool()
        self.scenarios = Pool()
        self.journals = Pool()
        self._events: dict[Event, int] = {}
        self._loaded: dict[int, dict[str, Journal]] = {}
        self._journals: dict[tuple[int, str], int] = {}

    def number(self, run: Run, name: str) -> int:
        if id(run) not in self._loaded:
            shown = {row.journals[which] for row in run.rows if row.journals
                     for which in (row.shown, *(finding.run for finding in row.findings))}
            self._loaded[id(run)] = load_journals(run, sorted(shown))
        key = id(run), name
        if key not in self._journals:
            self._journals[key] = self.journals.number(self._packed(self._loaded[id(run)][name]))
        return self._journals[key]

    def _event(self, event: Event) -> int:
        if (number := self._events.get(event)) is None:
            number = self._events[event] = self.events.number(
                [event.kind, event.module, event.target, event.thread, int(event.routine),
                 one_line(event.says.strip())])
        return number

    def _packed(self, journal: Journal) -> dict[str, Any]:
        ending = journal.ending
        lanes = [[key, {"name": one_line(module.name), "role": module.role}]
                 for key, module in journal.modules.items() if module.role != "other"]
        return {"scenario": self.scenarios.number({"text": visible(journal.scenario), "lanes": lanes}),
                "events": [self._event(event) for event in journal.events],
                "ending": one_line(ending.says),
                "output": visible(ending.output) + ("\n[cut off]" if ending.output_flooded else "")}
