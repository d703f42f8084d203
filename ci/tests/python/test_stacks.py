"""Several drivers and layers in one process."""
import json
import re
from xml.etree import ElementTree

import pytest

POCL = "/etc/OpenCL/vendors/pocl.icd"
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
ENDS = "driver.exit/enumerated/return"


def findings_in(folder):
    return [one for row in json.loads((folder / "results.json").read_text())["results"]
            for one in row["findings"]]


@pytest.fixture
def vendors(tmp_path, build_driver):
    folder = tmp_path / "vendors"
    folder.mkdir()
    (folder / "pilote é.icd").write_text(f"\ufeff{build_driver()}\r\n\r\n")
    (folder / "idle.icd").write_text(str(build_driver("-DNO_HARDWARE=0")))
    (folder / "notes.txt").write_text("no driver")
    return folder


def test_a_stack_of_sound_mocks_passes_everything(clshutdown):
    done = clshutdown("run", *["--driver", "mock"] * 3, *["--layer", "mock"] * 2, "--strict")
    assert done.returncode == 0 and re.search(r"\n(\d+) cases: \1 pass,", done.stdout)


def test_a_case_that_opens_a_driver_is_taken_for_each(clshutdown):
    stack = ["--driver", "mock", "--driver", "mock:half-tagged"]
    assert clshutdown("list", "driver.icd-interface", *stack).stdout.split() == [
        "driver.icd-interface/mock", "driver.icd-interface/mock-half-tagged"]
    done = clshutdown("run", "driver.icd-interface", *stack)
    assert "FAIL driver.icd-interface/mock-half-tagged" in done.stdout and "1 pass, 1 fail" in done.stdout
    assert clshutdown(*re.search("again +clshutdown (.*)", done.stdout)[1].split()).returncode == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_race_is_forced_in_each_driver(clshutdown, order):
    drivers = ["--driver=mock", "--driver=mock:answers-too-soon"][::order]
    done = clshutdown("run", "workload.race/cold*", *drivers)
    assert done.returncode == 1 and "3 cases:" in done.stdout
    assert re.findall(r"\n  cause +(\S+)", done.stdout) == ["mock-answers-too-soon:races-with-itself"]


@pytest.mark.parametrize("stack, case, culprit", [
    (["--driver", "mock", "--driver", "mock:deadlocks-at-exit"], ENDS, "driver2"),
    (["--driver", "mock:crashes-on-leaks", "--layer", "mock"], "driver.leak/built", "driver1"),
    (["--driver", "mock", "--driver", "mock:resets-sigpipe"], "driver.signals", "driver2"),
    (["--driver", "mock", "--layer", "mock", "--layer", "mock:loses-its-state"],
     "workload.released-late/kernel", "layer2"),
])
def test_the_part_that_fails_alone_is_blamed(clshutdown, tmp_path, stack, case, culprit):
    done = clshutdown("run", case, *stack, "--out", tmp_path)
    assert {finding["module"] for finding in findings_in(tmp_path)} == {culprit}
    assert re.search(r"this also happens with mock-\S+ alone", done.stdout)
    again = clshutdown("judge", tmp_path)
    assert "this also happens with" in again.stdout and "CHANGED" not in again.stdout
    reported = clshutdown("report", tmp_path, "--html", tmp_path / "page.html")
    assert (reported.returncode, reported.stderr) == (0, "")
    assert "this also happens with" in (tmp_path / "page.html").read_text()
    assert clshutdown("repro", case, "--from", tmp_path, "--out", tmp_path / "project").returncode == 0
    report = (tmp_path / "project/README.md").read_text()
    assert all(f": {name}" in report for name in stack[1::2])


def test_two_drivers_that_fail_only_together(clshutdown, build_driver):
    first, second = (["--driver", build_driver("-DREGISTERS_A_NAME")] for _ in range(2))
    assert clshutdown("run", ENDS, *first).returncode == 0
    done = clshutdown("run", ENDS, *first, *second)
    assert done.returncode == 1 and "no part does this alone" in done.stdout


def test_packaged_drivers_and_a_layer_work_together(clshutdown):
    done = clshutdown("run", "workload.endings/released/return", "--driver", POCL, "--driver", OCLGRIND,
                      "--layer", "mock")
    assert done.returncode == 0 and "1 pass" in done.stdout


def test_a_folder_is_judged_and_its_idle_driver_is_named(clshutdown, vendors):
    done = clshutdown("run", ENDS, "--driver", vendors)
    assert done.returncode == 0 and re.search("NOTE .*idle.icd: it has no platform", done.stdout)


def test_a_library_that_cannot_load_is_named_and_red_and_the_rest_is_judged(clshutdown, vendors, tmp_path):
    (vendors / "gone.icd").write_text("libno-such-driver.so\n")
    done = clshutdown("run", ENDS, "--driver", vendors, "--out", tmp_path / "out")
    assert done.returncode == 125 and "1 pass, 1 part unjudged" in done.stdout
    assert re.search("UNJUDGED .*gone.icd: the system cannot load it", done.stdout)
    clshutdown("report", tmp_path / "out", "--junit", tmp_path / "junit.xml")
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_a_library_that_is_named_twice_is_taken_once(clshutdown, build_driver):
    done = clshutdown("run", ENDS, *["--driver", build_driver()] * 2)
    assert done.returncode == 0 and "it is the same library as" in done.stdout


def test_installed_takes_what_an_ordinary_program_would_get(clshutdown, vendors, program):
    layer = program.parents[1] / "lib/clshutdown/mock-layer-new.so"
    machine = {"OCL_ICD_VENDORS": str(vendors), "OPENCL_LAYERS": str(layer), "OCL_ICD_FILENAMES": ""}
    cases = clshutdown("list", "--installed", env=machine).stdout.split()
    assert {"exit.unused/icd1", ENDS, "vendor-layer.reload"} <= set(cases)
    done = clshutdown("run", ENDS, "--installed", env=machine)
    assert re.match(r"Judging loader /\S+/libOpenCL.so.1 .*pilote é.icd .*layer \S+-new.so", done.stdout)
    assert done.returncode == 0


@pytest.mark.parametrize("words, status, message", [
    (["--driver", "mock", "--driver", "mock", "--device", "1"], 2, "within one driver"),
    (["--driver", "mock"] * 9, 2, "at most 8 drivers"),
    (["--driver", "/usr/share/doc"], 125, "holds no .icd file"),
])
def test_a_bad_stack_is_refused(clshutdown, words, status, message):
    done = clshutdown("run", ENDS, *words)
    assert done.returncode == status and message in done.stderr
