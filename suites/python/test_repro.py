"""The repro command's arguments, its README and its care for --out. Nothing is built here."""
import json
import shutil

import pytest

from clshutdown.repro import quoting
from clshutdown.repro.entries import exported_entries

CASE = "double-init.two-copies/icd2/later-closed"
PASSING = "unload.unused"


@pytest.fixture(scope="module")
def stored(clshutdown, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    done = clshutdown("run", CASE, PASSING, "--loader", "model:trusts-dispatch-data", "--out", folder)
    assert done.returncode == 1, done.stderr
    return folder


@pytest.fixture
def repro(clshutdown, stored, tmp_path):
    return lambda case=CASE, run=stored: clshutdown("repro", case, "--from", run, "--out", tmp_path / "out")


@pytest.fixture
def edited(stored, tmp_path):
    """A copy of the run, with one text replaced in the files that match a pattern."""
    def edit(pattern, old, new):
        folder = shutil.copytree(stored, tmp_path / "edited")
        files = [file for file in folder.glob(pattern) if old in file.read_text()]
        assert files
        for file in files:
            file.write_text(file.read_text().replace(old, new))
        return folder

    return edit


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_readme_says_what_was_expected_and_seen(repro, stored, tmp_path):
    assert repro().returncode == 0
    readme = (tmp_path / "out/README.md").read_text()
    results = json.loads((stored / "results.json").read_text())
    for finding in next(row for row in results["results"] if row["scenario"] == CASE)["findings"]:
        assert finding["message"] in readme
        assert results["rules"][finding["rule"]]["basis"] in readme
    assert results["subject"]["loader"]["version"] in readme
    assert "SIGSEGV" in next(line for line in readme.splitlines() if line.startswith("    >"))
    assert "Wine" not in readme


def test_a_project_has_only_what_its_case_needs(repro, tmp_path):
    repro()
    source = b"".join(text for name, text in contents(tmp_path / "out").items() if name != "README.md")
    assert source.count(b"\n") < 350
    for unneeded in (b"clInitLayer", b"clCreateKernel", b"pthread_create", b"mallinfo", b"windows.h"):
        assert unneeded not in source


@pytest.mark.parametrize("given", [CASE.replace("later", "latter"), CASE.partition("/")[0]])
def test_an_unknown_case_gets_the_nearest_name(repro, tmp_path, given):
    done = repro(given)
    assert done.returncode == 2
    assert f'did you mean "{CASE}"?' in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_without_a_run_is_bad_input(repro, tmp_path):
    done = repro(run=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("old, new", [
    ("query device", "system(1)"), ("icd2\\\"]", "icd3\\\"]"), ("linked copy", "stolen"), ("[host]", "[host"),
    ("later run", "later walk"), ("links = [", "links = [1, "), (", \\\"return\\\"", "")])
def test_a_journal_with_an_unknown_scenario_is_bad_input(repro, edited, old, new):
    done = repro(run=edited("*/double-init*.jsonl", old, new))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert ".jsonl:1: " in done.stderr


def test_a_rule_that_cannot_be_checked_is_refused(repro, edited, tmp_path):
    run = edited("results.json", "no-call-into-dead-code", "a-newer-rule")
    results = run / "results.json"
    results.write_text(results.read_text().replace("ends-cleanly", "a-newer-rule"))
    done = repro(run=run)
    assert done.returncode == 125
    assert "a-newer-rule" in done.stderr
    assert not (tmp_path / "out").exists()


def test_an_intermittent_finding_is_tried_many_times(repro, edited, tmp_path):
    repro(run=edited("results.json", '"runs": 1,', '"runs": 10,'))
    assert "set(RUNS 50 " in (tmp_path / "out/CMakeLists.txt").read_text()


def test_a_second_project_replaces_the_first_and_nothing_else(repro, tmp_path):
    repro()
    (tmp_path / "out/notes.txt").write_text("mine")
    (tmp_path / "out/library-later.c").write_text("changed")
    assert repro(PASSING).returncode == 0
    left = contents(tmp_path / "out")
    assert (left["notes.txt"], left["library-later.c"]) == (b"mine", b"changed")
    assert "library-earlier.c" not in left


@pytest.mark.parametrize("name", ["README.md", "host.c", ".clshutdown-repro"])
@pytest.mark.parametrize("has_project", [False, True])
def test_a_file_of_the_users_is_never_overwritten(repro, tmp_path, name, has_project):
    (tmp_path / "out").mkdir()
    if has_project:
        repro()
    (tmp_path / "out" / name).write_text("mine")
    before = contents(tmp_path / "out")
    done = repro()
    assert done.returncode == 2
    assert name in done.stderr
    assert contents(tmp_path / "out") == before


def test_a_link_is_not_written_through(repro, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/host.c").symlink_to(tmp_path / "elsewhere")
    assert repro().returncode == 2
    assert not (tmp_path / "elsewhere").exists()


def test_the_manifest_cannot_name_a_file_outside(repro, tmp_path):
    repro()
    shutil.copy(tmp_path / "out/library-later.c", tmp_path)
    manifest = tmp_path / "out/.clshutdown-repro"
    manifest.write_text(manifest.read_text().replace("library-later.c", "../library-later.c"))
    assert repro(PASSING).returncode == 0
    assert (tmp_path / "library-later.c").exists()


def test_out_cannot_be_a_file(repro, tmp_path):
    (tmp_path / "out").write_text("mine")
    assert repro().returncode == 2
    assert (tmp_path / "out").read_text() == "mine"


@pytest.mark.parametrize("text, quoted", [
    ("<b>&amp;", r"\<b\>\&amp;"), ("[a](b) `c`", r"\[a\](b) \`c\`"), ("a\n# b\x1b", r"a\\n\# b\\x1b"),
    ("- a", r"\- a"), ("1. a", r"1\. a"), ("_a_ cl_khr_icd 0.1", r"\_a\_ cl_khr_icd 0.1")])
def test_markdown_stays_text(text, quoted):
    assert quoting.markdown(text) == quoted


def test_stdcall_names_count_a_bitfield_as_two_words():
    wanted = ["clUnloadCompiler@0", "clGetDeviceIDs@24", "clCreateContext@24"]
    assert [exported_entries()[name.partition("@")[0]].stdcall_name for name in wanted] == wanted
