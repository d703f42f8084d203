"""Decides which files a project has, and fills their templates."""
import operator
import re
from pathlib import Path

import jinja2
import jinja2.ext

from . import quoting
from .blueprint import Blueprint
from .entries import ANSWERED_BY_LOADER, LACKED, OBJECT_TYPES, exported_entries
from .evidence import Evidence
from .excerpt import excerpt
from .scenario import LEGACY_SWITCH, TEARDOWN_HOOKS
from .work import RELEASES


class _StatementLines(jinja2.ext.Extension):
    """Makes each line that begins with % a statement. Jinja's own way also eats the blank lines after it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"^% +(.*)$", r"{% \1 %}", source, flags=re.M)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), undefined=jinja2.StrictUndefined,
        extensions=[_StatementLines], trim_blocks=True, keep_trailing_newline=True)
    environment.filters.update(
        comment=quoting.c_comment, cmake=quoting.cmake_string, markdown=quoting.markdown,
        shell=quoting.shell_word, c=lambda name: name.replace("-", "_"), any=lambda items: bool(list(items)))
    environment.tests.update(contains=operator.contains, startswith=str.startswith)
    environment.globals.update(
        ANSWERED_BY_LOADER=ANSWERED_BY_LOADER, LACKED=LACKED, LEGACY_SWITCH=LEGACY_SWITCH,
        OBJECT_TYPES=OBJECT_TYPES, RELEASES=RELEASES, TEARDOWN_HOOKS=TEARDOWN_HOOKS,
        slot_of=lambda name: exported_entries()[name].slot)
    return environment


_TEMPLATES = _environment()


def render_project(evidence: Evidence) -> dict[str, str]:
    """The text of each file, by its name."""
    blueprint, case = Blueprint(evidence), evidence.case
    context = {name: getattr(blueprint, name) for name in dir(blueprint) if not name.startswith("_")}
    files: dict[str, str] = {}

    def add(name: str, template: str = "", **own: object) -> None:
        text = _TEMPLATES.get_template(f"{template or name}.j2").render(context | own)
        files[name] = re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).strip("\n") + "\n"

    for client in case.clients:
        add(f"{client.target}.c", "client.c", client=client)
    add("work.h")
    if case.binds("opened", "direct"):
        add("opened.h")
    if case.binds("direct"):
        add("direct.h")
    for template, mocks in (("driver.c", blueprint.drivers), ("layer.c", blueprint.layers)):
        for mock in mocks:
            if mock.is_built:
                add(f"{mock.id}.c", "not_a_driver.c" if mock.has("not-a-driver") else template, mock=mock)
    for name in ("watch.h", "watch.c", "CMakeLists.txt", "check.cmake"):
        add(name)
    add("README.md", files=list(files), excerpt=excerpt(evidence))
    return files
