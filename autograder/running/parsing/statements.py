"""A block of code as top-level statements, each with what it defines and what it needs.

Most blocks are the same for a whole class, so results are remembered by their text. They know
nothing of files: their lines count from the start of the block.
"""

import ast
import marshal
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from autograder.base.errors import UnreadableError
from autograder.running.parsing.scopes import Scope
from autograder.running.parsing.syntax import REJECTED, Problem, compiled, fragments, problem
from autograder.running.parsing.uses import Use, last_name

_LARGEST_REMEMBERED = 4000
MAX_STATEMENTS = 2000  # At the top level of one file. A lesson has about a hundred.
_DEFINED = re.compile(r"(?m)^[ \t]*+(?:async +)?(?:def|class)[^\S\n]+(\w+)")
_ASSIGNED = re.compile(r"(\w+) *[=＝](?!=) *(lambda\b)?")
_STRAY = re.compile("outside function|unexpected indent")
_MOST_STRAY_LINES = 30
_COMPUTED = (ast.Subscript, ast.BinOp, ast.Attribute)
_BLOCKS = (ast.If, ast.For, ast.While, ast.Try, ast.With, ast.Match)


@dataclass(eq=False)
class Statement:
    first: int
    last: int
    node: ast.stmt | None  # None where it has a `problem`.
    scope: Scope = field(default_factory=Scope)
    code: bytes = b""
    problem: Problem | None = None
    meant_as_code: frozenset[str] = frozenset()  # What a broken statement seems to define.
    guarded: bool = False  # It stands under `if __name__ == "__main__":`.

    @cached_property
    def uses(self) -> tuple[Use, ...]:
        return tuple(dict.fromkeys(self.scope.uses))

    @cached_property
    def inputs(self) -> frozenset[str]:
        """The globals that running it reads."""
        return frozenset(use.path[0] for use in self.uses if not (use.deferred or use.imported))

    @cached_property
    def changes(self) -> frozenset[str]:
        """The globals whose objects running it changes."""
        return frozenset(use.path[0] for use in self.uses if use.writes and not use.deferred)

    @cached_property
    def effects(self) -> frozenset[str]:
        """The globals that calling what it defines sets or changes."""
        changed = (use.path[0] for use in self.uses if use.writes and use.deferred)
        return frozenset(self.scope.sets_globals.union(changed))

    @property
    def certain(self) -> bool:
        """Whether what it binds replaces all that came before, whatever happens."""
        if isinstance(self.node, ast.Import):  # `import a.b` and `import a.c` add up.
            return self.node.names[0].asname is not None
        return not isinstance(self.node, _BLOCKS)

    @property
    def computes_data(self) -> bool:
        """Whether it looks like `X, y = load()` or `X = data[:, 1:]`, and not `S = Scaler()`."""
        match self.node:
            case ast.Assign(value=ast.Call(func=function)):
                return not last_name(function)[:1].isupper()
            case ast.Assign(value=ast.Tuple(elts=values)):
                return all(isinstance(value, _COMPUTED) for value in values)
            case ast.Assign(value=value):
                return isinstance(value, _COMPUTED)
        return isinstance(self.node, ast.For | ast.While | ast.With | ast.AugAssign)

    def imports(self, name: str) -> bool:
        return any(alias.imported for alias in self.scope.aliases.get(name, ()))

    def defines(self, name: str) -> bool:
        return name in self.scope.functions or name in self.meant_as_code


class Analysis(NamedTuple):
    statements: tuple[Statement, ...]
    retabbed: bool  # Tabs and spaces were mixed in a way that Python rejects.
    whole: bool  # It has no syntax error.


def remembered(text: str) -> Analysis:
    return _remembered(text) if len(text) <= _LARGEST_REMEMBERED else analyse(text)


@lru_cache(maxsize=512)
def _remembered(text: str) -> Analysis:
    return analyse(text)


def analyse(text: str) -> Analysis:
    lines = text.split("\n")
    statements: list[Statement] = []
    retabbed = False
    for part in fragments(text):
        retabbed |= part.retabbed
        if part.problem:
            _add(statements, _broken(lines, part.first, part.last, part.problem), lines)
        for node, guarded in _top_level(part.nodes):
            _add(statements, _statement(node, guarded, lines), lines)
            check_count(len(statements))
    whole = not any(statement.problem for statement in statements)
    return Analysis(tuple(statements), retabbed, whole)


def check_count(statements: int) -> None:
    if statements > MAX_STATEMENTS:
        raise UnreadableError(f"has more than {MAX_STATEMENTS} top-level statements")


def _top_level(nodes: list[ast.stmt], guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    for node in nodes:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                yield from _top_level(node.body, guarded=True)
                yield from ((other, guarded) for other in node.orelse)
            case ast.If(test=ast.Constant(value=runs)):  # `if False:` switches a draft off.
                yield from _top_level(node.body if runs else node.orelse, guarded)
            case ast.Import() | ast.ImportFrom():
                # One name a statement, so that a missing one costs no other.
                for alias in node.names:
                    module = getattr(node, "module", None)
                    single = ast.ImportFrom(module, [alias], 0) if module else ast.Import([alias])
                    yield ast.copy_location(single, node), guarded
            case ast.Expr(value=ast.Constant()) | ast.Pass():
                pass
            case _:
                yield node, guarded


def _statement(node: ast.stmt, guarded: bool, lines: list[str]) -> Statement:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    last = node.end_lineno or first
    scope = Scope()
    try:
        scope.scan(node)
        _drop_unused_imports(node)
        code = marshal.dumps(compiled(node))
    except REJECTED as error:
        return _broken(lines, first, last, problem(error, getattr(error, "lineno", None) or first))
    return Statement(first, last, node, scope, code, guarded=guarded)


def _drop_unused_imports(node: ast.stmt) -> None:
    """An editor may add an import inside a function too, of a module that is not installed."""
    if not isinstance(node, ast.FunctionDef):
        return
    imports = [child for child in node.body if isinstance(child, ast.Import | ast.ImportFrom)]
    if not imports or any(isinstance(child, ast.Global) for child in node.body):
        return
    used = {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
    if used & {"eval", "exec", "locals"}:
        return
    for child in imports:
        child.names = [a for a in child.names if (a.asname or a.name).split(".")[0] in used]
        if not child.names:
            node.body[node.body.index(child)] = ast.copy_location(ast.Pass(), child)


def _broken(lines: list[str], first: int, last: int, why: Problem) -> Statement:
    while last > why.line and lines[last - 1].strip()[:1] in ("", "#"):
        last -= 1
    text = "\n".join(lines[first - 1 : last])
    names = _DEFINED.findall(text)
    scope = Scope()
    if assigned := _ASSIGNED.match(text):
        scope.bound.add(assigned[1])
        names = [assigned[1]] if assigned[2] else []
    elif text.lstrip().startswith(("def", "class", "@", "async")):
        names = names[:1]  # The others are its methods or inner functions.
    scope.bound.update(names)
    return Statement(first, last, None, scope, problem=why, meant_as_code=frozenset(names))


def _add(statements: list[Statement], new: Statement, lines: list[str]) -> None:
    """A function's last lines, where they lost their indentation, are still that function's."""
    if new.problem and _STRAY.search(new.problem.text) and not new.meant_as_code:
        for index in reversed(range(len(statements))[-_MOST_STRAY_LINES:]):
            node = statements[index].node
            if isinstance(node, ast.FunctionDef):
                if not isinstance(node.body[-1], ast.Return):
                    new = _broken(lines, statements[index].first, new.last, new.problem)
                    del statements[index:]
                break
            if node is None:
                break
    statements.append(new)
