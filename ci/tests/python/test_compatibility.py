"""What each release stored still opens, and what it offered is still there."""
import json
import re
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[3]
STORED = Path(__file__).parent / "stored"
RUNS = sorted(STORED.glob("*/runs/*"))
SCHEMA = json.loads((ROOT / "harness/python/clshutdown/schema.json").read_text())
each_run = pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run.parents[1].name}-{run.name}")


def listed(name):
    return [line for file in sorted(STORED.glob(f"*/{name}.txt")) for line in file.read_text().splitlines()]


def validate(definition, value):
    jsonschema.validate(value, {"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{definition}"})


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def without(keys, value):
    if isinstance(value, dict):
        return {key: without(keys, one) for key, one in value.items() if key not in keys}
    return [without(keys, one) for one in value] if isinstance(value, list) else value


def values_in(value):
    return [one for part in value.values() for one in values_in(part)] if isinstance(value, dict) else [value]


def facts_of_format_1(event):
    """Its fields had no names of their own, so each value is looked for among all those of the new event."""
    facts = without({"says", "routine"}, event)
    # A set of modules as bits, the path of the target, and the holder that the call's beginning has too.
    spelt_otherwise = {"close-ended": "value", "unload-requested": "text", "call-ended": "target"}
    facts.pop(spelt_otherwise.get(event["kind"]), None)
    if event["kind"] in ("fault", "frame", "wrote-freed", "leftover"):
        facts["text"] = int(re.search(r"(?:^|\+)(0x\w+|0)", event["text"])[1], 16)
        facts["code"] = event.get("code", 0) % 2**32
    return [value for value in facts.values() if value]


@each_run
def test_a_stored_run_is_judged_again_with_no_change(clshutdown, run):
    done = clshutdown("judge", run, "--strict", "-v")
    assert done.returncode == 1
    for result in json.loads((run / "results.json").read_text())["results"]:
        for one in result["findings"]:
            start = "declared " if one["declared"] else f"{result['scenario']}:"
            assert f"{start} {one['rule']}" in done.stdout
    assert "CHANGED" not in clshutdown("judge", run).stdout
    assert clshutdown("judge", run, "--strict", "--baseline", run / "baseline.toml").returncode == 0


@each_run
def test_migration_keeps_every_key_and_event(clshutdown, run):
    old = json.loads((run / "results.json").read_text())
    new = json.loads(clshutdown("export", run).stdout)
    validate("results", new)
    assert is_within(without({"format", "remedy", "in_subject"}, old), new)
    for result in new["results"]:
        assert all(finding["kind"] and finding["module"] for finding in result["findings"])
        before = [json.loads(line) for line in (run / result["journals"][0]).read_text().splitlines()]
        exported = clshutdown("export", run, "--journal", result["journals"][0]).stdout
        header, *events, ending = map(json.loads, exported.splitlines())
        validate("header", header)
        assert is_within(without({"says"}, before[-1]), ending)
        if old["format"] == 1:
            for was, now in zip(before[1:-1], events, strict=True):
                assert all(fact in values_in(now) for fact in facts_of_format_1(was)), (was, now)
        else:
            assert is_within(without({"says", "routine", "format"}, before[:-1]), [header, *events])


@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda release: release.name)
def test_stored_runs_can_be_reported_compared_and_reproduced(clshutdown, tmp_path, release):
    runs = release / "runs"
    assert clshutdown("report", *runs.iterdir(), "--html", tmp_path / "page.html").returncode == 0
    assert "through freed memory" in (tmp_path / "page.html").read_text()
    assert clshutdown("diff", runs / "leak", runs / "leak").returncode == 0
    case = "reload.cycles/icd2-unloadable/enumerate"
    assert clshutdown("repro", case, "--from", runs / "leak", "--out", tmp_path / "b").returncode == 0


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
