"""The null device, as an ordinary driver under real loaders and as a subject of the suite."""
import json
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
WINDOWS = HERE.parents[2] / "build/windows"
TYPES = {"": 2, "cpu": 2, "gpu": 4, "accelerator": 8}


def build_client(build, compiler, out, *flags):
    subprocess.run([compiler, "-DCL_TARGET_OPENCL_VERSION=300", f"-I{build}/include", "-pthread", "-o", out,
                    f"-I{build}/dependencies/opencl", HERE / "programs/null_client.c", *flags], check=True)
    return out


@pytest.fixture(scope="module")
def folder(program):
    return program.parents[1] / "lib/clshutdown"


@pytest.fixture(scope="module")
def client(program, tmp_path_factory):
    return build_client(program.parents[1], "gcc", tmp_path_factory.mktemp("null") / "client")


@pytest.fixture
def on_null_device(folder):
    def run(*command, kind=""):
        variables = {"OCL_ICD_VENDORS": folder, "LD_LIBRARY_PATH": folder, "CLSHUTDOWN_NULL_DEVICE": kind}
        return subprocess.run(command, env={"PATH": os.environ["PATH"], **variables},
                              capture_output=True, text=True, timeout=120)

    return run


@pytest.mark.parametrize("loader", ["libOpenCL.so.1", "model-loader.so"])
def test_it_keeps_its_promises_to_a_client(on_null_device, client, loader):
    assert on_null_device(client, loader, "fork").stdout == "0 failures on type 2\n"


def test_a_variable_chooses_its_type_and_a_misspelling_leaves_no_device(on_null_device, client):
    for kind, number in TYPES.items():
        assert on_null_device(client, "libOpenCL.so.1", kind=kind).stdout == f"0 failures on type {number}\n"
    assert "Device #" not in on_null_device("clinfo", "--list", kind="GPUs").stdout


def test_clinfo_gets_every_answer(on_null_device):
    done = on_null_device("clinfo")
    assert done.returncode == 0 and "clshutdown null device" in done.stdout
    assert "error" not in done.stdout and "Preferred work group size multiple (kernel)" in done.stdout


@pytest.mark.slow
def test_it_loses_and_misuses_no_memory(on_null_device, client):
    done = on_null_device("valgrind", "-q", "--leak-check=full", "--error-exitcode=9",
                          client, "model-loader.so")
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_the_suite_finds_only_that_its_kernels_compute_nothing(clshutdown, folder, tmp_path):
    clshutdown("run", "--driver", folder / "null-device.so", "--repeat", 1, "--out", tmp_path)
    rows = {row["scenario"]: row for row in json.loads((tmp_path / "results.json").read_text())["results"]}
    assert rows["driver.unload-cycles/enumerated"]["verdict"] == "pass"
    for row in rows.values():
        assert row["verdict"] in ("pass", "skip") or "the kernel's result is wrong" in row["reason"], row
        assert {finding["rule"] for finding in row["findings"]} <= {"work-is-right"}


@pytest.mark.wine
def test_it_keeps_its_promises_under_wine(tmp_path):
    client = build_client(WINDOWS, "x86_64-w64-mingw32-gcc-posix", tmp_path / "client.exe", "-static")
    done = subprocess.run(["wine", WINDOWS / "bin/clshutdown.exe", "watch", "--strict", "--loader", "model",
                           "--driver", WINDOWS / "lib/clshutdown/null-device.dll",
                           "--env", "CLSHUTDOWN_NULL_DEVICE=gpu", "--", client, "OpenCL.dll"],
                          capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "0 failures on type 4\n"), done.stderr
