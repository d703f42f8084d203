"""Loaders that are static, instrumented, or not alone in the process; and the script that mutates one."""
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
TWO_COPIES = "double-init.two-copies/icd2/later-closed"


@pytest.fixture(scope="module")
def compile_model(tmp_path_factory):
    """Gives the object file of the model loader, compiled with the flags."""
    def compile_with(*flags):
        folder = tmp_path_factory.mktemp("model")
        home = ROOT / "mock_icd/loader"
        (folder / "all.cpp").write_text("".join(
            f'#include "{file}"\n' for file in sorted([*home.glob("*.cpp"), *home.glob("linux/*.cpp")],
                                                      key=lambda file: file.name == "exports.cpp")))
        subprocess.run(["g++", "-std=c++20", "-w", "-c", "-fPIC", "-fno-gnu-unique", "-fno-exceptions",
                        *flags,
                        '-DCLSHUTDOWN_VERSION="0"', "-DCLSHUTDOWN_EXPORTED_ENTRIES=310",
                        *(f"-I{ROOT / name}" for name in ("fixtures", "fixtures/protocol", "mock_icd")),
                        "all.cpp"], cwd=folder, check=True)
        return folder / "all.o"

    return compile_with


@pytest.fixture(scope="module")
def archive(compile_model):
    code = compile_model()
    subprocess.run(["ar", "rcs", code.with_name("libOpenCL.a"), code], check=True)
    return code.with_name("libOpenCL.a")


@pytest.mark.slow
def test_a_static_library_is_linked_into_the_clients_and_judged(clshutdown, archive):
    run = ["run", "static-loader.*/subject/*", "unload.loader", "--loader", archive, "--strict"]
    done = clshutdown(*run)
    assert done.returncode == 0 and " skip" not in done.stdout, done.stdout + done.stderr
    done = clshutdown(*run, "--env", "CLSHUTDOWN_MODEL_FAULT=swallows-releases", "-v")
    assert done.returncode == 1 and "FAIL static-loader.in-plugin/subject/icd1: " in done.stdout


def test_a_static_library_that_cannot_be_linked_is_refused_with_the_cause(clshutdown, archive, tmp_path):
    done = clshutdown("run", "--loader", archive, env={"CXX": "no-such-compiler"})
    assert done.returncode == 125 and "there is no compiler" in done.stderr
    subprocess.run(["ar", "rcs", tmp_path / "empty.a"], check=True)
    done = clshutdown("run", "--loader", tmp_path / "empty.a")
    assert done.returncode == 125 and "could not link it" in done.stderr


@pytest.mark.slow
def test_a_race_in_a_loader_built_with_thread_sanitizer_is_a_finding(clshutdown, compile_model):
    code = compile_model("-fsanitize=thread", "-g")
    loader = code.with_name("libOpenCL.so")
    subprocess.run(["g++", "-shared", "-fsanitize=thread", "-Wl,-Bsymbolic", code, "-o", loader], check=True)
    run = ["run", "threads.first-calls/opened/icd1", "--loader", loader]
    assert clshutdown(*run).returncode == 0
    done = clshutdown(*run, "--env", "CLSHUTDOWN_MODEL_FAULT=initialises-unlocked")
    assert "checker-is-quiet (safety, loader)" in done.stdout and "data race" in done.stdout


def test_the_loader_that_freed_the_data_is_blamed_and_not_the_one_that_crashed(clshutdown, tmp_path):
    done = clshutdown("run", TWO_COPIES, "--loader", "model:trusts-dispatch-data", "--second-loader", "model",
                      "--out", tmp_path)
    assert done.returncode == 1 and "second loader model" in done.stdout
    result = json.loads((tmp_path / "results.json").read_text())["results"][0]
    assert {finding["module"] for finding in result["findings"]} == {"loader-copy"}
    assert "--second-loader model" in result["again"]


def test_the_second_loader_is_the_file_that_was_given(clshutdown, tmp_path):
    other = "/usr/lib/x86_64-linux-gnu/libOpenCL.so.1"
    done = clshutdown("run", TWO_COPIES, "--loader", "model", "--second-loader", other, "--out", tmp_path)
    assert done.returncode == 0 and "1 pass" in done.stdout
    header = json.loads(next(tmp_path.glob("*/*.jsonl")).read_text().splitlines()[0])
    assert [one["path"] for one in header["modules"] if one["id"] == "loader-copy"] == [other]
    done = clshutdown("run", TWO_COPIES, "--loader", "model", "--second-loader", ROOT / "LICENSE")
    assert done.returncode == 125 and "not a shared library" in done.stderr


def test_a_loader_still_finds_libraries_through_its_own_run_path(clshutdown, build_library, program):
    folder = program.parents[1] / "lib/clshutdown"
    loader = build_library("wrapping_loader", '-DINNER="model-loader.so"', "-Wl,-Bsymbolic",
                           f"-Wl,--enable-new-dtags,-rpath,{folder}")
    assert clshutdown("run", "exit.clean/return/icd1", "--loader", loader).returncode == 0


def test_a_way_of_announcing_that_is_lost_fails_the_run(clshutdown, wrap_model, tmp_path):
    clshutdown("run", "announce.driver-list", "--loader", "model", "--out", tmp_path)
    (tmp_path / "known.toml").write_text(clshutdown("baseline", tmp_path).stdout)
    done = clshutdown("run", "announce.driver-list", "--loader", wrap_model("-DTAKES_NO_LIST"),
                      "--baseline", tmp_path / "known.toml")
    assert done.returncode == 1 and "MISSING driver-list" in done.stdout


def test_a_call_can_be_made_to_fail_by_name_and_number(clshutdown, scenario):
    def run(spared):
        return clshutdown("run", "--loader", "model", "-v", *scenario(f"""
            drivers = ["icd1 failing", "icd1"]
            host.main = ["fail clGetPlatformInfo", "spare {spared}", "enumerate"]""")).stdout

    assert "platforms: 1" in run(2) and "1 pass" in run(2)
    assert "platforms: 2" in run(50) and "no clGetPlatformInfo to fail" in run(50)


@pytest.mark.slow
def test_the_mutation_script_tells_a_harmful_change_from_a_harmless_one(program, tmp_path):
    (tmp_path / "loader.c").write_text(f"""
        #include "{Path(__file__).parent / 'programs/wrapping_loader.c'}"
        static volatile int unused;
        __attribute__((constructor)) static void mutated(void) {{
        #include "harmless.h"
        #include "harmful.h"
        }}""")
    (tmp_path / "harmless.h").write_text("unused = 2;\n")
    (tmp_path / "harmful.h").write_text("switch (unused == 9) { case 1: abort(); }\n")
    model = program.parents[1] / "lib/clshutdown/model-loader.so"
    build = (f"gcc -w -shared -fPIC -Wl,-Bsymbolic '-DINNER=\"{model}\"' -I{program.parents[1] / 'include'} "
             "loader.c -o loader.so")
    done = subprocess.run([sys.executable, ROOT / "ci/mutate.py", tmp_path, "--build", build, "--loader",
                           "loader.so", "--files", "*.h", "--program", program],
                          capture_output=True, text=True)
    assert "SURVIVED harmless.h:1" in done.stdout and "1 noticed, 1 survived" in done.stdout, done.stderr
    assert (tmp_path / "harmless.h").read_text() == "unused = 2;\n"
