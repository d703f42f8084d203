"""A program or library is not blamed for harm that its driver has prepared, but only for its own."""
import subprocess

import pytest

from clients import FUNCTION, SOURCES, compile_in, prepare_for_mingw, with_results

TOO = "the suite's sound library fails too"


@pytest.fixture(scope="module")
def built(tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("spoilt")
    null_device = program.parents[1] / "lib/clshutdown/null-device.so"
    compile_in(folder, "gcc", "-shared", "-fPIC", f'-DNULL_DEVICE="{null_device}"',
               SOURCES / "spoiling_driver.c", "-o", "libspoiling.so")
    compile_in(folder, "gcc", SOURCES / "plain_client.c", "-lOpenCL", "-o", "plain")
    compile_in(folder, "gcc", "-shared", "-fPIC", SOURCES / "plain_client.c", "-lOpenCL", "-o", "libplain.so")
    return folder


@pytest.fixture
def judge(clshutdown, built, tmp_path):
    def run(spoils, *words, habit="", vendors=built / "libspoiling.so"):
        variables = {"SPOILS": spoils, "HABIT": habit, "OCL_ICD_VENDORS": str(vendors)}
        done = clshutdown(words[0], "--out", tmp_path / "out", *words[1:], cwd=built, env=variables)
        return with_results(done, tmp_path / "out")

    return run


@pytest.mark.parametrize("spoils, words, function", [
    ("status", ["watch", "--", "./plain"], "end"),
    ("status-by-exit", ["watch", "--", "./plain"], "end"),
    ("status", ["run", "library.used-twice", "--library", "libplain.so", "--call", FUNCTION], "end"),
    ("status-later", ["run", "program.slow-exit", "--program", "./plain"], "work")])
def test_a_driver_that_changes_the_status_is_named_with_its_function(judge, spoils, words, function):
    done = judge(spoils, *words)
    assert (done.returncode, done.causes) == (1, [f"driver:wrong-status@{function}"])


@pytest.mark.parametrize("spoils", ["environment", "stream"])
@pytest.mark.parametrize("words", [
    ["watch", "--", "./plain"], ["watch", "--poison", "--", "./plain"],
    ["run", "program.as-it-is", "--program", "./plain"],
    ["run", "library.used-twice", "--library", "libplain.so", "--call", FUNCTION]])
def test_harm_that_a_sound_library_suffers_too_is_not_the_clients(judge, spoils, words):
    done = judge(spoils, *words)
    (row,) = done.rows.values()
    assert (done.returncode, done.causes) == (125, []) and TOO in row["reason"]


def test_each_driver_is_tried_though_another_has_no_device(judge, built, build_driver, tmp_path):
    (tmp_path / "a.icd").write_text(f"{build_driver('-DNO_HARDWARE=0')}\n")
    (tmp_path / "b.icd").write_text(f"{built}/libspoiling.so\n")
    done = judge("stream", "run", "program.as-it-is", "--program", "./plain", vendors=tmp_path)
    assert TOO in done.rows["program.as-it-is"]["reason"]


@pytest.mark.parametrize("spoils", ["", "environment", "stream"])
@pytest.mark.parametrize("case", ["program.as-it-is", "program.absent/no-device"])
def test_a_programs_own_crash_stays_its_own(judge, case, spoils):
    done = judge(spoils, "run", case, "--program", "./plain", habit="aborts")
    assert done.returncode == 1 and done.causes[0].startswith("client:crash@say_goodbye")


@pytest.mark.slow
@pytest.mark.parametrize("habit, lines", [("", []), ("prints-late", ["still here"])])
def test_what_the_driver_prints_in_a_slow_exit_is_not_the_programs(judge, habit, lines):
    (row,) = judge("output", "run", "program.slow-exit", "--program", "./plain", habit=habit).rows.values()
    assert row["verdict"] == ("warn" if lines else "pass")
    assert [(one["details"]["line"], one["details"]["more"]) for one in row["findings"]] == [
        (line, "0") for line in lines]


@pytest.mark.wine
def test_a_driver_that_changes_the_status_is_blamed_under_wine(program, tmp_path):
    prepare_for_mingw(tmp_path)
    windows = program.parents[2] / "windows"
    compiler = "x86_64-w64-mingw32-gcc-posix"
    null_device = windows / "lib/clshutdown/null-device.dll"
    compile_in(tmp_path, compiler, "-shared", f'-DNULL_DEVICE="{null_device}"', SOURCES / "spoiling_driver.c",
               "-o", "spoiling.dll")
    compile_in(tmp_path, compiler, "-Iinclude", SOURCES / "plain_client.c", "libOpenCL.a", "-o", "plain.exe")
    done = subprocess.run(["wine", windows / "bin/clshutdown.exe", "watch", "--loader", "model", "--driver",
                           "spoiling.dll", "--env", "SPOILS=status", "--out", "out", "--", "plain.exe"],
                          cwd=tmp_path, capture_output=True, timeout=120)
    assert with_results(done, tmp_path / "out").causes == ["driver:wrong-status@end"]
