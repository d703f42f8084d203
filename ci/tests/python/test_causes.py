"""Causes as a user meets them: in a run, a diff, a selection and a debugger."""
import json
import re

import pytest

TWO_FAULTS = ["--loader", "model:reads-freed-list,unloads-every-driver"]
FREED, UNLOADED = "loader:used-after-free@free_platform", "loader:unloaded-without-consent"
CASES = ["exit.clean/return/icd1", "exit.clean/return/icd2", "unload.loader/icd1", "unload.loader/icd2",
         "unload.loader/icd2-unloadable"]


def causes_in(folder):
    return {cause["id"]: cause for cause in json.loads((folder / "results.json").read_text())["causes"]}


@pytest.fixture(scope="module")
def faulty(clshutdown, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    return folder, clshutdown("run", *CASES, *TWO_FAULTS, "--out", folder).stdout


def test_two_faults_are_two_causes_and_each_is_told_once(faulty):
    folder, output = faulty
    assert {name: sorted(cause["cases"]) for name, cause in causes_in(folder).items()} == {
        FREED: CASES[:2], UNLOADED: CASES[2:4]}
    assert len(re.findall(r"^FAIL .*, and 1 more case$", output, re.M)) == output.count("FAIL") == 2
    assert re.search(r"used by +end_at_exit +lifetime.cpp:\d+ +\(loader\)", output)
    assert re.search(r"freed by +free_platform +drivers.cpp:\d+", output)


def test_two_faults_in_one_journal_are_two_causes(clshutdown):
    done = clshutdown("run", CASES[2], "--loader", "model:unloads-every-driver,changes-the-environment")
    assert sorted(re.findall("cause +(loader:.*)", done.stdout)) == ["loader:host-changed+variable", UNLOADED]


def test_the_causes_of_several_runs_are_exported_together(clshutdown, tmp_path):
    for number, case in enumerate(CASES[:2]):
        clshutdown("run", case, *TWO_FAULTS, "--out", tmp_path / str(number))
    for folders in ([tmp_path], [tmp_path / "0", tmp_path / "1"]):
        (cause,) = json.loads(clshutdown("export", *folders, "--causes").stdout)["causes"]
        assert (cause["id"], sorted(cause["cases"])) == (FREED, CASES[:2])
        assert [stack["deed"] for stack in cause["stacks"]] == ["used by", "freed by"]


def test_a_diff_leads_with_new_and_mended_causes(clshutdown, faulty, tmp_path):
    clshutdown("run", *CASES[2:], "--loader", "model:changes-the-environment", "--out", tmp_path)
    done = clshutdown("diff", faulty[0], tmp_path)
    assert done.returncode == 1
    assert sorted(re.findall(r"^([A-Z]+) .*?^  cause +(\S+)", done.stdout, re.M | re.S)) == [
        ("MENDED", UNLOADED), ("NEW", "loader:host-changed+variable"), ("UNCHECKED", FREED)]
    assert done.stdout.splitlines()[2].startswith("NEW") and "set by" in done.stdout


@pytest.mark.parametrize("words, wanted", [
    ([], CASES[:4]),
    (["unload"], CASES[2:4]),
    (["--exclude", "*/icd1"], [CASES[1], CASES[3]]),
    ([FREED], CASES[:2]),
    (["resident-driver-stays"], CASES[2:4]),
    (["--exclude", "loader:used-*"], CASES[2:4])])
def test_cases_are_chosen_by_what_failed(clshutdown, faulty, words, wanted):
    assert sorted(clshutdown("list", *words, "--failed-in", faulty[0], *TWO_FAULTS).stdout.split()) == wanted


def test_a_cause_or_rule_is_a_pattern_without_an_earlier_run(clshutdown, program):
    scenarios = ["--scenario", program.parents[1] / "share/clshutdown/scenarios/unload/loader.toml"]
    assert clshutdown("list", UNLOADED, *scenarios, *TWO_FAULTS).stdout.split() == CASES[2:4]
    assert CASES[4] in clshutdown("list", "unloadable-driver-unloads", *scenarios, *TWO_FAULTS).stdout.split()
    done = clshutdown("run", UNLOADED + "s", *scenarios, *TWO_FAULTS)
    assert done.returncode == 2 and f'the nearest is "{UNLOADED}"' in done.stderr


def test_a_selection_that_leaves_nothing_is_not_green(clshutdown, faulty):
    assert clshutdown("run", "exit", "--exclude", "*", *TWO_FAULTS).returncode == 2
    assert clshutdown("run", CASES[4], "--failed-in", faulty[0], *TWO_FAULTS).returncode == 125
    assert "name the subject too" in clshutdown("run", "--failed-in", faulty[0]).stderr


def test_a_debugger_stops_at_the_deed_where_nothing_crashes(clshutdown, tmp_path):
    done = clshutdown("debug", CASES[2], *TWO_FAULTS, "--with", "gdb -nx -batch -ex run -ex bt --args",
                      env={"TMPDIR": str(tmp_path)})
    assert re.search(r"received signal SIGTRAP.*^#\d+ .*release_drivers", done.stdout, re.M | re.S)
