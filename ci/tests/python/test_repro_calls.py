"""A reproducer's plain program makes the same calls as the suite's client does in its case."""
import json
import re
import subprocess
from collections import Counter

import pytest
from projects import ROOT, describe, in_parallel, output_of, succeed, write_reproducer

pytest_plugins = ["projects"]

# The texts of these steps stand for what the client does, and are only compiled and run.
SKETCHED = {
    # The client calls from its table of entry points, or through pointers that pass the loader's exports.
    "call clNAME", "call every entry", "call every entry on null", "call first clNAME",
    "call each entry first", "route every entry", "question loader", "look up icd functions",
    "fetch extensions", "use command buffer",
    # How often it calls depends on the clock, or on what the suite makes fail.
    "launch long", "start busy thread", "race each stage", "sweep WHAT", "fail WHAT", "fork and list",
    "fail each WHAT",
    # A program leaves out its `use command buffer`.
    "use everything"}
# Each case with one of these has a sketched step too, or lacks a loader or the kit's driver.
NOT_COMPARED = {"call extensions", "fork and terminate", "guard block ends", "guard block starts",
                "interpose", "race first calls", "resume threads", "set dispatch data", "stop a caller at N"}
WITH_EACH_USE = ("workload.warm/", "workload.released-late/")


def without_checks(calls):
    """Only the client asks what the device can do, and reads each result."""
    return [name for name in calls if not name.endswith("Info") and name != "clEnqueueReadBuffer"]


def events_by_case(run):
    rows = json.loads((run / "results.json").read_text())["results"]
    return {row["scenario"]: list(map(json.loads, (run / row["journals"][0]).read_text().splitlines()[1:-1]))
            for row in rows if row["verdict"] == "pass"}


def calls_in(events):
    return without_checks(event["entry"] for event in events if event["kind"] == "call-began")


@pytest.fixture(scope="module")
def calls_of_program(build_library, linux, tmp_path_factory):
    loader = build_library("tracing_loader", f'-DINNER="{linux.module("model-loader")}"', "-Wl,-Bsymbolic")
    driver = tmp_path_factory.mktemp("driver") / "driver.so"
    succeed("cc", "-w", "-shared", "-fPIC", "-Wl,-Bsymbolic", ROOT / "harness/reproducer/kit/driver.c",
            "-o", driver)

    def run(project, folder):
        """The kit's driver also stands in where the case has a mock as its subject."""
        write_reproducer(project, folder)
        linux.build(folder, f"-DLOADER={loader}", f"-DDRIVER={driver}")
        vendors = folder / "build/vendors"
        if not any(vendors.iterdir()) and not project["runs_alone"]:
            (vendors / "driver.icd").write_text(f"{driver}\n")
        done = subprocess.run(["./host"], cwd=folder / "build", capture_output=True, text=True, timeout=60,
                              env={"OCL_ICD_VENDORS": f"{vendors}/", **project["variables"]})
        assert done.returncode in project["statuses"], (project["id"], done.stderr[-500:])
        return without_checks(re.findall(r"called (cl\w+)", done.stderr))

    return run


@pytest.mark.parametrize("case", [
    "adapter.torn-down/icd2-unloadable", "reload.with-layer/icd2-unloadable",
    "static-release.cache-outlives-loader/icd2-unloadable", "driver.pending/blocked-callback",
    "unload.plugin/destructor-function/icd2-unloadable", "threads.first-calls/opened/several"])
def test_the_calls_come_in_the_same_order(linux, calls_of_program, tmp_path, case):
    linux.run(tmp_path / "run", case, "--loader", "model")
    calls = calls_in(events_by_case(tmp_path / "run")[case])
    assert calls and calls_of_program(describe(case, tmp_path / "run"), tmp_path) == calls


@pytest.mark.exhaustive
def test_every_step_has_a_text_that_compiles_and_makes_its_calls(linux, calls_of_program, tmp_path):
    """For each step, the shortest of the suite's cases that takes it, and if possible no sketched step."""
    run = tmp_path / "run"
    linux.run(run, "*", "--loader", "model", "--driver", "mock", "--layer", "mock")
    events = {case: seen for case, seen in events_by_case(run).items()
              if not case.startswith(("static-loader", "header.outdated"))}
    steps = {case: {event["op"] for event in events[case] if event["kind"] == "step"} for case in events}
    chosen = {}
    for case in sorted(events, key=lambda case: (bool(steps[case] & SKETCHED), not calls_in(events[case]),
                                                 len(events[case]))):
        chosen = dict.fromkeys(steps[case], case) | chosen
    assert len(chosen) > 70

    def differing_calls(case, folder):
        project = describe(case, run)
        has_its_drivers = project["runs_alone"] or project["default_mocks"]
        uses_loader = all(client["binding"] != "direct" for client in project["clients"])
        driver_calls_too = any("REENTRANT" in mock["definitions"] for mock in project["mocks"])
        if has_its_drivers and uses_loader and not driver_calls_too and not steps[case] & SKETCHED:
            # A step may make its objects in another order.
            made, due = Counter(calls_of_program(project, folder)), Counter(calls_in(events[case]))
            return dict((made - due) + (due - made))
        write_reproducer(project, folder)
        linux.build(folder, "-DCLSHUTDOWN=OFF")
        _, output = output_of("ctest", "--test-dir", folder / "build", "--output-on-failure")
        assert "FAIL:" not in output and "INCONCLUSIVE:" in output, output
        return None

    # These also wait for what each `use` step has begun, or release what it has made.
    cases = sorted({*chosen.values(), *(case for case in events if case.startswith(WITH_EACH_USE))})
    differences = dict(zip(cases, in_parallel(differing_calls, cases, tmp_path)))
    assert {case: calls for case, calls in differences.items() if calls} == {}
    compared = {step for case in cases if differences[case] is not None for step in steps[case]}
    assert set(chosen) - compared - SKETCHED == NOT_COMPARED
