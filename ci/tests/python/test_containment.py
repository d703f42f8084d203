"""Whatever the subject or the surroundings do, the run ends in order and leaves nothing behind."""
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

CASE = "vendor-layer.unload/current/enumerated"


def processes_with(text):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if text.encode() in (process / "environ").read_bytes():
                found.append(process.name)
        except OSError:
            pass
    return found


def name_of(process):
    try:
        return Path(f"/proc/{process}/comm").read_text().strip()
    except OSError:
        return ""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    "habit, verdict, report",
    [
        ("floods-output", "pass", "its output was cut off"),
        ("prints-for-ever", "fail", "the process hung"),
        ("floods-journal", "inconclusive", "the journal overflowed"),
        ("closes-descriptors", "pass", "1 pass"),
        ("forks-away", "pass", "1 of its processes outlived it"),
        ("ignores-signals", "fail", "the process hung"),
    ],
)
def test_an_unruly_subject_is_contained_and_reported(
    clshutdown, build_layer, tmp_path, habit, verdict, report
):
    done = clshutdown(
        "run",
        CASE,
        "--layer",
        build_layer(),
        "--env",
        f"UNRULY={habit}",
        "--timeout",
        1,
        "--out",
        tmp_path / "out",
        env={"TMPDIR": str(tmp_path)},
    )
    assert json.loads((tmp_path / "out" / "results.json").read_text())["results"][0]["verdict"] == verdict
    assert report in done.stdout and "\x1b" not in done.stdout
    assert not processes_with(str(tmp_path)) and os.listdir(tmp_path) == ["out"]


def test_a_hang_shows_the_stack(clshutdown):
    done = clshutdown(
        "run", "driver.pending/blocked", "--driver", "mock:hangs-on-pending-work", "--timeout", 0.2
    )
    assert "the process hung" in done.stdout
    assert re.search(r"thread 0 in +\S*on_statics_destroyed +faults.cpp:\d+ +\(driver1\)", done.stdout)


def stacks_of_the_hang(clshutdown, words, out):
    clshutdown("run", *words, "--out", out)
    (cause,) = json.loads((out / "results.json").read_text())["causes"]
    stacks = {one["deed"]: [frame["function"] for frame in one["frames"]] for one in cause["stacks"]}
    return cause["id"], stacks


def test_a_hang_inside_dlclose_shows_every_thread(clshutdown, scenario, build_driver, tmp_path):
    words = scenario('drivers = ["subject"]\n'
                     'library.other = {loader = "none", thread = ["pause"], run = ["start thread"]}\n'
                     '[host]\nloader = "direct"\nlinks = ["other"]\n'
                     'main = ["call other", "enumerate", "close loader"]')
    driver = build_driver("-DDEADLOCKS")
    _, stacks = stacks_of_the_hang(clshutdown, [*words, "--driver", driver], tmp_path / "out")
    assert list(stacks) == ["thread 0 in", "thread 1 in"]
    assert "end" in stacks["thread 0 in"] and any("thread_once" in name for name in stacks["thread 1 in"])


def test_a_hang_in_a_forked_child_shows_the_childs_stack(clshutdown, scenario, build_driver, tmp_path):
    words = scenario('drivers = ["subject"]\nhost.main = ["enumerate", "fork"]')
    driver = build_driver("-DHANGS_IN_CHILD", "-DCLAIMS=0")
    cause, stacks = stacks_of_the_hang(clshutdown, [*words, "--driver", driver], tmp_path / "out")
    assert cause.startswith("driver:hang@end")
    assert "end" in stacks["the child in"] and list(stacks)[0] == "the child in"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_child_and_keeps_finished_cases(
    program, build_driver, tmp_path, tmp_path_factory, number
):
    out, cases = tmp_path / "out", tmp_path_factory.mktemp("scenario") / "last-one-sleeps.toml"
    cases.write_text('id = "mine"\nsummary = ""\ndrivers = ["subject"]\n'
                     'matrix.ending = ["_exit", "_exit 1", "_exit 2", "return"]\n'
                     'host.main = ["enumerate", "{ending}"]\n')
    sleeper = build_driver("-DSLEEPS=600000000", "-DCLAIMS=0")
    run = subprocess.Popen(
        [program, "run", "--scenario", cases, "-j", "1", "--driver", sleeper, "--timeout", "600",
         "--out", out],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
    )
    wait_until(lambda: len(list(out.glob("*/*.jsonl"))) == 3 and processes_with(f"{tmp_path}/clshutdown-"))
    run.send_signal(number)
    assert run.wait(60) == -number
    wait_until(lambda: not processes_with(str(tmp_path)))
    assert os.listdir(tmp_path) == ["out"]
    if number == signal.SIGKILL:
        assert not (out / "results.json").exists()
    else:
        results = json.loads((out / "results.json").read_text())
        assert not results["complete"] and len(results["results"]) == 3


