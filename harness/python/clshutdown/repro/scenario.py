"""A case, read from the canonical scenario that heads its journal.

Whatever reaches generated code as code is checked here against a fixed vocabulary.
"""
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from .entries import exported_entries
from .work import ROUTINES

LEGACY_SWITCH = "OCL_ICD_FORCE_LEGACY_TERMINATION"
NO_UNLOADING_SWITCH = "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING"
LOADERS = ("loader", "loader-copy")
TEARDOWN_HOOKS = ("thread-local", "local-static", "late-static", "late-atexit", "early-atexit",
                  "static-destructor", "destructor-function")
HOOKS = ("constructor", "run", "thread", *TEARDOWN_HOOKS)
ENDINGS = ("return", "exit", "_exit", "ExitProcess", "TerminateProcess")

_MOMENTS = (*HOOKS, "exit", "opened", "unmapped", "finalised", "destroyed", "torn-down", "stalled",
            "callback")
_DRIVER_TRAITS = """icd1 icd2 resident unloadable two-platforms no-platforms second-platform-resident
    answers-false answers-true near-miss-name refuses-set refuses-second-set first-tag-only second-tag-only
    no-set-function no-address-function no-platform-function no-khr-icd no-suffix khr-suffix lacks-entries
    old-table thread reentrant non-icd empty-file crlf-file no-newline listed-twice missing-library
    not-a-driver subject""".split()
_LAYER_TRAITS = "old new new-only no-deinit calls-at-end reentrant fails-init subject".split()
_OWN_STEPS = ("report errors", "report errors except -59", "open loader", "close loader", "end repeat",
              "measure", "start thread", "start busy thread", "pause", "finish thread", "wake driver thread",
              "fork", "ignore sigpipe", "check sigpipe", "stall in driver", "stall in layer",
              "stall in initialisation")
_ROUTES = {"none": ("none", ""), "linked": ("linked", "loader"), "opened": ("opened", "loader"),
           "delayed": ("delayed", "loader"), "linked copy": ("linked", "loader-copy"),
           "opened copy": ("opened", "loader-copy"), "opened driver": ("opened", "driver1"),
           "static model": ("static", "model"), "static subject": ("static", "subject"),
           "direct": ("direct", "driver1")}


@dataclass(frozen=True)
class Step:
    verb: str  # "work", an ending, "repeat", a verb that takes a library, or one of _OWN_STEPS
    what: str = ""  # the routine or the library
    number: int = 0


@dataclass(frozen=True)
class Client:
    id: str  # fit for a file name and, with "_" for "-", for an identifier
    name: str
    binding: str
    source: str
    links: tuple[str, ...]
    hooks: dict[str, tuple[Step, ...]]

    @property
    def target(self) -> str:
        return "host" if self.id == "host" else f"library-{self.id}"

    @property
    def steps(self) -> Iterator[Step]:
        return (step for script in self.hooks.values() for step in script)

    def does(self, *verbs: str) -> bool:
        return any(step.verb in verbs for step in self.steps)


@dataclass(frozen=True)
class Mock:
    id: str
    traits: tuple[str, ...]

    def has(self, *traits: str) -> bool:
        return any(trait in self.traits for trait in traits)


@dataclass(frozen=True)
class Case:
    clients: tuple[Client, ...]
    drivers: tuple[Mock, ...]
    layers: tuple[Mock, ...]
    copy: str
    variables: dict[str, str]
    needs_icd2: bool
    ceiling: str
    expects: tuple[str, ...]
    order: tuple[tuple[str, str], ...]

    @property
    def steps(self) -> Iterator[Step]:
        return (step for client in self.clients for step in client.steps)

    @property
    def loaders(self) -> list[str]:
        return [loader for loader in LOADERS
                if any(loader == client.source or loader in client.links for client in self.clients)]

    @property
    def vendors(self) -> str:
        """The module in whose place a vendor's library stands, if any."""
        return next((mock.id for mock in self.drivers + self.layers if mock.has("subject")), "")

    def does(self, *verbs: str) -> bool:
        return any(client.does(*verbs) for client in self.clients)

    @property
    def opens_driver(self) -> bool:
        return any(client.source == "driver1" for client in self.clients)

    def is_loaded_with_host(self, library: str) -> bool:
        loaded = {"host"}
        for _ in self.clients:
            loaded |= {link for client in self.clients if client.id in loaded for link in client.links}
        return library in loaded

    def targets(self, verb: str) -> set[str]:
        return {step.what for step in self.steps if step.verb == verb}

    def served_by(self, adapter: Client) -> list[str]:
        """The routines that it runs for other clients."""
        return sorted({step.what for client in self.clients for step in client.steps
                       if step.verb == "work" and (client.binding, client.source) == ("via", adapter.id)})

    def binds(self, *bindings: str) -> bool:
        return any(client.binding in bindings for client in self.clients)

    def is_switched_on(self, variable: str) -> bool:
        return self.variables.get(variable) in ("1", "true")


