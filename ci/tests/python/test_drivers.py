"""Drivers and layers as programs use them: races, the host's state, hangs, and the vendor's answers."""
import json
import re

import pytest

POCL = "/etc/OpenCL/vendors/pocl.icd"
ENDS = "driver.exit/enumerated/return"


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def answers_of(clshutdown, folder, *subject):
    done = clshutdown("run", *subject, "--out", folder)
    return done, {one["about"]: one for one in results_in(folder)["answers"]}


def test_a_use_is_skipped_by_a_feature_that_can_be_required(clshutdown):
    run = ["run", "workload.warm/pipe", "workload.warm/image", "--driver", POCL]
    done = clshutdown(*run)
    assert done.returncode == 0 and "SKIP 1 case: the subject lacks pipes" in done.stdout
    assert clshutdown(*run, "--require", "images").returncode == 0
    assert "MISSING pipes" in clshutdown(*run, "--require", "pipes").stdout


@pytest.mark.parametrize("habit, lost", [("-DCHAINS", None), ("-DREPORTS_CRASHES=SIGSEGV", None),
                                         ("-DREPORTS_CRASHES=SIGTERM", "SIGTERM")])
def test_a_handler_may_be_replaced_by_one_that_passes_the_signal_on(
        clshutdown, build_driver, scenario, habit, lost):
    steps = '["set signal handlers", "query device", "check signal handlers"]'
    done = clshutdown("run", *scenario(f'drivers = ["subject"]\n[host]\nmain = {steps}'),
                      "--driver", build_driver(habit))
    assert done.returncode == (1 if lost else 0)
    assert re.findall("no longer run for (.*)", done.stdout) == ([lost] if lost else [])


def test_a_variable_that_points_into_a_drivers_dependency_is_found(clshutdown, build_library, build_driver):
    dependency = build_library("habits", "-DDEPENDENCY")
    driver = build_driver("-DHAS_DEPENDENCY", "-Wl,--no-as-needed", dependency)
    done = clshutdown("run", "driver.unload/enumerated", "--driver", driver)
    assert "unloadable-claim-holds (safety, driver)" in done.stdout and "left a variable" in done.stdout


@pytest.mark.parametrize("crashes_at, status, words", [(0, 125, "1 pass"), (30, 1, "ends-cleanly (safety")])
def test_a_driver_without_hardware_is_reloaded(clshutdown, build_driver, crashes_at, status, words):
    done = clshutdown("run", "--loader", "model", "--driver", build_driver(f"-DNO_HARDWARE={crashes_at}"))
    assert done.returncode == status and "it has no platform" in done.stdout
    assert words in done.stdout


def test_a_deadlock_is_seen_without_the_time_limit(clshutdown, build_driver):
    done = clshutdown("run", ENDS, "--driver", build_driver("-DDEADLOCKS"), "--timeout", 86400)
    assert "the process hung" in done.stdout and re.search(r"thread 0 in .* habits.c:\d+", done.stdout)


@pytest.mark.slow
@pytest.mark.parametrize("habit, limit", [("-DSLEEPS=600000", 0.2), ("-DWAITS_WITH_A_LIMIT", 0.5),
                                          ("-DAWAITS_ALARM", 30), ("-DAWAITS_CHILD", 30)])
def test_a_driver_that_will_wake_has_not_hung(clshutdown, build_driver, habit, limit):
    done = clshutdown("run", ENDS, "--driver", build_driver(habit), "--timeout", limit)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("seconds, status, words", [(0.03, 125, "1 case: 1 pass"), (5, 1, "process hung")])
def test_the_time_limit_is_for_one_step_and_not_for_fifty(clshutdown, build_driver, seconds, status, words):
    driver = build_driver("-DNO_HARDWARE=0", f"-DCOMPUTES_FOR={seconds}")
    done = clshutdown("run", "driver.no-hardware", "--loader", "model", "--driver", driver, "--timeout", 1)
    assert done.returncode == status and words in done.stdout, done.stdout + done.stderr


def test_steps_are_still_progress_once_the_journal_is_full(clshutdown, build_driver):
    driver = build_driver("-DNO_HARDWARE=0", "-DCOMPUTES_FOR=0.03")
    done = clshutdown("run", "driver.no-hardware", "--driver", driver, "--timeout", 0.5, "--max-events", 256)
    assert "overflowed" in done.stdout and "hung" not in done.stdout + done.stderr


def test_the_sound_mock_gets_a_yes_to_everything(clshutdown, tmp_path):
    done, answers = answers_of(clshutdown, tmp_path, "--driver", "mock")
    assert {one["answer"] for one in answers.values()} == {"yes"}
    assert {"quick_exit", "pthread_exit", "fork", "releases in static-destructor", "mock"} <= answers.keys()
    assert "May mock claim cl_khr_icd_unloadable? yes" in done.stdout
    assert "May mock claim" in clshutdown("judge", tmp_path).stdout
    assert "claim" not in clshutdown("run", "driver.unload/built", "--driver", "mock").stdout


def test_only_the_way_that_fails_gets_a_no(clshutdown, tmp_path):
    _, answers = answers_of(clshutdown, tmp_path, "--driver", "mock:crashes-in-quick-exit")
    assert {one.get("id") or about for about, one in answers.items() if one["answer"] != "yes"} == {
        "quick_exit", "quick_exit with work unfinished", "safe-at-exit"}


def test_every_obstacle_to_the_claim_is_named(clshutdown, build_driver, tmp_path):
    driver = build_driver("-DCHAINS", "-DCLAIMS=0", "-Wl,-z,nodelete")
    _, answers = answers_of(clshutdown, tmp_path, "--driver", driver)
    reasons = " ".join(answers["bare"]["reasons"])
    assert answers["bare"]["answer"] == "no" and "nodelete" in reasons and "signal handler" in reasons


@pytest.mark.slow
def test_the_explorer_finds_and_shrinks_a_drivers_fault(clshutdown, tmp_path):
    assert clshutdown("explore", "--driver", "mock", "--layer", "mock", "--strict").returncode == 0
    driver = ["--driver", "mock:crashes-on-late-image"]
    assert clshutdown("explore", *driver, "--out", tmp_path).returncode == 1
    (row,) = results_in(tmp_path)["results"]
    smallest = tmp_path / row["scenario_file"]
    assert re.findall('"use [^"]*"', smallest.read_text()) == ['"use image"']
    assert clshutdown("run", "--scenario", smallest, *driver).returncode == 1
    assert clshutdown("run", "--scenario", smallest, "--driver", "mock").returncode == 0


@pytest.mark.slow
def test_the_explorer_finds_a_layers_fault(clshutdown):
    done = clshutdown("explore", "--layer", "mock:loses-its-state")
    assert done.returncode == 1 and "ends-cleanly (safety, layer)" in done.stdout
