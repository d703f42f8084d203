"""The HTML page, as headless Chromium shows it and a keyboard drives it."""
import json
import os
import select
import shutil
import subprocess

import pytest

HOSTILE = '</script><!--<script>window.ran=1</script><img src=x onerror="window.ran=1">&amp;\'\x1b\0\ud800'
HOSTILE_SHOWN = HOSTILE[:-3] + "\\x1b\\x00\ufffd"
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36, "ArrowLeft": 37,
             "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    """One tab, driven through the DevTools pipe."""

    def __init__(self, profile):
        program = shutil.which("chromium")
        if not program:
            pytest.fail("chromium is not on PATH")
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
                 "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium takes the pipe as descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 60)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while "id" not in (answer := self.receive()):
            pass
        assert "result" in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, file, fragment="", scheme="light", width=1400, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                  mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        for url in ("about:blank", file.as_uri() + fragment):
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.heard("Page.loadEventFired"):
                self.receive()
        return self

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, attribute="textContent"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{attribute})")

    def focus(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).focus()")

    def has_focus(self, selector):
        return self.value(f"document.activeElement.matches({json.dumps(selector)})")

    def press(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def can_see(self, selector):
        return self.value(f"""(e => {{
            const box = e.getBoundingClientRect();
            return e.contains(document.elementFromPoint(box.x + 10, box.y + 10));
        }})(document.querySelector({json.dumps(selector)}))""")

    @property
    def cases(self):
        return self.each("#matrix tbody tr", "dataset.case")

    @property
    def details(self):
        return self.each("#details")[0]


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """Also holds every test's page to having no script error and fetching nothing."""
    yield chromium
    chromium.value("0")
    assert chromium.heard("Runtime.exceptionThrown") == []
    assert [one for one in chromium.heard("Log.entryAdded") if one["entry"]["level"] == "error"] == []
    urls = {one["request"]["url"] for one in chromium.heard("Network.requestWillBeSent")}
    assert len({url for url in urls if not url.startswith("data:")}) == 1


@pytest.fixture(scope="module")
def page_of(clshutdown, tmp_path_factory):
    def write(*folders):
        file = tmp_path_factory.mktemp("page") / "report.html"
        done = clshutdown("report", *folders, "--html", file)
        assert done.returncode == 0, done.stderr
        return file

    return write


def event(says, kind="step", module="host"):
    return {"kind": kind, "module": module, "says": says, "routine": kind in ("call-began", "driver-called")}


@pytest.fixture(scope="module")
def two_subjects(make_run, page_of):
    steps = [event(f"step {number}") for number in range(80)]
    routine = [event(f"answer {number}", "driver-called", "driver1") for number in range(10)]
    history = [*routine, *steps, event("dlclose(gpu)", "unload-requested", "loader"), *steps]
    leak = {"rule": "reload-leaks-nothing", "level": "advisory", "message": "the heap grew"}
    first = make_run(
        {"scenario": "exit.crash", "verdict": "fail", "findings": [{"event": 90}], "histories": [history],
         "observations": {"late call": "0"}, "output": "last words\n",
         "origin": ["https://example.org/bug?a=1&b=2", "javascript:alert(1)"]},
        {"scenario": "exit.fine"},
        {"scenario": "layers.known", "verdict": "fail", "findings": [{"known": "filed upstream"}]},
        {"scenario": "layers.mended", "gone": ["ends-cleanly"]},
        {"scenario": "reload.leak", "verdict": "warn", "findings": [leak]})
    second = make_run(
        {"scenario": "exit.crash", "observations": {"late call": "-59"}},
        {"scenario": "exit.fine"},
        {"scenario": "reload.leak", "verdict": "fail", "runs": 50, "worst_runs": 3,
         "findings": [{**leak, "run": 1}, {}], "histories": [[event("first run")], [event("second run")]]},
        subject={"os": "windows", "wine": True, "wine_version": "8.0"}, shard="1/2")
    return page_of(first, second)


