"""Tells subjects apart, and names them."""
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from ..stored import Part, Run

# A word as each system's clshutdown quotes it. One value has one spelling, so none needs unquoting.
_WORD = {"linux": re.compile(r"(?:'[^']*'|\\'|[^\s'])+"), "windows": re.compile(r'"(?:\\.|[^"\\])*"|\S+')}
# The parts are compared by hash wherever they lie, and the last two do not change the subject.
_NOT_SETTINGS = ("--loader", "--second-loader", "--driver", "--layer", "--timeout", "--scenario")
_SWITCHES = ("--assume-unloadable", "--installed")


@dataclass(frozen=True)
class Label:
    title: str
    vendors: str
    files: str
    system: str
    qualifiers: tuple[str, ...]

    @property
    def particulars(self) -> list[str]:
        return [one for one in (self.vendors, self.files, self.system, *self.qualifiers) if one]

    def __str__(self) -> str:
        return f"{self.title} ({', '.join(self.particulars)})"


def parts_of(run: Run) -> dict[str, Part]:
    subject = run.subject
    parts = {"host": subject.host, "loader": subject.loader, "driver": subject.driver, "layer": subject.layer}
    return {role: part for role, part in parts.items() if part} | subject.others


def _is_built_in(part: Part) -> bool:
    return re.fullmatch(r"(model|mock)(:.*)?", part.name) is not None


def _settings(run: Run) -> tuple[str, ...]:
    words = iter(_WORD[run.subject.os].findall(run.arguments))
    settings = {}
    for option in words:
        # What follows a bare -- is a watched program's command line.
        value = "" if option in _SWITCHES else " ".join(words) if option == "--" else next(words, "")
        if option not in _NOT_SETTINGS:
            variable = value.lstrip("'\"").partition("=")[0] if option == "--env" else ""
            settings[option, variable] = f"{option} {value}".rstrip()
    return tuple(setting for _, setting in sorted(settings.items()))


def assumes_unloadable(run: Run) -> bool:
    return "--assume-unloadable" in _settings(run)


def identity(run: Run) -> Hashable:
    """Equal for runs of one subject. A seeded fault shares the sound model's hash, so its name counts."""
    parts = tuple((role, part.hash, part.name if _is_built_in(part) or not part.hash else "")
                  for role, part in parts_of(run).items())
    subject = run.subject
    return parts, subject.os, subject.bits, subject.wine, subject.wine_version, _settings(run)


def _system(run: Run) -> str:
    subject = run.subject
    name = "Linux" if subject.os == "linux" else "Windows"
    if subject.wine:
        name = f"Wine {subject.wine_version}".rstrip()
    return name if subject.bits == 64 else f"{subject.bits}-bit {name}"


def _file_name(part: Part) -> str:
    return part.name if _is_built_in(part) else PureWindowsPath(part.name).name


def _label(run: Run) -> Label:
    parts = list(parts_of(run).values())
    names = [part.name if _is_built_in(part) else part.version or _file_name(part) for part in parts]
    # The sound model loader is only the means of testing a driver, a layer or a program.
    title = " + ".join(name for name in names if name != "model") or "model"
    files = " + ".join(map(_file_name, parts))
    qualifiers = list(_settings(run))
    if run.strict:
        qualifiers.append("strict")
    if run.exploration:
        qualifiers.append(f"explored with seed {run.exploration.seed}")
    vendors = " + ".join(part.vendor for part in parts if part.vendor and not _is_built_in(part))
    return Label(title, vendors, "" if files == title else files, _system(run), tuple(qualifiers))


def _folders(run: Run) -> str:
    return " + ".join(PureWindowsPath(part.path).parent.name
                      for part in parts_of(run).values() if not _is_built_in(part))


def _hashes(run: Run) -> str:
    return " + ".join(part.hash.rpartition(":")[2][:8] for part in parts_of(run).values() if part.hash)


def labels(runs: Sequence[Run]) -> list[Label]:
    """A label for each run, no two alike: builds of one version are told apart by folder or by hash."""
    result = [_label(run) for run in runs]
    ways: tuple[Callable[[Run], str], ...] = (_folders, _hashes)
    for label in set(result):
        alike = [at for at, other in enumerate(result) if other == label]
        if len(alike) > 1:
            choices = [[way(runs[at]) for at in alike] for way in ways]
            marks = next((one for one in choices if all(one) and len(set(one)) == len(one)),
                         [f"column {at + 1}" for at in alike])
            for at, mark in zip(alike, marks):
                result[at] = replace(label, qualifiers=(mark, *label.qualifiers))
    return result
