"""The OpenCL entry points, read from the table that the fixtures are built from."""
import functools
import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import UnableError

_ROW = re.compile(r"^CLSHUTDOWN_ENTRY\((\d+), (\d+), (\w+), ([^,]+), (\w+), \((.*)\), \(([\w, ]*)\)\)$", re.M)
_BITFIELDS = {"cl_command_queue_properties", "cl_device_type", "cl_map_flags", "cl_mem_flags",
              "cl_mem_migration_flags", "cl_svm_mem_flags"}
_HELD = {"cl_platform_id": "platform", "cl_device_id": "device", "cl_context": "context",
         "cl_command_queue": "queue", "cl_mem": "buffer", "cl_program": "program", "cl_kernel": "kernel",
         "cl_event": "event", "cl_sampler": "sampler"}
_POINTERS = {"const cl_device_id*": "&o->device", "const cl_event*": "&o->event", "cl_int*": "&code",
             "const char*": '"clPingMOCK"'}

OBJECT_TYPES = {name: kind for kind, name in _HELD.items()}
LACKED = ("clSetContextDestructorCallback", "clCreateBufferWithProperties", "clSVMAlloc", "clSVMFree")
ANSWERED_BY_LOADER = ("clGetPlatformIDs", "clUnloadCompiler", "clGetExtensionFunctionAddress",
                      "clGetExtensionFunctionAddressForPlatform")


@dataclass(frozen=True)
class Entry:
    slot: int
    since: int
    result: str  # STATUS, OBJECT, POINTER or NOTHING
    type: str
    name: str
    parameters: str
    arguments: str

    @property
    def parameter_types(self) -> list[str]:
        declarations = re.sub(r"\([^()]*\)", "", self.parameters).split(", ") if self.arguments else []
        return [one.rsplit(" ", 1)[0] if " " in one.strip() else "callback" for one in declarations]

    def declaration(self, names: str = "") -> str:
        """With `names` in place of the table's numbered parameter names."""
        parameters = re.sub(r"\)\([^()]*\)", _without_names, self.parameters)
        for number, name in enumerate(names.split()):
            parameters = re.sub(rf"\ba{number}\b", name, parameters)
        return f"{self.type} CL_API_CALL {self.name}({parameters})"

    @property
    def stdcall_name(self) -> str:
        return f"{self.name}@{sum(8 if kind in _BITFIELDS else 4 for kind in self.parameter_types)}"

    @property
    def trial(self) -> str:
        """A statement that calls `f` with the objects that a client holds, and trivial values otherwise."""
        call = f"f({', '.join(map(_trivial_argument, self.parameter_types))})"
        kept = {"STATUS": "code = ", "OBJECT": "made = ", "POINTER": "code = NO_CODE; made = ",
                "NOTHING": "code = NO_CODE; "}
        return kept[self.result] + call


def _without_names(callbacks_parameters: re.Match[str]) -> str:
    return re.sub(r" \w+(?=[,)])", "", callbacks_parameters[0])


def _trivial_argument(kind: str) -> str:
    if kind in _HELD:
        return f"o->{_HELD[kind]}"
    is_unsigned = re.fullmatch(r"cl_\w+", kind) and kind not in _BITFIELDS | {"cl_int", "cl_GLint"}
    return _POINTERS.get(kind, "1" if is_unsigned else "0")


# The second has no slot: it goes straight to the driver.
EXTENSIONS = (Entry(90, 0, "STATUS", "cl_int", "clRetainDeviceEXT", "cl_device_id a0", "a0"),
              Entry(-1, 0, "STATUS", "cl_int", "clPingMOCK", "cl_context a0", "a0"))


@functools.cache
def exported_entries() -> dict[str, Entry]:
    python = Path(__file__).resolve().parents[2]
    installed = python.parent.parent.parent / "include" / "clshutdown"
    for folder in (python.parent.parent / "fixtures" / "protocol", installed):
        if (table := folder / "entry_points.inc").is_file():
            rows = _ROW.findall(table.read_text(encoding="utf-8"))
            return {row[4]: Entry(int(row[0]), int(row[1]), *row[2:]) for row in rows}
    raise UnableError(f"{installed / 'entry_points.inc'} is missing from the installation")
