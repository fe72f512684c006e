"""The records that a text is read into: places, expression trees and chains of equalities."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Passage:
    """A whole file, or one cell of it."""

    text: str
    first_line: int = 1
    cell: int | None = None


@dataclass(frozen=True)
class Span:
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return " ".join(self.passage.text[self.start : self.end].split())

    @property
    def line(self) -> int:
        return self.passage.first_line + self.passage.text.count("\n", 0, self.start)

    @property
    def place(self) -> str:
        cell = self.passage.cell
        return f"line {self.line}" if cell is None else f"cell {cell}, line {self.line}"

    def to(self, last: "Span") -> "Span":
        return Span(self.passage, self.start, last.end)


class UnclearError(Exception):
    """The notation is not understood. That is never a pass, and never a wrong step."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class Node:
    """An expression. Two nodes are equal when they say the same, wherever they were written."""

    kind: str
    args: tuple["Node", ...] = ()
    text: str = ""
    span: Span | None = field(default=None, compare=False)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.args))

    def with_args(self, *args: "Node") -> "Node":
        return Node(self.kind, args, self.text, self.span)

    def rewrite(self, rule: Callable[["Node"], "Node | None"]) -> "Node":
        """Replace the outermost nodes for which the rule gives a replacement."""
        return rule(self) or self.with_args(*(arg.rewrite(rule) for arg in self.args))

    def replace(self, old: "Node", new: "Node") -> "Node":
        return self.rewrite(lambda node: new if node == old else None)

    def has(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.walk())

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(node.text for node in self.walk() if node.kind in ("symbol", "call"))

    @property
    def base(self) -> "Node":
        """The node without its subscripts."""
        return self.args[0].base if self.kind == "index" else self

    def is_symbol(self, *names: str) -> bool:
        return self.kind == "symbol" and self.text in names


def symbol(name: str, span: Span | None = None) -> Node:
    return Node("symbol", text=name, span=span)


def number(value: float) -> Node:
    return Node("number", text=str(value))


NOTHING = Node("nothing")
ZERO, ONE = number(0), number(1)


@dataclass
class Chain:
    """`a = b = c`: one more side than relations. A side that was not read has kind "unread"."""

    sides: list[Node]
    relations: list[Node]
    span: Span
    # What the same sentence restricts it to, such as `w > 0` or `j = 0`.
    provisos: list["Chain"] = field(default_factory=list)