def test_opens_on_what_failed(browser, two_subjects):
    browser.open(two_subjects)
    assert browser.cases == ["exit.crash", "layers.mended", "reload.leak"]
    assert browser.each("#details h2") == ["exit.crash"]
    assert "3 cases failed on 2 of 2 subjects" in browser.each("h1")[0]
    for text in ("it crashed", "Basis: programs must end", "blames the loader", "last words",
                 "clshutdown run exit.crash --loader /a/libOpenCL.so"):
        assert text in browser.details


def test_opens_on_warnings_and_then_on_everything_if_nothing_failed(browser, make_run, page_of):
    warned = {"scenario": "b", "verdict": "warn", "findings": [{"level": "advisory"}]}
    assert browser.open(page_of(make_run({"scenario": "a"}, warned))).cases == ["b"]
    assert browser.open(page_of(make_run({"scenario": "a", "histories": []}))).cases == ["a"]
    assert browser.each(".timeline") == []
    assert browser.open(page_of(make_run())).cases == []
    assert "Nothing was judged" in browser.each("h1")[0]


def test_verdicts_are_words_and_wine_is_not_called_windows(browser, two_subjects):
    browser.open(two_subjects, "#case=exit.fine")
    assert browser.each("#matrix td") == ["✕fail", "✓pass", "✓pass", "✓pass", "≈known fail", "not run",
                                          "↺gone", "not run", "▲warn", "✕fail3/50"]
    header = browser.each("#matrix thead th")[2]
    assert "Wine 8.0" in header and "Windows" not in header
    assert "Shard 2/2 is missing" in browser.each(".cards li")[1]


def test_filters_by_keyboard(browser, two_subjects):
    browser.open(two_subjects)
    browser.focus("[value=known]")
    browser.press(" ")
    assert browser.cases == ["exit.crash", "layers.known", "layers.mended", "reload.leak"]
    browser.focus("[name=family]")
    browser.press("ArrowDown", "ArrowDown")
    assert browser.cases == ["layers.known", "layers.mended"]
    browser.focus("#show-all")
    browser.press("Enter")
    assert len(browser.cases) == 5
    browser.focus("[name=rule]")
    browser.press("End")
    assert browser.cases == ["reload.leak"]
    browser.press("Home")
    browser.focus("[name=differ]")
    browser.press(" ")
    assert browser.cases == ["exit.crash", "reload.leak"]
    browser.press(" ", "/", *"UPSTREAM filed")
    assert browser.cases == ["layers.known"]
    assert "The baseline says: filed upstream" in browser.details
    browser.press("/")
    assert browser.cases == []
    assert browser.can_see("#no-match")


def test_the_keyboard_reaches_the_matrix_and_the_details(browser, two_subjects):
    browser.open(two_subjects)
    browser.focus("#show-all")
    browser.press("Tab")
    assert browser.has_focus("#matrix td[aria-selected=true]")
    browser.press("ArrowUp", "ArrowDown")
    assert "did not appear" in browser.details
    browser.press("ArrowRight")
    assert "not run" in browser.details
    browser.press("End", "ArrowRight")
    assert browser.each("#details h2") == ["reload.leak"]
    assert "3 of 50 failed" in browser.details
    assert len(browser.each("#matrix [tabindex='0']")) == 1
    browser.press("Enter", "Tab")
    assert browser.has_focus("#details .to-event")
    browser.press("Escape")
    assert browser.has_focus("#matrix tr:last-child td:last-child")


def test_the_address_brings_the_same_view_back(browser, two_subjects):
    browser.open(two_subjects)
    browser.press("/", *"heap", "Enter", "ArrowLeft")
    seen = browser.cases, browser.details
    browser.open(two_subjects, browser.value("location.hash"))
    assert (browser.cases, browser.details) == seen
    browser.open(two_subjects, "#case=nothing&subject=99&family=%3Cb%3E")
    assert browser.each("#details h2") == ["exit.crash"]


@pytest.mark.parametrize("height", [900, 680])
def test_the_offending_event_is_marked_and_in_view(browser, two_subjects, height):
    browser.open(two_subjects, height=height)
    assert browser.each(".timeline .head") == ["host", "loader", "gpu"]
    assert browser.each(".marked .says") == ["dlclose(gpu)"]
    assert browser.each(".note") == ["↳ breaks ends-cleanly"]
    assert browser.each(".marked .glyph", "cx.baseVal.value") == browser.each(".events .lane.of-loader",
                                                                              "getBBox().x")
    assert browser.can_see(".marked")


