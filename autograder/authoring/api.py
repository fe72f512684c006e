"""Everything that an assignment's files import."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from autograder.authoring.draw import Draw
from autograder.judging.contract import (
    Array,
    Exercise,
    column,
    dictionary,
    number,
    series,
    table,
)

__all__ = [
    "Array",
    "Case",
    "Draw",
    "Exercise",
    "alternative",
    "column",
    "convention",
    "dictionary",
    "for_recursion",
    "hidden",
    "mistake",
    "number",
    "same_mistake_as",
    "series",
    "table",
    "visible",
]

Function = TypeVar("Function", bound=Callable[..., Any])


class Case:
    """The arguments of one call. What it should return comes from the reference.

    `truth` replaces the reference's value for an output, for instance by the closed form.
    `ungraded` leaves out a whole output (True), or the entries at an index.
    """

    def __init__(
        self,
        *args: Any,
        truth: Mapping[str, Any] | None = None,
        ungraded: Mapping[str, Any] | None = None,
    ) -> None:
        self.args, self.truth, self.ungraded = args, truth or {}, ungraded or {}


@dataclass(frozen=True)
class Tag:
    role: Literal["visible", "hidden", "for_recursion", "mistake", "alternative", "convention"]
    exercise: str
    id: str = ""
    edge: bool = False

    def __call__(self, function: Function) -> Function:
        vars(function)["tag"] = self
        return function


def visible(exercise: str, edge: bool = False) -> Tag:
    """Marks a check that learners see. Hidden grading also repeats it with private numbers."""
    return Tag("visible", exercise, edge=edge)


def hidden(exercise: str, edge: bool = False) -> Tag:
    """Marks a check that only the grader runs. Its title may be shown, its numbers never."""
    return Tag("hidden", exercise, edge=edge)


def for_recursion(exercise: str) -> Tag:
    """Marks a hidden edge check with more steps than Python lets calls nest.

    Only code that may call itself is given it, and the values are not compared.
    """
    return Tag("for_recursion", exercise, edge=True)


def mistake(exercise: str, id: str) -> Tag:
    """Marks a wrong implementation.

    Its docstring is what the learner reads: a paragraph that names the cause, then one that hints.
    Without a docstring, it is a test that the engine or a rule names it by `id` unaided.
    """
    return Tag("mistake", exercise, id)


def same_mistake_as(first: Any) -> Callable[[Function], Function]:
    """Marks another wrong implementation that has the id and the explanation of `first`."""

    def mark(function: Function) -> Function:
        tag: Tag = first.tag
        function.__doc__ = first.__doc__
        return tag(function)

    return mark


def alternative(exercise: str) -> Tag:
    """Marks a right implementation, which `verify` proves is accepted."""
    return Tag("alternative", exercise)


def convention(exercise: str) -> Tag:
    """Marks a right implementation whose numbers differ from the reference's."""
    return Tag("convention", exercise)
