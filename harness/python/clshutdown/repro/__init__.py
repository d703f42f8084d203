"""The repro command: one stored case as a stand-alone CMake project."""
import argparse
from pathlib import Path

from .evidence import gather
from .folder import write_project
from .project import render_project

EXAMPLE = "clshutdown repro double-init.two-copies/icd2/later-closed --from results --out bug"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", metavar="CASE", help="a case of the stored run")
    parser.add_argument("--from", dest="run", metavar="DIR", type=Path, required=True,
                        help="the folder that run or explore wrote")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder for the project")


def run(arguments: argparse.Namespace) -> int:
    files = render_project(gather(arguments.run, arguments.case))
    write_project(arguments.out, files)
    lines = sum(text.count("\n") for name, text in files.items() if name != "README.md")
    print(f"Wrote {len(files)} files, with {lines} lines of source. "
          f"{arguments.out / 'README.md'} says how to build and run them.")
    return 0
