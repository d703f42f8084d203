"""Fills the templates with what harness/reproducer says of a project."""
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import jinja2.ext

from . import quoting


class _StatementLines(jinja2.ext.Extension):
    """Makes each line that begins with % a statement. Jinja's own way also eats the blank lines after it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"^% +(.*)$", r"{% \1 %}", source, flags=re.M)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), undefined=jinja2.StrictUndefined,
        extensions=[_StatementLines], trim_blocks=True, keep_trailing_newline=True)
    templates.filters.update(cmake=quoting.cmake_string, markdown=quoting.markdown, shell=quoting.shell_word)
    return templates


def render_project(project: dict[str, Any], suite: Path) -> dict[str, str]:
    """The text of each file, by its name. `suite` is the folder in which CMake is to look for clshutdown."""
    rendered = {name: _templates().get_template(f"{name}.j2").render(project, suite=suite.as_posix())
                for name in ("CMakeLists.txt", "check.cmake", "README.md")}
    return dict(project["files"]) | rendered
