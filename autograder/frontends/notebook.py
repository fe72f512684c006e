"""`autograder.check` and `autograder.hint`, for a notebook cell or a script."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import click

from autograder.base.errors import KitError
from autograder.base.results import FunctionResult
from autograder.judging.judge import judge
from autograder.judging.key import Key
from autograder.learning.debugging import own_learner
from autograder.learning.hints import hint_after
from autograder.learning.live import exercise_of
from autograder.reports import fragments, terminal
from autograder.reports.text import WORDS
from autograder.running.live.code import LiveCode

_hints_given: Counter[tuple[str, str]] = Counter()


class CheckError(KitError):
    """Shown by IPython as its one line, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class NotPassedError(CheckError, AssertionError):
    """What `strict=True` raises."""


@dataclass(frozen=True, repr=False)
class Verdict(FunctionResult):
    """A result that is true when it passed, and is not shown twice by the cell that made it."""

    shown_in: int | None = field(default=None, compare=False)

    @property
    def ok(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<{self.name}: {WORDS[self.status]}>"

    def _ipython_display_(self) -> None:
        if _cell_number() != self.shown_in:
            _show_verdict(self)


def check(
    function: Callable[..., Any], assignment: str | None = None, *, strict: bool = False
) -> Verdict:
    """Check one of your exercise functions, show the verdict, and return it.

    `assignment` is needed only where the lesson's `ASSIGNMENT = ...` line has not run.
    With `strict`, a function that does not pass also raises an error.
    """
    try:
        if isinstance(function, str):
            raise CheckError(f"Pass the function itself, with no quotes: check({function}).")
        key, name = _exercise_of(function, assignment)
        (result,) = judge(key, own_learner(LiveCode(function, key.names), key.limits), [name])
        verdict = present(result)
        if strict and not verdict:
            raise NotPassedError(f"{name}: {WORDS[result.status]}. {_causes(result)}")
    except CheckError as error:
        error.__traceback__ = None  # A script's traceback then ends at the learner's own line.
        raise
    return verdict


def present(result: FunctionResult) -> Verdict:
    _show_verdict(result)
    return Verdict(**vars(result), shown_in=_cell_number())


def hint(function: Callable[..., Any] | str, assignment: str | None = None) -> None:
    """Show one more hint each time, from a nudge to nearly the answer."""
    key, name = _exercise_of(function, assignment)
    given = hint_after(_hints_given[key.name, name], key, name)
    _hints_given[key.name, name] += 1
    show(f"{given.title}\n{given.text}", lambda: fragments.hint_html(given.title, given.text))


def show(text: str, html: Callable[[], str]) -> None:
    """HTML with a plain twin in a kernel, and text anywhere else."""
    if getattr(_shell(), "kernel", None) is None:
        click.echo(text)
    else:
        _shell().display_pub.publish({"text/html": html(), "text/plain": click.unstyle(text)}, {})


def _exercise_of(function: object, assignment: str | None) -> tuple[Key, str]:
    try:
        return exercise_of(function, assignment, caller=sys._getframe(2).f_globals)
    except KitError as error:
        raise CheckError(str(error)) from None


def _causes(result: FunctionResult) -> str:
    """`nbgrader validate` prints the error and not the verdict, so the error says why."""
    return " ".join(finding.text for finding in result.findings) or result.summary


def _show_verdict(result: FunctionResult) -> None:
    show(terminal.function_text(result), lambda: fragments.function_html(result))


def _shell() -> Any:
    ipython = sys.modules.get("IPython")  # Where it has not been imported, it is not running.
    return ipython.get_ipython() if ipython else None


def _cell_number() -> int | None:
    return getattr(_shell(), "execution_count", None)
