"""Subjects that are built as vendors build them for Windows, under Wine."""
import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).resolve().parents[2] / "build/windows/bin/clshutdown.exe"
COMPILER = "x86_64-w64-mingw32-gcc-posix"
UNLOADS = "vendor-layer.unload/current/launched"

pytestmark = pytest.mark.skipif("WINEPREFIX" not in os.environ, reason="ci/test starts Wine for this")


def run(*words):
    return subprocess.run(["wine", PROGRAM, "run", *words], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("flags", [
    ("-DHAS_NO_RUNTIME", "-nostdlib"),
    ("-DENDS_ITS_THREAD", "-Wl,-u,__imp__endthreadex,-u,__imp__beginthreadex", "-lucrtbase")])
def test_a_layer_with_another_runtime_is_judged_and_unloads(build_library, flags):
    done = run(UNLOADS, "--layer", build_library("windows_habits", *flags, compiler=COMPILER, suffix=".dll"))
    assert done.returncode == 0 and "1 case: 1 pass" in done.stdout, done.stdout
