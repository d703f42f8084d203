"""Subjects that are built as vendors build them for Windows, under Wine."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from clients import prepare_for_mingw

PROGRAM = Path(__file__).resolve().parents[3] / "build/windows/bin/clshutdown.exe"
COMPILER = "x86_64-w64-mingw32-gcc-posix"
UNLOADS = "vendor-layer.unload/current/launched"
CYCLES = "driver.unload-cycles/enumerated"

pytestmark = pytest.mark.wine


def run(*words, timeout=120):
    return subprocess.run(["wine", PROGRAM, "run", *words], capture_output=True, text=True, timeout=timeout)


def assert_passes(done):
    assert done.returncode == 0 and "1 case: 1 pass" in done.stdout, done.stdout + done.stderr


@pytest.fixture
def build_dll(build_library):
    headers = f"-I{PROGRAM.parents[1] / 'dependencies/opencl'}"
    return lambda name, *flags: build_library(name, headers, *flags, compiler=COMPILER, suffix=".dll")


@pytest.fixture
def system32():
    return Path(os.environ["WINEPREFIX"]) / "drive_c/windows/system32"


@pytest.mark.parametrize("flags", [
    ("-DHAS_NO_RUNTIME", "-nostdlib"),
    ("-DENDS_ITS_THREAD", "-Wl,-u,__imp__endthreadex,-u,__imp__beginthreadex", "-lucrtbase")])
def test_a_layer_with_another_runtime_is_judged_and_unloads(build_dll, flags):
    assert_passes(run(UNLOADS, "--layer", build_dll("windows_habits", *flags)))


@pytest.mark.parametrize("what, words", [("a_thread", "a thread at"), ("a_handler", "a thread exit")])
def test_what_a_constructor_leaves_behind_is_found(build_dll, what, words):
    done = run(UNLOADS, "--layer", build_dll("windows_habits", f"-DLEAVES_FROM_ATTACH={what}"))
    assert done.returncode == 1 and f"left {words}" in done.stdout, done.stdout


def test_a_layer_that_imports_the_loader_gets_the_subject(build_dll, tmp_path):
    loader = shutil.copy(PROGRAM.parents[1] / "lib/clshutdown/model-loader.dll", tmp_path / "vendors.dll")
    prepare_for_mingw(tmp_path)
    layer = build_dll("windows_habits", "-DIMPORTS_LOADER", tmp_path / "libOpenCL.a")
    assert_passes(run("vendor-layer.exit/current/return", "--loader", loader, "--layer", layer))


@pytest.mark.parametrize("own_answer", [1, 0])
def test_a_loader_gets_real_paths_and_its_own_dll_before_a_namesake(build_dll, system32, own_answer):
    own = build_dll("windows_loader", f"-DANSWER={own_answer}")
    loader = shutil.copy(build_dll("windows_loader", own), own.with_name("loader.dll"))
    namesake = Path(shutil.copy(build_dll("windows_loader", f"-DANSWER={1 - own_answer}"), system32))
    done = run("unload.unused", "--loader", loader)
    namesake.unlink()
    assert ("it does not load the driver" in done.stderr) == (own_answer == 0), done.stdout + done.stderr
    assert ("1 case: 1 pass" in done.stdout) == (own_answer == 1), done.stdout + done.stderr


def test_a_system_dll_that_a_driver_loads_later_leaks_on_its_own_account(build_dll):
    assert_passes(run(CYCLES, "--driver", build_dll("bare_driver", '-DLOADS_LATER="powrprof"')))


def test_a_vendors_dll_in_the_system_folder_leaks_on_the_drivers_account(build_dll, system32):
    helper = Path(shutil.copy(build_dll("windows_habits", "-DLEAKS"), system32 / "leaky.dll"))
    done = run(CYCLES, "--driver", build_dll("bare_driver", '-DLOADS_LATER="leaky"'))
    helper.unlink()
    assert "driver-reload-leaks-nothing" in done.stdout


def test_a_heap_that_is_destroyed_during_a_count_harms_nobody(build_dll, scenario, system32):
    helper = Path(shutil.copy(build_dll("windows_habits", "-DDESTROYS_HEAPS"), system32 / "heaps.dll"))
    counts = scenario('drivers = ["subject"]\n'
                      'host.main = ["enumerate", "repeat 100", "measure", "end repeat"]')
    driver = build_dll("bare_driver", '-DLOADS_LATER="heaps"')
    done = run("mine.case", *counts, "--driver", driver, "--repeat", "3")
    helper.unlink()
    assert_passes(done)


def test_a_thread_that_ends_in_the_systems_code_is_not_left_behind(build_dll):
    assert_passes(run(UNLOADS, "--layer", build_dll("windows_habits", "-DLEAVES_BY_APC")))


@pytest.mark.parametrize("habit", ["POLLS_IN_DETACH", "AWAITS_A_MESSAGE"])
def test_a_wait_that_polls_or_is_the_displays_is_a_hang(build_dll, tmp_path, habit):
    # An unknown system call would be given a minute.
    done = run(UNLOADS, "--layer", build_dll("windows_habits", f"-D{habit}"), "--timeout", "2",
               "--out", tmp_path, timeout=55)
    [result] = json.loads((tmp_path / "results.json").read_text())["results"]
    assert done.returncode == 1 and result["observations"]["ending"] == "hang"


def test_a_load_that_the_system_holds_past_the_limit_is_no_hang(build_dll):
    assert_passes(run(UNLOADS, "--layer", build_dll("windows_habits", "-DHELD_IN_LOAD"), "--timeout", "1"))


@pytest.mark.parametrize("rounds, milliseconds, ending", [(30, 100, "status 0"), (1, 15000, "hang")])
def test_the_time_limit_is_for_one_step(build_dll, scenario, tmp_path, rounds, milliseconds, ending):
    cycles = scenario('layers = ["subject"]\n[host]\n'
                      f'main = ["repeat {rounds}", "open loader", "enumerate", "close loader", "end repeat"]')
    layer = build_dll("windows_habits", f"-DCOMPUTES_IN_DETACH={milliseconds}")
    run("mine.case", *cycles, "--layer", layer, "--timeout", "1", "--out", tmp_path)
    [result] = json.loads((tmp_path / "results.json").read_text())["results"]
    assert result["observations"]["ending"] == ending


def test_a_driver_earns_no_claim_that_needs_a_stopped_thread(tmp_path):
    run("--driver", "mock", "--out", tmp_path, timeout=600)
    answers = json.loads((tmp_path / "results.json").read_text())["answers"]
    claims = {one["id"]: one["answer"] for one in answers if one["kind"] == "claim"}
    assert (claims["starts-safely"], claims["safe-at-exit"]) == ("unknown", "unknown")
    assert claims["safe-to-unload-and-reload"] == "yes"
