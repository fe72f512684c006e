"""Which statement is the definition of a function, where several bind its name.

The last one counts. But a stub, a copy with a syntax error or a Markdown cell never hides an
answer, and a line such as `train = data[:400]` is no definition at all.
"""

import ast
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

from autograder.running.parsing.bodies import is_stub, makes_functions
from autograder.running.parsing.uses import last_name
from autograder.running.reading.modules import Entry, Module

_WRAPPERS = {"partial", "vectorize", "cache", "lru_cache", "jit", "njit", "staticmethod"}
_MAX_ALIASES = 12
_MAX_COPIES = 50
Home = tuple[Module, str]  # A module, and a global name in it.


class Rank(IntEnum):
    """Of two definitions the higher counts, wherever they stand."""

    STUB = auto()
    FOREIGN = auto()
    BROKEN_PROSE = auto()
    PROSE = auto()
    BROKEN = auto()
    USABLE = auto()


@dataclass(frozen=True)
class Answer:
    entry: Entry  # The statement that binds the name.
    origin: Entry  # The one that holds the code, at the end of any aliases and imports.
    node: ast.AST | None = None  # The function itself, where it can be seen.
    homes: tuple[Home, ...] = ()  # The names that it goes by.
    foreign: bool = False  # Imported from somewhere that was not handed in.

    @cached_property
    def rank(self) -> Rank:
        if is_stub(self.node):
            return Rank.STUB
        if self.foreign:
            return Rank.FOREIGN
        if self.origin.statement.problem:
            return Rank.BROKEN_PROSE if self.origin.block.prose else Rank.BROKEN
        return Rank.PROSE if self.origin.block.prose else Rank.USABLE


class Answers:
    def __init__(self) -> None:
        self._known: dict[Home, list[Answer]] = {}
        self._depth = 0

    def best(self, module: Module, name: str, before: int | None = None) -> Answer | None:
        found = self.all(module, name)
        if len(found) < 2:
            return found[0] if found else None
        earlier = [answer for answer in found if before is None or answer.entry.index < before]
        return max(reversed(earlier or found), key=lambda answer: answer.rank)

    def homes(self, module: Module, name: str) -> tuple[Home, ...]:
        """The names that a function goes by, or would if it were there."""
        answer = self.best(module, name)
        return answer.homes if answer else ((module, name),)

    def all(self, module: Module, name: str) -> list[Answer]:
        if (module, name) not in self._known and self._depth < _MAX_ALIASES:
            # Filled as it goes, so `f = wrap(f)` and circular imports see what came before.
            found = self._known[module, name] = []
            self._depth += 1
            for entry in module.binders(name)[-_MAX_COPIES:]:
                if answer := self._meaning(entry, name):
                    found.append(
                        replace(answer, entry=entry, homes=((module, name), *answer.homes))
                    )
            self._depth -= 1
        return self._known.get((module, name), [])

    def _meaning(self, entry: Entry, name: str) -> Answer | None:
        module, statement = entry.module, entry.statement
        if statement.defines(name):
            return Answer(entry, entry, statement.scope.functions.get(name))
        if entry.block.prose:
            return None
        if paths := module.imported_as(entry, name):
            return self._imported(entry, paths[0])
        for alias in statement.scope.aliases.get(name, ()):
            root, *rest = alias.path
            if not rest:
                return self.best(module, root, entry.index)
            binders = module.binders(root)
            if binders and (paths := module.imported_as(binders[0], root)):
                return self._imported(entry, (*paths[0], *rest))
        match statement.node:
            case ast.Assign([ast.Name()], ast.Attribute(attr=method)) if method in module.methods():
                return Answer(entry, entry)
            case ast.Assign([ast.Name()], ast.IfExp(body=ast.Name(id=choice))):
                return Answer(entry, entry) if self.best(module, choice, entry.index) else None
            case ast.Assign([ast.Name()], ast.Call() as call):
                return self._made(entry, name, call)
        return None

    def _imported(self, entry: Entry, path: tuple[str, ...]) -> Answer | None:
        own = entry.module.own(path)
        if own is None:
            return Answer(entry, entry, foreign=True) if len(path) > 1 else None
        module, rest = own
        if len(rest) > 1:
            return Answer(entry, entry)
        return self.best(module, rest[0]) if rest else None

    def _made(self, entry: Entry, name: str, call: ast.Call) -> Answer | None:
        """`name = decorator(name)`, `name = partial(...)` or `name = factory(...)`."""
        function = call.func.func if isinstance(call.func, ast.Call) else call.func
        if last_name(function) not in _WRAPPERS:
            maker = self.best(entry.module, function.id) if isinstance(function, ast.Name) else None
            if not (maker and makes_functions(maker.node)):
                return None
        wraps_itself = any(isinstance(arg, ast.Name) and arg.id == name for arg in call.args)
        if wraps_itself and (inner := self.best(entry.module, name, entry.index)):
            return inner
        return Answer(entry, entry)
