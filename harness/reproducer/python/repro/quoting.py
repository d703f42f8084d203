"""Keeps text from a scenario or a subject as text, in each of a project's languages."""
import re
import shlex

_CMAKE_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "",
                                **{letter: "\\" + letter for letter in '\\"$@'}})


def printable(text: str) -> str:
    """One line, with what a terminal or a parser might act on spelled out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def cmake_string(text: str) -> str:
    return f'"{text.translate(_CMAKE_ESCAPES)}"'


def markdown(text: str) -> str:
    line = re.sub(r"[\\`*\[\]<>&|~#$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text).strip())
    return re.sub(r"^([0-9]*)([-+=]|[.)](?= ))", r"\1\\\2", line)


def shell_word(text: str) -> str:
    return shlex.quote(printable(text))
