"""Everything that the templates know about a project, each under the name of its property."""
import math
from functools import cached_property

from . import course
from ..errors import UnableError
from .checks import Checks, choose_checks
from .evidence import Evidence
from .mocks import Module, driver_of, layer_of
from .scenario import TEARDOWN_HOOKS
from .work import Work, plan_work

_MOST_RUNS = 1000


class Blueprint:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.case = case = evidence.case
        self.subject = subject = evidence.run.subject
        self.system = evidence.journal.os
        self.windows = self.system == "windows"
        # A static loader older than OpenCL 3.1 must still link.
        self.work: Work = plan_work(case.targets("work"), newest=300 if case.binds("static") else 310)
        self.checks: Checks = choose_checks(evidence, self.work)
        real = [mock for mock in case.drivers + case.layers if mock.has("subject")]
        if len(real) > 1 or (real and any(role.startswith(real[0].id[:-1]) for role in subject.others)):
            raise UnableError("repro cannot write a project for a stack; run the case with one part alone")
        self.drivers = [driver_of(mock, case, self.work, self.checks, subject.driver)
                        for mock in case.drivers]
        self.layers = [layer_of(mock, case, self.work, self.checks, subject.layer) for mock in case.layers]
        self.vendors: Module | None = next((one for one in self.mocks if one.has("subject")), None)
        self.is_real = bool(self.vendors and self.vendors.is_real)
        self.fault = self.vendors.fault if self.vendors else ""
        self.platform = evidence.number("--platform") if case.vendors == "driver1" else 0
        self.device = evidence.number("--device") if case.vendors == "driver1" else 0
        self.moments = {moment for _, moment in case.order}
        self.ordered_lines = course.ordered_lines(case)
        self.other_lines = course.other_lines(case, self.work)
        self.statuses = course.planned_statuses(case)

    @cached_property
    def mocks(self) -> list[Module]:
        return self.drivers + self.layers

    @cached_property
    def uses_loader(self) -> bool:
        return "loader" in self.case.loaders or (bool(self.case.loaders) and self.case.copy == "subject")

    @cached_property
    def given(self) -> list[str]:
        """The CMake variables without which the project cannot be configured."""
        wanted = {"LOADER": self.uses_loader, "STATIC_LOADER": self.case.binds("static"),
                  "OLD_LOADER": "loader-copy" in self.case.loaders and self.case.copy == "outdated",
                  "DRIVER": self.is_real and self.case.vendors == "driver1",
                  "LAYER": self.is_real and self.case.vendors == "layer1"}
        return [name for name, is_wanted in wanted.items() if is_wanted]

    @cached_property
    def may_skip(self) -> bool:
        return self.work.has("launch_long") or (self.case.binds("direct") and self.case.does("close loader"))

    @cached_property
    def timeout(self) -> int:
        if self.evidence.launcher:
            return 300
        # Wine may first have to make its prefix.
        return 60 if self.is_real or self.windows else 10

    @cached_property
    def runs(self) -> int:
        """Enough to see an intermittent finding again 99 times in 100."""
        row = self.evidence.row
        if self.evidence.findings and 0 < row.worst_runs < row.runs:
            return min(math.ceil(5 * row.runs / row.worst_runs), _MOST_RUNS)
        return 20 if self.evidence.findings and self.case.does("start busy thread") else 1

    @cached_property
    def cycles(self) -> int:
        """How often the process is measured. Fewer than five counts show no growth."""
        counts = [event for event in self.evidence.journal.events if event.kind == "measured"]
        return max(5, sum(1 for event in counts if event.own.get("resource") == "handles"))

    @cached_property
    def closes(self) -> bool:
        return self.case.does("close", "close loader")

    @cached_property
    def opens(self) -> bool:
        return self.case.does("open") or self.case.binds("opened", "direct")

    @cached_property
    def asks_mapped(self) -> bool:
        return (self.windows or self.closes or self.case.vendors == "layer1" or self.case.binds("via")
                or any(not self.case.is_loaded_with_host(name) for name in self.case.targets("call")))

    @cached_property
    def names_code(self) -> bool:
        """Whether it must be known whose code an address is. A client that links one of two loaders can be
        bound to the other."""
        return (len(self.case.loaders) > 1 and self.case.binds("linked")) or self.watches_finalising or (
            self.is_real or bool(self.checks.leftovers and self.evidence.journal.assume_unloadable))

    @cached_property
    def threads(self) -> bool:
        verbs = ("start thread", "start busy thread", "finish thread")
        return self.case.does(*verbs) or self.work.has("race_first_calls")

    @cached_property
    def starts_threads(self) -> bool:
        return self.threads or any(driver.has("thread") for driver in self.drivers)

    @cached_property
    def sleeps(self) -> bool:
        return self.starts_threads or self.fault.startswith(("hangs-", "hides-")) or (
            self.fault == "leaves-a-thread")

    @cached_property
    def stalls(self) -> set[str]:
        points = {step.verb.split()[-1] for step in self.case.steps if step.verb.startswith("stall")}
        return points | ({"initialisation"} if self.work.has("race_first_calls") else set())

    @cached_property
    def reentrant(self) -> bool:
        return any(mock.has("reentrant") for mock in self.mocks)

    @cached_property
    def counts_errors(self) -> bool:
        return self.case.does("report errors", "report errors except -59")

    @cached_property
    def checks_parents(self) -> bool:
        return any("release_context" in self.case.served_by(client) for client in self.case.clients)

    @cached_property
    def client_fault(self) -> str:
        """How a line about the client's own mistake begins."""
        is_judged = self.checks("releases-arrive") and "releases-arrive" not in self.case.expects
        return "FAIL" if is_judged else "note"

    @cached_property
    def watches_finalising(self) -> bool:
        return "finalised" in self.moments or self.checks("layer-ends-in-deinit") or self.may_vanish

    @cached_property
    def may_vanish(self) -> bool:
        """Windows ends an exiting process on the spot if it waits for a lock that a killed thread holds."""
        findings = self.evidence.findings
        has_vanished = any(finding.kind == "vanished" for finding in findings)
        return has_vanished or (self.windows and not findings and (self.threads or self.is_real))

    @cached_property
    def finds_late_writes(self) -> bool:
        has_written = any(event.kind == "wrote-freed" for event in self.evidence.journal.events)
        may_write = not self.evidence.findings and (self.tears_down or self.threads or self.is_real)
        return self.checks.poison and not self.windows and (has_written or may_write)

    @cached_property
    def hears_drivers(self) -> bool:
        """Whether the mock drivers report their answers, to be compared with the loader's."""
        return self.case.vendors != "driver1" and self.checks(
            "late-call-answers", "releases-arrive", "legacy-termination")

    @cached_property
    def tells_drivers(self) -> bool:
        """Whether clients tell a mock driver that its platform was listed."""
        has_malformed = any(driver.is_malformed or driver.is_half_icd2 for driver in self.drivers)
        return self.case.vendors != "driver1" and bool(self.drivers) and (
            self.checks("unloadable-driver-unloads", "dispatch-data-set", "valid-driver-listed")
            or any(driver.stays_because for driver in self.drivers)
            or (self.checks("malformed-driver-ignored") and has_malformed))

    @cached_property
    def follows_calls(self) -> bool:
        """Whether a check must know which call a thread is in."""
        return self.hears_drivers or self.checks(
            "no-unload-during-exit", "missing-entry-is-stub", "layer-ends-in-deinit", "dispatch-data-set")

    @cached_property
    def follows_closes(self) -> bool:
        return self.checks(
            "no-unload-during-exit", "layer-ends-in-deinit", "unloadable-driver-unloads", "layers-end-first"
        ) or any(mock.stays_because for mock in self.mocks) or (self.windows and self.is_real)

    @cached_property
    def mutes(self) -> bool:
        """A busy thread would flood the output, and a forked child is judged by its status alone."""
        return self.case.does("start busy thread", "fork")

    @cached_property
    def tears_down(self) -> bool:
        return any(hook in TEARDOWN_HOOKS for client in self.case.clients for hook in client.hooks)

    @cached_property
    def has_thread_state(self) -> bool:
        return self.follows_calls or self.follows_closes or self.tears_down or self.mutes or self.threads or (
            self.tells_drivers and self.checks("valid-driver-listed"))

    @cached_property
    def notes_icd2(self) -> bool:
        return self.checks("missing-entry-is-stub") or any(driver.is_half_icd2 for driver in self.drivers)
