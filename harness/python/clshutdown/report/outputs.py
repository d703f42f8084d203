"""Writes a report whole or not at all, and never over what it was made from."""
import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import InputError, UnableError
from ..stored import Run

STANDARD_OUTPUT = Path("-")


def _inputs(runs: Sequence[Run]) -> Iterator[Path]:
    for run in runs:
        yield run.results_file
        for row in run.rows:
            yield from (run.folder / name for name in (*row.journals, row.scenario_file) if name)


def _is_same_file(one: Path, other: Path | int) -> bool:
    try:
        return os.path.samestat(os.stat(one), os.stat(other))
    except OSError:
        return False


def check_targets(targets: Mapping[str, Path], runs: Sequence[Run]) -> None:
    options: dict[str, str] = {}
    for option, target in targets.items():
        earlier = options.setdefault(os.path.normcase(os.path.realpath(target)), option)
        if earlier != option:
            raise InputError(f"{target}: both --{earlier} and --{option} name this file")
        if target == STANDARD_OUTPUT or not os.path.exists(target):
            continue
        if os.path.isdir(target):
            raise InputError(f"{target}: --{option} takes a file, and this is a folder")
        if any(_is_same_file(target, one) for one in _inputs(runs)):
            raise InputError(f"{target}: --{option} will not replace one of a run's own files")


def _replace(target: Path, content: bytes) -> None:
    with suppress(FileExistsError):
        target.parent.mkdir(parents=True)
    # Not tempfile, whose files only their owner may read.
    draft = target.with_name(f".clshutdown-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            file.write(content)
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write(target: Path, text: str) -> None:
    if target == STANDARD_OUTPUT or _is_same_file(target, 1):
        sys.stdout.write(text)
        return
    try:
        # A device or a pipe is written to; replacing it would destroy it.
        if target.exists() and not target.is_file():
            target.write_bytes(text.encode())
        else:
            _replace(Path(os.path.realpath(target)), text.encode())
    except OSError as error:
        is_out_of_room = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        raise (UnableError if is_out_of_room else InputError)(f"{target}: {error.strerror}") from None
