"""selftest must pass here, and must notice an installation that would give wrong verdicts or none."""
import shutil
import subprocess

import pytest


@pytest.fixture
def installed(program, tmp_path):
    for folder in ("bin", "lib/clshutdown", "share/clshutdown/scenarios"):
        shutil.copytree(program.parents[1] / folder, tmp_path / folder)
    return tmp_path


def selftest(prefix):
    words = [prefix / "bin/clshutdown", "selftest"]
    return subprocess.run(words, capture_output=True, text=True, timeout=600)


def edit_scenario(prefix, name, old, new):
    file = prefix / "share/clshutdown/scenarios" / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_it_passes_away_from_the_build(installed):
    done = selftest(installed)
    assert done.returncode == 0 and "107 of 107 are caught" in done.stdout, done.stdout


def test_a_fault_that_gets_through_is_named(installed):
    edit_scenario(installed, "discovery/icd-functions.toml", "look up icd functions", "enumerate")
    done = selftest(installed)
    assert done.returncode == 1 and "MISSED --loader model:hands-out-icd-functions" in done.stdout


def test_a_case_that_cannot_get_to_its_point_is_no_pass(installed):
    edit_scenario(installed, "discovery/icd-functions.toml", "look up icd functions", "release kernel")
    done = selftest(installed)
    assert done.returncode == 125 and "BLIND to --loader model:hands-out-icd-functions" in done.stdout
