"""The repro command's arguments, its README and its care for --out. Nothing is built here."""
import json
import re
import shutil

import pytest

from clshutdown.errors import CommandError
from clshutdown.export import exported
from repro import quoting
from repro.project import render_project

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
    def write(case=CASE, *options, run=stored):
        return clshutdown("repro", case, "--from", run, "--out", tmp_path / "out", *options)

    return write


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


def test_a_launch_after_a_long_one_is_short_again(clshutdown, scenario, repro, tmp_path):
    steps = '[host]\nlinks = ["loader"]\nmain = ["launch long", "launch", "finish", "release all"]'
    assert clshutdown("run", *scenario(steps), "--loader", "model", "--out", tmp_path / "run").returncode == 0
    assert repro("mine.case", run=tmp_path / "run").returncode == 0
    second = (tmp_path / "out/host.c").read_text().partition("// 2. launch")[2]
    assert second.index("rounds = 0;") < second.index("clEnqueueNDRangeKernel")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def program_in(folder):
    return "".join(file.read_text() for file in (folder / "host.c", *sorted(folder.glob("library-*.c"))))


def test_the_readme_is_a_bug_report(repro, stored, tmp_path):
    assert repro().returncode == 0
    readme = (tmp_path / "out/README.md").read_text()
    results = json.loads((stored / "results.json").read_text())
    for finding in next(row for row in results["results"] if row["scenario"] == CASE)["findings"]:
        assert results["rules"][finding["rule"]]["basis"] in readme
    assert results["subject"]["loader"]["version"] in readme
    assert re.search("used by .*(\n.*)+freed by +free_platform", readme)
    assert "dlclose(later_handle);" in readme and "ctest --test-dir build" in readme
    assert "Wine" not in readme


def test_the_program_is_short_and_marks_the_line_that_goes_wrong(repro, tmp_path):
    repro()
    program = program_in(tmp_path / "out")
    assert program.count("\n") <= 40
    assert re.findall(r"(cl\w+)\(.*// <- the process crashed", program) == ["clGetDeviceInfo"]
    assert "clCreateContext" not in program and "clshutdown" not in program


def test_no_shrink_keeps_every_step(repro, tmp_path):
    repro(CASE, "--no-shrink")
    assert program_in(tmp_path / "out").count("clCreateContext") == 2


def test_a_cause_stands_for_its_smallest_case(repro, stored, tmp_path):
    cause, = json.loads((stored / "results.json").read_text())["causes"]
    assert repro(cause["id"]).returncode == 0
    assert CASE in (tmp_path / "out/README.md").read_text()
    done = repro(cause["id"][:-1])
    assert done.returncode == 2 and f'did you mean "{cause["id"]}"?' in done.stderr


def test_a_subject_that_has_gone_leaves_the_case_as_it_is(clshutdown, repro, program, tmp_path):
    loader = shutil.copy(program.parents[1] / "lib/clshutdown/model-loader.so", tmp_path / "it's gone.so")
    clshutdown("run", CASE, "--loader", loader, "--env", "CLSHUTDOWN_MODEL_FAULT=trusts-dispatch-data",
               "--out", tmp_path / "run")
    for wanted in ("was shrunk", "cannot be started here"):
        assert repro(run=tmp_path / "run").returncode == 0
        assert wanted in (tmp_path / "out/README.md").read_text()
        loader.unlink(missing_ok=True)


