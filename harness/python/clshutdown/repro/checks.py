"""Which rules a project checks, and what it must watch in order to check them."""
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import UnableError
from ..stored import Finding
from .evidence import Evidence
from .scenario import LEGACY_SWITCH, NO_UNLOADING_SWITCH, TEARDOWN_HOOKS, Case
from .work import Work

RESOURCES = {"heap": "heap-blocks", "thread": "threads", "handle": "handles", "mapping": "mappings"}
LEFTOVERS = ("thread", "signal-handler", "thread-exit-handler", "exit-handler")


def _closes(case: Case) -> bool:
    return case.does("close", "close loader")


def _sees_drivers(case: Case) -> bool:
    return case.vendors != "driver1"


def _calls_late(case: Case) -> bool:
    return any(hook in (*TEARDOWN_HOOKS, "thread") for client in case.clients for hook in client.hooks)


# Every rule that a project can check, and whether a case can break it.
_APPLIES: dict[str, Callable[[Case, Work], bool]] = {
    "ends-cleanly": lambda case, work: True,
    "no-call-into-dead-code": lambda case, work: True,
    "checker-is-quiet": lambda case, work: False,
    "work-is-right": lambda case, work: work.has("clEnqueueReadBuffer"),
    "no-unload-during-exit": lambda case, work: not case.binds("direct"),
    "resident-driver-stays": lambda case, work: _closes(case) and _sees_drivers(case),
    "unloadable-driver-unloads": lambda case, work: (
        _closes(case) and _sees_drivers(case) and case.copy == "subject"
        and not {LEGACY_SWITCH, NO_UNLOADING_SWITCH} & case.variables.keys()),
    "legacy-termination": lambda case, work: case.is_switched_on(LEGACY_SWITCH),
    "unloading-switch-holds": lambda case, work: case.is_switched_on(NO_UNLOADING_SWITCH),
    "reload-leaks-nothing": lambda case, work: (
        case.does("measure") and not case.vendors and LEGACY_SWITCH not in case.variables),
    "late-call-answers": lambda case, work: _calls_late(case) and _sees_drivers(case),
    "missing-entry-is-stub": lambda case, work: bool(case.drivers) and all(
        driver.has("icd2") and driver.has("lacks-entries") for driver in case.drivers),
    "releases-arrive": lambda case, work: _sees_drivers(case) and any(
        routine.startswith("release_") for routine in work.routines),
    "layers-end-first": lambda case, work: bool(case.layers),
    "layer-ends-in-deinit": lambda case, work: case.vendors == "layer1" and len(case.layers) > 1,
    "dispatch-data-set": lambda case, work: any(driver.has("icd2") for driver in case.drivers),
    "malformed-driver-ignored": lambda case, work: _sees_drivers(case),
    "valid-driver-listed": lambda case, work: len(case.drivers) > 1,
    "starts-once": lambda case, work: work.has("race_first_calls"),
    "icd-entry-points-hidden": lambda case, work: work.has("look_up_icd_functions"),
    "driver-is-well-formed": lambda case, work: case.binds("direct"),
    "objects-carry-dispatch-data": lambda case, work: case.binds("direct"),
    "unloadable-claim-holds": lambda case, work: bool(case.vendors) and _closes(case),
    "host-signals-stay": lambda case, work: case.does("check sigpipe"),
}

# Rules that a project checks as part of another.
_CHECKED_AS = {"layers-end-once": "layers-end-first", "layers-end-while-alive": "layers-end-first",
               "driver-reload-leaks-nothing": "unloadable-claim-holds",
               "reload-closes-handles": "reload-leaks-nothing"}


@dataclass(frozen=True)
class Checks:
    rules: tuple[str, ...]
    poison: bool
    resources: tuple[str, ...]
    leftovers: tuple[str, ...]
    refuses_crash_handlers: bool
    checker_reports: tuple[tuple[str, str], ...]  # the kind of error, and the function

    def __call__(self, *rules: str) -> bool:
        return any(rule in self.rules for rule in rules)


def _check_for(finding: Finding) -> str:
    return _CHECKED_AS.get(finding.rule, finding.rule)


def _can_check(finding: Finding, case: Case) -> bool:
    if finding.kind == "left-mapped" and any(layer.has("fails-init") for layer in case.layers):
        return False
    return _check_for(finding) in _APPLIES and finding.kind != "legacy-despite-switch"


def _rules(evidence: Evidence, work: Work) -> tuple[str, ...]:
    broken = [_check_for(finding) for finding in evidence.findings]
    if broken and not any(_can_check(finding, evidence.case) for finding in evidence.findings):
        raise UnableError(f'repro cannot check this breach of "{broken[0]}" outside the suite')
    return tuple(rule for rule, applies in _APPLIES.items()
                 if (rule in ("ends-cleanly", *broken) if broken else applies(evidence.case, work)))


def _resources(evidence: Evidence, rules: tuple[str, ...]) -> tuple[str, ...]:
    case = evidence.case
    is_drivers = "unloadable-claim-holds" in rules and case.binds("direct")
    if not case.does("measure") or not (is_drivers or "reload-leaks-nothing" in rules):
        return ()
    lost = {name for one in evidence.findings if one.kind == "leak" for name in one.details}
    return tuple(resource for resource, name in RESOURCES.items() if name in lost or not evidence.findings)


def _leftovers(evidence: Evidence, rules: tuple[str, ...]) -> tuple[str, ...]:
    if "unloadable-claim-holds" not in rules:
        return ()
    seen = {event.own.get("what", event.kind) for event in evidence.journal.events
            if event.kind in ("leftover", "pinned")}
    return tuple(kind for kind in (*LEFTOVERS, "pinned") if kind in seen) if evidence.findings else LEFTOVERS


def _refuses_crash_handlers(evidence: Evidence) -> bool:
    """On Linux a vendor's own signal handler can hide a crash from the exit status."""
    if evidence.journal.os != "linux" or not evidence.case.vendors:
        return False
    uses_faults = any(event.kind == "fault-handled" for event in evidence.journal.events)
    is_hidden = any(one.kind == "vanished" or one.details.get("hidden") == "true"
                    for one in evidence.findings)
    if is_hidden and uses_faults:
        raise UnableError("the subject hides this crash among faults that it handles on purpose, and a "
                          "stand-alone program cannot tell them apart; use \"clshutdown debug\"")
    return is_hidden or not (evidence.findings or uses_faults)


def choose_checks(evidence: Evidence, work: Work) -> Checks:
    """The rules that were broken; if none was, every rule that the case could break."""
    rules = _rules(evidence, work)
    resources = _resources(evidence, rules)
    reports = [(finding.details.get("error", ""), finding.details.get("function", ""))
               for finding in evidence.findings if finding.kind == "checker-report"]
    # Freed memory that is used without a crash shows as a wrong answer.
    may_use_freed = {"ends-cleanly", "no-call-into-dead-code", "late-call-answers", "layers-end-first",
                     "work-is-right"}
    poison = not evidence.findings or any(_check_for(one) in may_use_freed for one in evidence.findings)
    # Counting the heap relies on it; a memory checker must see the real free.
    poison = (poison and not reports) or "heap" in resources
    return Checks(rules, poison, resources, _leftovers(evidence, rules), _refuses_crash_handlers(evidence),
                  tuple(reports))
