"""What `autograder check` shows."""

import os
import time

import click

from autograder.learning.advice import begun, focus, next_step
from autograder.learning.checker import Checked, Checker
from autograder.reports import terminal
from autograder.reports.text import one_line


def show_one(checked: Checked) -> None:
    terminal.show_submission(checked.key.title, checked.result)
    for function in checked.result.functions:
        # Only --hidden gives such a note, and a learner who can use it is their own staff.
        if function.staff_note:
            terminal.say(f"\nThe hidden check that `{function.name}` failed:")
            terminal.say(function.staff_note, terminal.INDENT)
    terminal.say(next_step(checked.result, checked.question_unanswered))


def show_all(everything: list[Checked]) -> None:
    terminal.show_progress([(checked.key.name, checked.result) for checked in everything])
    left = [checked for checked in everything if not checked.result.passed]
    if not left:
        terminal.say("\nEvery assignment passes. Well done.")
        return
    current = next((checked for checked in left if begun(checked.result)), left[0])
    terminal.say(f"\n{next_step(current.result, question_unanswered=False)}")
    click.echo(f"For details: autograder check {one_line(_typed_path(current))}")


def why_not_checked(checked: Checked) -> str:
    return one_line(f"{checked.work.path.name} was not checked. {checked.result.message}")


def watch(checker: Checker) -> None:
    """Redraws after each save that changes something, until interrupted."""
    from autograder.learning.watching import saves

    for _ in saves([work.path for work in checker.works]):
        if fresh := checker.refresh():
            click.clear()
            if len(fresh) > 1:
                show_all(list(checker.latest.values()))
            else:
                _show_in_one_screen(fresh[0])
            click.echo(f"\nChecked at {time.strftime('%X')}. Save to check again; Ctrl-C stops.")


def _show_in_one_screen(checked: Checked) -> None:
    terminal.show_submission(checked.key.title, checked.result, explained=False)
    function = focus(checked.result)
    if function and function.status != "not_attempted":
        click.echo()
        terminal.show_function(function)
        if function.staff_note:
            terminal.say(function.staff_note, terminal.INDENT)
    terminal.say(f"\n{next_step(checked.result, checked.question_unanswered)}")


def _typed_path(checked: Checked) -> str:
    try:
        path = os.path.relpath(checked.work.path)
    except ValueError:  # On another drive.
        path = str(checked.work.path)
    return f'"{path}"' if " " in path else path