def test_routine_events_fold_and_unfold(browser, two_subjects):
    browser.open(two_subjects)
    assert browser.each(".fold") == ["+ 10 routine events"]
    browser.focus(".fold")
    browser.press("Enter")
    assert len(browser.each(".event")) == 171
    assert browser.has_focus("[data-event='0']")
    browser.focus("#routine")
    browser.press(" ")
    assert len(browser.each(".event")) == 171
    browser.press(" ")
    assert len(browser.each(".event")) == 161


def test_a_finding_leads_to_the_run_that_had_it(browser, two_subjects):
    browser.open(two_subjects, "#case=reload.leak&subject=2")
    assert browser.each(".marked .says") == ["first run"]
    browser.focus(".finding.warn .to-event")
    browser.press("Enter")
    assert browser.each(".marked .says") == ["second run"]
    assert browser.has_focus(".marked")


def test_a_flooded_journal_is_drawn_only_near_its_mark(browser, make_run, page_of):
    browser.open(page_of(make_run({"scenario": "a", "verdict": "fail", "findings": [{"event": 10000}],
                                   "histories": [[event("again")] * 20000]})))
    assert len(browser.each(".event", "tagName")) < 5000
    assert browser.can_see("[data-event='10000'].marked")


def test_observations_are_compared_and_only_web_origins_are_links(browser, two_subjects):
    browser.open(two_subjects)
    assert browser.each(".differs td") == ["0", "-59"]
    assert browser.each("#details a", "href") == ["https://example.org/bug?a=1&b=2"]
    assert "javascript:alert(1)" in browser.details


def test_light_and_dark(browser, two_subjects):
    def is_dark():
        return browser.value("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64")

    browser.open(two_subjects, scheme="light")
    assert not is_dark()
    browser.open(two_subjects, scheme="dark")
    assert is_dark()
    browser.focus("#theme")
    browser.press("Enter")
    assert not is_dark()


def test_a_narrow_window_does_not_scroll_sideways(browser, two_subjects):
    browser.open(two_subjects, width=400)
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")


def test_hostile_text_stays_text(browser, make_run, page_of):
    row = {"scenario": HOSTILE, "verdict": "fail", "summary": HOSTILE, "reason": HOSTILE, "output": HOSTILE,
           "origin": [HOSTILE, "https://" + HOSTILE], "observations": {HOSTILE: HOSTILE, "__proto__": "x"},
           "gone": ["constructor"], "findings": [{"rule": HOSTILE, "message": HOSTILE, "known": HOSTILE}],
           "histories": [[event(HOSTILE, HOSTILE, HOSTILE), event("", "constructor", "__proto__")]]}
    rules = {HOSTILE: {"level": "spec", "holds": HOSTILE, "basis": HOSTILE}}
    browser.open(page_of(make_run(row, loader={"version": HOSTILE, "name": HOSTILE}, rules=rules)))
    assert browser.value("window.ran") is None
    assert browser.each("img, #details a") == []
    assert len(browser.each("script")) == 2
    for selector in ("#details h2", ".card-title b", "#matrix tbody th", ".marked .says", "#output",
                     ".observations td", "#rules td:nth-child(4)", ".origins li"):
        assert browser.each(selector)[0] == HOSTILE_SHOWN, selector


def test_a_real_run(browser, clshutdown, page_of, tmp_path):
    done = clshutdown("run", "exit.clean", "--loader", "model:unloads-during-exit", "--strict",
                      "--out", tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    rows = json.loads((tmp_path / "results.json").read_text())["results"]
    browser.open(page_of(tmp_path))
    assert browser.cases == sorted(row["scenario"] for row in rows if row["fails_the_run"])
    assert browser.each(".marked .actor")[0] == "loader"
    assert browser.each(".marked .says")[0].startswith("dlclose(")
    assert "no-unload-during-exit" in browser.each(".note")[0]
    assert browser.can_see(".marked")
