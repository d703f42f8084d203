"""The commands as a user meets them."""
import json
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
CRASHES = ["exit.clean/return/icd1", "--loader", "model:reads-freed-list"]
WARNS = ["exit.clean/return/icd2-unloadable", "--loader", "model:unloads-during-exit"]
COMMANDS = "run list faults explain judge baseline diff repro report explore debug export watch".split()


def rows(folder):
    return json.loads((folder / "results.json").read_text())["results"]


def test_a_failure_shows_the_event_the_basis_and_a_command_that_works(clshutdown):
    done = clshutdown("run", *WARNS, "--strict")
    assert done.returncode == 1
    assert "FAIL exit.clean/return/icd2-unloadable: no-unload-during-exit (advisory, loader)" in done.stdout
    assert "basis   good practice" in done.stdout
    again = clshutdown(*re.search("again +clshutdown (.*)", done.stdout)[1].split())
    assert again.returncode == 1 and re.search(r"> +\d+ loader +dlclose\(driver1\)", again.stdout)


@pytest.mark.parametrize(
    "words, status",
    [
        (["exit", "--loader", "model"], 0),
        (WARNS, 0),
        (CRASHES, 1),
        (["no-such-case"], 2),
        (["layers.unload/old", "--loader", "model"], 125),
    ],
)
def test_exit_status(clshutdown, words, status):
    assert clshutdown("run", *words).returncode == status


def test_results_name_the_subject_and_can_be_judged_again(clshutdown, tmp_path):
    clshutdown("run", "exit.unused", *CRASHES, "--out", tmp_path)
    stored = json.loads((tmp_path / "results.json").read_text())
    assert stored["format"] == 2 and stored["subject"]["os"] == "linux" and stored["subject"]["wine"] is False
    assert stored["subject"]["loader"]["hash"] and "model" in stored["subject"]["loader"]["version"]
    assert {"rule": "ends-cleanly", "level": "safety", "blame": "loader"}.items() <= stored["results"][0][
        "findings"
    ][0].items()
    again = clshutdown("judge", tmp_path)
    assert again.returncode == 1 and "3 cases: 3 fail" in again.stdout and "CHANGED" not in again.stdout


def test_a_baseline_hides_known_findings_and_fails_on_new_and_gone_ones(clshutdown, tmp_path):
    clshutdown("run", *CRASHES, "--out", tmp_path)
    known = tmp_path / "known.toml"
    known.write_text(clshutdown("baseline", tmp_path).stdout)
    assert clshutdown("run", *CRASHES, "--baseline", known, "--out", tmp_path).returncode == 0
    assert rows(tmp_path)[0]["verdict"] == "fail"
    assert clshutdown("run", "exit.unused", *CRASHES, "--baseline", known).returncode == 1
    fixed = ["run", CRASHES[0], "--loader", "model", "--baseline", known]
    gone = clshutdown(*fixed)
    assert gone.returncode == 1 and "GONE exit.clean/return/icd1: ends-cleanly" in gone.stdout
    known.write_text(known.read_text().replace("cases", "intermittent = true\ncases"))
    assert clshutdown(*fixed).returncode == 0


def test_diff_fails_for_an_observation_only_if_an_answer_is_worse(clshutdown, tmp_path):
    case = ["run", "static-release.cache-outlives-loader/icd1", "--loader", "model", "--out"]
    clshutdown(*case, tmp_path / "before", "--env", "OCL_ICD_FORCE_LEGACY_TERMINATION=1")
    clshutdown(*case, tmp_path / "after")
    done = clshutdown("diff", tmp_path / "before", tmp_path / "after")
    assert done.returncode == 1 and "late clReleaseKernel: 0 became -59" in done.stdout
    done = clshutdown("diff", tmp_path / "after", tmp_path / "before")
    assert done.returncode == 0 and "late clReleaseKernel: -59 became 0" in done.stdout
    assert "0 of 1 case changed" in clshutdown("diff", tmp_path / "after", tmp_path / "after").stdout


def test_repeats_are_reported_as_a_rate(clshutdown):
    assert "3 of 3 failed" in clshutdown("run", *CRASHES, "--repeat", 3).stdout


