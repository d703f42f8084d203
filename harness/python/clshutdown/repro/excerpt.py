"""The part of a journal that a project's README quotes."""
from .evidence import Evidence
from .quoting import printable

_BEFORE = 10
_AFTER = 4


def excerpt(evidence: Evidence) -> list[str]:
    """The events around the first finding, or the last ones if there is none."""
    journal = evidence.journal
    marked = evidence.findings[0].event if evidence.findings else None
    centre = len(journal.events) - 1 - _AFTER if marked is None else marked
    shown = list(enumerate(journal.events))[max(centre - _BEFORE, 0):centre + _AFTER + 1]
    names = [printable(journal.modules[event.module].name) if event.module in journal.modules else "-"
             for _, event in shown]
    width = max(map(len, names), default=0)
    return [f"{'>' if at == marked else ' '} {at:4} {name:{width}}  {printable(event.says)}"
            for (at, event), name in zip(shown, names)]
