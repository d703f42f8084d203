"""What the runs of one driver or layer say to its vendor."""
from collections.abc import Sequence

from ..stored import Answer, Run
from .subjects import assumes_unloadable

SURVIVES = "survives"
MAY_CLAIM = "may claim cl_khr_icd_unloadable"

_WORST_FIRST = ("no", "unknown", "yes")
_CLAIMS = {"no": "{} may not claim cl_khr_icd_unloadable", "yes": "{} may claim cl_khr_icd_unloadable",
           "unknown": "it is not known whether {} may claim cl_khr_icd_unloadable"}


def merged_answers(runs: Sequence[Run]) -> list[Answer]:
    """Where runs disagree, the worst answer stands. The worst come first."""
    worst: dict[tuple[str, str], Answer] = {}
    given = [one for run in runs for one in run.answers]
    for one in sorted(given, key=lambda one: _WORST_FIRST.index(one.answer)):
        worst.setdefault((one.question, one.about), one)
    if assumes_unloadable(runs[0]) and not any(one.question == MAY_CLAIM for one in given):
        return [Answer(MAY_CLAIM, "the driver", "unknown", ["only one run of every case can say"]),
                *worst.values()]
    return list(worst.values())


def claim_words(answer: Answer) -> str:
    return _CLAIMS[answer.answer].format(answer.about)


def answer_line(answer: Answer) -> str:
    reasons = f": {'; '.join(answer.reasons)}" if answer.reasons else ""
    if answer.question == MAY_CLAIM:
        return claim_words(answer) + reasons
    return f"{answer.question} {answer.about}? {answer.answer}{reasons}"
