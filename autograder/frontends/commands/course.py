"""`autograder course`"""

from pathlib import Path

import click

from autograder.authoring.project import Project
from autograder.frontends.options import project_option


@click.command("course")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@project_option
def command(folder: Path, project: Project) -> int:
    """Create an nbgrader course with every assignment. Never overwrites.

    Run again, it adds whatever the course lacks.
    """
    from autograder.classroom.course.creating import create_course

    if kept := create_course(folder, project):
        click.echo(f"Left as they were: {', '.join(kept)}.")
    click.echo(
        f"The course is ready in {folder}, with {', '.join(Project(folder).names())}.\n"
        "Students get release/. Keep the rest private: it holds the answers and the seed."
    )
    return 0
