"""`autograder gradescope`"""

from pathlib import Path

import click

from autograder.authoring.project import Project
from autograder.base.naming import full_name
from autograder.frontends.options import project_option


@click.command("gradescope")
@click.argument("name")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    help="Draws the hidden inputs. By default the one in the zip at --out, or a random one.",
)
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="visible",
    show_default=True,
    help="When students see their marks and explanations.",
)
@project_option
def command(name: str, out: Path, seed: int | None, visibility: str, project: Project) -> int:
    """Build an autograder to upload to Gradescope."""
    from autograder.classroom.gradescope.package import write_package

    key = write_package(project, full_name(name, project.names()), out, seed, visibility)
    click.echo(f"Wrote {out}. It holds the solutions and the seed, so keep it from students.")
    click.echo(f"Upload it under Configure Autograder, with Autograder Points at {key.max_score}.")
    return 0
