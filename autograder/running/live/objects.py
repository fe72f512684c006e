"""Following a live function to its source, its helpers and the libraries that it uses."""

import ast
import dis
import inspect
import linecache
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tokenize import TokenError
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from autograder.base.calls import LibraryUse, Place
from autograder.base.content import ENGINE
from autograder.running.parsing.statements import Statement, remembered
from autograder.running.parsing.uses import Use
from autograder.running.places import LONGEST_LINE_SHOWN

_STDLIB = sysconfig.get_path("stdlib")
_RECENT_CELLS = 300
_LARGEST_CONTAINER = 50


@dataclass(frozen=True)
class Source:
    text: str
    offset: int  # How many lines of its file or cell come before it.
    filename: str
    qualified: str
    statement: Statement

    @staticmethod
    def of(function: FunctionType) -> "Source | None":
        """None for a function that was typed at a prompt or made by `exec`."""
        code = function.__code__
        # Not inspect.getsourcelines, which searches every loaded module for a cell's file.
        first = code.co_firstlineno
        linecache.checkcache(code.co_filename)
        lines = linecache.getlines(code.co_filename, function.__globals__)
        try:
            text = "".join(inspect.getblock(lines[first - 1 :]))
        except (SyntaxError, TokenError):
            return None
        statements = remembered(text).statements
        if not (statements and statements[0].scope.functions):
            return None
        qualified = code.co_qualname.rpartition("<locals>.")[2]
        return Source(text, first - 1, code.co_filename, qualified, statements[0])

    @property
    def node(self) -> ast.AST:
        return next(iter(self.statement.scope.functions.values()))

    def place(self, line: int) -> Place:
        return place_of(self.filename, self.offset + line)


class Reach:
    """All that one exercise function may run, up to the other exercise functions."""

    def __init__(
        self, name: str, answers: Mapping[str, Any], names: Sequence[str], session: dict[str, Any]
    ) -> None:
        self.functions: list[FunctionType] = []  # The learner's own.
        self.tables: list[dict[Any, Any]] = []  # Dicts, which may hold a helper.
        self.helpers: set[str] = set()
        self.libraries: dict[LibraryUse, None] = {}
        self._names = set(names) - {name}
        self._others = {id(f): other for other, f in answers.items() if f is not answers[name]}
        self._session = session
        self._seen: set[int] = set()
        self._follow(answers[name], (), Place("", 1, name))

    def _follow(self, value: Any, rest: tuple[str, ...], place: Place) -> None:
        if id(value) in self._others:
            self.helpers.add(self._others[id(value)])
        elif isinstance(value, ModuleType):
            if not _is_own_file(getattr(value, "__file__", None)):
                self.libraries[LibraryUse(".".join((value.__name__, *rest)), place)] = None
            elif rest:
                self._follow(vars(value).get(rest[0]), rest[1:], place)
        elif isinstance(value, FunctionType) and self._is_own(value):
            if self._is_new(value):
                self._function(value)
        elif parts := _parts(value):
            self._open(value, parts, place)
        elif isinstance(value, type) and self._is_own(value):
            self._open(value, [*value.__bases__, *vars(value).values()], place)
        elif self._is_own(type(value)):
            self._follow(type(value), (), place)
        elif name := _library_name(value):
            self.libraries[LibraryUse(name, place)] = None

    def _open(self, holder: object, parts: list[Any], place: Place) -> None:
        if self._is_new(holder):
            if isinstance(holder, dict):
                self.tables.append(holder)
            for part in parts:
                self._follow(part, (), place)

    def _function(self, function: FunctionType) -> None:
        self.functions.append(function)
        code, source = function.__code__, Source.of(function)
        outer = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # The variable has no value yet.
                outer[name] = cell.cell_contents
        for use in source.statement.uses if source else _uses_in_bytecode(code):
            if use.writes:
                continue
            place = source.place(use.line) if source else place_of(code.co_filename, use.line)
            root, rest = use.path[0], use.path[1:]
            if use.imported and root not in sys.modules:
                self.libraries[LibraryUse(".".join(use.path), place)] = None
            elif use.imported:
                self._follow(sys.modules[root], rest, place)
            elif root in self._names and root not in outer:
                self.helpers.add(root)
            else:
                self._follow(outer.get(root, function.__globals__.get(root)), rest, place)

    def _is_new(self, value: object) -> bool:
        new = id(value) not in self._seen
        self._seen.add(id(value))
        return new

    def _is_own(self, value: FunctionType | type) -> bool:
        if isinstance(value, FunctionType):
            file = value.__globals__.get("__file__")
            return value.__globals__ is self._session or _is_own_file(file)
        file = getattr(sys.modules.get(value.__module__), "__file__", None)
        return value.__module__ == self._session.get("__name__") or _is_own_file(file)


def innermost_function(value: Any) -> FunctionType | None:
    """The Python function under any decorators, partials and method bindings."""
    value = inspect.unwrap(value)
    while not isinstance(value, FunctionType):
        if not callable(value):
            return None
        inner = _parts(value) or [vars(type(value)).get("__call__")]
        if not isinstance(inner[0], FunctionType | MethodType | partial):
            return None
        value = inspect.unwrap(inner[0])
    return value


def place_of(filename: str, line: int) -> Place:
    text = linecache.getline(filename, line).rstrip()[:LONGEST_LINE_SHOWN]
    # A cell's file name means nothing to a learner, but IPython knows its prompt.
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = shell.compile.format_code_name(filename) if shell else None
    if cell:
        return Place(cell[1], line, text)
    return Place("" if filename.startswith("<") else Path(filename).name, line, text)


def session_text(namespace: Mapping[str, Any]) -> list[str]:
    """The cells that have run, or the script."""
    if isinstance(cells := namespace.get("_ih"), list):
        return cells[-_RECENT_CELLS:]
    return ["".join(linecache.getlines(namespace.get("__file__") or ""))]


def _parts(value: Any) -> list[Any]:
    """What a wrapper or a small container holds."""
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, dict | list | tuple) and len(value) <= _LARGEST_CONTAINER:
        return list(value.values() if isinstance(value, dict) else value)
    inner = getattr(value, "__wrapped__", None) or getattr(value, "pyfunc", None)
    own = isinstance(inner, FunctionType) and not _is_installed(inner.__code__.co_filename)
    return [inner] if own else []


def _library_name(value: Any) -> str:
    """The public dotted name of a library's function or class, or of an object's class."""
    named = value if callable(value) and hasattr(value, "__name__") else type(value)
    module = getattr(named, "__module__", None) or type(named).__module__
    if module == "builtins" or (named is not value and module.startswith(("numpy", "pandas"))):
        return ""  # Data is not a use of a library.
    public = [part for part in module.split(".") if not part.startswith("_")] or [module]
    return ".".join((*public, named.__name__))


def _uses_in_bytecode(code: CodeType) -> Iterator[Use]:
    path: list[str] = []
    line = code.co_firstlineno
    for step in dis.get_instructions(code):
        if path and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            path.append(step.argval)
            continue
        if path:
            yield Use(tuple(path), line, 0)
        if step.positions and step.positions.lineno:
            line = step.positions.lineno
        path = [step.argval] if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") else []
        if step.opname == "IMPORT_NAME":
            yield Use(tuple(step.argval.split(".")), line, 0, imported=True)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _uses_in_bytecode(constant)


def _is_own_file(file: str | None) -> bool:
    return bool(file and not _is_installed(file))


def _is_installed(file: str) -> bool:
    path = Path(file)
    roots = (ENGINE, _STDLIB)
    in_package = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_package or file.startswith("<frozen") or any(path.is_relative_to(r) for r in roots)
