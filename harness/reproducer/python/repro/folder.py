"""Writes a project into --out without harming what else is there."""
import hashlib
import os
import re
from pathlib import Path

from clshutdown.errors import InputError

# In the form that sha256sum checks.
MANIFEST = ".clshutdown-repro"
_HEADING = "# The files that clshutdown repro wrote, and may replace.\n"
_LARGEST_FILE = 1 << 24


def _content(path: Path) -> bytes | None:
    """None for what repro cannot have written."""
    is_plain = path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST_FILE
    return path.read_bytes() if is_plain else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _written_before(folder: Path) -> set[str]:
    """The files of an earlier project that nobody has changed since."""
    manifest = (_content(folder / MANIFEST) or b"").decode("utf-8", "replace")
    if not manifest.startswith(_HEADING):
        return set()
    listed = re.findall(r"^([0-9a-f]{64})  (\w[\w.-]{0,99})$", manifest, re.M | re.A)
    return {MANIFEST} | {name for digest, name in listed
                         if (content := _content(folder / name)) is not None and _digest(content) == digest}


def write_project(folder: Path, files: dict[str, str]) -> None:
    contents = {name: text.encode() for name, text in files.items()}
    manifest = _HEADING + "".join(f"{_digest(content)}  {name}\n" for name, content in contents.items())
    contents = {MANIFEST: manifest.encode()} | contents
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    own = _written_before(folder)
    for name in contents:
        if name not in own and os.path.lexists(folder / name):
            raise InputError(f"{folder / name}: repro did not write this file, or it has been changed since; "
                             "choose another --out")
    for name in own:
        (folder / name).unlink()
    for name, content in contents.items():
        with open(folder / name, "xb") as file:
            file.write(content)
