"""Options that several commands share."""

from pathlib import Path

import click

from autograder.authoring.project import Project

project_option = click.option(
    "--project",
    metavar="DIR",
    default=".",
    callback=lambda context, option, folder: Project(Path(folder)),
    help="The folder with your own solutions/ and autograder.toml. Default: this one.",
)
