"""JUnit XML, the Markdown summary and OpenCL-CTS's JSON."""
import json
import re
from xml.etree import ElementTree

import pytest

from clshutdown.report import cts, junit, markdown
from clshutdown.report.columns import merge
from clshutdown.report.text import markdown_code, markdown_text
from clshutdown.stored import load_run

HOSTILE = "<b>&amp;\"']]>|`*[x](y)\n# h\x1b\0\uffff\udc00"
ROWS = [
    {"scenario": "a.pass", "observations": {"late call": "-59"}},
    {"scenario": "a.declared", "findings": [{"declared": True, "blame": "client"}]},
    {"scenario": "a.fail", "verdict": "fail", "runs": 50, "worst_runs": 3,
     "findings": [{"rule": "reload-leaks-nothing", "level": "advisory"}, {}]},
    {"scenario": "a.known", "verdict": "fail", "findings": [{"known": "filed"}, {"level": "advisory"}]},
    {"scenario": "a.gone", "gone": ["starts-once"]},
    {"scenario": "a.warn", "verdict": "warn", "findings": [{"level": "advisory"}]},
    {"scenario": "a.skip", "verdict": "skip", "reason": "no layers"},
    {"scenario": "a.inconclusive", "verdict": "inconclusive", "reason": "no unload"},
    {"scenario": "a.error", "verdict": "error", "reason": "no room"},
]


def render(module, *folders):
    return module.render(merge([load_run(folder) for folder in folders]))


def junit_of(*folders):
    return ElementTree.fromstring(render(junit, *folders).encode())


@pytest.fixture
def hostile(make_run):
    return make_run({"scenario": HOSTILE, "verdict": "fail", "observations": {HOSTILE: HOSTILE},
                     "findings": [{"rule": HOSTILE, "message": HOSTILE}]}, loader={"version": HOSTILE})


def test_junit_fails_exactly_what_fails_the_run(make_run):
    root = junit_of(make_run(*ROWS))
    cases = {case.get("name"): case for case in root.iter("testcase")}
    assert {name: one.tag for name, case in cases.items() for one in case if one.tag != "system-out"} == {
        "a.fail": "failure", "a.gone": "failure", "a.error": "error", "a.skip": "skipped",
        "a.inconclusive": "error"}
    totals = ("tests", "failures", "errors", "skipped")
    assert [root[0].get(key) for key in totals] == list("9221")
    assert [root.get(key) for key in totals] == [*"922", None]
    failure = cases["a.fail"].find("failure")
    assert failure.attrib == {"type": "ends-cleanly", "message": "ends-cleanly (safety, loader): it crashed"}
    for text in ("3 of 50 failed", "programs must end", "again: clshutdown run a.fail --loader /a/"):
        assert text in failure.text
    assert "known: filed" in cases["a.known"].findtext("system-out")
    assert "late call: -59" in cases["a.pass"].findtext("system-out")
    assert cases["a.inconclusive"].find("error").attrib == {"type": "inconclusive", "message": "no unload"}


def test_an_inconclusive_case_that_the_baseline_lists_is_skipped(make_run):
    run = make_run(ROWS[0], {**ROWS[7], "accepted": "it has no contexts"})
    assert [junit_of(run)[0].get(key) for key in ("errors", "skipped")] == ["0", "1"]
    assert json.loads(render(cts, run))["results"]["a.inconclusive"] == "skip"


def test_a_missing_feature_is_red_in_every_format(make_run):
    run = make_run(ROWS[0], missing_features={"layers": "the baseline records it"})
    assert junit_of(run).get("failures") == "1"
    assert json.loads(render(cts, run))["results"]["clshutdown.feature/layers"] == "fail"
    assert render(markdown, run).startswith("## clshutdown: 1 feature missing")


