"""Bad input gets one clear message, and files as people save them read like clean ones."""
import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"


def as_people_save_it(path):
    lines = path.read_text().splitlines()
    path.write_bytes(("\ufeff\r\n" + "".join(f"  {line} \t\r\n\r\n" for line in lines)).encode())


def module(program, name):
    return program.parent.parent / "lib" / "clshutdown" / name


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["rnu"], 2, 'the nearest is "run"'),
        (["run", "exit.claen"], 2, 'matches no case; the nearest is "exit.clean"'),
        (["run", "exit", "nothing*"], 2, '"nothing*" matches no case'),
        (["run", "exit.clean/ExitProcess"], 2, "Linux has no step"),
        (["run", "--loader", "model:leak-tables"], 2, 'the nearest is "model:leaks-tables"'),
        (["run", "--loader", ""], 2, "empty"),
        (["run", "--shard", "0/2"], 2, "--shard takes I/N"),
        (["run", "-j", "0"], 2, "--jobs"),
        (["run", "--env", "NAME"], 2, "NAME=VALUE"),
        (["run", "--scenario", "none.toml"], 2, "none.toml: No such file"),
        (["run", "--scenario", "/dev/zero"], 2, "limit of 4 MiB"),
        (["run", "--baseline", "none.toml"], 2, "none.toml: No such file"),
        (["judge", "nowhere"], 2, "results.json: No such file"),
        (["explain", "ends-clean"], 2, 'the nearest is "ends-cleanly"'),
        (["run", "--loader", "none.so"], 125, "none.so: No such file"),
        (["run", "--loader", "/etc"], 125, "a folder"),
        (["run", "--loader", "/etc/passwd"], 125, "not a shared library"),
        (["run", "--wrap", "no-such-launcher"], 125, "cannot start no-such-launcher"),
        (["run", "--driver", "mock", "--device", "2"], 125, "it has no device 2"),
        (["run", "--driver", "mock", "--platform", "1"], 125, "it has no platform 1"),
    ],
)
def test_one_message_and_the_right_status(clshutdown, words, status, message):
    done = clshutdown(*words)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr


def test_a_library_in_the_wrong_role_says_what_it_is_not(clshutdown, program, build_layer):
    layer = build_layer()
    for option, library, message in [
        ("--loader", layer, "not an ICD loader"),
        ("--driver", layer, "not an ICD"),
        ("--layer", module(program, "model-loader.so"), "does not take it"),
    ]:
        done = clshutdown("run", option, library)
        assert done.returncode == 125 and message in done.stderr


def test_a_library_that_cannot_load_shows_the_systems_reason(clshutdown, build_layer):
    done = clshutdown("run", "--driver", build_layer("-Dgetenv=not_defined_anywhere"))
    assert done.returncode == 125 and "undefined symbol: not_defined_anywhere" in done.stderr


def test_the_wrong_architecture_says_so(clshutdown, program, tmp_path):
    image = bytearray(module(program, "model-loader.so").read_bytes())
    image[18] = 40
    (tmp_path / "arm.so").write_bytes(image)
    done = clshutdown("run", "--loader", tmp_path / "arm.so")
    assert done.returncode == 125 and "wrong architecture: it is built for 32-bit Arm" in done.stderr


@pytest.mark.parametrize("resave", [False, True])
def test_files_of_format_1_open_whole(clshutdown, tmp_path, resave):
    folder = shutil.copytree(STORED / "format-1", tmp_path / "dépôt à moi")
    for path in folder.rglob("*.*"):
        if resave and path.is_file():
            as_people_save_it(path)
    judged = clshutdown("judge", folder / "run")
    assert (
        judged.returncode == 1
        and "2 cases: 1 pass, 1 fail" in judged.stdout
        and "CHANGED" not in judged.stdout
    )
    assert clshutdown("judge", folder / "run", "--baseline", folder / "baseline.toml").returncode == 0
    assert clshutdown("report", folder / "run", "--html", tmp_path / "page.html").returncode == 0
    rerun = clshutdown(
        "run",
        "--scenario",
        folder / "scenario.toml",
        "--loader",
        "model:has-no-late-guard",
        "--baseline",
        folder / "baseline.toml",
    )
    assert rerun.returncode == 0 and "2 cases: 1 pass, 1 fail (1 known)" in rerun.stdout


def test_an_icd_file_reads_the_same_however_it_is_saved(clshutdown, program, tmp_path):
    listing = tmp_path / "vendor.icd"
    listing.write_text(str(shutil.copy(module(program, "mock-driver.so"), tmp_path / "pilote é.so")))
    as_people_save_it(listing)
    assert clshutdown("run", "driver.icd-interface", "--driver", listing).returncode == 0


def test_a_damaged_run_is_refused_with_its_place(clshutdown, tmp_path):
    run = shutil.copytree(STORED / "format-1" / "run", tmp_path / "run")
    results = json.loads((run / "results.json").read_text())
    journal = run / results["results"][0]["journals"][0]
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:5]))
    done = clshutdown("judge", run)
    assert done.returncode == 2 and f"{journal.name}:5: the journal is cut off" in done.stderr
    for text, message in [
        ('{"format": 3}', "formats 1 to 2 only"),
        ("[" * 100000, "nested past"),
        ("{", "parse error"),
    ]:
        (run / "results.json").write_text(text)
        done = clshutdown("judge", run)
        assert done.returncode == 2 and message in done.stderr


def test_out_replaces_its_own_files_and_no_others(clshutdown, tmp_path):
    run = ["run", "exit.unused", "--loader", "model", "--out", tmp_path]
    clshutdown(*run)
    earlier = next(tmp_path.glob("run-*"))
    (earlier / "notes.txt").write_text("mine")
    assert clshutdown(*run).returncode == 0
    assert [path.name for path in earlier.iterdir()] == ["notes.txt"]
    (tmp_path / "results.json").write_text('{"another": "tool"}')
    assert clshutdown(*run).returncode == 2
    assert (tmp_path / "results.json").read_text() == '{"another": "tool"}'
