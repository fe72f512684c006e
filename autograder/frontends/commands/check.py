"""`autograder check`"""

import json
from contextlib import suppress
from pathlib import Path

import click

from autograder.base.errors import KitError


@click.command("check")
@click.argument("path", default=".", type=click.Path(path_type=Path))
@click.option("--assignment", metavar="NAME", help="Which one, where the work does not say.")
@click.option("--hidden", is_flag=True, help="Run the full grader. Needs the solutions installed.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def command(path: Path, assignment: str | None, hidden: bool, watch: bool, as_json: bool) -> int:
    """Check your own work.

    PATH is a script, a notebook or an assignment's folder, and by default this folder. At the top
    of a workspace, it shows your progress over all assignments.
    """
    from autograder.base.results import document
    from autograder.learning import screens
    from autograder.learning.checker import Checker
    from autograder.learning.work import find_work

    if watch and as_json:
        raise click.UsageError("--watch is for a person to read, so it cannot go with --json.")
    checker = Checker(find_work(path, assignment), hidden)
    if watch:
        with suppress(KeyboardInterrupt):
            screens.watch(checker)
        return 0
    everything = checker.refresh()
    ungraded = [checked for checked in everything if checked.result.status != "graded"]
    if as_json:
        documents = [document(checked.key.name, [checked.result]) for checked in everything]
        click.echo(json.dumps(documents if len(documents) > 1 else documents[0], indent=2))
    elif len(everything) > 1:
        screens.show_all(everything)
    elif not ungraded:
        screens.show_one(everything[0])
    if ungraded:
        raise KitError(screens.why_not_checked(ungraded[0]))
    return 0 if all(checked.result.passed for checked in everything) else 1
