"""A baseline says what is new, grown and gone, and hides nothing else."""
import itertools
import json
import re
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture
def baseline_of(clshutdown, tmp_path):
    """Stores a run of the command in `before`, and gives the options for a baseline of it."""
    def write(command, *words, **keywords):
        clshutdown(command, "--out", tmp_path / "before", *words, **keywords)
        (tmp_path / "known.toml").write_text(clshutdown("baseline", tmp_path / "before").stdout)
        return ["--baseline", tmp_path / "known.toml"]

    return write


def told(done):
    return re.findall(r"^  cause +(\S+)", done.stdout + done.stderr, re.M)


def test_a_second_bug_that_breaks_the_same_rule_is_new(clshutdown, baseline_of, tmp_path):
    known = baseline_of("run", "routing.questions", "--loader", "model:overfills-platform-list")
    done = clshutdown("run", "routing.questions",
                      "--loader", "model:overfills-platform-list,ignores-suffixes",
                      "--out", tmp_path / "after", *known)
    assert done.returncode == 1 and told(done) == ["loader:wrong-own-answer+own-suffix"]
    compared = clshutdown("diff", tmp_path / "before", tmp_path / "after")
    assert compared.returncode == 1 and told(compared) == told(done) and "\nNEW " in compared.stdout


def test_a_known_bug_in_one_more_entry_point_has_grown(clshutdown, baseline_of):
    case = ["routing.drivers", "--loader"]
    known = baseline_of("run", *case, "model:refuses-valid-calls")
    done = clshutdown("run", *case, "model:refuses-valid-calls,swallows-releases", *known)
    assert done.returncode == 1 and "it now also happens with clReleaseKernel" in done.stdout


def test_a_leak_that_grows_is_not_gone(clshutdown, baseline_of, wrap_model, tmp_path):
    case = ["reload.cycles/icd1/enumerate", "--loader", wrap_model("-DLEAKS")]
    known = baseline_of("run", *case, "--env", "LEAK=24")
    assert clshutdown("run", *case, "--env", "LEAK=24", *known).returncode == 0
    done = clshutdown("run", *case, "--env", "LEAK=100000", "--out", tmp_path / "after", *known)
    assert done.returncode == 1 and "GONE" not in done.stdout
    for output in (done.stdout, clshutdown("diff", tmp_path / "before", tmp_path / "after").stdout):
        assert re.search(r"^GROWN .*the loss grew from \d+ to 100\d\d\d$", output, re.M | re.S)


def test_a_stripped_librarys_hooks_are_told_apart_and_may_move(clshutdown, baseline_of, tmp_path):
    def build(*flags):
        subprocess.run(["g++", "-w", "-O2", "-s", *flags, PROGRAMS / "watched/two_hooks.cpp", "-lOpenCL",
                        "-o", tmp_path / "program"], check=True)

    watch = ["--strict", "--loader", "model", "--driver", tmp_path / "libsmall.so"]
    subprocess.run(["gcc", "-w", "-shared", "-fPIC", PROGRAMS / "watched/small_driver.c", "-o", watch[-1]],
                   check=True)
    build()
    known = baseline_of("watch", *watch, "--", tmp_path / "program")
    for flags in ([], ["-falign-functions=256"]):
        build(*flags)
        assert clshutdown("watch", *watch, *known, "--", tmp_path / "program").returncode == 0
        done = clshutdown("watch", *watch, *known, "--", tmp_path / "program", "both")
        assert done.returncode == 1 and "2 causes (1 known)" in done.stderr


def test_a_race_is_known_in_any_case_that_has_one(clshutdown, baseline_of):
    driver = ["--driver", "mock:leaves-a-worker-behind"]
    known = baseline_of("run", "sweep.free-race/cold", *driver)
    done = clshutdown("run", "sweep.free-race/warm", *driver, *known)
    assert done.returncode == 0 and "1 fail (1 known)" in done.stdout


def test_any_other_bug_has_grown_in_another_case(clshutdown, baseline_of):
    loader = ["--loader", "model:unloads-every-driver"]
    known = baseline_of("run", "unload.loader/icd1", *loader)
    done = clshutdown("run", "unload.loader/icd2", *loader, *known)
    assert done.returncode == 1 and "\nGROWN unload.loader/icd2" in done.stdout


def test_a_crash_in_a_feature_test_is_a_finding(clshutdown, wrap_model):
    loader = ["--loader", wrap_model("-DCRASHES_WITH_FOUR_PLATFORMS")]
    done = clshutdown("run", "exit.clean/return/icd1", *loader)
    assert done.returncode == 1 and "FAIL feature-test.platforms: ends-cleanly" in done.stdout
    again = clshutdown("run", "feature-test.platforms", *loader)
    assert again.returncode == 1 and "1 case: 1 fail" in again.stdout


