"""The installed suite, its CMake function and its header, away from the checkout."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[2]


def output_of(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpacked(tmp_path_factory, preset, generator):
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "-G", generator, "-B", folder, cwd=ROOT / "build" / preset)
    package = next(path for path in folder.iterdir() if path.is_file())
    home = folder / "où ça va"
    if generator == "DEB":
        output_of("dpkg-deb", "--extract", package, home)
    else:
        shutil.unpack_archive(package, home)
    output_of("chmod", "-R", "a-w", home)
    return next(home.iterdir())


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpacked(tmp_path_factory, "linux", "TGZ")


@pytest.mark.slow
@pytest.mark.parametrize("generator", ["TGZ", "DEB"])
def test_a_linux_package_runs_the_suite_and_the_reports_without_a_compiler(
    prefix, tmp_path_factory, tmp_path, generator
):
    home = prefix if generator == "TGZ" else unpacked(tmp_path_factory, "linux", generator)
    before = sorted(home.rglob("*"))
    bare = {"cwd": home, "env": {"PATH": "/nowhere"}}
    assert [file.relative_to(home) for file in before] == sorted(
        file.relative_to(prefix) for file in prefix.rglob("*"))
    # The packages hold the same files, so one of them takes every case.
    patterns = [] if generator == "TGZ" else ["exit"]
    output_of(home / "bin/clshutdown", "run", *patterns, "--loader", "model", "--out", tmp_path, **bare)
    output_of(home / "bin/clshutdown", "report", tmp_path, "--html", tmp_path / "page.html", **bare)
    assert "exit.clean" in (tmp_path / "page.html").read_text() and sorted(home.rglob("*")) == before


def test_an_installed_suite_explores_and_writes_reproducers_that_find_it(prefix, tmp_path):
    installed = prefix / "bin/clshutdown"
    assert "0 groups" in output_of(installed, "explore", "--loader", "model", "--cases", 50, cwd=tmp_path)
    case = "exit.clean/return/icd2-unloadable"
    subprocess.run([installed, "run", case, "--loader", "model:unloads-during-exit", "--out", "run"],
                   cwd=tmp_path)
    output_of(installed, "repro", case, "--from", tmp_path / "run", "--out", tmp_path / "bug")
    assert not any(str(ROOT) in file.read_text() for file in (tmp_path / "bug").iterdir())
    output_of("cmake", "-S", "bug", "-B", "build", "-G", "Ninja", cwd=tmp_path)
    output_of("cmake", "--build", tmp_path / "build")
    for fault, status in [("unloads-during-exit", 8), ("", 0)]:
        done = subprocess.run(["ctest", "--output-on-failure"], cwd=tmp_path / "build", capture_output=True,
                              text=True, env={**os.environ, "CLSHUTDOWN_MODEL_FAULT": fault})
        assert done.returncode == status and ("no-unload-during-exit" in done.stdout) == bool(fault)


@pytest.mark.wine
def test_the_windows_package_runs_and_refuses_wines_own_opencl(tmp_path_factory, tmp_path, clshutdown):
    run = ["wine", unpacked(tmp_path_factory, "windows", "ZIP") / "bin/clshutdown.exe", "run", "double-init"]
    assert "under Wine" in output_of(*run, "--loader", "model", "--out", tmp_path / "résultats")
    assert "Wine" in clshutdown("report", tmp_path / "résultats").stdout
    for loader, message in [
        (r"C:\windows\system32\opencl.dll", "Wine's own"),
        ("/usr/i686-w64-mingw32/lib/zlib1.dll", "wrong architecture"),
    ]:
        done = subprocess.run([*run, "--loader", loader], capture_output=True, text=True)
        assert done.returncode == 125 and message in done.stderr
    # Under this name Wine would put its own library in the subject's place.
    named = shutil.copy(ROOT / "build/windows/lib/clshutdown/model-loader.dll", tmp_path / "OpenCL.dll")
    assert "clshutdown model loader" in output_of(
        *run, "--loader", named, env={**os.environ, "WINEDLLOVERRIDES": "opencl=b"}
    )


@pytest.mark.parametrize("route", ["find_package", "add_subdirectory"])
def test_another_project_gets_a_ctest_test_for_each_case(prefix, tmp_path, route):
    option = f"-DCMAKE_PREFIX_PATH={prefix}" if route == "find_package" else f"-DSUITE_SOURCE={ROOT}"
    output_of("cmake", "-S", HERE / "consumer", "-B", tmp_path, "-G", "Ninja", option)
    if route == "add_subdirectory" and not os.getenv("CLSHUTDOWN_SLOW_TESTS"):
        # That variable asks for the real build, which compiles the whole suite a second time.
        planned = output_of("ninja", "-C", tmp_path, "-t", "commands")
        assert "bin/clshutdown " in planned and "model-loader.so" in planned and "googletest" not in planned
        return
    output_of("cmake", "--build", tmp_path)
    log = subprocess.run(["ctest", "--test-dir", tmp_path], capture_output=True, text=True).stdout
    outcomes = dict(re.findall(r"Test +#\d+: (\S+) [. *]+(\w+)", log))
    assert outcomes.pop("new.unload.loader/icd2-unloadable") == "Failed"
    assert outcomes.pop("inconclusive.driver.leak/created") == "Failed"
    assert outcomes.pop("missing.driver.icd-interface") == "Failed"
    assert outcomes.pop("unused.watch.true") == "Failed"
    assert outcomes.pop("ending.watch.count_platforms") == "Passed"
    assert outcomes.pop("whole") == outcomes.pop("every.program.absent/no-loader") == "Passed"
    assert outcomes.pop("every.program.refused") == "Skipped"
    assert outcomes.pop("alone") == "Passed"
    assert outcomes["known.unload.loader/icd2-unloadable"] == "Passed"
    assert outcomes["layer.vendor-layer.unload/current/launched"] == "Passed"
    assert outcomes["layer.vendor-layer.unload/legacy/launched"] == "Skipped"
    assert len(outcomes) == 14 and "Failed" not in outcomes.values()
    kept = ["layers.unload/new/icd1", "own.case", "unload.loader/icd2-unloadable"]
    assert [outcomes["kept." + case] for case in kept] == ["Passed"] * 3
    stored = [json.loads(file.read_text()) for file in tmp_path.glob("kept results/*/results.json")]
    assert sorted(run["results"][0]["scenario"] for run in stored) == kept
    together = output_of(prefix / "bin/clshutdown", "export", tmp_path / "kept results", "--causes")
    assert [sorted(cause["cases"]) for cause in json.loads(together)["causes"]] == [[kept[0], kept[2]]]
    assert output_of(tmp_path / "count_platforms", "no-such-loader") == "-9001 -9001 0\n"


@pytest.mark.parametrize(
    "language", [["gcc", "-std=c99"], ["g++", "-std=c++11", "-x", "c++"]], ids=["c", "c++"]
)
@pytest.mark.parametrize("mode", ["-DCLRT_DYNAMIC", "-lOpenCL"])
def test_one_source_builds_linked_or_not(prefix, tmp_path, language, mode):
    output_of(
        *language,
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        "-DCL_TARGET_OPENCL_VERSION=300",
        "-I",
        prefix / "include",
        HERE / "programs/count_platforms.c",
        mode,
        "-o",
        tmp_path / "count",
    )
    assert ("libOpenCL" in output_of("ldd", tmp_path / "count")) == (mode == "-lOpenCL")
    shutil.copy("/etc/OpenCL/vendors/pocl.icd", tmp_path)
    assert output_of(tmp_path / "count", env={"OCL_ICD_VENDORS": f"{tmp_path}/"}) == "0 0 1\n"


def test_clinfo_works_through_the_model_loader(prefix, tmp_path):
    shutil.copy("/etc/OpenCL/vendors/pocl.icd", tmp_path)
    shutil.copy(prefix / "lib/clshutdown/model-loader.so", tmp_path / "libOpenCL.so.1")
    info = output_of(
        shutil.which("clinfo"),
        env={**os.environ, "LD_LIBRARY_PATH": tmp_path, "OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": ""},
    )
    assert "clshutdown model loader" in info and "Portable Computing Language" in info


def test_the_null_device_is_found_wherever_the_package_lies(prefix):
    folder = prefix / "lib/clshutdown"
    variables = {"OCL_ICD_VENDORS": folder, "LD_LIBRARY_PATH": folder}
    assert "Device #0: null device" in output_of(shutil.which("clinfo"), "--list", env=variables)