def test_junit_keeps_subjects_apart_and_fails_advisories_when_strict(make_run):
    advisory = {"scenario": "a.b", "findings": [{"level": "advisory"}]}
    root = junit_of(make_run({**advisory, "verdict": "warn"}),
                    make_run({**advisory, "verdict": "fail"}, strict=True))
    assert [suite.get("failures") for suite in root] == ["0", "1"]
    assert len({case.get("classname") for case in root.iter("testcase")}) == 2


def test_a_run_that_was_cut_short_does_not_look_green(make_run):
    cut = make_run(ROWS[0], complete=False)
    assert junit_of(cut).get("errors") == "1"
    assert "fail" in json.loads(render(cts, cut))["results"].values()
    assert "was cut short" in render(markdown, cut)


def test_one_shard_can_publish_its_own_junit(make_run):
    root = junit_of(make_run(ROWS[0], shard="1/2"))
    assert (root.get("tests"), root.get("errors")) == ("1", "0")
    assert root[0].findtext("system-err") == "Shard 2/2 is missing."


def test_cts(make_run):
    assert json.loads(render(cts, make_run(*ROWS))) == {"cmd": "clshutdown", "results": {
        "a.pass": "pass", "a.declared": "pass", "a.fail": "fail", "a.known": "fail", "a.gone": "pass",
        "a.warn": "pass", "a.skip": "skip", "a.inconclusive": "fail", "a.error": "fail"}}


def test_markdown(make_run):
    text = render(markdown, make_run(*ROWS, subject={"os": "windows", "wine": True, "wine_version": "8.0"}))
    lines = text.splitlines()
    assert lines[0] == "## clshutdown: 2 cases failed"
    assert lines[2].endswith("| outcome | fail | gone | error | known | warn | inconclusive | skip | pass |")
    assert lines[4] == "| Loader 1.0 (libOpenCL.so, Wine 8.0) | failed | 1 | 1 | 1 | 1 | 1 | 1 | 1 | 2 |"
    assert re.findall(r"^- (.*)", text, re.MULTILINE) == [
        "**FAIL** `a.fail`, 3 of 50 failed", "**GONE** `a.gone`", "**ERROR** `a.error`",
        "**INCONCLUSIVE** `a.inconclusive`"]
    assert "| ends-cleanly | known | 1 |" in lines


def test_markdown_stays_short(make_run):
    text = render(markdown, make_run(*({"scenario": f"a.{number}", "verdict": "fail", "histories": [],
                                        "findings": [{"message": "x" * 5000}]} for number in range(300))))
    assert "and 275 more" in text
    assert len(text) < 20000


@pytest.mark.parametrize("text, escaped", [
    ("<b>&", "&lt;b&gt;&amp;"), ("a|b\nc", r"a\|b\\nc"), ("![a](b)", r"\!\[a\](b)"),
    ("_a_ cl_khr_icd", r"\_a\_ cl_khr_icd"), ("http://a www.b", r"http\://a www\.b"), ("\u202e", r"\\u202e"),
])
def test_markdown_escapes(text, escaped):
    assert markdown_text(text) == escaped


def test_a_code_span_cannot_be_ended_from_inside():
    assert markdown_code("`a``\n") == "``` `a``\\n ```"


def test_hostile_text_in_markdown(hostile):
    text = render(markdown, hostile)
    prose = re.sub(r"`` .*? ``$", "", text, flags=re.MULTILINE)
    assert "<" not in prose and "[x]" not in prose and "\n# h" not in text
    assert text.replace("\n", "").isprintable()
    assert len(re.findall(r"(?<!\\)\|", text.splitlines()[4])) == text.splitlines()[2].count("|")


def test_hostile_text_in_xml_and_json(hostile):
    shown = "<b>&amp;\"']]>|`*[x](y)\\n# h\\x1b\\x00\\uffff\ufffd"
    case = junit_of(hostile).find("testsuite/testcase")
    assert case.get("name") == case.find("failure").get("type") == shown
    assert json.loads(render(cts, hostile))["results"] == {HOSTILE[:-1] + "\ufffd": "fail"}
