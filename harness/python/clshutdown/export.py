"""Asks `clshutdown export` for what runs have stored. It checks, migrates and decides, so Python need not."""
import os
import subprocess

from .errors import InputError, UnableError


def own_program() -> list[str]:
    return [os.environ.get("CLSHUTDOWN_PROGRAM", "clshutdown")]


def exported(*arguments: object, program: list[str] | None = None) -> str:
    done = subprocess.run([*(program or own_program()), "export", *map(str, arguments)],
                          capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        error = UnableError if done.returncode == UnableError.exit_status else InputError
        raise error(done.stderr.strip().removeprefix("clshutdown: "))
    return done.stdout
