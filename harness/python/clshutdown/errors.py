"""The failures that end a command with one line and an exit status."""


class CommandError(Exception):
    exit_status: int


class InputError(CommandError):
    """Bad arguments or a bad input file. The message is "FILE[:LINE]: cause"."""

    exit_status = 2


class UnableError(CommandError):
    """The input is sound, and the command cannot be carried out."""

    exit_status = 125
