"""Threads that are stopped at a chosen point, and the answers that rest on them."""
import json
from pathlib import Path

import pytest

POCL = "/etc/OpenCL/vendors/pocl.icd"
WORKERS = Path(__file__).parent / "programs/workers.c"


@pytest.fixture
def stored(clshutdown, tmp_path):
    def run(*arguments):
        clshutdown("run", *arguments, "--out", tmp_path / "out")
        return json.loads((tmp_path / "out/results.json").read_text())

    return run


@pytest.fixture
def row_with_worker(stored, build_library, scenario):
    def run(steps, worker, at_end="goes_on"):
        driver = build_library("bare_driver", WORKERS, f"-DWORKER={worker}", f"-DAT_END={at_end}")
        case = scenario(f'drivers = ["subject"]\nhost = {{ links = ["loader"], main = {json.dumps(steps)} }}')
        return stored(*case, "--driver", driver)["results"][0]

    return run


@pytest.fixture
def answers(stored):
    return lambda driver: {one["about"]: one for one in stored("--driver", driver)["answers"]}


def those_that_are(wanted, answers):
    return {about for about, one in answers.items() if one["answer"] == wanted}


@pytest.mark.parametrize("at_end", ["joins", "spins", "yields", "polls", "reads", "waits_with_a_limit"])
def test_a_stopped_thread_goes_on_however_it_is_waited_for(row_with_worker, tmp_path, at_end):
    row = row_with_worker(["stop workers at 2", "query device"], "works_once", at_end)
    assert row["verdict"] == "pass" and not row["by_chance"]
    journal = (tmp_path / "out" / row["journals"][0]).read_text()
    assert "a worker is stopped at its allocation" in journal and "since the program waits" in journal


def test_a_thread_that_cannot_be_stopped_leaves_the_case_to_chance(row_with_worker):
    row = row_with_worker(["stop workers at 4", "query device"], "spins_for_work")
    assert row["verdict"] == "pass" and row["by_chance"]


def test_a_fault_shows_at_its_own_point_in_every_run_and_at_no_other(stored):
    rows = stored("schedule.workers", "--driver", "mock:checks-before-it-works", "--repeat", 3)["results"]
    assert [row["scenario"] for row in rows if row["findings"]] == ["schedule.workers/2"]
    assert all(row["worst_runs"] == 3 and not row["by_chance"] for row in rows)


def test_a_forced_race_is_run_once_and_must_come_again(clshutdown, stored, tmp_path):
    (row,) = stored("schedule.workers/2", "--driver", "mock:checks-before-it-works")["results"]
    known = clshutdown("baseline", tmp_path / "out").stdout
    assert row["runs"] == 1 and "thread-outlives-statics" in known and "intermittent" not in known
    (tmp_path / "known.toml").write_text(known)
    mended = clshutdown("run", "schedule.workers/2", "--driver", "mock",
                        "--baseline", tmp_path / "known.toml")
    assert mended.returncode == 1 and "GONE" in mended.stdout


@pytest.mark.parametrize("worker, fate", [("works_once", "ends"), ("idles_for_a_while", "ends"),
                                          ("waits_for_work", "never ends"), ("idles_for_long", "lives on")])
def test_a_worker_may_keep_the_process_alive_after_pthread_exit(row_with_worker, worker, fate):
    row = row_with_worker(["query device", "pthread_exit"], worker)
    assert row["verdict"] == "pass" and row["observations"]["the process after pthread_exit"] == fate


def test_a_librarys_thread_is_stopped_and_its_sleep_is_waited_out(stored, build_library):
    library = build_library("busy_library", WORKERS, "-DWORKER=needs_its_library", "-DAT_END=goes_on",
                            "-lOpenCL")
    rows = stored("library.stopped-threads/exit/1", "library.used-twice",
                  "--library", library, "--call", "work", "--driver", "mock")["results"]
    assert [row["verdict"] for row in rows] == ["fail", "fail"]
    assert rows[0]["observations"]["threads stopped"] == "a worker"


def test_a_point_is_a_power_of_two(clshutdown, scenario):
    done = clshutdown("run", *scenario('host.main = ["stop workers at 3", "enumerate"]'))
    assert done.returncode == 2 and "stop workers at 3" in done.stderr


def test_the_long_sweep_needs_a_pattern(clshutdown):
    assert "sweep." not in clshutdown("list", "--driver", "mock").stdout
    assert "sweep.workers/cold/1048576" in clshutdown("list", "sweep", "--driver", "mock").stdout


@pytest.mark.slow
def test_endings_that_are_the_same_get_the_same_answer(answers):
    given = answers("mock:hangs-on-pending-work")
    assert {"exit with work unfinished", "return with work unfinished",
            "exit beside a thread that calls OpenCL"} <= those_that_are("no", given)
    assert given["exit"] == given["return"] | {"about": "exit"}


def test_releases_during_an_exit_are_no_safer_than_that_exit(answers):
    given = answers("mock:works-after-reporting")
    assert {"exit", "releases in static-destructor", "releases in late-atexit"} <= those_that_are("no", given)


def test_a_yes_counts_its_cases_and_schedules(answers):
    given = answers("mock:never-joins-a-helper")
    assert given["exit"]["answer"] == "yes" and given["exit"]["cases"] > given["exit"]["schedules"] > 0
    assert {"being unloaded", "mock-never-joins-a-helper"} <= those_that_are("no", given)


@pytest.mark.slow
def test_a_process_that_never_ends_is_a_no(answers):
    given = answers("mock:leaves-a-thread")
    assert given["pthread_exit"]["answer"] == "no" and "alive for ever" in given["pthread_exit"]["reasons"][0]
    assert given["exit"]["answer"] == "yes"


@pytest.mark.slow
def test_a_driver_that_stays_mapped_has_not_survived_being_unloaded(answers, build_driver):
    given = answers(build_driver("-Wl,-z,nodelete"))
    assert given["being unloaded"]["answer"] == "unknown" and given["bare"]["answer"] == "no"


@pytest.mark.slow
def test_pocl_loses_its_races_in_every_run(stored):
    rows = stored("workload.cold/kernel", "workload.race/warm", "--driver", POCL, "--repeat", 2)["results"]
    assert [(row["verdict"], row["worst_runs"], row["by_chance"]) for row in rows] == [("fail", 2, False)] * 2


@pytest.mark.slow
def test_the_explorer_varies_the_schedule_and_keeps_it_when_it_shrinks(clshutdown, tmp_path):
    done = clshutdown("explore", "--driver", "mock:checks-before-it-works", "--out", tmp_path)
    assert done.returncode == 1 and "driver:thread-outlives-statics" in done.stdout
    assert any('"stop workers at 2"' in file.read_text() for file in tmp_path.glob("run-*/*.toml"))
