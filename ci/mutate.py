#!/usr/bin/env python3
"""Measures the suite on a loader's source: makes one small change at a time, and lists those it misses.

The source is copied, and the build command is run in the copy. A change is noticed if a default run with
--strict then fails against the baseline of the unchanged loader.

Example: ci/mutate.py ~/loader --build 'make' --loader libOpenCL.so --files 'src/*.c' --count 60 --seed 1
"""
import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/linux/bin/clshutdown"
# A run in parts can stop at the first that fails.
SHARDS = 4
SWAPS = {
    r"==": "!=", r"!=": "==", r"&&": "||", r"\|\|": "&&", r" < ": " <= ", r" <= ": " < ", r" > ": " >= ",
    r" >= ": " > ", r" ?\+ ?1\b": "", r" ?- ?1\b": "", r"\bcontinue;": "break;", r"\bbreak;": "continue;",
    r"(?<== )0;": "1;", r"(?<== )1;": "0;", r"\btrue\b": "false", r"\bfalse\b": "true",
    r"(?<=[( ])!(?=[\w(])": "",
}
CONDITION = re.compile(r"\bif ?\(")
STATEMENT = re.compile(r"^\s*(?:[\w:.>*()\[\]-]+ ?(?:[-+|]?= .*|\(.*\)|\+\+|--)|goto \w+|continue|break);")
NOT_CODE = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|^[ \t]*#[^\n]*', re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Mutant:
    file: Path
    number: int  # of the line, from 1
    before: str
    after: str


def end_of_parentheses(code: str, start: int) -> int | None:
    depth = 1
    for place in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[place], 0)
        if depth == 0:
            return place
    return None


def edits_of(code: str) -> Iterator[tuple[int, int, str]]:
    """Yields the span of a line to replace, and its replacement."""
    for pattern, replacement in SWAPS.items():
        for match in re.finditer(pattern, code):
            yield match.start(), match.end(), replacement
    for match in CONDITION.finditer(code):
        if end := end_of_parentheses(code, match.end()):
            yield from ((match.end(), end, constant) for constant in ("0", "1"))
    if statement := STATEMENT.match(code):
        yield len(code) - len(code.lstrip()), statement.end(), ";"


def mutants_of(file: Path, skipped: str | None) -> Iterator[Mutant]:
    text = file.read_text(errors="surrogateescape")
    blanked = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", "~", match[0]), text)
    for number, (line, code) in enumerate(zip(text.split("\n"), blanked.split("\n")), 1):
        if not (skipped and re.search(skipped, line)):
            for start, end, replacement in edits_of(code):
                yield Mutant(file, number, line, line[:start] + replacement + line[end:])


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder, self.source = options, folder, folder / "source"
        self.loader = self.source / options.loader
        shutil.copytree(options.source, self.source, symlinks=True)
        if (built := self.build()).returncode != 0 or not self.loader.is_file():
            sys.exit(f"the build command did not make {options.loader}:\n{built.stdout}")
        self.unchanged = self.loader.read_bytes()
        self.run("--out", folder / "run")
        baseline = self.suite("baseline", folder / "run")
        (folder / "known.toml").write_text(baseline.stdout)
        if baseline.returncode != 0 or self.is_noticed():
            sys.exit("the unchanged loader does not give the same results twice")

    def build(self) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.options.build, shell=True, cwd=self.source, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")

    def suite(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.options.program, *words], capture_output=True, errors="replace")

    def run(self, *words: str | Path) -> int:
        return self.suite("run", "--loader", self.loader, "--strict", *words).returncode

    def is_noticed(self) -> bool:
        return any(self.run("--baseline", self.folder / "known.toml", "--shard", f"{shard}/{SHARDS}") != 0
                   for shard in range(1, SHARDS + 1))

    def fate_of(self, mutant: Mutant) -> str:
        original = mutant.file.read_bytes()
        lines = mutant.file.read_text(errors="surrogateescape").split("\n")
        lines[mutant.number - 1] = mutant.after
        mutant.file.write_text("\n".join(lines), errors="surrogateescape")
        try:
            if self.build().returncode != 0:
                return "unbuildable"
            if self.loader.read_bytes() == self.unchanged:
                return "identical"
            return "noticed" if self.is_noticed() else "survived"
        finally:
            mutant.file.write_bytes(original)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="the loader's source folder, which is left as it is")
    parser.add_argument("--build", required=True, help="a shell command that builds and rebuilds the loader")
    parser.add_argument("--loader", required=True, help="the library that it makes, within the source folder")
    parser.add_argument("--files", required=True, nargs="+", metavar="PATTERN",
                        help="the files to change; each pattern gets an equal share of the mutants")
    parser.add_argument("--skip", metavar="REGEX", help="lines to leave alone, such as those that only log")
    parser.add_argument("--count", type=int, default=60, help="how many mutants that build and differ")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", default=PROGRAM, help="the clshutdown to measure")
    options = parser.parse_args()
    for pattern in options.files:
        if not any(options.source.glob(pattern)):
            parser.error(f'"{pattern}" matches no file in {options.source}')
    return options


def main(options: argparse.Namespace, folder: Path) -> None:
    bench, fates = Bench(options, folder), Counter[str]()
    chance = random.Random(options.seed)
    pools = [[mutant for file in sorted(bench.source.glob(pattern))
              for mutant in mutants_of(file, options.skip)] for pattern in options.files]
    while (done := fates["noticed"] + fates["survived"]) < options.count and any(pools):
        pools = [pool for pool in pools if pool]
        pool = pools[done % len(pools)]
        mutant = pool.pop(chance.randrange(len(pool)))
        fates[fate := bench.fate_of(mutant)] += 1
        if fate == "survived":
            print(f"SURVIVED {mutant.file.relative_to(bench.source)}:{mutant.number}\n"
                  f"  - {mutant.before.strip()}\n  + {mutant.after.strip()}", flush=True)
    print(f"{fates['noticed']} noticed, {fates['survived']} survived; {fates['unbuildable']} did not build, "
          f"and {fates['identical']} built the same library")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(read_options(), Path(scratch))
