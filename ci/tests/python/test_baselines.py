"""Baselines that list causes, and keeping them up."""
import tomllib

import pytest

UNLOADS = ["--loader", "model:unloads-every-driver"]
UNLOADED = "loader:unloaded-without-consent"
CASES = ["unload.loader/icd1", "unload.loader/icd2", "exit.clean/return/icd1"]
KEPT = '''# Our baseline, à jour.
format = 2
subject = "ours"

[[known]]  # not run here
rule = "reload-leaks-nothing"
reason = "It is old."
cases = ["reload.cycles/icd1/enumerate"]

[[known]]
rule = "ends-cleanly"
reason = "A race."
intermittent = true
cases = ["unload.loader/icd1"]
'''
CHANGING = '''
# Wide.
[[known]]
rule = "ends-cleanly"
reason = "Any ending."
cases = ["exit.clean/*"]

[[known]]
rule = "ends-cleanly"
reason = "Mended."
cases = ["unload.loader/icd2"]

[[known]]
cause = "loader:unloaded-without-consent"
rule = "resident-driver-stays"
reason = "Ours, «in full»."
cases = [
  "unload.loader/icd1",  # the first
]
'''


@pytest.fixture(scope="module")
def stored(clshutdown, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    assert clshutdown("run", *CASES, *UNLOADS, "--out", folder).returncode == 1
    return folder


@pytest.mark.parametrize("start, ending", [("", "\n"), ("\ufeff", "\r\n")])
def test_an_update_changes_only_what_the_run_has_shown(clshutdown, stored, tmp_path, start, ending):
    file = tmp_path / "known.toml"
    file.write_bytes((start + KEPT + CHANGING).replace("\n", ending).encode())
    assert clshutdown("judge", stored, "--baseline", file).returncode == 1
    assert clshutdown("baseline", stored, "--update", file).returncode == 0
    text = file.read_bytes().decode()
    assert text.startswith(start + "# Our baseline") and text.count("\n") == text.count(ending)
    text = text.removeprefix(start).replace(ending, "\n")
    assert KEPT[KEPT.index("[[known]]"):] in text and "# Wide." in text and "# the first" in text
    wide, ours = tomllib.loads(text)["known"][2:]
    assert (wide["cases"], wide["except"]) == (["exit.clean/*"], [CASES[2]])
    assert (ours["reason"], sorted(ours["cases"])) == ("Ours, «in full».", CASES[:2])
    assert clshutdown("judge", stored, "--baseline", file).returncode == 0
    before = file.read_bytes()
    assert "0 changes" in clshutdown("baseline", stored, "--update", file).stdout
    assert file.read_bytes() == before


@pytest.mark.parametrize("text", ["known = [{rule = 'ends-cleanly', reason = 'a', cases = 'b'}]", "[[known"])
def test_a_file_that_cannot_be_updated_is_left_alone(clshutdown, stored, tmp_path, text):
    (tmp_path / "known.toml").write_text(text)
    done = clshutdown("baseline", stored, "--update", tmp_path / "known.toml")
    assert done.returncode == 2 and "known.toml:1" in done.stderr
    assert (tmp_path / "known.toml").read_text() == text


def test_an_empty_file_becomes_a_baseline(clshutdown, stored, tmp_path):
    file = tmp_path / "known.toml"
    file.touch()
    clshutdown("baseline", stored, "--update", file)
    assert [entry["cause"] for entry in tomllib.loads(file.read_text())["known"]] == [UNLOADED]
    assert clshutdown("judge", stored, "--baseline", file).returncode == 0


def test_several_baselines_add_up(clshutdown, stored, tmp_path):
    options = []
    for number, case in enumerate(CASES[:2]):
        assert clshutdown("judge", stored, *options).returncode == 1
        options += ["--baseline", tmp_path / f"{number}.toml"]
        options[-1].write_text(f'[[known]]\nrule = "resident-driver-stays"\nreason = "a"\ncases = ["{case}"]')
    assert clshutdown("judge", stored, *options).returncode == 0


def test_a_cause_from_a_run_covers_the_explorer_and_no_other_bug(clshutdown, tmp_path):
    file, fault = tmp_path / "known.toml", "model:changes-the-environment"
    clshutdown("run", CASES[0], "--loader", fault, "--out", tmp_path / "run")
    file.write_text(clshutdown("baseline", tmp_path / "run").stdout)
    done = clshutdown("explore", "--cases", 10, "--loader", fault, "--baseline", file)
    assert done.returncode == 0 and "1 known" in done.stdout, done.stdout
    done = clshutdown("run", CASES[0], "--loader", fault + ",unloads-every-driver", "--baseline", file)
    assert done.returncode == 1 and UNLOADED in done.stdout
