"""What the first release stored still opens, and what it offered is still there."""
import json
import re
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[3]
STORED = Path(__file__).parent / "stored" / "format-1"
RUNS = sorted((STORED / "runs").iterdir())
SCHEMA = json.loads((ROOT / "harness/python/clshutdown/schema.json").read_text())
each_run = pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)


def listed(name):
    return (STORED / f"{name}.txt").read_text().splitlines()


def validate(definition, value):
    jsonschema.validate(value, {"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{definition}"})


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@each_run
def test_a_stored_run_is_judged_again_with_no_change(clshutdown, run):
    done = clshutdown("judge", run, "--strict", "-v")
    assert done.returncode == 1
    for result in json.loads((run / "results.json").read_text())["results"]:
        for finding in result["findings"]:
            assert finding["message"] in done.stdout
    assert "CHANGED" not in clshutdown("judge", run).stdout
    assert clshutdown("judge", run, "--strict", "--baseline", run / "baseline.toml").returncode == 0


@each_run
def test_migration_keeps_every_key_and_event(clshutdown, run):
    old = json.loads((run / "results.json").read_text())
    new = json.loads(clshutdown("export", run).stdout)
    validate("results", new)
    assert is_within(old | {"format": 2}, new)
    for result in new["results"]:
        assert all(finding["kind"] and finding["module"] for finding in result["findings"])
        before = [json.loads(line) for line in (run / result["journals"][0]).read_text().splitlines()]
        exported = clshutdown("export", run, "--journal", result["journals"][0]).stdout
        header, *events, ending = map(json.loads, exported.splitlines())
        validate("header", header)
        assert is_within(before[-1], ending)
        said = [re.sub(" at 0$", " at 0x0", one["says"]) for one in before[1:-1]]
        assert [one["says"] for one in events] == [
            re.sub(r"(\S+\+0x\w+) (\w+)$", r"\2 (\1)", words) for words in said]


def test_stored_runs_can_be_reported_compared_and_reproduced(clshutdown, tmp_path):
    assert clshutdown("report", *RUNS, "--html", tmp_path / "page.html").returncode == 0
    assert "through freed memory" in (tmp_path / "page.html").read_text()
    assert clshutdown("diff", STORED / "runs/leak", STORED / "runs/leak").returncode == 0
    case = "reload.cycles/icd2-unloadable/enumerate"
    assert clshutdown("repro", case, "--from", STORED / "runs/leak", "--out", tmp_path / "b").returncode == 0


@pytest.mark.parametrize("line", listed("options"), ids=lambda line: line.split()[0])
def test_every_command_keeps_its_options(clshutdown, line):
    command, *options = line.split()
    assert set(options) <= set(re.findall(r"--?[a-z][a-z-]*", clshutdown(command, "--help").stdout))


def test_every_case_rule_and_fault_keeps_its_id(clshutdown):
    assert set(listed("cases")) <= set(clshutdown("explain", "*").stdout.splitlines())
    for rule in listed("rules"):
        assert clshutdown("explain", rule).stdout.startswith(f"{rule} (")
    faults = clshutdown("faults").stdout + clshutdown("faults", "--layers").stdout
    assert set(listed("faults")) <= {line.split()[0] for line in faults.splitlines()}
