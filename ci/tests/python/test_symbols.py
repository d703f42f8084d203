"""A frame has its function and line where they are known, and never those of another build."""
import json
import os
import random
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

import pytest

ROOT = Path(__file__).resolve().parents[3]
SOURCE = Path(__file__).parent / "programs/crashing_layer.c"
LINE = next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1) if "volatile" in line)
CASE = "vendor-layer.unload/current/launched"
NAMED, UNNAMED = ("tidy_up", SOURCE.name, LINE), ("", "", 0)


class Subject:
    """The crashing layer, for one system."""

    def __init__(self, folder, command, tools, suffix):
        self.folder, self.command, self.tools = folder, command, tools
        self.library = folder / ("layer" + suffix)
        self.debug_file = folder / "layer.debug"

    def tool(self, name, *words):
        subprocess.run([self.tools + name, *words], check=True)

    def build(self, *flags):
        self.tool("gcc", "-g", "-shared", "-fPIC", *flags, SOURCE, "-o", self.library)

    def split(self):
        self.tool("objcopy", "--only-keep-debug", self.library, self.debug_file)
        self.tool("objcopy", "--strip-all", f"--add-gnu-debuglink={self.debug_file}", self.library)

    def crash(self, **variables):
        done = subprocess.run([*self.command, "run", CASE, "--loader", "model", "--layer", self.library,
                               "--out", self.folder / "run"], timeout=120,
                              stdout=subprocess.DEVNULL, env={**os.environ, **variables})
        assert done.returncode == 1
        (self.cause,) = json.loads((self.folder / "run/results.json").read_text())["causes"]
        top = self.cause["stacks"][0]["frames"][0]
        assert top["offset"] != 0
        return top["function"], PureWindowsPath(top["file"]).name, top["line"]


@pytest.fixture(params=["linux", pytest.param("wine", marks=pytest.mark.wine)])
def subject(request, tmp_path, program):
    if request.param == "linux":
        return Subject(tmp_path, [program], "", ".so")
    command = ["wine", ROOT / "build/windows/bin/clshutdown.exe"]
    return Subject(tmp_path, command, "x86_64-w64-mingw32-", ".dll")


def test_optimisation_changes_neither_the_line_nor_the_id(subject):
    for flags in (["-O0", "-gdwarf-4"], ["-O2", "-gdwarf-5"]):
        subject.build(*flags)
        assert subject.crash() == NAMED
        assert subject.cause["id"] == "layer:crash@tidy_up+ending"


@pytest.mark.parametrize("detail", ["-g", "-gline-tables-only"])
def test_a_build_by_clang_has_its_line(tmp_path, program, detail):
    subject = Subject(tmp_path, [program], "", ".so")
    subject.tool("clang", detail, "-shared", "-fPIC", SOURCE, "-o", subject.library)
    assert subject.crash() == NAMED


def test_a_separate_debug_file_counts_only_if_it_matches(subject):
    subject.build("-DANOTHER_BUILD")
    subject.split()
    other = subject.debug_file.read_bytes()
    subject.build()
    subject.split()
    assert subject.crash() == NAMED
    subject.debug_file.write_bytes(other)
    assert subject.crash() == UNNAMED
    subject.debug_file.unlink()
    assert subject.crash() == UNNAMED


def test_damaged_debug_information_gives_no_line(subject):
    subject.build()
    sound = shutil.copy(subject.library, subject.folder / "sound").read_bytes()
    for section in (".debug_line", ".debug_info"):
        subject.tool("objcopy", f"--dump-section={section}={subject.folder / 'bytes'}",
                     subject.folder / "sound", subject.folder / "unused")
        content = (subject.folder / "bytes").read_bytes()
        subject.library.write_bytes(sound.replace(content, random.Random(1).randbytes(len(content))))
        assert subject.crash() in (("tidy_up", "", 0), *([NAMED] if section == ".debug_info" else []))


def test_a_debuginfod_server_is_asked_if_the_variable_names_one(tmp_path, program):
    subject = Subject(tmp_path, [program], "", ".so")
    subject.build("-Wl,--build-id=0x" + "ab" * 20)
    subject.split()
    (tmp_path / "server/buildid" / ("ab" * 20)).mkdir(parents=True)
    subject.debug_file.rename(tmp_path / "server/buildid" / ("ab" * 20) / "debuginfo")
    assert subject.crash(DEBUGINFOD_URLS=(tmp_path / "server").as_uri(),
                         DEBUGINFOD_CACHE_PATH=str(tmp_path / "cache")) == NAMED
