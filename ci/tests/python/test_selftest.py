"""selftest must pass here, and must notice an installation that would give wrong verdicts or none."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def installed(program, tmp_path):
    for folder in ("lib/clshutdown", "share/clshutdown/scenarios"):
        shutil.copytree(program.parents[1] / folder, tmp_path / folder)
    (tmp_path / "bin").mkdir()
    shutil.copy(program, tmp_path / "bin")
    return tmp_path


def selftest(prefix, *patterns):
    words = [prefix / "bin/clshutdown", "selftest", *patterns]
    return subprocess.run(words, capture_output=True, text=True, timeout=600)


def edit_scenario(prefix, name, old, new):
    file = prefix / "share/clshutdown/scenarios" / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def assert_passes(prefix, *patterns):
    done = selftest(prefix, *patterns)
    assert done.returncode == 0 and re.search(r" ([1-9]\d*) of \1 are caught", done.stdout), done.stdout


def test_it_passes_away_from_the_build(installed):
    assert_passes(installed, "discovery", "driver.unload", "vendor-layer.unload", "library.unload")


@pytest.mark.exhaustive
def test_an_eager_optimiser_removes_no_seeded_fault(installed, tmp_path_factory):
    """Several faults are undefined behaviour, and Clang 19 deletes what it can prove to be that."""
    build = tmp_path_factory.mktemp("clang")
    subprocess.run(["cmake", "-S", Path(__file__).parents[3], "-B", build, "-G", "Ninja",
                    "-DCLSHUTDOWN_BUILD_TESTS=OFF", "-DCMAKE_CXX_COMPILER=clang++-19",
                    "-DCMAKE_BUILD_TYPE=Release"], check=True)
    subprocess.run(["ninja", "-C", build, "mock_icd/all"], check=True)
    for mock in ["model-loader.so", *(one.name for one in installed.glob("lib/clshutdown/mock-*.so"))]:
        shutil.copy(build / "lib/clshutdown" / mock, installed / "lib/clshutdown")
    assert_passes(installed)


def test_a_part_says_nothing_of_the_whole(installed):
    done = selftest(installed, "discovery.icd-functions")
    assert done.returncode == 0 and done.stdout.endswith("These cases work on this machine.\n")


def test_a_fault_that_gets_through_is_named(installed):
    edit_scenario(installed, "discovery/icd-functions.toml", "look up icd functions", "enumerate")
    done = selftest(installed, "discovery.icd-functions")
    assert done.returncode == 1 and "MISSED --loader model:hands-out-icd-functions" in done.stdout


def test_a_case_that_cannot_get_to_its_point_is_no_pass(installed):
    edit_scenario(installed, "discovery/icd-functions.toml", "look up icd functions", "release kernel")
    done = selftest(installed, "discovery.icd-functions")
    assert done.returncode == 125 and "BLIND to --loader model:hands-out-icd-functions" in done.stdout
