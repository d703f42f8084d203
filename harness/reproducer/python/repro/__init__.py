"""The repro command: one stored case as a CMake project."""
import argparse
import json
import shlex
from pathlib import Path

from clshutdown.export import exported, own_program

from .folder import write_project
from .project import render_project

EXAMPLE = "clshutdown repro double-init.two-copies/icd2/later-closed --from results --out bug"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", metavar="CASE|CAUSE", help="a case or a cause of the stored run, by its id")
    parser.add_argument("--from", dest="run", metavar="DIR", type=Path, required=True,
                        help="the folder that run or explore wrote")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder for the project")
    parser.add_argument("--no-shrink", action="store_true",
                        help="write the case as it is, and start none of the libraries that the run names")
    parser.add_argument("--with", dest="program", metavar="COMMAND", type=shlex.split, default=own_program(),
                        help='the clshutdown that shrinks a run of another system: "wine bin/clshutdown.exe"')


def run(arguments: argparse.Namespace) -> int:
    flags = ["--no-shrink"] if arguments.no_shrink else []
    program = arguments.program or own_program()
    words = [f"--reproducer={arguments.case}", *flags, "--", arguments.run]
    project = json.loads(exported(*words, program=program))
    write_project(arguments.out, render_project(project, Path(program[-1]).absolute().parent))
    lines = sum(project["files"][name].count("\n") for name in project["program"])
    print(f"The program has {lines} lines. {arguments.out / 'README.md'} says how to build and run it.")
    return 0
