"""Builds reproducers and runs their tests: each must fail with its fault, and pass without."""
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from clshutdown.documents import exported
from repro.folder import write_project
from repro.project import render_project

ROOT = Path(__file__).resolve().parents[3]
WORKERS = 2
HOSTILE = "<b>&\"'\\*/${HOME}@HOME@;$<1:x>]]]====]#`|%s\x1b\x7fé??/\\"
LAYER = """
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#endif
static void* table[1];
int clGetLayerInfo(unsigned name, size_t capacity, unsigned* out, size_t* size) { return *out = 100, 0; }
int clInitLayerWithProperties(unsigned entries, void* below, unsigned* count, void*** out, void* properties) {
  return *count = 1, *out = table, 0;
}
__attribute__((destructor)) static void end(void) { FLAW }
"""


def output_of(*words, env=None):
    # Not a pipe, which a Wine server that the command starts would hold open.
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        done = subprocess.run(list(map(str, words)), stdout=log, stderr=log, timeout=300,
                              env={**os.environ, "WINEDEBUG": "-all", **(env or {})})
        log.seek(0)
        return done.returncode, log.read()


def succeed(*words, env=None):
    status, output = output_of(*words, env=env)
    assert status == 0, output
    return output


@dataclass
class Fault:
    option: str
    name: str
    rule: str
    case: str


