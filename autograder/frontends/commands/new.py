"""`autograder new`"""

import click

from autograder.authoring.project import Project
from autograder.authoring.scaffold import scaffold
from autograder.frontends.options import project_option


@click.command("new")
@click.argument("name")
@project_option
def command(name: str, project: Project) -> int:
    """Start an assignment of your own, from a small one that works."""
    folder = scaffold(project.root, name)
    click.echo(f"Wrote {folder}. Edit it, then run `autograder build` and `autograder verify`.")
    return 0
