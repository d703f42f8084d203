"""What the reports get from `clshutdown export`, for sound and unsound files."""
import json
import os

import pytest

from clshutdown.errors import InputError
from clshutdown.stored import load_journals, load_subjects

CASE = {"scenario": "exit.a", "verdict": "fail", "findings": [{}]}


def edit(file, old, new):
    content = file.read_bytes()
    assert old in content
    file.write_bytes(content.replace(old, new, 1))


def load_run(folder):
    return load_subjects([folder])[0].runs[0]


def first_journal(folder):
    run = load_run(folder)
    name = run.rows[0].journals[0]
    return load_journals(run, [name])[name]


def test_reads_what_the_program_writes(clshutdown, tmp_path, monkeypatch):
    folder = tmp_path / "not UTF-8 \udcff"
    clshutdown("run", "exit.clean", "--loader", "model:unloads-during-exit", "--repeat", 2, "--shard", "+1/1",
               "--out", tmp_path / "run")
    [subject] = load_subjects([(tmp_path / "run").rename(folder)])
    [run] = subject.runs
    assert [part.name for part in subject.parts.values()] == ["model:unloads-during-exit"]
    assert (run.shard, subject.cut_short, run.exploration) == ("1/1", [], None)
    row = next(row for row in run.rows if row.findings)
    finding = row.findings[0]
    assert (row.runs, len(row.journals)) == (2, 2)
    assert subject.rules[finding.rule].basis
    monkeypatch.setattr("clshutdown.stored.journals.JOURNALS_AT_ONCE", 3)
    journals = load_journals(run, [name for one in run.rows for name in one.journals])
    assert all(one.id in journals[name].scenario for one in run.rows for name in one.journals)
    journal = journals[row.journals[finding.run]]
    offence = journal.events[finding.event]
    assert (offence.kind, offence.module) == ("unload-requested", "loader")
    assert offence.says.startswith(f"dlclose({journal.modules[offence.target].name})")
    [cause] = subject.causes
    assert (cause.rule, cause.party, row.id in cause.cases) == (finding.rule, "loader", True)
    assert cause.stacks[0].deed == "unloaded by" and any(one.in_subject for one in cause.stacks[0].brief)
    assert journal.ending.says == "The process exited with status 0"


def test_tolerates_a_bom_crlf_and_blank_lines(make_run):
    folder = make_run(CASE)
    before = load_run(folder), first_journal(folder)
    for file in folder.iterdir():
        file.write_bytes(b"\xef\xbb\xbf\r\n" + file.read_bytes().replace(b"\n", b"\r\n \r\n"))
    assert (load_run(folder), first_journal(folder)) == before


def test_only_a_line_feed_ends_a_line(make_run):
    assert first_journal(make_run({**CASE, "output": "a\u2028b\x85c"})).ending.output == "a\u2028b\x85c"


@pytest.mark.parametrize("old, new, cause", [
    (b'"format": 2', b'"format": 3', "reads formats 1 to 2 only"),
    (b'"format": 2', b'"format": true', "reads formats 1 to 2 only"),
    (b'"format": 2,', b"", "clshutdown did not write this file"),
    (b'"format": 2,', b'"format": 2,,', "parse error at line 2"),
    (b'"0.1.0"', b'"\xff"', "ill-formed UTF-8"),
    (b'"bits": 64', b'"bits": "64"', "type must be number"),
    (b'"bits": 64', b'"bits": NaN', "parse error"),
    (b'"bits": 64', b'"bits": ' + b"9" * 5000, "number overflow"),
    (b'"bits": 64', b'"bits": 1e30', "is no whole number"),
    (b'"bits": 64', b'"bits": 63.5', "is no whole number"),
    (b'"bits": 64,', b"", "key 'bits' not found"),
    (b'"1/1"', b'"3/2"', "I/N with I from 1 to N"),
    (b'"fail"', b'"great"', 'unknown verdict "great"'),
    (b'"run": 0', b'"run": 1', "run 1 has no journal"),
    (b'"origin": []', b'"origin": [1]', "type must be string"),
    (b'"causes": []', b'"causes": [{}]', "key 'cases' not found"),
    (b'"results": [', b'"results": [null,', "null"),
    (b'"0.1.0"', b"[" * 16 + b"]" * 16, "nested past the limit of 16 levels"),
    (b'"0.1.0"', b"[" * 100000, "nested past the limit of 16 levels"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_unsound_results(make_run, old, new, cause):
    folder = make_run(CASE)
    edit(folder / "results.json", old, new)
    with pytest.raises(InputError) as error:
        load_run(folder)
    assert str(error.value).startswith(f"{folder}/results.json:")
    assert cause in str(error.value)


def test_nesting_at_the_limit_is_read(make_run):
    assert load_run(make_run(CASE, extra=json.loads("[" * 15 + "]" * 15))).rows


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:x", "x\0"])
def test_a_name_cannot_lead_out_of_the_folder(make_run, name):
    for row in ({"journals": [name]}, {"scenario_file": name}):
        with pytest.raises(InputError, match="outside the run's folder"):
            load_run(make_run({**CASE, **row}))


def test_a_link_cannot_lead_out_of_the_folder(make_run):
    folder = make_run({**CASE, "journals": ["link"]})
    (folder / "link").symlink_to(make_run(CASE) / "0.0.jsonl")
    with pytest.raises(InputError, match="outside the run's folder"):
        first_journal(folder)


@pytest.mark.parametrize("change, cause", [
    (lambda lines: [], ":1: the journal is cut off"),
    (lambda lines: lines[:2], ":2: the journal is cut off"),
    (lambda lines: [lines[0], lines[1][:20]], ":2: parse error"),
    (lambda lines: [*lines, lines[1]], ":4: the journal goes on after its ending"),
    (lambda lines: lines[1:], ":1: clshutdown did not write this file"),
    (lambda lines: [lines[0], "\n", "oops\n", lines[2]], ":3: parse error"),
    (lambda lines: [lines[0], '{"kind": 5}\n', lines[2]], ":2: "),
    (lambda lines: ['{"format": 2}\n', *lines[1:]], ":1: key 'os' not found"),
])
def test_unsound_journals(make_run, change, cause):
    file = make_run(CASE) / "0.0.jsonl"
    file.write_text("".join(change(file.read_text().splitlines(keepends=True))))
    with pytest.raises(InputError) as error:
        first_journal(file.parent)
    assert str(error.value).startswith(f"{file}{cause}")


@pytest.mark.parametrize("name, mebibytes", [("results.json", 256), ("0.0.jsonl", 128)])
def test_files_that_cannot_be_read(make_run, name, mebibytes):
    file = make_run(CASE) / name
    os.truncate(file, (mebibytes << 20) + 1)
    with pytest.raises(InputError, match=f"{name}: the file is larger than the limit of {mebibytes} MiB"):
        first_journal(file.parent)
    file.unlink()
    with pytest.raises(InputError, match=f"{name}: No such file"):
        first_journal(file.parent)
    os.mkfifo(file)
    with pytest.raises(InputError, match=f"{name}: not a regular file"):
        first_journal(file.parent)