def _known(what: str, word: str, words: Collection[str]) -> str:
    if word not in words:
        raise InputError(f'repro does not know the {what} "{word}"')
    return word


def _strings(table: dict[str, Any], key: str) -> list[str]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError(f'"{key}" must be a list of strings')
    return values


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(value := table.get(key, {}), dict):
        raise InputError(f'"{key}" must be a table')
    return value


def _library_id(name: str, number: int) -> str:
    is_taken = re.fullmatch(r"host|loader.*|(library|driver|layer)[0-9]+", name)
    return name if re.fullmatch(r"[a-z][a-z0-9-]{0,23}", name) and not is_taken else f"library{number}"


def _step(phrase: str, libraries: dict[str, str]) -> Step:
    routine = phrase.replace("build kernel", "create kernel").replace(" ", "_")
    verb, _, last = phrase.rpartition(" ")
    if phrase in _OWN_STEPS or phrase in ENDINGS:
        return Step(phrase)
    if routine in ROUTINES or (verb == "call" and last in exported_entries()):
        return Step("work", routine)
    if verb in ("open", "close", "call", "tear down") and last in libraries:
        return Step(verb, libraries[last])
    if verb in ("repeat", *ENDINGS) and re.fullmatch("[0-9]{1,9}", last):
        return Step(verb, number=int(last))
    raise InputError(f'repro does not know the step "{phrase}"')


def _client(own_id: str, name: str, table: dict[str, Any], libraries: dict[str, str]) -> Client:
    routes = _ROUTES | {f"via {library}": ("via", its_id) for library, its_id in libraries.items()}
    binding, source = routes[_known("way to reach the loader", str(table.get("loader")), routes)]
    linkable = libraries | {loader: loader for loader in LOADERS}
    links = [linkable[_known("module", link, linkable)] for link in _strings(table, "links")]
    keys = {hook: "main" if (own_id, hook) == ("host", "run") else hook for hook in HOOKS}
    for key in table:
        _known("key", key, ["loader", "links", *keys.values()])
    hooks = {hook: tuple(_step(phrase, libraries) for phrase in _strings(table, key))
             for hook, key in keys.items() if table.get(key)}
    return Client(own_id, name, binding, source, tuple(dict.fromkeys(links)), hooks)


def _mocks(file: dict[str, Any], kind: str, traits: list[str]) -> tuple[Mock, ...]:
    return tuple(Mock(f"{kind}{number}", tuple(_known("trait", word, traits) for word in text.split()))
                 for number, text in enumerate(_strings(file, f"{kind}s"), 1))


def read_case(text: str) -> Case:
    try:
        file = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"its scenario is not TOML: {error}") from None
    tables = _table(file, "library")
    libraries = {name: _library_id(name, number) for number, name in enumerate(tables, 1)}
    clients = (_client("host", "host", _table(file, "host"), libraries),
               *(_client(libraries[name], name, _table(tables, name), libraries) for name in tables))
    drivers, layers = _mocks(file, "driver", _DRIVER_TRAITS), _mocks(file, "layer", _LAYER_TRAITS)
    modules = {name: name for name in ("host", *LOADERS, *(mock.id for mock in drivers + layers))} | libraries
    marks = [mark.rpartition(" ") for mark in _strings(file, "order")]
    case = Case(clients, drivers, layers,
                _known("copy", str(file.get("copy", "subject")), ("subject", "outdated", "missing")),
                {name: str(value) for name, value in _table(file, "env").items()},
                "icd2" in _strings(file, "needs"),
                str(file.get("level", "safety")), tuple(_strings(file, "expect")),
                tuple((modules[_known("module", name, modules)], _known("moment", moment, _MOMENTS))
                      for name, _, moment in marks))
    if not case.does(*ENDINGS):
        raise InputError("its scenario has no ending")
    return case
