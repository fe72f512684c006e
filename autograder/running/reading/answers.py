"""Which statement is the definition of a function, where several bind its name.

The last one counts. But a stub, a copy with a syntax error or a Markdown cell never hides an
answer, and a line such as `train = data[:400]` is no definition at all.
"""

import ast
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from autograder.running.parsing.bodies import is_stub, makes_functions
from autograder.running.parsing.uses import last_name
from autograder.running.reading.modules import Entry, Module

_WRAPPERS = {"partial", "vectorize", "cache", "lru_cache", "jit", "njit", "staticmethod"}
_MAX_ALIASES = 12
_MAX_COPIES = 50


@dataclass(frozen=True)
class Answer:
    entry: Entry  # The statement that binds the name.
    origin: Entry  # The one that holds the code, at the end of any aliases and imports.
    node: ast.AST | None  # The function itself, where it can be seen.
    homes: tuple[tuple[Module, str], ...]  # The names that it goes by.
    foreign: bool = False  # Imported from somewhere that was not handed in.

    USABLE: ClassVar[int] = 5  # The highest rank.

    @cached_property
    def rank(self) -> int:
        if is_stub(self.node):
            return 0
        if self.foreign:
            return 1
        if self.origin.statement.problem:
            return 2 if self.origin.block.prose else 4
        return 3 if self.origin.block.prose else self.USABLE


class Answers:
    def __init__(self) -> None:
        self._known: dict[tuple[Module, str], list[Answer]] = {}
        self._depth = 0

    def best(self, module: Module, name: str, before: int | None = None) -> Answer | None:
        found = self.all(module, name)
        if len(found) < 2:
            return found[0] if found else None
        earlier = [answer for answer in found if before is None or answer.entry.index < before]
        return max(reversed(earlier or found), key=lambda answer: answer.rank, default=None)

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
            return Answer(entry, entry, statement.scope.functions.get(name), ())
        if entry.block.prose:
            return None
        if paths := module.imported_as(entry, name):
            return self._imported(entry, paths[0])
        for alias in statement.scope.aliases.get(name, ()):
            root, *rest = alias.path
            if not rest:
                return self.best(module, root, entry.index)
            for binder in module.binders(root)[:1]:
                for path in module.imported_as(binder, root):
                    return self._imported(entry, (*path, *rest))
        match statement.node:
            case ast.Assign([ast.Name()], ast.Attribute(attr=method)) if method in module.methods():
                return Answer(entry, entry, None, ())
            case ast.Assign([ast.Name()], ast.IfExp(body=ast.Name(id=choice))):
                chosen = self.best(module, choice, entry.index)
                return chosen and Answer(entry, entry, None, ())
            case ast.Assign([ast.Name()], ast.Call() as call):
                return self._made(entry, name, call)
        return None

    def _imported(self, entry: Entry, path: tuple[str, ...]) -> Answer | None:
        own = entry.module.own(path)
        if own is None:
            return Answer(entry, entry, None, (), foreign=True) if len(path) > 1 else None
        module, rest = own
        if len(rest) > 1:
            return Answer(entry, entry, None, ())
        return self.best(module, rest[0]) if rest else None

    def _made(self, entry: Entry, name: str, call: ast.Call) -> Answer | None:
        """`name = decorator(name)`, `name = partial(...)` or `name = factory(...)`."""
        function = call.func.func if isinstance(call.func, ast.Call) else call.func
        if last_name(function) not in _WRAPPERS:
            maker = isinstance(function, ast.Name) and self.best(entry.module, function.id)
            if not (maker and makes_functions(maker.node)):
                return None
        wraps_itself = any(isinstance(arg, ast.Name) and arg.id == name for arg in call.args)
        if wraps_itself and (inner := self.best(entry.module, name, entry.index)):
            return inner
        return Answer(entry, entry, None, ())
