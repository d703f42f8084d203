"""Reads the command line and hands it to the module that carries the command out."""
import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn, Protocol, cast

from .errors import CommandError, InputError, UnableError

COMMANDS = {
    "report": "Merge runs into an HTML page, JUnit XML, a Markdown summary or OpenCL-CTS's JSON",
    "repro": "Write a small C program, as a CMake project, that reproduces a case or a cause",
}
MODULES = {"report": "clshutdown.report", "repro": "repro"}
INTERRUPTED = 130


class Command(Protocol):
    EXAMPLE: str

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, arguments: argparse.Namespace) -> int: ...


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _imported(name: str) -> Command:
    try:
        return cast(Command, importlib.import_module(MODULES[name]))
    except ModuleNotFoundError as error:
        if error.name not in ("jinja2", "markupsafe"):
            raise
        raise UnableError(
            f'"{name}" needs Jinja2, and {sys.executable} lacks {error.name}. Install it '
            "(Debian: python3-jinja2), or name another Python in CLSHUTDOWN_PYTHON"
        ) from error


def _carry_out(words: Sequence[str]) -> int:
    if not words or words[0] not in COMMANDS:
        raise InputError(f"expected a command: {' or '.join(COMMANDS)}")
    name, *options = words
    command = _imported(name)
    example = command.EXAMPLE.removeprefix("clshutdown ")
    parser = Parser(prog=f"clshutdown {name}", description=COMMANDS[name], allow_abbrev=False,
                    epilog=f"Example: clshutdown {example}",
                    formatter_class=argparse.RawDescriptionHelpFormatter)
    command.add_arguments(parser)
    status = command.run(parser.parse_intermixed_args(options))
    sys.stdout.flush()
    return status


def _complain(message: str) -> None:
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)
    print(f"clshutdown: {line}", file=sys.stderr)


def main(words: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _carry_out(words)
    except CommandError as error:
        _complain(str(error))
        return error.exit_status
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            _complain(f"{error.filename or 'output'}: {error.strerror}")
        # Python would otherwise try the unwritten output again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UnableError.exit_status
    except KeyboardInterrupt:
        return INTERRUPTED
