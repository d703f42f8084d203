"""`clshutdown report` as a user runs it: its arguments, its files and its exit status."""
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[3] / "harness" / "python"
FAILED = {"scenario": "exit.a", "verdict": "fail", "findings": [{"message": "it broke →"}]}


def assert_refused(done, cause, status=2):
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith("clshutdown: ") and done.stderr.count("\n") == 1
    assert cause in done.stderr


def python(*words, **options):
    return subprocess.run([sys.executable, "-B", *map(str, words)], capture_output=True, text=True, **options)


def test_help(clshutdown):
    done = clshutdown("report", "--help")
    assert done.returncode == 0
    assert done.stdout.startswith("usage: clshutdown report")
    assert "\nExample: clshutdown report " in done.stdout


def test_prints_the_summary_in_any_locale_and_counts_a_folder_once(clshutdown, make_run):
    folder = make_run(FAILED)
    done = clshutdown("report", folder, f"{folder}/.", env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "it broke →" in done.stdout and "\n1 case.\n" in done.stdout


def test_writes_every_format_and_nothing_else(clshutdown, make_run, tmp_path):
    (tmp_path / "old").write_text("old")
    (tmp_path / "old").chmod(0o640)
    (tmp_path / "link").symlink_to("old")
    done = clshutdown("report", make_run(FAILED, shard="1/3"), "--html", "new/page.html", "--junit", "link",
                      make_run(shard="2/3"), "--markdown", "summary", "--cts", "-", cwd=tmp_path, umask=0o022)
    assert done.returncode == 0
    assert '"exit.a": "fail"' in done.stdout
    assert "Shard 3/3 is missing" in done.stderr
    assert {path.name for path in tmp_path.rglob("*")} == {"old", "link", "new", "page.html", "summary"}
    assert (tmp_path / "old").read_text().startswith("<?xml")
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in ("old", "summary")] == [0o640, 0o644]


def test_a_pipe_is_written_to_and_not_replaced(clshutdown, make_run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert clshutdown("report", make_run(FAILED), "--cts", tmp_path / "pipe").returncode == 0
        assert b"exit.a" in reader.read()
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("words, cause", [
    ([], "required: DIR"),
    (["nowhere\x1b"], "nowhere\\x1b/results.json: No such file"),
    ([".", "--pdf", "x"], "unrecognized arguments"),
    ([".", "--html", ""], "the name is empty"),
    ([".", "--html", "."], "this is a folder"),
    ([".", "--html", "results.json/x"], "results.json/x: Not a directory"),
    ([".", "--html", "x", "--junit", "./x"], "both --html and --junit"),
    ([".", "--cts", "results.json"], "will not replace"),
    ([".", "--junit", "0.0.jsonl"], "will not replace"),
    ([".", "--markdown", "link"], "will not replace"),
], ids=str)
def test_bad_arguments_change_nothing(clshutdown, make_run, words, cause):
    folder = make_run(FAILED)
    (folder / "link").symlink_to("results.json")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert_refused(clshutdown("report", *words, cwd=folder), cause)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_cts_takes_one_subject(clshutdown, make_run, tmp_path):
    assert_refused(clshutdown("report", make_run(FAILED), make_run(FAILED, loader={"hash": "other"}),
                              "--html", tmp_path / "page", "--cts", tmp_path / "cts"), "takes one subject")
    assert list(tmp_path.iterdir()) == []


def test_only_the_page_needs_the_journals(clshutdown, make_run, tmp_path):
    folder = make_run(FAILED)
    os.truncate(folder / "0.0.jsonl", 30)
    assert_refused(clshutdown("report", folder, "--html", tmp_path / "page"), "0.0.jsonl:1: parse error")
    assert clshutdown("report", folder, "--junit", tmp_path / "junit").returncode == 0


def test_a_write_that_fails_leaves_the_earlier_report(make_run, tmp_path):
    (tmp_path / "page").write_text("earlier")
    done = python(PACKAGE, "report", make_run(FAILED), "--html", tmp_path / "page",
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert_refused(done, "page: File too large", status=125)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_says_that_jinja2_is_missing():
    assert_refused(python("-S", "-E", PACKAGE, "report", "."), "needs Jinja2", status=125)


def test_says_that_python_is_too_old():
    pretend = f"import runpy, sys; sys.hexversion = 0x030A0000; runpy.run_path({str(PACKAGE)!r})"
    assert_refused(python("-c", pretend), "needs Python 3.11 or later", status=125)