def test_the_circumstances_of_one_seeds_programs_do_not_make_anothers_new(clshutdown, baseline_of):
    search = ["--cases", 60, "--loader", "model:deadlocks-on-reentry,skips-khr-icd-check", "--strict"]
    known = baseline_of("run", "discovery.reentrant-driver", "discovery.malformed/no-khr-icd", *search[2:])
    done = clshutdown("explore", *search, "--seed", 3, *known)
    assert done.returncode == 0 and "2 causes (2 known)" in done.stdout


@pytest.mark.parametrize("revision, status", [("", 0), ("revision = 1", 1)])
def test_what_only_the_suite_may_have_stopped_finding_is_not_gone(clshutdown, tmp_path, revision, status):
    file = tmp_path / "known.toml"
    file.write_text(f'format = 2\n{revision}\n[[known]]\n'
                    'cause = "driver:crash@probe"\nrule = "ends-cleanly"\n'
                    'reason = "A handled fault."\ncases = ["driver.leak/created"]\n')
    done = clshutdown("run", "driver.leak/created", "--driver", "mock", "--baseline", file)
    assert (done.returncode, "GONE" in done.stdout) == (status, bool(status))


def test_a_mistake_that_an_earlier_release_named_wrongly_stays_known(clshutdown, tmp_path, scenario):
    file = tmp_path / "known.toml"
    file.write_text('format = 2\n[[known]]\ncause = "driver:races-with-itself"\nrule = "ends-cleanly"\n'
                    'reason = "It crashes."\ncases = ["mine.case"]\n')
    case = scenario('drivers = ["subject"]\n'
                    'host.main = ["race each stage", "unload compiler", "build new kernel"]')
    run = ["run", *case, "--driver", "mock:crashes-without-compiler", "--repeat", 1, "--baseline", file]
    assert clshutdown(*run, "--out", tmp_path / "run").returncode == 0
    clshutdown("baseline", tmp_path / "run", "--update", file)
    assert "revision = 1" in file.read_text() and "races-with-itself" not in file.read_text()
    assert clshutdown(*run).returncode == 0


@pytest.mark.parametrize("revision, status", [("", 0), ("revision = 1", 1)])
def test_a_known_bug_that_an_earlier_release_hid_stays_known(clshutdown, tmp_path, revision, status):
    """Here Oclgrind writes to freed memory as it does elsewhere, and then crashes."""
    hidden, plain = "workload.released-late/failed-event", "workload.released-late/kernel"
    entries = [("ends-cleanly", "crash", hidden), ("no-call-into-dead-code", "crash", hidden),
               ("no-call-into-dead-code", "wrote-freed", plain)]
    file = tmp_path / "known.toml"
    file.write_text(f"format = 2\n{revision}\n" + "".join(
        f'[[known]]\nrule = "{rule}"\nkind = "{kind}"\nreason = "Known."\ncases = ["{case}"]\n'
        for rule, kind, case in entries))
    driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
    done = clshutdown("run", hidden, "--driver", driver, "--baseline", file)
    assert done.returncode == status


def pairs_that_share_a_case(clshutdown):
    by_case = {}
    for fault, case in re.findall(r"^model:(\S+) .* in (\S+)$", clshutdown("faults").stdout, re.M):
        by_case.setdefault(case, []).append(fault)
    return [(case, *pair) for case, faults in by_case.items() for pair in itertools.permutations(faults, 2)]


def findings_in(folder):
    rows = json.loads((folder / "results.json").read_text())["results"]
    return {(row["scenario"], one["rule"], one["message"]) for row in rows for one in row["findings"]}


@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.exhaustive)])
def test_a_baseline_of_one_fault_lets_another_through(clshutdown, baseline_of, tmp_path, step):
    """One fault may keep the other from showing, as a crash does. Otherwise the other must be told."""
    shown = 0
    for case, known_fault, other in pairs_that_share_a_case(clshutdown)[::step]:
        known = baseline_of("run", case, "--loader", f"model:{known_fault}")
        done = clshutdown("run", case, "--loader", f"model:{known_fault},{other}", "--strict",
                          "--out", tmp_path / "after", *known)
        if findings_in(tmp_path / "after") - findings_in(tmp_path / "before"):
            assert done.returncode == 1 and told(done), (case, known_fault, other)
            shown += 1
    assert shown
