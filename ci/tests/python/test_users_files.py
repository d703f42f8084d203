"""A run never costs the user a stored run, a file's permissions or the terminal."""
import contextlib
import json
import os
import signal
import subprocess
import time

import pytest

QUICK = ["run", "exit.unused", "--loader", "model", "--out"]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def endless_run(program, build_driver, tmp_path_factory):
    """Starts a run whose first case never ends, and waits until it has taken its folder."""
    own = tmp_path_factory.mktemp("endless")
    (own / "case.toml").write_text('id = "mine"\nsummary = ""\ndrivers = ["subject"]\n'
                                   'host.main = ["enumerate", "return"]\n')
    driver = build_driver("-DSLEEPS=600000000", "-DCLAIMS=0")

    @contextlib.contextmanager
    def start(out):
        words = [program, "run", "--scenario", own / "case.toml", "--driver", driver, "--timeout", "600"]
        with subprocess.Popen([*words, "--out", out], env={**os.environ, "TMPDIR": str(own)},
                              stdout=subprocess.PIPE) as run:
            try:
                assert run.stdout.readline().startswith(b"Judging")
                yield run
            finally:
                run.kill()

    return start


def test_a_run_that_is_stopped_before_its_first_result_leaves_the_old_one(clshutdown, endless_run, tmp_path):
    clshutdown(*QUICK, tmp_path)
    before = contents(tmp_path)
    with endless_run(tmp_path) as run:
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == -signal.SIGINT
    assert contents(tmp_path) == before


def test_a_second_run_into_one_folder_is_refused(clshutdown, endless_run, tmp_path):
    with endless_run(tmp_path):
        before = contents(tmp_path)
        done = clshutdown(*QUICK, tmp_path)
        assert done.returncode == 2 and "another run is writing" in done.stderr
        assert contents(tmp_path) == before


def test_the_next_run_clears_up_after_a_killed_one_and_nothing_else(clshutdown, endless_run, tmp_path):
    (tmp_path / "run-20261230").mkdir()
    (tmp_path / "run-20261230/notes.txt").write_text("mine")
    with endless_run(tmp_path):
        (left,) = set(tmp_path.iterdir()) - {tmp_path / "run-20261230"}
    assert left.exists() and clshutdown(*QUICK, tmp_path).returncode == 0
    assert not left.exists() and (tmp_path / "run-20261230/notes.txt").read_text() == "mine"


def test_an_update_keeps_the_files_permissions(clshutdown, tmp_path):
    clshutdown(*QUICK, tmp_path)
    file = tmp_path / "known.toml"
    file.touch()
    file.chmod(0o640)
    assert clshutdown("baseline", tmp_path, "--update", file).returncode == 0
    assert "features" in file.read_text() and file.stat().st_mode & 0o777 == 0o640


def test_a_drivers_name_stays_text(clshutdown, build_driver, tmp_path):
    driver = build_driver(r'-DPLATFORM_NAME="é \xe2\x80\xae \xc2\x9b \xff \xc0\xaf \xe2\x80"')
    done = clshutdown("run", "driver.icd-interface", "--driver", driver, "--out", tmp_path)
    assert r"é \u202e \u009b \xff \xc0\xaf \xe2\x80" in done.stdout
    assert "\u202e" not in clshutdown("baseline", tmp_path).stdout


HOLDER = r"""
#include <stdio.h>
#include <windows.h>
int main(int count, char** words) {
  HANDLE file = CreateFileA(words[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
  puts(file == INVALID_HANDLE_VALUE ? "failed" : "held");
  fflush(stdout);
  return getchar();
}
"""


@pytest.mark.wine
@pytest.mark.parametrize("lets_go", [True, False])
def test_results_that_a_scanner_holds_are_retried_or_kept_beside(program, tmp_path, lets_go):
    holder, out = tmp_path / "holder.exe", tmp_path / "out"
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-xc", "-", "-o", holder], input=HOLDER, text=True,
                   check=True)
    words = ["wine", program.parents[2] / "windows/bin/clshutdown.exe", "run", "--loader", "model",
             "--out", out]
    subprocess.run([*words, "exit.unused"], check=True, capture_output=True)
    with subprocess.Popen(["wine", holder, out / "results.json"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as scanner:
        assert scanner.stdout.readline().strip() == b"held"
        with subprocess.Popen([*words, "unload.unused"], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and not list(out.glob("results.run-*.json")):
                time.sleep(0.01)
            if lets_go:
                scanner.stdin.close()
    assert run.returncode == (0 if lets_go else 125)
    (new,) = out.glob("results*.json" if lets_go else "results.run-*.json")
    rows = json.loads(new.read_text())["results"]
    assert rows[0]["family"] == "unload" and (out / rows[0]["journals"][0]).exists()