def test_shards_split_the_list(clshutdown):
    whole = clshutdown("list").stdout.split()
    parts = [clshutdown("list", "--shard", f"{index}/3").stdout.split() for index in (1, 2, 3)]
    assert sorted(sum(parts, [])) == sorted(whole) and CRASHES[0] in whole
    assert max(map(len, parts)) - min(map(len, parts)) <= 1


def test_a_driver_gets_the_cases_that_are_for_drivers(clshutdown):
    cases = clshutdown("list", "--driver", "mock").stdout.split()
    assert set(clshutdown("list", "driver").stdout.split()) <= set(cases) and CRASHES[0] not in cases


@pytest.mark.slow
def test_an_explored_group_runs_again_and_a_baseline_hides_it_under_another_seed(clshutdown, tmp_path):
    loader = ["--loader", "model:trusts-dispatch-data"]
    assert clshutdown("explore", *loader, "--cases", 300, "--out", tmp_path).returncode == 1
    row = next(row for row in rows(tmp_path) if "two-loaders" in row["scenario"])
    assert clshutdown("run", "--scenario", tmp_path / row["scenario_file"], *loader).returncode == 1
    assert (
        clshutdown("run", "--scenario", tmp_path / row["scenario_file"], "--loader", "model").returncode == 0
    )

    loader = ["--loader", "model:skips-khr-icd-check", "--cases", 300]
    clshutdown("explore", *loader, "--out", tmp_path)
    (tmp_path / "known.toml").write_text(clshutdown("baseline", tmp_path).stdout)
    done = clshutdown("explore", *loader, "--seed", 9, "--baseline", tmp_path / "known.toml")
    assert done.returncode == 0 and "1 fail (1 known)" in done.stdout


def test_debug_runs_the_child_under_gdb_and_keeps_the_staging(clshutdown, tmp_path):
    done = clshutdown(
        "debug", *CRASHES, "--with", "gdb -q -batch -ex run -ex bt --args", env={"TMPDIR": str(tmp_path)}
    )
    assert "SIGSEGV" in done.stdout and re.search(r"^#0 .*end_at_exit", done.stdout, re.MULTILINE)
    by_hand = "\n".join(re.findall(r"^  (?:export .*|/.*)$", done.stdout, re.MULTILINE))
    assert subprocess.run(["bash", "-c", by_hand], capture_output=True).returncode in (-11, 139)
    assert [folder.stat().st_mode & 0o777 for folder in tmp_path.iterdir()] == [0o700]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(clshutdown, command):
    done = clshutdown(command, "--help")
    assert done.returncode == 0 and re.search(rf"Example:\s+clshutdown {command}", done.stdout)


def test_version(clshutdown):
    assert re.fullmatch(r"clshutdown \d+\.\d+\.\d+\n", clshutdown("--version").stdout)


def test_without_python_reports_say_so_and_the_rest_works(clshutdown, tmp_path):
    missing = {"CLSHUTDOWN_PYTHON": "no-such-python"}
    assert (
        clshutdown("run", "exit.unused", "--loader", "model", "--out", tmp_path, env=missing).returncode == 0
    )
    done = clshutdown("report", tmp_path, env=missing)
    assert done.returncode == 125 and "needs Python" in done.stderr


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_refused(program, clshutdown, no_colour):
    ours, theirs = pty.openpty()
    subprocess.run([program, "run", *CRASHES], stdout=theirs, env={**os.environ, "NO_COLOR": no_colour})
    os.write(theirs, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(ours, 65536)
    assert b"[1/1]" in shown and (b"\x1b[1;31mFAIL" in shown) == (not no_colour)
    assert "\x1b" not in clshutdown("run", *CRASHES).stdout


def test_the_catalogue_page_is_current(clshutdown):
    assert clshutdown("explain", "--markdown").stdout == (ROOT / "docs" / "catalogue.md").read_text()


def test_every_shipped_baseline_names_real_cases(clshutdown, tmp_path):
    stale = tmp_path / "stale.toml"
    stale.write_text('format = 2\n[[inconclusive]]\nreason = "Stale."\ncases = ["exit.no-such-case/*"]\n')
    baselines = [*(ROOT / "suites/baselines").glob("*.toml"), stale]
    done = clshutdown("run", "exit.unused", "--loader", "model", *(f"--baseline={one}" for one in baselines))
    assert re.findall(r'(\S+):\d+: "(.*)" matches no case', done.stdout + done.stderr) == [
        (str(stale), "exit.no-such-case/*")]