class System:
    """Makes and builds the projects of one system. They share what CMake learns of the compiler."""

    def __init__(self, command, suffix, cmake_options, folder):
        self.command, self.suffix = command, suffix
        self.modules = command[-1].parents[1] / "lib/clshutdown"
        self.cmake = ["cmake", *(["-G", "Ninja"] if shutil.which("ninja") else []), *cmake_options]
        # Most projects have the same driver.c, and many the same host.c.
        self.compiler_cache = {"CCACHE_DIR": str(folder / "cache"), "CCACHE_NOHASHDIR": "1", "CCACHE_DEPEND": "1",
                               "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
        if shutil.which("ccache"):
            self.cmake.append("-DCMAKE_C_COMPILER_LAUNCHER=ccache")
        (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.19)\nproject(empty C)\n")
        self.empty_build = folder / "build"
        succeed(*self.cmake, "-S", folder, "-B", self.empty_build)

    def faults(self):
        found = []
        for option, more in (("--driver", []), ("--layer", ["--layers"])):
            listing = succeed(*self.command, "faults", *more)
            for name, rule, case in re.findall(r"^(\S+) .* by (\S+) in (\S+)$", listing, re.M):
                found.append(Fault("--loader" if name.startswith("model:") else option, name, rule, case))
        return found

    def module(self, name):
        return self.modules / (name + self.suffix)

    def generate(self, folder, case, *options):
        """A run under Wine is not shrunk, since that takes longer than all the rest."""
        self.run(folder / "run", case, *options)
        return write_reproducer(case, folder / "run", folder)

    def run(self, out, *words):
        _, output = output_of(*self.command, "run", *words, "--out", out)
        assert (out / "results.json").is_file(), output

    def configure(self, folder, *options):
        build = folder / "build"
        if not build.exists():
            [compiler] = self.empty_build.glob("CMakeFiles/*/CMakeCCompiler.cmake")
            shutil.copytree(compiler.parent, build / "CMakeFiles" / compiler.parent.name,
                            ignore=lambda _, names: [name for name in names if not name.endswith(".cmake")])
            cache = (self.empty_build / "CMakeCache.txt").read_text()
            tools = re.findall(r"^CMAKE_\w+:FILEPATH=.*\n|^CMAKE_PLATFORM_INFO_INITIALIZED.*\n", cache, re.M)
            (build / "CMakeCache.txt").write_text("".join(tools))
        succeed(*self.cmake, "-S", folder / "project", "-B", build, "-DCMAKE_C_FLAGS=-Werror",
                f"-DLOADER={self.module('model-loader')}", f"-DCLSHUTDOWN={self.command[-1]}", *options)

    def build(self, folder, *options):
        self.configure(folder, *options)
        succeed("cmake", "--build", folder / "build", "-j", "1",
                env={**self.compiler_cache, "CCACHE_BASEDIR": str(folder)})


def write_reproducer(case, run, folder):
    """What the repro command does, without a Python of its own. Returns the number of lines."""
    project = json.loads(exported(f"--reproducer={case}", "--", run))
    write_project(folder / "project", render_project(project, folder))
    return sum(project["files"][name].count("\n") for name in project["program"])


def outcome(folder, env=None):
    status, output = output_of("ctest", "--test-dir", folder / "build", "--output-on-failure", env=env)
    if status == 0:
        return "skipped" if "Skipped" in output else "passed"
    judged = re.search(r"CMake Error .*\n +(FAIL|INCONCLUSIVE): ", output)
    return judged[1] if judged else output


@pytest.fixture(scope="module")
def linux(program, tmp_path_factory):
    return System([program], ".so", ["-DTIMEOUT=3"], tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    program = ROOT / os.environ.get("CLSHUTDOWN_WINDOWS_PROGRAM", "build/windows/bin/clshutdown.exe")
    if not program.is_file():
        pytest.skip(f"{program} is not built")
    toolchain = ["--toolchain", ROOT / "ci/toolchains/mingw-x86_64.cmake"]
    return System(["wine", program], ".dll", toolchain, tmp_path_factory.mktemp("windows"))


def with_and_without(system, fault, folder):
    lines = system.generate(folder, fault.case, fault.option, fault.name)
    system.build(folder)
    if fault.option == "--loader":
        with_fault = outcome(folder, {"CLSHUTDOWN_MODEL_FAULT": fault.name.removeprefix("model:")})
    else:
        with_fault = outcome(folder)
        system.configure(folder, "-DFAULT=OFF")
    return lines, (with_fault, outcome(folder))


def in_parallel(work, items, tmp_path):
    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(work, items, (tmp_path / str(number) for number in range(len(items)))))


def check_both_directions(system, faults, tmp_path):
    assert faults
    outcomes = in_parallel(lambda fault, folder: with_and_without(system, fault, folder), faults, tmp_path)
    assert [(fault, seen) for fault, (_, seen) in zip(faults, outcomes) if seen != ("FAIL", "passed")] == []
    return statistics.median(lines for lines, _ in outcomes)


def check_passing(system, cases, tmp_path):
    def build_and_test(case, folder):
        system.generate(folder, case, "--loader", "model")
        system.build(folder)
        return outcome(folder)

    assert dict(zip(cases, in_parallel(build_and_test, cases, tmp_path))) == dict.fromkeys(cases, "passed")


def test_every_seeded_fault_on_linux(linux, tmp_path):
    assert check_both_directions(linux, linux.faults(), tmp_path) <= 60


def test_a_crash_needs_no_suite_and_what_only_the_probe_sees_is_no_pass_without_it(linux, tmp_path):
    crash, unseen = tmp_path / "crash", tmp_path / "unseen"
    linux.generate(crash, "double-init.two-copies/icd2/later-closed",
                   "--loader", "model:trusts-dispatch-data")
    linux.generate(unseen, "unload.loader/icd1", "--loader", "model:unloads-every-driver")
    for folder in (crash, unseen):
        linux.build(folder, "-DCLSHUTDOWN=OFF")
    assert outcome(crash, {"CLSHUTDOWN_MODEL_FAULT": "trusts-dispatch-data"}) == "FAIL"
    assert (outcome(crash), outcome(unseen)) == ("passed", "INCONCLUSIVE")


def test_what_is_watched_is_the_program(linux, tmp_path):
    linux.generate(tmp_path, "unload.loader/icd1", "--loader", "model:unloads-every-driver")
    host = tmp_path / "project/host.c"
    host.write_text(host.read_text().replace("dlclose(loader);", ""))
    linux.build(tmp_path)
    assert "although the program did not" in " ".join(
        outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": "unloads-every-driver"}).split())


def test_every_step_has_a_text_that_compiles(linux, clshutdown, tmp_path):
    """For each step, one of the suite's cases that takes it."""
    clshutdown("run", "*", "--loader", "model", "--repeat", "1", "--out", tmp_path / "run")
    chosen = {}
    for row in json.loads((tmp_path / "run/results.json").read_text())["results"]:
        if row["verdict"] != "pass" or row["scenario"].startswith(("static-loader", "header.outdated")):
            continue
        lines = (tmp_path / "run" / row["journals"][0]).read_text().splitlines()
        for event in (json.loads(line) for line in lines[1:-1] if '"kind":"step"' in line):
            chosen[event["op"]] = row["scenario"]
    assert len(chosen) > 70

    def build_and_test(case, folder):
        done = clshutdown("repro", case, "--from", tmp_path / "run", "--out", folder / "project")
        assert done.returncode == 0, done.stderr
        linux.build(folder)
        return outcome(folder)

    cases = sorted(set(chosen.values()))
    assert dict(zip(cases, in_parallel(build_and_test, cases, tmp_path))) == dict.fromkeys(cases, "passed")


def test_seeded_faults_under_wine(windows, linux, tmp_path):
    """One for each rule, and those that only Windows has. CLSHUTDOWN_ALL_FAULTS=1 takes them all."""
    faults, on_linux = windows.faults(), linux.faults()
    first_of_rule = {fault.rule: fault for fault in reversed(faults)}
    check_both_directions(windows, [
        fault for fault in faults
        if fault not in on_linux or first_of_rule[fault.rule] is fault or os.getenv("CLSHUTDOWN_ALL_FAULTS")
    ], tmp_path)
    assert "under Wine" in (tmp_path / "0/project/README.md").read_text()


def test_a_run_under_wine_is_shrunk_by_the_windows_program_and_crashes_by_itself(windows, tmp_path):
    fault = "trusts-dispatch-data"
    lines = windows.generate(tmp_path, "double-init.two-copies/icd2/later-closed", f"--loader=model:{fault}",
                             shrinker=("--with", shlex.join(map(str, windows.command))))
    windows.build(tmp_path, "-DCLSHUTDOWN=OFF")
    assert lines <= 40
    assert (outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": fault}), outcome(tmp_path)) == ("FAIL", "passed")


def test_passing_cases_on_linux(linux, tmp_path):
    check_passing(linux, ["adapter.proxy/initialises/icd1", "adapter.torn-down/icd1", "header.missing-loader",
                          "header.non-icd-driver", "late-call.extension-pointers/icd2",
                          "threads.thread-local-release/icd1", "threads.exit-from-worker/icd1",
                          "threads.call-resumes-after-shutdown/icd2"], tmp_path)


def test_passing_cases_under_wine(windows, tmp_path):
    check_passing(windows, ["adapter.detached-first/icd1",
                            "static-release.loads-loader-later/delayed/destructor-function/icd2"], tmp_path)


def test_a_passing_cases_project_still_checks_its_rules(linux, tmp_path):
    linux.generate(tmp_path, "layers.unload/new/icd2-unloadable", "--loader", "model")
    linux.build(tmp_path)
    assert outcome(tmp_path) == "passed"
    for fault in ("keeps-drivers", "keeps-layers", "ends-layers-twice", "swallows-releases"):
        assert outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": fault}) == "FAIL", fault


def test_the_machines_settings_are_kept_out(linux, tmp_path):
    linux.generate(tmp_path, "unload.loader/icd2-unloadable", "--loader", "model:keeps-drivers")
    linux.build(tmp_path, "-DDRIVER=/of/another/project.so")
    assert outcome(tmp_path, {"OCL_ICD_FORCE_LEGACY_TERMINATION": "1", "OCL_ICD_VENDORS": "/"}) == "passed"


def test_another_course_or_a_false_loader_is_no_pass(linux, tmp_path):
    linux.generate(tmp_path, "static-release.cache-outlives-loader/icd1", "--loader", "model")
    linux.build(tmp_path, f"-DLOADER={ROOT / 'LICENSE'}")
    assert outcome(tmp_path) == "INCONCLUSIVE"
    case = tmp_path / "project/case.toml"
    case.write_text(case.read_text().replace('["loader", "cache"]', '["cache", "loader"]'))
    linux.build(tmp_path)
    assert outcome(tmp_path) == "INCONCLUSIVE"


def test_a_missing_feature_skips_the_test(linux, tmp_path):
    linux.generate(tmp_path, "layers.unload/old/icd1", "--loader", "model")
    linux.build(tmp_path)
    assert outcome(tmp_path) == "skipped"


@pytest.mark.parametrize("name, compiler, flaw", [
    ("linux", "cc", "int* volatile block = malloc(64); free(block); *block = 0;"),
    ("windows", "x86_64-w64-mingw32-gcc-posix", "TerminateProcess(GetCurrentProcess(), 0);")])
def test_a_vendors_layer_whose_flaw_leaves_the_status_alone(request, tmp_path, name, compiler, flaw):
    system = request.getfixturevalue(name)
    (tmp_path / "layer.c").write_text(LAYER)
    sound, flawed = (tmp_path / (stem + system.suffix) for stem in ("sound", "flawed"))
    for library, statements in ((sound, ""), (flawed, flaw)):
        succeed(compiler, "-shared", "-fPIC", f"-DFLAW={statements}", tmp_path / "layer.c", "-o", library)
    system.generate(tmp_path, "vendor-layer.exit/current/return", "--layer", flawed)
    assert "Verdict: **fail**" in (tmp_path / "project/README.md").read_text()
    for library, wanted in ((flawed, "FAIL"), (sound, "passed")):
        system.build(tmp_path, f"-DLAYER={library}")
        assert outcome(tmp_path) == wanted


def test_a_static_loader_must_be_given(linux, tmp_path):
    linux.generate(tmp_path, "static-loader.in-plugin/model/icd2", "--loader", "model")
    with pytest.raises(AssertionError, match="-DSTATIC_LOADER=PATH"):
        linux.build(tmp_path)


def test_hostile_text_stays_text(linux, tmp_path):
    def toml(text):
        return json.dumps(text).replace("\x7f", "\\u007f")

    name, value = HOSTILE.replace("{", "("), HOSTILE.replace("{", "(") + "\n\t)"
    (tmp_path / "hostile.toml").write_text(f"""
        id = "hostile"
        summary = {toml(HOSTILE + chr(10) + "#error injected")}
        origin = {toml(value)}
        env = {{ {toml(name)} = {toml(value)} }}
        order = [{toml(name + " run")}]
        [library.{toml(name)}]
        run = ["create context"]
        [host]
        main = [{toml("open " + name)}, {toml("call " + name)}]
        """)
    linux.generate(tmp_path, "hostile", "--scenario", tmp_path / "hostile.toml", "--loader", "model",
                   "--env", f"GIVEN={HOSTILE}")
    linux.build(tmp_path, "-DWRAP=bash;-c;cat /proc/$$/environ >seen && exec $0")
    assert outcome(tmp_path) == "passed"
    seen = (tmp_path / "build/seen").read_text().split("\0")
    assert f"GIVEN={HOSTILE}" in seen and f"{name}={value}" in seen
    readme = (tmp_path / "project/README.md").read_text()
    prose = "\n".join(line for line in readme.splitlines() if not line.startswith("    "))
    assert "<b>" not in prose and "\x1b" not in readme and "\n#error" not in readme
