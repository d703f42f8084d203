"""Fail if a file includes from a folder that its own may not use."""

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
PROTOCOL = {"protocol"}
TABLES = PROTOCOL | {"faults"}
# Each part of the harness may use those before it.
HARNESS = ["text", "system", "journal", "rules", "diagnosis", "scenario", "verdict", "engine", "results",
           "wording", "storage", "baseline", "explorer", "reproducer", "cli"]
# Journals and rules come before scenarios, and of the judge only this file may see one.
SEES_THE_CASE = "harness/verdict/confirmation.cpp"
ALLOWED: dict[str, set[str]] = {
    "fixtures/protocol": PROTOCOL,
    "fixtures/runtime_loader": set(),
    "fixtures/probe": PROTOCOL | {"probe"},
    "fixtures/client": PROTOCOL | {"client", "runtime_loader"},
    "mock_icd/faults": PROTOCOL | {"faults"},
    "mock_icd/driver": PROTOCOL | {"driver", "faults"},
    "mock_icd/layer": PROTOCOL | {"layer", "faults"},
    "mock_icd/library": PROTOCOL | {"library", "faults", "runtime_loader"},
    "mock_icd/loader": PROTOCOL | {"loader", "faults"},
    **{f"harness/{part}": TABLES | set(HARNESS[:place + 1]) for place, part in enumerate(HARNESS)},
    "suites": TABLES | set(HARNESS) - {"cli"},
    "ci/tests": TABLES | set(HARNESS) - {"cli"},
}


def violations() -> Iterator[str]:
    sources = (path for top in ("fixtures", "harness", "mock_icd", "suites", "ci/tests")
               for path in sorted((ROOT / top).rglob("*.[ch]*")) if path.suffix in (".cpp", ".hpp", ".h"))
    for path in sources:
        name = path.relative_to(ROOT).as_posix()
        allowed = {part for folder in ALLOWED if name.startswith(folder + "/") for part in ALLOWED[folder]}
        if name.startswith("harness/verdict/") and name != SEES_THE_CASE:
            allowed.remove("scenario")
        for number, line in enumerate(path.read_text().splitlines(), 1):
            match = re.match(r'#include "([^/"]+)/', line)
            if match and match[1] not in allowed:
                yield f"{name}:{number}: this file may not include from {match[1]}/"
            if name.startswith("harness/") and re.match(r'#include (<CL/|"protocol/opencl)', line):
                yield f"{name}:{number}: the harness never uses OpenCL"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
