"""The routines of work.h: which others each one needs, and which entry points it calls."""
from collections.abc import Iterable
from dataclasses import dataclass

from .entries import EXTENSIONS, Entry, exported_entries

# Children come before their parents.
RELEASES = {"sampler": "clReleaseSampler", "event": "clReleaseEvent", "kernel": "clReleaseKernel",
            "program": "clReleaseProgram", "buffer": "clReleaseMemObject", "queue": "clReleaseCommandQueue",
            "context": "clReleaseContext", "device": "clReleaseDevice"}

ROUTINES = {
    "enumerate": "",
    "race_first_calls": "",
    "create_device": "clGetDeviceIDs",
    "query_device": "create_device clGetDeviceInfo",
    "identify": "create_device clGetPlatformInfo clGetDeviceInfo",
    "create_context": "create_device clCreateContext",
    "create_queue": "create_context clCreateCommandQueue",
    "create_buffer": "create_context clCreateBuffer",
    "create_sampler": "create_context clCreateSampler",
    "create_program": "create_context clCreateProgramWithSource clBuildProgram",
    "create_kernel": "create_program clCreateKernel",
    "build_new_kernel": "create_kernel release_kernel release_program",
    "enqueue": "create_queue create_buffer create_kernel release_event clSetKernelArg clEnqueueNDRangeKernel",
    "launch": "enqueue clFlush",
    "create_event": "launch",
    "launch_blocked": "enqueue clCreateUserEvent",
    "launch_long": "launch clFinish clGetEventInfo",
    "set_callback": "create_event clSetEventCallback",
    "finish": "create_queue clFinish",
    "release_all": "",
    "call_every_entry": "",
    "fetch_extensions": "create_context clGetExtensionFunctionAddressForPlatform",
    "call_extensions": "",
    "look_up_icd_functions": "clGetExtensionFunctionAddress clGetExtensionFunctionAddressForPlatform",
    "set_dispatch_data": "",
} | {f"release_{kind}": entry for kind, entry in RELEASES.items()}


@dataclass(frozen=True)
class Work:
    routines: frozenset[str]
    objects: tuple[str, ...]  # children first
    called: tuple[Entry, ...]  # by the routines, which a linked client imports
    tried: tuple[Entry, ...]  # by name, and looked up one by one

    def has(self, *routines: str) -> bool:
        return not self.routines.isdisjoint(routines)

    @property
    def extensions(self) -> tuple[Entry, ...]:
        return EXTENSIONS if self.has("fetch_extensions", "call_extensions") else ()

    @property
    def entries(self) -> list[Entry]:
        return sorted({*self.called, *self.tried}, key=lambda entry: entry.slot)


def _closure(names: Iterable[str]) -> set[str]:
    return {needed for name in names for needed in {name} | _closure(ROUTINES.get(name, "").split())}


def plan_work(routines: Iterable[str], newest: int) -> Work:
    """`newest` is the last OpenCL version whose entry points the clients can name."""
    names = _closure(routines) | {"clGetPlatformIDs"}
    if {"finish", "enqueue"} <= names:
        names.add("clEnqueueReadBuffer")
    if {"finish", "launch_blocked"} <= names:
        names.add("clSetUserEventStatus")
    entries = exported_entries().values()
    tried = tuple(entry for entry in entries
                  if entry.since <= newest and names & {"call_every_entry", f"call_{entry.name}"})
    made = {"event" if name == "enqueue" else name.removeprefix("create_") for name in names}
    if "release_all" in names:
        names |= _closure(f"release_{kind}" for kind in RELEASES if kind in made)
    passes_all = bool(tried) or "call_extensions" in names or "set_dispatch_data" in names
    objects = tuple(kind for kind in RELEASES if passes_all or kind in made or f"release_{kind}" in names)
    return Work(frozenset(names), objects, tuple(entry for entry in entries if entry.name in names), tried)
