"""Gives the tests the built program, the source tree's Python package, and made-up runs."""
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
VERDICTS = ("pass", "skip", "warn", "inconclusive", "fail", "error")
PROGRAM = ROOT / os.environ.get("CLSHUTDOWN_PROGRAM", "build/linux/bin/clshutdown")
os.environ["CLSHUTDOWN_PROGRAM"] = str(PROGRAM)

# The package's folder is installed as it stands, so it must stay free of __pycache__.
sys.dont_write_bytecode = True
sys.path[:0] = [str(ROOT / "harness/python"), str(ROOT / "harness/reproducer/python")]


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

    A cause gives its cases and what else differs from a crash, with its stacks as frames by deed.
    """

    def write_journal(file, events, output):
        modules = [{"id": key, "role": role, "name": name, "path": "", "real": False} for key, role, name in
                   (("host", "host", "host"), ("loader", "loader", "loader"), ("driver1", "driver", "gpu"))]
        header = {"format": 2, "scenario": 'id = "any"\n', "os": "linux", "wine": False, "modules": modules,
                  "switches": {}, "observed": []}
        trailer = {"ending": "exited", "status": 0, "output": output, "output_flooded": False,
                   "journal_flooded": False, "strays": 0, "says": "The process exited with status 0"}
        file.write_text("".join(json.dumps(line) + "\n" for line in (header, *events, trailer)))

    def full_row(folder, number, given, strict, loader):
        row = {"verdict": "pass", "observations": {}, "reason": "", "summary": "", "origin": [], "runs": 1,
               "worst_runs": 1, "shown": 0, "gone": [], "checked": ["ends-cleanly"], **given}
        row["findings"] = [{"rule": "ends-cleanly", "level": "safety", "blame": "loader", "module": "loader",
                            "kind": "crash", "details": {}, "event": 0, "message": "it crashed", "run": 0,
                            "declared": False, "known": "", **finding} for finding in row.get("findings", [])]
        for one in row["findings"]:
            is_new = not one["known"] and not one["declared"]
            one["fails_the_run"] = is_new and bool(strict or one["level"] != "advisory")
            one["signature"] = {"party": one["blame"], "what": one["kind"], "function": "", "spot": "",
                                "suspects": [], "topic": ""}
        case = shlex.quote(row["scenario"])
        row |= {"fails_the_run": bool(row["gone"]) or any(one["fails_the_run"] for one in row["findings"]),
                "family": re.split("[./]", row["scenario"])[0], "rank": VERDICTS.index(row["verdict"]),
                "untested": row["verdict"] in ("inconclusive", "error") and not row.get("accepted"),
                "judged": row["verdict"] in ("pass", "warn", "fail"),
                "again": f"clshutdown run {case} --loader {loader}{' --strict' if strict else ''}"}
        histories = row.pop("histories", [[{"kind": "hook-began", "module": "host", "says": "main began"}]])
        for run, events in enumerate(histories):
            write_journal(folder / f"{number}.{run}.jsonl", events, row.get("output", ""))
        return {"journals": [f"{number}.{run}.jsonl" for run in range(len(histories))], **row}

    def full_cause(given):
        frame = {"function": "", "file": "", "line": 0, "module": "loader", "library": "libOpenCL.so",
                 "offset": 0, "in_subject": True}
        cause = {"id": "loader:crash", "level": "safety", "blame": "loader", "rule": "ends-cleanly",
                 "message": "it crashed", "remedy": "Do not crash.", "known": "", **given}
        fails = cause["level"] != "advisory"
        return {"party": cause["blame"], "verdict": "fail" if fails else "warn",
                "fails_the_run": fails and not cause["known"], "again": f"clshutdown run {cause['cases'][0]}",
                **cause, "stacks": [{"deed": deed, "frames": [frame | one for one in frames]}
                                    for deed, frames in given.get("stacks", {}).items()]}

    def make(*rows, loader=None, subject=None, causes=(), **fields):
        folder = tmp_path_factory.mktemp("run")
        loader = {"name": "/a/libOpenCL.so", "path": "/a/libOpenCL.so", "hash": "xxh64:11111111",
                  "version": "Loader 1.0", **(loader or {})}
        results = {
            "format": 2, "version": "0.1.0", "arguments": f" --loader {loader['name']}", "shard": "1/1",
            "strict": False, "complete": True,
            "subject": {"loader": loader, "driver": None, "layer": None, "os": "linux", "bits": 64,
                        "wine": False, "wine_version": "", **(subject or {})},
            "rules": {"ends-cleanly": {"level": "safety", "holds": "it ends", "basis": "programs must end"}},
            "causes": list(map(full_cause, causes)),
            "results": [full_row(folder, number, row, fields.get("strict"), loader["name"])
                        for number, row in enumerate(rows)],
            **fields}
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
