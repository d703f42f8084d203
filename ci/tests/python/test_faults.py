"""A handled fault is no crash, and no handler hides a crash, in a scenario or in a watched program."""
import json
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"


def innermost(stack):
    return next(frame["function"] for frame in stack["frames"] if frame["in_subject"])


@pytest.fixture(scope="module")
def driver(build_library):
    return build_library("bare_driver", PROGRAMS / "fault_habits.c", "-DCLAIMS=0")


@pytest.fixture(scope="module")
def counting_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("program") / "count"
    source = "int main(void) { unsigned count; return clGetPlatformIDs(0, 0, &count); }"
    subprocess.run(["gcc", "-w", "-include", "CL/cl.h", "-xc", "-", "-lOpenCL", "-o", program],
                   input=source, text=True, check=True, stderr=subprocess.DEVNULL)
    return program


@pytest.fixture(params=["run", "watch"])
def causes_of(request, clshutdown, scenario, driver, counting_program, tmp_path):
    """Gives each cause's party and innermost function, if the driver faults like that at exit."""
    def run(handler, thread, *more):
        words = scenario('drivers = ["subject"]\nhost.main = ["enumerate"]')
        clshutdown(request.param, "--driver", driver, "--loader", "model", "--timeout", 1,
                   "--out", tmp_path / "out", *more,
                   "--env", f"FAULT_HANDLER={handler}", "--env", f"FAULT_THREAD={thread}",
                   *(words if request.param == "run" else ["--", counting_program]))
        results = json.loads((tmp_path / "out/results.json").read_text())
        assert results["results"][0]["judged"], results["results"][0]["reason"]
        assert all(finding["kind"] == "crash" for finding in results["results"][0]["findings"])
        return [(cause["blame"], innermost(cause["stacks"][0])) for cause in results["causes"]]

    return run


@pytest.mark.parametrize("handler, thread", [
    *((handler, thread) for handler in ("jumps", "jumps-with-mask", "sets-context")
      for thread in ("own", "joined", "idle")),
    ("jumps", "busy"), ("jumps", "deaf"), ("mends", "busy"), ("mends-once", "idle"), ("checks-mask", "own")])
def test_a_fault_that_is_dealt_with_is_no_crash(causes_of, handler, thread):
    assert causes_of(handler, thread) == []


def test_a_main_thread_that_has_jumped_out_of_a_handler_may_end_first(clshutdown, scenario, driver):
    words = scenario('drivers = ["subject"]\nhost.main = ["enumerate", "pthread_exit"]')
    done = clshutdown("run", *words, "--driver", driver, "--env", "FAULT_HANDLER=jumps",
                      "--env", "FAULT_THREAD=loading")
    assert done.returncode == 0 and "crash" not in done.stdout


def test_a_subjects_own_child_may_crash(causes_of):
    assert causes_of("", "child") == []


@pytest.mark.slow
@pytest.mark.parametrize("thread", ["own", "idle"])
@pytest.mark.parametrize("handler", ["exits", "exits-at-once", "aborts", "steps-aside", "raises", "waits",
                                     "spins", "returns"])
def test_no_handler_hides_a_crash(causes_of, handler, thread):
    assert causes_of(handler, thread) == [("driver", "touch_page")]


def test_a_crash_is_not_laid_to_an_earlier_fault_that_was_dealt_with(causes_of):
    assert causes_of("jumps", "idle", "--env", "FAULT_THEN_ABORT=1") == [("driver", "end")]


@pytest.mark.parametrize("handler, kills", [("returns", False), ("raises", True)])
def test_a_handler_in_place_of_an_ignored_sigpipe_is_judged_by_whether_the_write_kills(
        clshutdown, scenario, driver, tmp_path, handler, kills):
    words = scenario('drivers = ["subject"]\nhost.main = ["ignore sigpipe", "enumerate", "check sigpipe"]')
    clshutdown("run", *words, "--driver", driver, "--env", f"SIGPIPE_HANDLER={handler}",
               "--out", tmp_path / "out")
    (row,) = json.loads((tmp_path / "out/results.json").read_text())["results"]
    assert "host-signals-stay" in row["checked"]
    assert ("host-signals-stay" in [one["rule"] for one in row["findings"]]) == kills


def test_a_write_to_freed_memory_is_placed_in_its_call(clshutdown, scenario, build_driver, tmp_path):
    words = scenario('drivers = ["subject"]\n'
                     '[host]\nlinks = ["loader"]\nmain = ["enumerate"]\n'
                     'static-destructor = ["create context"]')
    driver = build_driver("-DCOUNTS_IN_FREED_MEMORY", "-DCLAIMS=0")
    clshutdown("run", *words, "--driver", driver, "--out", tmp_path / "out")
    (row,) = json.loads((tmp_path / "out/results.json").read_text())["results"]
    lines = (tmp_path / "out" / row["journals"][0]).read_text().splitlines()
    events = [json.loads(line) for line in lines[1:-1]]
    (write,) = [at for at, event in enumerate(events) if event["kind"] == "wrote-freed"]
    call = next(event for event in events[write:] if event["kind"].startswith("call-"))
    assert (call["kind"], call["entry"]) == ("call-ended", "clGetDeviceIDs")
