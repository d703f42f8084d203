"""Finds the runs that the command line names. A folder of runs stands for all of them."""
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..stored import Collection, Run, load_run
from .subjects import identity


def _is_run(folder: Path) -> bool:
    return os.path.lexists(folder / "results.json")


def _subfolders(folder: Path) -> list[Path]:
    if _is_run(folder) or not os.path.isdir(folder):
        return []
    try:
        return sorted(one for one in folder.iterdir() if os.path.isdir(one))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def _with_all_parts(run: Run, whole: Run) -> Run:
    """A run of a driver and a layer leaves out the one that its cases do not use."""
    own, other = run.subject, whole.subject
    if not own.driver and not own.layer:
        return run
    others = {key: part for key, part in other.others.items()
              if not (own.driver if key.startswith("driver") else own.layer)}
    filled = replace(run, subject=replace(own, driver=own.driver or other.driver,
                                          layer=own.layer or other.layer, others=own.others | others))
    return replace(run, subject=other) if identity(filled) == identity(whole) else run


def _runs_in(folder: Path) -> Iterator[Run]:
    subfolders = _subfolders(folder)
    runs = [load_run(one) for one in subfolders if _is_run(one)]
    if not runs:
        yield load_run(folder)
        return
    # A run that was killed leaves its journals and no results.
    killed = tuple(one for one in subfolders if not _is_run(one) and any(one.glob("run-*")))
    collection = Collection(folder, len(runs), killed)
    whole = next((run for run in runs if run.subject.driver and run.subject.layer), None)
    for run in runs:
        yield replace(_with_all_parts(run, whole) if whole else run, collection=collection)


def load_runs(folders: Sequence[Path]) -> list[Run]:
    """Each run once, however often it is named."""
    runs = {os.path.realpath(run.folder): run for folder in folders for run in _runs_in(folder)}
    return list(runs.values())
