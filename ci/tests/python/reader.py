"""What a reader does with the report's page and sees in it, in whichever browser. It is a pytest plugin."""
import itertools
import json

import pytest
from browsers import Chromium, Firefox, wait_for

from clshutdown.report import page
from clshutdown.report.columns import columns_of
from clshutdown.stored import load_subjects


class Reader:
    def __init__(self, browser):
        self.browser = browser
        self.size = None
        self.visits = itertools.count()

    def open(self, where, fragment="", width=1400, height=900):
        """`where` is a file or an address."""
        self.set_size(width, height)
        self.browser.events.clear()
        # Without a query of its own, an address that differs only in its fragment would load nothing.
        address = where if isinstance(where, str) else where.as_uri()
        self.browser.navigate(f"{address}?{next(self.visits)}{fragment}")
        return self

    def set_size(self, *size):
        if size != self.size:
            self.browser.resize(*size)
        self.size = size

    def resize(self, width, height):
        self.set_size(width, height)
        self.await_drawing()

    def await_drawing(self):
        """Resize events come before the next frame."""
        self.value("void requestAnimationFrame(() => requestAnimationFrame(() => globalThis.drawn = true))")
        wait_for(lambda: self.value("globalThis.drawn"), "the next frame")
        self.value("delete globalThis.drawn")

    def value(self, expression):
        return json.loads(self.browser.evaluate(f"JSON.stringify(({expression}) ?? null)"))

    def of(self, selector, expression):
        """The expression's value, with `e` as the first element that matches."""
        return self.value(f"(e => {expression})(document.querySelector({json.dumps(selector)}))")

    def each(self, selector, attribute="textContent"):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{attribute})")

    def words(self, selector):
        return [" ".join(text.split()) for text in self.each(selector)]

    def focus(self, selector):
        self.of(selector, "e.focus()")

    def has_focus(self, selector):
        return self.of(selector, "e === document.activeElement")

    def press(self, *keys):
        for key in keys:
            self.browser.press(key)

    def click(self, selector):
        self.of(selector, "e.scrollIntoView({block: 'center'})")
        box = self.of(selector, "e.getClientRects()[0].toJSON()")
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def select(self, name, value):
        self.of(f"select[name={name}]",
                f"(e.value = {json.dumps(value)}, e.dispatchEvent(new Event('input', {{bubbles: true}})))")

    def travel(self, statement):
        """Changes the address from outside the page, and waits until the page has heard of it."""
        self.value("void addEventListener('hashchange', () => document.body.dataset.arrived = 1, "
                   "{once: true})")
        self.value(f"void ({statement})")
        wait_for(lambda: self.value("document.body.dataset.arrived"), statement)
        self.value("delete document.body.dataset.arrived")

    def back(self):
        self.travel("history.back()")

    def paste(self, fragment):
        self.travel(f"location.hash = {json.dumps(fragment)}")

    def can_see(self, selector):
        """Whether both ends of the element are in the window, and nothing covers or clips them."""
        return self.of(selector, """(box => box.width > 0 &&
            [[box.left + 5, box.top + 5], [box.right - 5, box.bottom - 5]].every(
                point => (e.closest('g') ?? e).contains(document.elementFromPoint(...point))))
            (e.getBoundingClientRect())""")

    @property
    def is_dark(self):
        return self.value("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64")

    @property
    def view(self):
        return self.each(".view:not([hidden])", "id")

    @property
    def cases(self):
        return self.each("#matrix tbody tr", "dataset.case")

    @property
    def choice(self):
        """The case and the subject that the details show."""
        return (*self.each("#details h2"), *self.each("#details article > p .number"))

    @property
    def details(self):
        return self.each("#details")[0]


@pytest.fixture(scope="session", params=[
    pytest.param(Chromium, id="chromium", marks=pytest.mark.browser),
    pytest.param(Firefox, id="firefox", marks=[pytest.mark.browser, pytest.mark.exhaustive])])
def any_reader(request, tmp_path_factory):
    browser = request.param(tmp_path_factory.mktemp("profile"))
    yield Reader(browser)
    browser.close()


@pytest.fixture
def reader(any_reader):
    """Also holds the test's last page to having no script error and fetching nothing."""
    yield any_reader
    any_reader.value("0")
    assert any_reader.browser.errors() == []
    assert [url for url in any_reader.browser.requests()
            if not url.startswith("data:") and ".html" not in url] == []


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """With `made_up_events` the journals bypass the program, which would put its own words to each event."""
    def as_stored(*words):
        *options, _, folder = words
        return "".join((folder / option.removeprefix("--journal=")).read_text() for option in options)

    def write(*folders, made_up_events=False):
        file = tmp_path_factory.mktemp("page") / "report.html"
        with pytest.MonkeyPatch.context() as patch:
            if made_up_events:
                patch.setattr("clshutdown.stored.journals.exported", as_stored)
            file.write_text(page.render(columns_of(load_subjects(folders))), encoding="utf-8")
        return file

    return write
