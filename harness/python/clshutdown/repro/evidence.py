"""What a stored run says about one case."""
import difflib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..stored import CaseResult, Finding, Journal, Run, load_journal, load_run
from .scenario import Case, read_case


@dataclass(frozen=True)
class Evidence:
    run: Run
    row: CaseResult
    journal: Journal
    case: Case
    findings: tuple[Finding, ...]  # but for those that the scenario's client causes on purpose
    options: tuple[tuple[str, str], ...]  # that chose the subject

    def option(self, name: str) -> str:
        return dict(self.options).get(name, "")

    def number(self, name: str) -> int:
        return int(self.option(name)) if re.fullmatch("[0-9]{1,9}", self.option(name)) else 0

    @property
    def variables(self) -> dict[str, str]:
        settings = (value.partition("=") for name, value in self.options if name == "--env")
        return {name: value for name, _, value in settings} | self.case.variables

    @property
    def launcher(self) -> list[str]:
        return _words(self.option("--wrap"), '"\'', escapes=False)


def _words(text: str, quotes: str, escapes: bool) -> list[str]:
    reader = shlex.shlex(text, posix=True)
    reader.whitespace_split, reader.commenters, reader.quotes = True, "", quotes
    reader.escape = "\\" if escapes else ""
    try:
        return list(reader)
    except ValueError:
        raise InputError(f"a quotation is not closed in the run's arguments: {text}") from None


def _windows_words(text: str) -> list[str]:
    """Backslashes are literal unless they come before a quotation mark."""
    def unquoted(word: str) -> str:
        return re.sub(r'(\\*)"', lambda run: "\\" * (len(run[1]) // 2) + '"' * (len(run[1]) % 2), word)

    return [unquoted(word) for word in re.findall(r'"(?:\\.|[^"\\])*"|\S+', text, re.S)]


def _options(run: Run) -> tuple[tuple[str, str], ...]:
    is_linux = run.subject.os == "linux"
    words = _words(run.arguments, '"\'', escapes=True) if is_linux else _windows_words(run.arguments)
    return tuple(zip(words[::2], words[1::2]))


def _row_of(run: Run, case: str) -> CaseResult:
    rows = {row.id: row for row in run.rows}
    if case in rows:
        return rows[case]
    nearest = difflib.get_close_matches(case, [name for name in rows if name.startswith(case)] or rows, 1, 0)
    hint = f'did you mean "{nearest[0]}"?' if nearest else "it has no cases"
    raise InputError(f'{run.results_file}: the run has no case "{case}"; {hint}')


def gather(folder: Path, case_id: str) -> Evidence:
    run = load_run(folder)
    row = _row_of(run, case_id)
    if not row.journals:
        raise InputError(f'{run.results_file}: the run kept no journal of "{case_id}"')
    findings = tuple(finding for finding in row.findings if not finding.declared)
    journal = load_journal(run, row.journals[findings[0].run if findings else row.shown])
    if not journal.scenario:
        raise InputError(f'{run.results_file}: "{case_id}" is a watched program, and has no scenario. '
                         "Run the scenario file that watch has written, with --out, and reproduce that run")
    try:
        case = read_case(journal.scenario)
    except InputError as error:
        raise InputError(f"{journal.path}:1: {error}") from None
    return Evidence(run, row, journal, case, findings, _options(run))
