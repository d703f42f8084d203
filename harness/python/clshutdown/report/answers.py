"""How the answers are told."""
from ..stored import Answer
from .text import counted

SURVIVES = "survives"
MAY_CLAIM = "may claim cl_khr_icd_unloadable"

_CLAIMS = {"no": "{} may not claim cl_khr_icd_unloadable", "yes": "{} may claim cl_khr_icd_unloadable",
           "unknown": "it is not known whether {} may claim cl_khr_icd_unloadable"}


def claim_words(answer: Answer) -> str:
    return _CLAIMS[answer.answer].format(answer.about)


def grounds(answer: Answer) -> list[str]:
    """What stands behind a yes, or in the way of one."""
    if answer.answer != "yes" or not answer.cases:
        return answer.reasons
    return [f"{counted(answer.cases, 'case')}, {counted(answer.schedules, 'schedule')}", *answer.reasons]


def answer_line(answer: Answer) -> str:
    reasons = f": {'; '.join(grounds(answer))}" if grounds(answer) else ""
    if answer.id:
        return f"{answer.question}, {answer.about}: {answer.answer} ({answer.shown_by})"
    if answer.question == MAY_CLAIM:
        return claim_words(answer) + reasons
    if answer.question == SURVIVES:
        return f"{answer.question} {answer.about}? {answer.answer}{reasons}"
    return f"{answer.about} {answer.question}? {answer.answer}{reasons}"
