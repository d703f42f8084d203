"""Programs that are watched under Wine, and the ways in which Windows starts and ends them."""
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from clients import compile_in, with_results

BUILD = Path(__file__).resolve().parents[3] / "build/windows"
SOURCES = Path(__file__).parent / "programs"
COMPILER = "x86_64-w64-mingw32-gcc-posix"
BOUND_IMPORTS, DOT_NET_HEADER = 12, 14

pytestmark = pytest.mark.wine


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    compile_in(folder, COMPILER, SOURCES / "windows_program.c", "-o", "plain.exe")
    return folder / "plain.exe"


@pytest.fixture
def watch(tmp_path):
    def run(*command, suite=BUILD):
        words = ["wine", suite / "bin/clshutdown.exe", "watch", "--driver", "mock", "--out", tmp_path / "out"]
        return with_results(subprocess.run([*words, "--", *command], capture_output=True, text=True,
                                           timeout=120), tmp_path / "out")

    return run


def with_directory(program, copy, number, address, size):
    image = bytearray(program.read_bytes())
    (headers,) = struct.unpack_from("<I", image, 0x3C)
    struct.pack_into("<II", image, headers + 136 + 8 * number, address, size)
    copy.write_bytes(image)
    copy.chmod(0o755)
    return copy


@pytest.mark.parametrize("code", ["80000003", "E06D7363", "C0000005"])
def test_an_exception_that_ends_the_program_is_a_crash_with_its_place(watch, plain, code):
    done = watch(plain, "raise", code)
    assert (done.returncode, done.found) == (1, {"crash"}) and "crash@raise_it" in done.causes[0]


def test_an_exception_that_the_programs_filter_resumes_is_no_crash(watch, plain):
    assert watch(plain, "handle", "E06D7363").returncode == 0


def test_a_filter_that_ends_the_process_does_not_hide_the_crash(watch, plain):
    done = watch(plain, "hide")
    assert (done.returncode, done.causes) == (1, ["client:crash@copy_badly+ending"])
    assert "the exit status hides it" in done.stderr


def test_an_exit_that_is_cut_short_is_not_green(watch, plain):
    done = watch(plain, "lose-the-thread")
    assert done.returncode == 125 and "before any DLL had been detached" in done.stderr


def test_a_thread_that_has_ended_inside_a_call_is_not_in_opencl(watch, plain):
    done = watch(plain, "end-inside-a-call")
    assert (done.returncode, done.found) == (0, set())


def test_an_error_code_as_the_status_is_no_crash(watch, plain):
    done = watch(plain, "return", "80004005")
    assert (done.returncode, done.found) == (125, set()) and "the program failed" in done.stderr


def test_an_image_that_does_not_name_its_bound_imports_gets_them_named(watch, plain, tmp_path):
    done = watch(with_directory(plain, tmp_path / "bare.exe", BOUND_IMPORTS, 0, 0), "imports")
    assert (done.returncode, done.stdout) == (0, "named\n")


def test_a_dot_net_assembly_is_refused(watch, plain, tmp_path):
    done = watch(with_directory(plain, tmp_path / "managed.exe", DOT_NET_HEADER, 0x40, 72))
    assert done.returncode == 125 and "is a .NET assembly" in done.stderr


def test_a_missing_dll_is_explained_and_those_of_a_package_are_found(watch, tmp_path):
    package = tmp_path / "package"
    (package / "bin").mkdir(parents=True)
    shutil.copy(BUILD / "bin/clshutdown.exe", package / "bin")
    for name in ("lib", "share"):
        (package / name).symlink_to(BUILD / name)
    compile_in(package / "bin", COMPILER, "-shared", SOURCES / "windows_habits.c", "-o", "needed.dll")
    compile_in(tmp_path, COMPILER, SOURCES / "windows_program.c", "-Wl,-u,clDeinitLayer",
               package / "bin/needed.dll", "-o", "needy.exe")
    done = watch(tmp_path / "needy.exe", suite=package)
    assert done.returncode == 125 and "0xc0000135: Windows found no DLL" in done.stderr
    shutil.copy(package / "bin/needed.dll", package / "bin/vcruntime140.dll")
    assert watch(tmp_path / "needy.exe", suite=package).returncode == 0
