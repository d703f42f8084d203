"""What is unknown, lost, excused for something else or untested is never green."""
import json
import os
import platform
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[3]
OCL_ICD = f"/usr/lib/{platform.machine()}-linux-gnu/libOpenCL.so.1"
UNLOAD = "vendor-layer.unload/current/enumerated"
LATE_RELEASE = """
order = ["loader finalised", "cache static-destructor"]
{key} = {{ "late clReleaseKernel" = "0" }}
[library.cache]
loader = "opened"
run = ["build kernel"]
static-destructor = ["release all"]
[host]
links = ["loader", "cache"]
main = ["call cache"]"""


def fails(done, *words):
    return done.returncode == 1 and all(word in done.stdout for word in words)


def baseline_of(clshutdown, folder, *words):
    clshutdown("run", *words, "--out", folder)
    (folder / "known.toml").write_text(clshutdown("baseline", folder).stdout)
    return folder / "known.toml"


def test_a_switch_is_read_by_its_value(clshutdown):
    assert fails(clshutdown("run", "layers.unload/new/icd1", "--loader", "model:never-ends-layers",
                            "--env", "OCL_ICD_FORCE_LEGACY_TERMINATION=0"), "layers-end-once")


def test_a_level_excuses_no_crash_but_the_planned_one(clshutdown):
    assert fails(clshutdown("run", "header.new-call-old-driver", "--loader", "model:reads-freed-list", "-v"),
                 "ends-cleanly (safety, loader)")


def test_refusing_live_objects_after_a_second_copy_fails(clshutdown):
    assert fails(clshutdown("run", "double-init.two-copies/icd2/later-closed",
                            "--loader", "model:refuses-foreign-data"), "calls-reach-their-driver")


@pytest.mark.parametrize("feature", ["layers", "icd2"])
def test_a_lost_feature_is_named_and_fails(clshutdown, wrap_model, tmp_path, feature):
    poorer = ["--loader", wrap_model("-DTAKES_NO_LAYERS") if feature == "layers" else OCL_ICD]
    known = baseline_of(clshutdown, tmp_path / "before", "exit.unused", "--loader", "model")
    assert clshutdown("run", "exit.unused", *poorer, "--out", tmp_path / "after").returncode == 0
    assert json.loads((tmp_path / "after/results.json").read_text())["features"][feature] is False
    for demand in (["--baseline", known], ["--require", feature]):
        assert fails(clshutdown("run", "exit.unused", *poorer, *demand), f"MISSING {feature}:")
    assert fails(clshutdown("diff", tmp_path / "before", tmp_path / "after"), f"LOST feature {feature}\n")
    assert clshutdown("run", "exit.unused", "--loader", "model", "--require", feature).returncode == 0


def test_a_colon_in_the_temporary_folder_hides_nothing(clshutdown, tmp_path):
    (tmp_path / "a:b").mkdir()
    done = clshutdown("run", "--loader", "model:never-ends-layers", env={"TMPDIR": str(tmp_path / "a:b")})
    assert done.returncode == 125 and "colon" in done.stderr


