"""The scripts that run the tests do not pass on what they have not done."""
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def test_an_unknown_stage_is_refused_with_the_list():
    done = subprocess.run([ROOT / "ci/test", "--quick", "lynt"], capture_output=True, text=True)
    assert done.returncode == 2 and "'lynt'" in done.stderr and "The stages are: cpp " in done.stderr


def test_a_subject_that_cannot_be_fetched_is_not_green(tmp_path):
    shutil.copytree(ROOT / "ci", tmp_path / "ci", ignore=shutil.ignore_patterns("tests"))
    (tmp_path / "micromamba").symlink_to(shutil.which("false"))
    done = subprocess.run([tmp_path / "ci/subjects", "conda-forge"], capture_output=True, text=True,
                          env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert done.returncode == 125 and "NOT JUDGED ocl-icd" in done.stdout
