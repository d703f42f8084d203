"""What a driver leaves in a process, and what it must bear there."""
import subprocess
from pathlib import Path

import pytest

HABITS = Path(__file__).parent / "programs/holding_habits.cpp"


@pytest.fixture
def unload(clshutdown, build_library, tmp_path):
    # The C++ library would bind to any other export, and so keep the driver mapped.
    exports = tmp_path / "exports.map"
    exports.write_text("{ global: cl*; local: *; };")

    def run(*flags, cases=("driver.unload/enumerated",)):
        driver = build_library("bare_driver", HABITS, f"-Wl,--version-script={exports}", "-lstdc++", *flags)
        return clshutdown("run", *cases, "--driver", driver)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("habit, words", [
    ("NEW_HANDLER", ["pointer to out_of_memory", "libstdc++"]), ("LOG_BUFFER", ["and std::clog"]),
    ("TERMINATE_HANDLER", ["left a terminate handler"])])
def test_a_pointer_that_the_runtime_holds_fails_once(unload, habit, words):
    done = unload(f"-D{habit}")
    assert done.returncode == 1 and "\n1 cause\n" in done.stdout, done.stdout
    assert all(word in done.stdout for word in words), done.stdout


def test_stale_pointers_and_lost_blocks_hold_nothing(unload):
    assert "1 case: 1 pass" in unload("-DTIDY").stdout


@pytest.mark.slow
def test_data_that_the_c_library_holds_only_warns(unload):
    done = unload("-DLOG_NAME")
    assert "1 case: 1 warn" in done.stdout and "libc.so.6" in done.stdout
    assert "unknown being unloaded" in unload("-DLOG_NAME", cases=()).stdout


@pytest.mark.slow
def test_another_library_is_named_through_the_heap_and_only_warns(unload, tmp_path):
    registry = tmp_path / "libregistry.so"
    subprocess.run(["gcc", "-shared", "-Wl,-z,nodelete", "-xc", "-", "-o", registry],
                   input=b"void* registered;", check=True)
    done = unload("-DREGISTERS", registry)
    assert done.returncode == 0 and "unloadable-claim-holds (advisory, driver)" in done.stdout
    assert "and registered (libregistry.so" in done.stdout and "through the heap" in done.stdout


@pytest.mark.parametrize("fault, case, status, words", [
    ("child-ends-the-session", "driver.fork/rebuilt", 0, "1 case: 1 warn"),
    ("switches-the-locale", "workload.settings", 0, "1 case: 1 warn"),
    ("changes-the-folder", "workload.settings", 1, "working folder has not been put back"),
    ("leaks-a-process", "driver.unload-cycles/enumerated", 0, "loses 1 process\n"),
    ("trusts-its-memory", "sweep.failed-allocation", 0, "1 case: 1 warn"),
    ("trusts-its-threads", "driver.failed-first-use/thread", 1, "failed in")])
def test_only_harm_to_an_ordinary_program_fails(clshutdown, fault, case, status, words):
    done = clshutdown("run", case, "--driver", f"mock:{fault}")
    assert done.returncode == status and words in done.stdout, done.stdout


def test_each_way_in_which_a_first_use_goes_wrong_is_a_cause(clshutdown, build_library, scenario, tmp_path):
    (tmp_path / "start.c").write_text("""
        #include <stdio.h>
        #include <stdlib.h>
        static void gives_up(void) { if (!fopen("/dev/null", "r")) exit(0); }
        static void aborts(void) { if (!fopen("/dev/null", "r")) abort(); }
        static void trusts(void) { fgetc(fopen("/dev/null", "r")); }
        __attribute__((constructor)) static void start(void) { gives_up(), aborts(), trusts(); }""")
    steps = 'drivers = ["subject"]\nhost.main = ["fail each vendor-file", "query device"]'
    done = clshutdown("run", *scenario(steps), "--driver", build_library("bare_driver", tmp_path / "start.c"))
    assert "\n3 causes\n" in done.stdout, done.stdout
    assert all(words in done.stdout for words in ("before its plan was done", "crash@aborts", "crash@trusts"))
