"""Fills the templates with what harness/reproducer says of a project."""
import math
import re
from pathlib import Path
from typing import Any

import jinja2
import jinja2.ext

from . import quoting

_MOST_RUNS = 1000


class _StatementLines(jinja2.ext.Extension):
    """Makes each line that begins with % a statement. Jinja's own way also eats the blank lines after it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"^% +(.*)$", r"{% \1 %}", source, flags=re.M)


def render_project(project: dict[str, Any], suite: Path) -> dict[str, str]:
    """The text of each file, by its name. `suite` is the folder in which CMake is to look for clshutdown."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), undefined=jinja2.StrictUndefined,
        extensions=[_StatementLines], trim_blocks=True, keep_trailing_newline=True)
    templates.filters.update(cmake=quoting.cmake_string, markdown=quoting.markdown, shell=quoting.shell_word)
    vendors = {role.upper(): parts for role in ("driver", "layer")
               if (parts := [part for part in project["parts"] if part["role"] == role])}
    has_loader = project["uses_loader"] or project["copy"] == "subject"
    needed = {"LOADER": has_loader and not project["is_model"],
              "OLD_LOADER": project["copy"] == "outdated",
              "STATIC_LOADER": any(client["binding"] == "static" for client in project["clients"]),
              **{name: not all(part["is_mock"] for part in own) for name, own in vendors.items()}}
    is_rare = project["findings"] and (project["worst_runs"] < project["runs"] or project["by_chance"])
    # Five times the runs that show it once on average will show it 99 times in 100.
    enough_runs = math.ceil(5 * project["runs"] / max(project["worst_runs"], 1))
    context = project | {
        "vendors": vendors, "needed": [name for name in needed if needed[name]],
        "repeats": min(enough_runs, _MOST_RUNS) if is_rare else 1,
        "suite": suite.as_posix()}
    rendered = {name: re.sub(r"\n{3,}", "\n\n", templates.get_template(f"{name}.j2").render(context))
                for name in ("CMakeLists.txt", "check.cmake", "README.md")}
    return dict(project["files"]) | rendered