def test_inconclusive_cases_are_red_until_a_baseline_lists_them(clshutdown, build_library, tmp_path):
    driver = ["--driver", build_library("bare_driver")]
    assert clshutdown("run", *driver, "--out", tmp_path).returncode == 125
    clshutdown("report", tmp_path, "--junit", tmp_path / "junit.xml", "--cts", tmp_path / "cts.json")
    assert int(ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors")) > 30
    assert json.loads((tmp_path / "cts.json").read_text())["results"]["driver.leak/created"] == "fail"
    known = baseline_of(clshutdown, tmp_path, *driver)
    assert clshutdown("run", *driver, "--baseline", known).returncode == 0


def test_an_inconclusive_case_is_red_in_googletest(program, build_library):
    done = subprocess.run([program.with_name("clshutdown_cases"), "--gtest_filter=driver.leak/created"],
                          env={**os.environ, "CLSHUTDOWN_DRIVER": str(build_library("bare_driver"))},
                          capture_output=True, text=True)
    assert fails(done, "FAILED", "clCreateContext returned")


def test_a_driver_that_no_case_uses_is_refused(clshutdown, scenario):
    for selection in (["static-release"], scenario('[host]\nmain = ["enumerate"]')):
        done = clshutdown("run", *selection, "--driver", "mock")
        assert done.returncode == 2 and "none of these cases uses --driver" in done.stderr
        assert "Judging" not in done.stdout


@pytest.mark.slow
def test_a_heap_that_was_not_measured_gives_no_figure_and_nothing_is_gone(clshutdown, tmp_path):
    leak = ["reload.cycles/icd2-unloadable/enumerate", "--loader", "model:leaks-tables"]
    known = baseline_of(clshutdown, tmp_path, *leak)
    done = clshutdown("run", *leak, "--wrap", "valgrind -q", "-v", "--baseline", known)
    assert "heap bytes lost per cycle: not measured" in done.stdout and "GONE" not in done.stdout


def test_a_known_hang_does_not_cover_an_abort(clshutdown, build_layer, tmp_path):
    run = [UNLOAD, "--layer", build_layer(), "--timeout", 0.5, "--env"]
    known = ["--baseline", baseline_of(clshutdown, tmp_path, *run, "UNRULY=ignores-signals")]
    assert clshutdown("run", *run, "UNRULY=ignores-signals", *known).returncode == 0
    assert fails(clshutdown("run", *run, "UNRULY=aborts", *known), "SIGABRT")


def test_a_known_leak_does_not_cover_a_far_larger_one(clshutdown, tmp_path):
    leak = ["reload.cycles/icd2-unloadable/enumerate", "--loader", "model:leaks-tables", "--strict"]
    known = baseline_of(clshutdown, tmp_path, *leak)
    assert clshutdown("run", *leak, "--baseline", known).returncode == 0
    known.write_text(re.sub(r"size = \d+", "size = 24", known.read_text()))
    assert fails(clshutdown("run", *leak, "--baseline", known), "reload-leaks-nothing")


def test_a_scenario_can_assert_a_result(clshutdown, scenario):
    run = ["run", *scenario(LATE_RELEASE.format(key="asserts")), "--loader", "model"]
    assert fails(clshutdown(*run), "assertions-hold", '"late clReleaseKernel" is -59')
    assert clshutdown(*run, "--env", "OCL_ICD_FORCE_LEGACY_TERMINATION=1").returncode == 0
    scenario(LATE_RELEASE.format(key="shows"))
    assert clshutdown(*run).returncode == 125


def test_an_advisory_does_not_hide_a_missed_point(clshutdown, scenario):
    impossible = scenario('drivers = ["unloadable"]\norder = ["loader finalised", "host main"]\n'
                          '[host]\nmain = ["enumerate"]')
    done = clshutdown("run", *impossible, "--loader", "model:unloads-during-exit")
    assert done.returncode == 125
    assert "WARN mine.case: no-unload-during-exit" in done.stdout
    assert 'INCONCLUSIVE mine.case: the journal does not show "host run"' in done.stdout


@pytest.mark.slow
def test_a_flood_of_output_hides_no_report_of_valgrind(clshutdown, build_layer):
    assert fails(clshutdown("run", UNLOAD, "--layer", build_layer(), "--wrap", "valgrind -q",
                            "--env", "UNRULY=talks-and-reads-freed-memory"), "Invalid read of size 1")


@pytest.mark.parametrize("habit, case, words", [
    ("leaves-a-c11-thread", UNLOAD, "left a thread at"),
    ("leaves-a-c11-key", UNLOAD, "left a thread exit handler"),
    ("uses-atexit", "vendor-layer.exit/current/return", "the layer called atexit"),
    ("writes-freed-memory", UNLOAD, "written to after it had been freed"),
    ("hides-a-crash-among-faults", "vendor-layer.exit/current/return", "a thread crashed"),
])
def test_a_layers_habit_is_seen(clshutdown, build_layer, habit, case, words):
    done = clshutdown("run", case, "--layer", build_layer(), "--env", f"UNRULY={habit}")
    if habit == "hides-a-crash-among-faults":  # it crashes in the control run too
        assert done.returncode == 125 and words in done.stdout
    else:
        assert fails(done, words)


def test_a_full_table_of_the_probe_is_no_pass(clshutdown, build_layer):
    done = clshutdown("run", "vendor-layer.exit/current/return", "--layer", build_layer(),
                      "--env", "UNRULY=fills-the-probes-table")
    assert done.returncode == 125 and "more threads and handlers than the probe can follow" in done.stdout


def test_a_layer_that_cannot_be_unmapped_says_why(clshutdown, build_layer):
    done = clshutdown("run", UNLOAD, "vendor-layer.reload", "--layer", build_layer("-Wl,-z,nodelete"))
    assert "2 cases: layer1 stayed mapped, because it is linked with -z nodelete" in done.stdout
    assert "pass" not in done.stdout


@pytest.mark.parametrize("variant, words", [("HIDES_PLATFORM_INFO", "neither exports clGetPlatformInfo"),
                                            ("REFUSES_SET", "refuses its own platform")])
def test_a_driver_that_a_loader_cannot_take_is_malformed(clshutdown, build_library, variant, words):
    run = ["run", "driver.icd-interface", "--driver"]
    assert fails(clshutdown(*run, build_library("bare_driver", f"-D{variant}")), words)
    assert clshutdown(*run, build_library("bare_driver")).returncode == 0


@pytest.mark.wine
@pytest.mark.parametrize("reason, case, status", [
    ("DLL_PROCESS_DETACH", "vendor-layer.exit/current/return", 1),
    ("DLL_THREAD_DETACH", "mine.case", 1),
    ("99", "vendor-layer.exit/current/return", 0)])
def test_a_crash_in_a_tls_callback_fails_under_wine(build_library, scenario, reason, case, status):
    layer = build_library("windows_layer", f"-DCRASHES_ON={reason}", compiler="x86_64-w64-mingw32-gcc-posix",
                          suffix=".dll")
    own = scenario('layers = ["subject"]\n[host]\nthread = ["enumerate"]\nmain = ["start thread"]')
    done = subprocess.run(["wine", ROOT / "build/windows/bin/clshutdown.exe", "run", case, "--layer", layer,
                           *(own if case == "mine.case" else [])], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    assert ("ends-cleanly (safety, layer" in done.stdout) == (status == 1)


def test_a_wrong_result_fails_without_strict(clshutdown):
    assert fails(clshutdown("run", "driver.library-late-work/launch", "--driver", "mock:drops-late-work"),
                 "work-is-right (safety, driver)")


def test_a_platforms_name_cannot_forge_the_summary(clshutdown, build_library):
    driver = build_library("bare_driver", "-DHIDES_PLATFORM_INFO",
                           r'-DPLATFORM_NAME="x\n1 case: 1 skip, in 0.0 s\n"')
    done = clshutdown("run", "driver.icd-interface", "--driver", driver, "-v")
    assert fails(done, "1 case: 1 skip") and "\n1 case: 1 skip" not in done.stdout


def test_a_baseline_entry_that_matches_no_case_is_named(clshutdown, tmp_path):
    (tmp_path / "known.toml").write_text('[[known]]\nrule = "ends-cleanly"\nreason = "r"\ncases = ["old"]')
    done = clshutdown("run", "exit.unused", "--loader", "model", "--baseline", tmp_path / "known.toml")
    assert 'known.toml:4: "old" matches no case' in done.stderr
