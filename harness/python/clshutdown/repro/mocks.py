"""The mock drivers and layers of a project: how much of OpenCL each needs, and what it may be spared."""
from dataclasses import dataclass

from ..errors import UnableError
from ..stored import Part
from .checks import Checks
from .entries import LACKED, Entry, exported_entries
from .scenario import Case, Mock
from .work import Work

_FAULTS = {
    "driver": """crashes-on-late-release uses-freed-state hangs-on-late-release hangs-on-pending-work
        crashes-on-leaks hides-a-worker-crash aborts-in-forked-child drops-late-work stale-root-device
        ignores-second-set bare-events half-tagged leaves-a-thread leaves-a-signal-handler
        leaves-a-thread-exit-handler leaves-an-exit-handler leaks-memory leaks-a-handle
        resets-sigpipe""".split(),
    "layer": "crashes-in-deinit calls-from-destructor leaves-a-thread-exit-handler".split(),
}
_HALF_ICD2 = ("first-tag-only", "second-tag-only", "no-set-function", "no-address-function")
_MALFORMED = ("no-platform-function", "no-khr-icd", "no-suffix", "not-a-driver")
_MAY_BE_LEFT_OUT = ("no-platforms", "refuses-set", "refuses-second-set", "non-icd", "empty-file", "crlf-file",
                    "missing-library", "subject", *_HALF_ICD2, *_MALFORMED)


@dataclass(frozen=True)
class Module(Mock):
    is_real: bool  # the vendor's own library, which the project is given
    fault: str
    entries: tuple[Entry, ...]
    stays_because: str  # why the loader must not unload it, where that is checked

    @property
    def is_built(self) -> bool:
        return not self.is_real and not self.has("missing-library", "empty-file")

    @property
    def platforms(self) -> int:
        return 0 if self.has("no-platforms") else 2 if self.has("two-platforms") else 1

    @property
    def is_malformed(self) -> bool:
        return self.has(*_MALFORMED)

    @property
    def is_half_icd2(self) -> bool:
        return self.has(*_HALF_ICD2)

    @property
    def must_be_listed(self) -> bool:
        return not self.has(*_MAY_BE_LEFT_OUT)

    @property
    def consents(self) -> bool:
        return _consents(self)


def _consents(driver: Mock) -> bool:
    return driver.has("unloadable") and not driver.has("answers-false") and not (
        driver.has("two-platforms") and driver.has("second-platform-resident"))


def _stand_in(kind: str, mock: Mock, part: Part | None) -> tuple[bool, str]:
    """Whether a real library stands in the mock's place, and if not the mock's seeded fault."""
    if not mock.has("subject") or not part:
        return False, ""
    name, _, fault = part.name.partition(":")
    if name != "mock":
        return True, ""
    if fault and fault not in _FAULTS[kind]:
        raise UnableError(f'repro cannot write a mock {kind} with the fault "{fault}"')
    return False, fault


def _switch(checks: Checks) -> str:
    if checks("legacy-termination"):
        return "OCL_ICD_FORCE_LEGACY_TERMINATION is set"
    return "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING is set" if checks("unloading-switch-holds") else ""


def _entries(work: Work, *always: str) -> list[Entry]:
    return sorted({*work.entries, *(exported_entries()[name] for name in always)}, key=lambda one: one.slot)


def driver_of(mock: Mock, case: Case, work: Work, checks: Checks, part: Part | None) -> Module:
    # Loaders make these calls of their own accord.
    always = ["clGetPlatformInfo", "clGetDeviceIDs", "clGetExtensionFunctionAddress"]
    if checks("driver-is-well-formed"):
        always += ["clCreateContext", "clReleaseContext"]
    entries = [entry for entry in _entries(work, *always)
               if entry.name not in ("clGetPlatformIDs", "clUnloadCompiler")
               and not (mock.has("lacks-entries") and entry.name in LACKED)
               and not (mock.has("old-table") and entry.since > 120)]
    traits = (*mock.traits, "icd2", "unloadable") if mock.has("subject") else mock.traits
    is_loaders = not mock.has("subject") and all(client.source != mock.id for client in case.clients)
    stays = _switch(checks) if is_loaders else ""
    if is_loaders and checks("resident-driver-stays") and not _consents(mock):
        stays = "it has not agreed to that"
    return Module(mock.id, traits, *_stand_in("driver", mock, part), (*entries, *work.extensions), stays)


def layer_of(mock: Mock, case: Case, work: Work, checks: Checks, part: Part | None) -> Module:
    # A loader passes on by itself what a layer leaves out, so the rest is needed only where it may break.
    is_entered = checks.poison or case.does("stall in layer")
    entries = _entries(work, "clGetPlatformInfo") if is_entered else [exported_entries()["clGetPlatformIDs"]]
    return Module(mock.id, mock.traits, *_stand_in("layer", mock, part), tuple(entries), _switch(checks))