@pytest.fixture
def start_stuck_run(program, build_layer, tmp_path):
    """Starts a run whose subject has started a process in a session of its own, and then sleeps."""
    def start():
        run = subprocess.Popen([program, "run", CASE, "--layer", build_layer(), "--timeout", "600",
                                "--env", "UNRULY=forks-away-and-sleeps"],
                               env={**os.environ, "TMPDIR": str(tmp_path)}, start_new_session=True)
        wait_until(lambda: "sleep" in map(name_of, processes_with(str(tmp_path))))
        return run

    return start


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_killed_run_takes_its_subjects_processes_and_its_staging_along(start_stuck_run, tmp_path, send):
    run = start_stuck_run()
    send(run.pid, signal.SIGKILL)
    assert run.wait(60) == -signal.SIGKILL
    wait_until(lambda: not processes_with(str(tmp_path)))
    assert not os.listdir(tmp_path)


def test_the_next_run_clears_stale_staging_and_nothing_else(start_stuck_run, clshutdown, tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    clshutdown("debug", "exit.unused/icd1", "--loader", "model", "--with", "true", env=env)
    (kept,) = tmp_path.iterdir()
    with start_stuck_run() as run:
        in_use = set(tmp_path.iterdir()) - {kept}
        # A copy is what a power cut would have left.
        stale = shutil.copytree(min(in_use), tmp_path / "clshutdown-AAAAAA", symlinks=True)
        (tmp_path / "clshutdown-mine").mkdir()
        before = set(tmp_path.iterdir())
        done = clshutdown("run", "exit.unused", "--loader", "model", env=env)
        after = set(tmp_path.iterdir())
        run.terminate()
    assert done.returncode == 0 and before - after == {stale}


def test_the_reader_of_its_output_is_left_alone(program, tmp_path):
    script = 'exec "$0" run exit.unused --loader model > >(tee log)'
    done = subprocess.run(["bash", "-c", script, program], cwd=tmp_path,
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and " pass" in (tmp_path / "log").read_text()


def test_inherited_children_and_their_later_orphans_are_left_alone(program, build_driver, tmp_path):
    script = '''sleep 600 & echo $!
        (until ls -d clshutdown-*; do sleep 0.01; done >&2; sleep 600 & echo $!) &
        exec "$0" run driver.unload/enumerated --driver "$1" >&2'''
    with open(tmp_path / "ids", "w") as ids:
        subprocess.run(["sh", "-c", script, program, build_driver("-DSLEEPS=300000", "-DCLAIMS=0")],
                       cwd=tmp_path, env={**os.environ, "TMPDIR": str(tmp_path)}, stdout=ids, timeout=120)
    survivors = processes_with(str(tmp_path))
    for process in survivors:
        os.kill(int(process), signal.SIGKILL)
    assert len(survivors) == 2 and set(survivors) == set((tmp_path / "ids").read_text().split())


def test_an_interrupted_search_keeps_what_it_found(program, tmp_path):
    run = subprocess.Popen(
        [
            program,
            "explore",
            "--loader",
            "model:skips-khr-icd-check",
            "--cases",
            "10000000",
            "--out",
            tmp_path,
        ],
        stdout=subprocess.DEVNULL,
    )
    wait_until(lambda: list(tmp_path.glob("*/*.toml")))
    run.send_signal(signal.SIGINT)
    run.wait(60)
    assert json.loads((tmp_path / "results.json").read_text())["results"][0]["verdict"] == "fail"


def test_a_write_that_fails_leaves_the_earlier_results_whole(clshutdown, tmp_path):
    run = ["run", "exit.unused", "--loader", "model", "--out", tmp_path]
    clshutdown(*run)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.json*")}
    done = clshutdown(*run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert done.returncode == 125 and "too large" in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.json*")} == before


def test_the_callers_opencl_settings_change_nothing(clshutdown, tmp_path):
    hostile = {
        "OCL_ICD_FILENAMES": "libpocl.so.2",
        "OCL_ICD_VENDORS": "/nowhere",
        "OPENCL_LAYERS": "/nowhere.so",
        "OCL_ICD_FORCE_LEGACY_TERMINATION": "1",
        "CLSHUTDOWN_MODEL_FAULT": "keeps-drivers",
    }
    for name, env in (("plain", {}), ("hostile", hostile)):
        assert (
            clshutdown("run", "unload", "--loader", "model", "--out", tmp_path / name, env=env).returncode
            == 0
        )
    assert "\n0 of " in clshutdown("diff", tmp_path / "plain", tmp_path / "hostile").stdout
