"""Makes, builds and tests the projects of reproducers. It is a pytest plugin."""
import json
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

from clshutdown.export import exported
from repro.folder import write_project
from repro.project import render_project

ROOT = Path(__file__).resolve().parents[3]
WORKERS = 2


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
        # Most projects have the same driver.c, and many the same host.c.
        self.cmake = ["cmake", "-G", "Ninja", "-DCMAKE_C_COMPILER_LAUNCHER=ccache", *cmake_options]
        self.compiler_cache = {"CCACHE_DIR": str(folder / "cache"), "CCACHE_NOHASHDIR": "1",
                               "CCACHE_DEPEND": "1",
                               "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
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
        return write_reproducer(describe(case, folder / "run"), folder)

    def run(self, out, *words):
        _, output = output_of(*self.command, "run", *words, "--out", out)
        assert (out / "results.json").is_file(), output

    def configure(self, folder, *options):
        build = folder / "build"
        if not build.exists():
            [compiler] = self.empty_build.glob("CMakeFiles/*/CMakeCCompiler.cmake")
            shutil.copytree(compiler.parent, build / "CMakeFiles" / compiler.parent.name,
                            ignore=lambda _, names: [name for name in names if not name.endswith(".cmake")])
            entries = (self.empty_build / "CMakeCache.txt").read_text()
            tools = re.findall(r"^CMAKE_(?:\w+:FILEPATH|PLATFORM_INFO_INITIALIZED).*\n", entries, re.M)
            (build / "CMakeCache.txt").write_text("".join(tools))
        succeed(*self.cmake, "-S", folder / "project", "-B", build, "-DCMAKE_C_FLAGS=-Werror",
                f"-DLOADER={self.module('model-loader')}", f"-DCLSHUTDOWN={self.command[-1]}", *options)

    def build(self, folder, *options):
        self.configure(folder, *options)
        succeed("cmake", "--build", folder / "build", "-j", "1",
                env={**self.compiler_cache, "CCACHE_BASEDIR": str(folder)})


def describe(case, run):
    return json.loads(exported(f"--reproducer={case}", "--", run))


def write_reproducer(project, folder):
    """What the repro command does, without a Python of its own. Returns the number of lines."""
    write_project(folder / "project", render_project(project, folder))
    return sum(project["files"][name].count("\n") for name in project["program"])


def outcome(folder, env=None):
    status, output = output_of("ctest", "--test-dir", folder / "build", "--output-on-failure", env=env)
    if status == 0:
        return "skipped" if "Skipped" in output else "passed"
    judged = re.search(r"CMake Error .*\n +(FAIL|INCONCLUSIVE): ", output)
    return judged[1] if judged else output


@pytest.fixture(scope="session")
def linux(program, tmp_path_factory):
    return System([program], ".so", ["-DTIMEOUT=3"], tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    program = ROOT / os.environ.get("CLSHUTDOWN_WINDOWS_PROGRAM", "build/windows/bin/clshutdown.exe")
    if not program.is_file():
        pytest.skip(f"{program} is not built")
    toolchain = ["--toolchain", ROOT / "ci/toolchains/mingw-x86_64.cmake"]
    return System(["wine", program], ".dll", toolchain, tmp_path_factory.mktemp("windows"))


def in_parallel(work, items, tmp_path):
    with ThreadPoolExecutor(WORKERS) as pool:
        return list(pool.map(work, items, (tmp_path / str(number) for number in range(len(items)))))
