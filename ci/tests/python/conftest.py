"""Gives the tests the built program, the source tree's Python package, and made-up runs."""
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

pytest.register_assert_rewrite("projects")

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = ROOT / os.environ.get("CLSHUTDOWN_PROGRAM", "build/linux/bin/clshutdown")
os.environ["CLSHUTDOWN_PROGRAM"] = str(PROGRAM)

# The package's folder is installed as it stands, so it must stay free of __pycache__.
sys.dont_write_bytecode = True
sys.path[:0] = [str(ROOT / "harness/python"), str(ROOT / "harness/reproducer/python")]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest files start first, so that no process is left to finish one alone."""
    lengths = Counter()
    for item in items:
        lengths[item.path] += 10 if item.get_closest_marker("slow") else 1
    items.sort(key=lambda item: (-lengths[item.path], item.path))


def pytest_runtest_setup(item):
    if item.get_closest_marker("wine") and "WINEPREFIX" not in os.environ:
        pytest.skip("ci/test starts Wine for this")


@pytest.fixture(scope="session")
def clshutdown(program):
    """Runs the program. `env` adds to the environment; other keywords go to subprocess.run."""
    if not program.is_file():
        pytest.fail(f"{program} is not built; build it, or name another in CLSHUTDOWN_PROGRAM")

    def run(*words, env=None, timeout=120, **options):
        variables = {"CLSHUTDOWN_PYTHON": sys.executable, **os.environ, "PYTHONDONTWRITEBYTECODE": "1",
                     **(env or {})}
        return subprocess.run([program, *map(str, words)], env=variables, timeout=timeout,
                              capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def make_run(tmp_path_factory):
    """Writes a run's folder. Each row gives only what differs from a passing case with one journal.

    A finding gives what differs from a crash, and may have `stacks`, as frames by deed. Findings of one
    party and kind have one cause.
    """

    def write_journal(file, events, output):
        modules = [{"id": key, "role": role, "name": name, "path": "", "real": False} for key, role, name in
                   (("host", "host", "host"), ("loader", "loader", "loader"), ("driver1", "driver", "gpu"))]
        header = {"format": 2, "os": "linux", "wine": False, "modules": modules, "switches": {},
                  "observed": []}
        trailer = {"ending": "exited", "status": 0, "output": output, "output_flooded": False,
                   "journal_flooded": False, "strays": 0, "says": "The process exited with status 0"}
        file.write_text("".join(json.dumps(line) + "\n" for line in (header, *events, trailer)))

    def full_finding(given):
        one = {"rule": "ends-cleanly", "level": "safety", "blame": "loader", "module": "loader",
               "kind": "crash", "details": {}, "event": 0, "message": "it crashed", "run": 0,
               "declared": False, "known": "", **given}
        return {"party": one["blame"], "cause": f"{one['blame']}:{one['kind']}",
                "signature": {"party": one["blame"], "what": one["kind"], "function": "", "spot": "",
                              "suspects": [], "topic": ""}, **one}

    def full_row(folder, number, given):
        row = {"verdict": "pass", "observations": {}, "reason": "", "summary": "", "origin": [], "runs": 1,
               "worst_runs": 1, "shown": 0, "gone": [], "checked": ["ends-cleanly"], **given,
               "findings": list(map(full_finding, given.get("findings", [])))}
        histories = row.pop("histories", [[{"kind": "hook-began", "module": "host", "says": "main began"}]])
        for run, events in enumerate(histories):
            write_journal(folder / f"{number}.{run}.jsonl", events, row.get("output", ""))
        return {"journals": [f"{number}.{run}.jsonl" for run in range(len(histories))], **row}

    def cause_with_stacks(row, finding):
        frame = {"function": "", "file": "", "line": 0, "module": "loader", "library": "libOpenCL.so",
                 "offset": 0, "in_subject": True}
        return {"id": finding["cause"], "cases": [row["scenario"]],
                "stacks": [{"deed": deed, "frames": [frame | one for one in frames]}
                           for deed, frames in finding.pop("stacks").items()]}

    def make(*given_rows, loader=None, parts=(), subject=None, **fields):
        folder = tmp_path_factory.mktemp("run")
        loader = {"role": "loader", "name": "/a/libOpenCL.so", "path": "/a/libOpenCL.so",
                  "hash": "xxh64:11111111", "version": "Loader 1.0", **(loader or {})}
        rows = [full_row(folder, number, row) for number, row in enumerate(given_rows)]
        results = {
            "format": 2, "version": "0.1.0", "arguments": f" --loader {loader['name']}", "shard": "1/1",
            "strict": False, "complete": True,
            "subject": {"parts": [loader, *parts], "os": "linux", "bits": 64, "wine_version": "",
                        **(subject or {})},
            "rules": {"ends-cleanly": {"level": "safety", "holds": "it ends", "basis": "programs must end"}},
            "causes": [cause_with_stacks(row, one) for row in rows for one in row["findings"]
                       if "stacks" in one],
            "results": rows, **fields}
        (folder / "results.json").write_text(json.dumps(results, indent=1))
        return folder

    return make


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session")
def build_library(tmp_path_factory, program):
    """Compiles a file of programs/ into a shared library, with the given flags."""
    def build(name, *flags, compiler="gcc", suffix=".so"):
        library = tmp_path_factory.mktemp("library") / (name.partition("_")[0] + suffix)
        subprocess.run([compiler, "-w", "-g", "-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=300",
                        f"-I{program.parents[1] / 'include'}", "-o", library,
                        Path(__file__).parent / "programs" / f"{name}.c", *flags], check=True)
        return library

    return build


@pytest.fixture(scope="session")
def build_layer(build_library):
    return lambda *flags: build_library("unruly_layer", *flags)


@pytest.fixture(scope="session")
def build_driver(build_library):
    """Builds a driver that has a device and no contexts, with the habits that the flags give it."""
    return lambda *flags: build_library("bare_driver", Path(__file__).parent / "programs/habits.c", *flags)


@pytest.fixture(scope="session")
def wrap_model(build_library, program):
    """Builds a loader that passes its calls on to the model."""
    model = program.parents[1] / "lib/clshutdown/model-loader.so"
    return lambda *flags: build_library("wrapping_loader", f'-DINNER="{model}"', "-Wl,-Bsymbolic", *flags)


@pytest.fixture
def scenario(tmp_path):
    """Writes a scenario with the id mine.case, and gives the options that run it."""
    def write(body):
        (tmp_path / "mine.toml").write_text(f'id = "mine.case"\nsummary = "A test."\n{body}\n')
        return ["--scenario", tmp_path / "mine.toml"]

    return write
