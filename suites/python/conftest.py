"""Gives the tests the built program, and the source tree's Python package."""
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# The package's folder is installed as it stands, so it must stay free of __pycache__.
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "harness" / "python"))


@pytest.fixture(scope="session")
def clshutdown():
    """Runs the program. `env` adds to the environment; other keywords go to subprocess.run."""
    program = ROOT / os.environ.get("CLSHUTDOWN_PROGRAM", "build/linux/bin/clshutdown")
    if not program.is_file():
        pytest.fail(f"{program} is not built; build it, or name another in CLSHUTDOWN_PROGRAM")

    def run(*words, env=None, timeout=120, **options):
        variables = {"CLSHUTDOWN_PYTHON": sys.executable, **os.environ, "PYTHONDONTWRITEBYTECODE": "1",
                     **(env or {})}
        return subprocess.run([program, *map(str, words)], env=variables, timeout=timeout,
                              capture_output=True, encoding="utf-8", **options)

    return run
