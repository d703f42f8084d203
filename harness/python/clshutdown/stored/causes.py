"""Reads causes. The program alone groups and ranks findings, so it is asked wherever that is needed."""
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..documents import exported, parse, validated
from ..errors import InputError
from .records import built, located


@dataclass(frozen=True)
class Frame:
    function: str
    file: str
    line: int
    module: str
    library: str
    offset: int
    in_subject: bool


@dataclass(frozen=True)
class Stack:
    deed: str
    frames: tuple[Frame, ...]  # the innermost first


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


def _stack(values: dict[str, Any]) -> Stack:
    return built(Stack, values, frames=tuple(built(Frame, one) for one in values["frames"]))


def causes_in(document: dict[str, Any]) -> tuple[Cause, ...]:
    causes = (validated("cause", one) for one in document.get("causes", []))
    return tuple(built(Cause, one, stacks=tuple(map(_stack, one["stacks"]))) for one in causes)


def _exported_causes(*options: str, folders: Sequence[Path]) -> tuple[Cause, ...]:
    text = exported(*options, "--", *folders)
    with located(f"the causes of {folders[0]}"):
        try:
            return causes_in(parse(text))
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON: {error.msg}") from None


def derived_causes(folder: Path) -> tuple[Cause, ...]:
    """Those of a run that stored none."""
    return _exported_causes(folders=[folder])


def merged_causes(folders: Sequence[Path]) -> tuple[Cause, ...]:
    """Those of several runs of one subject. A folder of runs stands for all of them."""
    return _exported_causes("--causes", folders=folders)
