"""`autograder init`"""

from pathlib import Path

import click

from autograder.authoring.bundle import write_bundle
from autograder.authoring.project import Project
from autograder.frontends.options import project_option

MOST_LISTED = 5


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@project_option
def command(folder: Path, project: Project) -> int:
    """Write a workspace with every assignment and no answers. Never overwrites."""
    kept = write_bundle(folder, project)
    if kept:
        more = f" and {len(kept) - MOST_LISTED} more" if len(kept) > MOST_LISTED else ""
        click.echo(f"Left as they were: {', '.join(kept[:MOST_LISTED])}{more}.")
    click.echo(f"The workspace is ready. Start in {folder / 'assignments' / project.names()[0]}.")
    return 0
