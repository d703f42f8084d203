"""A library that knows nothing of the suite, under `run --library` on the null device."""
import subprocess

import pytest

from clients import (FUNCTION, LATE, RELOADS, SOURCES, TOLERATES, WITHOUT, compile_in, prepare_for_mingw,
                     with_results)

EVERY_YES = {LATE: "yes", TOLERATES: "yes", RELOADS: "yes", WITHOUT: "yes"}
# The slow exit takes a second, and none of these habits has a thread for it.
QUICK = ["--exclude", "library.slow-exit"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a library")
    compile_in(folder, "g++", "-c", "-fPIC", "-fno-gnu-unique", SOURCES / "plugin.cpp")
    compile_in(folder, "g++", "-shared", "plugin.o", "-lOpenCL", "-o", "libplugin.so")
    compile_in(folder, "g++", "-shared", "plugin.o", "-lOpenCL", "-Wl,-z,nodelete", "-o", "libpinned.so")
    return folder


@pytest.fixture
def run(clshutdown, built, tmp_path):
    def run_library(*options, habit="", library="libplugin.so", function=FUNCTION):
        done = clshutdown("run", *options, "--library", library, "--call", function, "--driver", "mock",
                          "--out", tmp_path / "out", cwd=built, env={"HABIT": habit})
        return with_results(done, tmp_path / "out")

    return run_library


def test_a_sound_library_passes_every_case_and_earns_every_yes(run):
    done = run("--strict")
    assert done.returncode == 0 and done.answers == EVERY_YES
    assert set(done.claims.values()) == {"yes"}
    assert {row["reason"] for row in done.rows.values() if row["verdict"] != "pass"} == {
        "the library makes too few calls on the thread that calls it"}


def test_a_library_that_tolerates_refusals_is_green_without_a_baseline_and_one_hook_is_one_cause(run):
    done = run(*QUICK, "--require", "tolerates-shutdown", habit="caches")
    assert done.returncode == 0 and done.answers == {TOLERATES: "yes", RELOADS: "yes", WITHOUT: "yes"}
    assert done.causes == ["client:late-call@~Cache+libplugin", "client:used-inherited+libplugin"]


def test_late_calls_cost_only_the_claims_that_they_bear_on(run):
    claims = run(habit="caches").claims
    assert {name for name in claims if claims[name] != "yes"} == {"safe-at-exit", "safe-across-fork"}


def test_a_complaint_is_told_with_its_destructor(run):
    done = run("library.refused", "--require", "tolerates-shutdown", habit="complains")
    assert done.returncode == 1 and "client:complaint@~Cache+libplugin" in done.causes
    assert 'it printed "the cache could not be emptied"' in done.stdout


def test_a_library_that_is_never_unloaded_gets_no_yes_for_that(run):
    done = run(*QUICK, habit="caches", library="libpinned.so")
    assert done.answers[RELOADS] == "unknown" and "nodelete" in done.stdout


def test_an_overflow_is_one_cause_on_whichever_thread_exits(run):
    done = run("library.used-twice", "library.exit-from-thread", habit="overflows")
    assert done.found == {"crash"} and done.causes == ["client:crash@overflow+ending"]


def test_what_each_load_loses_is_found(run):
    done = run("library.cycles", habit="leaks")
    assert done.causes == [f"client:leak@{FUNCTION}"]


@pytest.mark.parametrize("keywords, reason", [
    ({"function": "other"}, "does not export other"), ({"habit": "fails"}, "returned 5"),
    ({"library": "plugin.o"}, "plugin.o"), ({"library": "missing.so"}, "missing.so")])
def test_a_library_that_cannot_be_judged_gives_the_reason(run, keywords, reason):
    done = run(**keywords)
    assert done.returncode == 125 and reason in done.stderr


def test_a_scenario_of_ones_own_can_have_the_library(run, scenario):
    own = scenario('provocation = "refusal"\n[library.it]\nfile = "subject"\n'
                   '[host]\nmain = ["open it", "call it", "close it", "open it", "call it"]')
    done = run(*own, habit="complains")
    assert done.rows.keys() == {"mine.case"} and "complaint" in done.found


@pytest.mark.parametrize("body, message", [
    ('[library.it]\nfile = "subject"\nrun = ["enumerate"]\n[host]\nlinks = ["it"]', "has no other key"),
    ('provocation = "refusal"\n[host]\nmain = ["enumerate"]', "needs a client"),
    ('provocation = "no-loader"\n[library.it]\nfile = "subject"\n[host]\nlinks = ["it"]', "could not start"),
    ('[host]\nmain = ["enumerate"]', "none of these cases uses --library")])
def test_a_scenario_that_cannot_have_it_is_refused(run, scenario, body, message):
    done = run(*scenario(body))
    assert done.returncode == 2 and message in done.stderr


def test_the_page_shows_the_answers_and_debug_stages_the_case(run, clshutdown, built, tmp_path):
    done = run("library.refused", habit="complains")
    clshutdown("report", done.out, "--html", tmp_path / "page.html")
    assert TOLERATES in (tmp_path / "page.html").read_text()
    refusal = clshutdown("repro", done.causes[0], "--from", done.out, "--out", tmp_path / "repro")
    assert "its own reproducer" in refusal.stderr
    started = clshutdown("debug", "library.refused/opened", "--library", "libplugin.so", "--call", FUNCTION,
                         "--driver", "mock",
                         "--with", "env", cwd=built, env={"HABIT": "complains", "TMPDIR": str(tmp_path)})
    assert started.stdout.endswith("the cache could not be emptied\n")


@pytest.mark.wine
def test_a_dll_and_its_host_are_judged_under_wine(program, tmp_path):
    windows = program.parents[2] / "windows"
    prepare_for_mingw(tmp_path)
    compile_in(tmp_path, "x86_64-w64-mingw32-g++-posix", "-Iinclude", "-shared", "-static",
               SOURCES / "plugin.cpp", "libOpenCL.a", "-o", "plugin.dll")
    compile_in(tmp_path, "x86_64-w64-mingw32-gcc-posix", SOURCES / "windows_host.c", "-o", "host.exe")

    def judge(command, habit, *words):
        done = subprocess.run(["wine", windows / "bin/clshutdown.exe", command, "--driver", "mock", "--out",
                               "out", "--env", f"HABIT={habit}",
                               *words], cwd=tmp_path, capture_output=True, text=True, timeout=120)
        return with_results(done, tmp_path / "out")

    library = ["--library", "plugin.dll", "--call", FUNCTION]
    assert judge("run", "none", *library).answers == EVERY_YES
    assert "complaint" in judge("run", "complains", "library.refused", *library).found
    done = judge("run", "complains", "--exclude", "program.slow-exit", "--program", "host.exe")
    assert done.answers == {TOLERATES: "no", WITHOUT: "yes"}
    assert done.rows["program.absent/no-loader"]["verdict"] == "pass"
    done = judge("watch", "joins", "--timeout", "1", "--", "host.exe", "free")
    (finding,) = done.rows["watch.host"]["findings"]
    assert (finding["kind"], finding["party"]) == ("hang", "client: plugin.dll")
    assert "while plugin.dll was unloaded" in finding["message"]
