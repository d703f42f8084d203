"""How a cause is told, in whichever format."""
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from ..stored import Cause, Frame, Stack
from .text import counted, cut, one_line

FRAMES_IN_BRIEF = 3
WIDEST_COLUMN = 60


def standing(cause: Cause) -> str:
    """One of the statuses that a case can have."""
    return "fail" if cause.fails_the_run else "known" if cause.known else "warn"


def word(cause: Cause) -> str:
    return f"known {cause.verdict}" if standing(cause) == "known" else standing(cause)


def other_cases(cause: Cause) -> str:
    return f"and {counted(len(cause.cases) - 1, 'more case')}" if cause.cases[1:] else ""


def place(frame: Frame) -> str:
    if frame.file:
        return PureWindowsPath(frame.file).name + (f":{frame.line}" if frame.line else "")
    return "+".join(filter(None, (frame.library, f"{frame.offset:#x}" if frame.offset else "")))


def _telling_frames(frames: Sequence[Frame]) -> Sequence[Frame]:
    """The subject's innermost, after its call into another library. Failing those, the innermost of all."""
    own = [frame for frame in frames if frame.in_subject]
    if not own:
        return frames[:FRAMES_IN_BRIEF]
    called = frames[:frames.index(own[0])][-1:]
    # A fixture has a name beside that of its file, and its frames say nothing of the subject.
    return [*(frame for frame in called if frame.module == frame.library), *own[:FRAMES_IN_BRIEF]]


def in_brief(stack: Stack) -> Stack:
    return Stack(stack.deed, tuple(replace(frame, function=cut(frame.function, WIDEST_COLUMN))
                                   for frame in _telling_frames(stack.frames)))


def stack_lines(stacks: Iterable[Stack]) -> list[str]:
    rows = [[one_line(text) for text in (stack.deed if at == 0 else "", frame.function or "?", place(frame),
                                         f"({frame.module})" if frame.module else "")]
            for stack in stacks for at, frame in enumerate(stack.frames)]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
