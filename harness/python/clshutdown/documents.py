"""Turns stored text into JSON that schema.json vouches for.

Text that is not Unicode (invalid UTF-8, a lone surrogate) becomes U+FFFD here, so all of it can be encoded.
"""
import json
import os
import re
import stat
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import]

from .errors import InputError, UnableError

DEEPEST_JSON = 16

_SCHEMA = json.loads(Path(__file__).with_name("schema.json").read_text("utf-8"))
_FORMAT = _SCHEMA["$defs"]["results"]["properties"]["format"]["const"]
_checked: set[int] = set()


def read_text(path: Path, mebibytes: int) -> str:
    try:
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file")
        if status.st_size > mebibytes << 20:
            raise InputError(f"{path}: larger than the limit of {mebibytes} MiB")
        return path.read_bytes().decode("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
        level = [inner for outer in level if isinstance(outer, dict | list)
                 for inner in (outer.values() if isinstance(outer, dict) else outer)]
    return any(isinstance(item, dict | list) for item in level)


def parse(text: str) -> dict[str, Any]:
    """Raises json.JSONDecodeError, so that the caller can name the line."""
    too_deep = InputError(f"nested past the limit of {DEEPEST_JSON} levels")
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError("a number is too long") from None
    if text.count("[") + text.count("{") > DEEPEST_JSON and _is_too_deep(value):
        raise too_deep
    if re.search(r"\\u[dD][89a-fA-F]", text):
        value = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
    if not isinstance(value, dict):
        raise InputError("clshutdown did not write this file")
    return value


def choices(definition: str, key: str) -> tuple[str, ...]:
    return tuple(_SCHEMA["$defs"][definition]["properties"][key]["enum"])


@cache
def _validator(definition: str, keys: tuple[str, ...]) -> Any:
    """Checks that no key is missing, and the values of these keys."""
    whole = _SCHEMA["$defs"][definition]
    properties = {key: whole["properties"][key] for key in keys}
    return jsonschema.Draft202012Validator({"$defs": _SCHEMA["$defs"], **whole, "properties": properties})


def validated(definition: str, value: dict[str, Any]) -> dict[str, Any]:
    """Checking is slow, and runs and events share most of their values, so each value is checked once."""
    schema = _SCHEMA["$defs"][definition]
    marks = {key: hash((definition, key, repr(value[key]))) for key in schema["properties"] if key in value}
    unchecked = tuple(key for key, mark in marks.items() if mark not in _checked)
    if unchecked or any(key not in value for key in schema["required"]):
        if error := jsonschema.exceptions.best_match(_validator(definition, unchecked).iter_errors(value)):
            raise InputError(f"{error.json_path[:200]}: {error.message[-200:]}")
        _checked.update(marks.values())
    return value


def is_current(document: dict[str, Any]) -> bool:
    return bool(document.get("format") == _FORMAT)


def own_program() -> list[str]:
    return [os.environ.get("CLSHUTDOWN_PROGRAM", "clshutdown")]


def exported(*arguments: object, program: list[str] | None = None) -> str:
    """What the program makes of stored files. It also refuses what it cannot read."""
    done = subprocess.run([*(program or own_program()), "export", *map(str, arguments)],
                          capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        error = UnableError if done.returncode == UnableError.exit_status else InputError
        raise error(done.stderr.strip().removeprefix("clshutdown: "))
    return done.stdout
