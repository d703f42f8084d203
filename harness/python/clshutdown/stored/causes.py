"""A cause and its stacks."""
from dataclasses import dataclass
from typing import Any

from .records import built


@dataclass(frozen=True)
class Frame:
    function: str
    file: str
    place: str
    module: str
    in_subject: bool


@dataclass(frozen=True)
class Stack:
    deed: str
    frames: tuple[Frame, ...]  # the innermost first
    brief: tuple[Frame, ...]


@dataclass(frozen=True)
class Cause:
    id: str
    level: str
    party: str
    rule: str
    verdict: str
    message: str
    remedy: str
    cases: list[str]  # the smallest first
    stacks: tuple[Stack, ...]  # of the smallest
    again: str
    known: str  # the baseline's reason, if it lists every one of its findings
    fails_the_run: bool
    presence: list[str]  # in each subject of the report: present, absent or unchecked


def _stack(values: dict[str, Any]) -> Stack:
    frames, brief = (tuple(built(Frame, one) for one in values[key]) for key in ("frames", "brief"))
    return Stack(values["deed"], frames, brief)


def read_cause(values: dict[str, Any]) -> Cause:
    return built(Cause, values, stacks=tuple(map(_stack, values["stacks"])))