def test_the_readme_names_a_real_driver_that_shows_the_fault_too(clshutdown, program, tmp_path):
    case, loader = "exit.clean/return/icd1", program.parents[1] / "lib/clshutdown/model-loader.so"
    (tmp_path / "vendors").mkdir()
    (tmp_path / "vendors/oclgrind.icd").write_text("/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
    for fault, is_named in (("reads-freed-list", True), ("refuses-valid-calls", False)):
        run = tmp_path / fault
        clshutdown("run", case, "--loader", loader, "--env", f"CLSHUTDOWN_MODEL_FAULT={fault}", "--out", run)
        clshutdown("repro", case, "--from", run, "--out", run / "bug",
                   env={"OCL_ICD_VENDORS": str(tmp_path / "vendors")})
        assert ("Oclgrind" in (run / "bug/README.md").read_text()) == is_named


def test_the_readme_names_the_environment_that_the_finding_needs(clshutdown, repro, program, tmp_path):
    case, loader = "switches.legacy-unload/1", program.parents[1] / "lib/clshutdown/model-loader.so"
    clshutdown("run", case, "--loader", loader, "--env=CLSHUTDOWN_MODEL_FAULT=ignores-legacy-switch",
               "--env=IDLE=1", "--out", tmp_path / "run")
    [cause, *_] = json.loads((tmp_path / "run/results.json").read_text())["causes"]
    repro(cause["id"], run=tmp_path / "run")
    settings = re.findall(r"^- Environment: (\w+)=.*?(without which.*)?$",
                          (tmp_path / "out/README.md").read_text(), re.M)
    assert {name: bool(is_needed) for name, is_needed in settings} == {
        "OCL_ICD_FORCE_LEGACY_TERMINATION": True, "CLSHUTDOWN_MODEL_FAULT": True, "IDLE": False}


def test_a_variable_that_was_given_twice_has_its_last_value(clshutdown, repro, tmp_path):
    twice = ["--env=TWICE=first", "--env=TWICE=last"]
    clshutdown("run", CASE, "--loader=model", *twice, "--out", tmp_path / "run")
    repro(run=tmp_path / "run")
    assert re.findall(r'ENV\{TWICE\}" "(\w+)', (tmp_path / "out/check.cmake").read_text()) == ["last"]


def test_a_wrong_code_is_one_if(clshutdown, repro, tmp_path):
    case = "routing.null/no-layer/icd1"
    clshutdown("run", case, "--loader", "model:accepts-null-objects", "--out", tmp_path / "run")
    repro(case, run=tmp_path / "run")
    assert len(re.findall(r"if \(cl\w+\(NULL.* != -\d+\) fail", program_in(tmp_path / "out"))) == 1


def test_the_readme_names_the_breakpoint_for_what_only_the_probe_sees(clshutdown, repro, tmp_path):
    case = "exit.clean/return/icd2-unloadable"
    clshutdown("run", case, "--loader", "model:unloads-during-exit", "--out", tmp_path / "run")
    repro(case, run=tmp_path / "run")
    assert re.search(r"under `clshutdown`(.*\n)+.*break in .*\(\w+\.cpp:\d+\)",
                     (tmp_path / "out/README.md").read_text())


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
    ("later run", "later walk"), ("links = [", "links = [1, ")])
def test_a_journal_with_an_unknown_scenario_is_bad_input(repro, edited, old, new):
    done = repro(run=edited("*/double-init*.jsonl", old, new))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert ".jsonl:1: " in done.stderr


def test_a_stored_scenario_without_its_ending_is_bad_input(clshutdown, repro, tmp_path):
    """The reader supplies a `return` that is left out, so only the loss of another ending can be told."""
    for ending, status in (("return", 0), ("exit", 2)):
        case = f"exit.clean/{ending}/icd1"
        clshutdown("run", case, "--loader", "model", "--out", tmp_path / ending)
        [journal] = (tmp_path / ending).glob("*/*.jsonl")
        header, events = journal.read_text().split("\n", 1)
        assert f', \\"{ending}\\"' in header
        journal.write_text(header.replace(f', \\"{ending}\\"', "") + "\n" + events)
        done = repro(case, run=tmp_path / ending)
        assert done.returncode == status
    assert "return 0;" in program_in(tmp_path / "out")
    assert 'has a step "exit [STATUS]" that its scenario lacks' in done.stderr


def strings_in(value, path=()):
    """The path to each string, but for those in the catalogue of rules, which repro does not read."""
    if isinstance(value, str):
        yield path
    elif isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_in(inner, (*path, key)) if key != "rules" else ()


def code_in(name, text):
    """A file without its comments and, in CMake, without its quoted arguments, unless those become C."""
    if name.endswith(".c"):
        return re.sub(r"//.*", "", text)
    if name == "README.md" or name == "case.toml":
        return "".join(re.findall("^INJECTED", text, re.M))
    return "".join(re.findall(r"set\((?:DRIVER|LAYER) .*", text)) + re.sub(r'"(\\.|[^"\\])*"', "", text)


@pytest.mark.slow
@pytest.mark.parametrize("case, options", [
    ("routing.null/no-layer/icd1", ["--loader=model:accepts-null-objects", "--env=A=1", "--wrap=env"]),
    ("driver.signals", ["--driver=mock:resets-sigpipe"])], ids=["loader", "driver"])
def test_no_stored_text_becomes_code(clshutdown, tmp_path, case, options):
    assert clshutdown("run", case, *options, "--out", tmp_path).returncode in (0, 1)
    stored = (tmp_path / "results.json").read_text()
    assert json.loads(stored)["causes"]
    refused = {}
    for *outer, last in strings_in(json.loads(stored)):
        holder = results = json.loads(stored)
        for key in outer:
            holder = holder[key]
        holder[last] += '\\"); INJECTED(]====])\nINJECTED'
        (tmp_path / "results.json").write_text(json.dumps(results))
        try:
            project = json.loads(exported(f"--reproducer={case}", "--no-shrink", "--", tmp_path))
        except CommandError as error:
            refused[last] = str(error)
            continue
        for name, text in render_project(project, tmp_path).items():
            assert "INJECTED" not in code_in(name, text), (outer, last, name)
    assert ("must be a number" in refused["due"]) if "routing" in case else ("of a mock" in refused["name"])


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
