"""The course's settings, read as nbgrader reads them."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application, Config

from autograder.base.errors import KitError
from autograder.classroom.course.folders import AUTOGRADED, CONFIG, FEEDBACK, RELEASE, SUBMITTED


class Configuration(NamedTuple):
    directory: CourseDirectory
    config: Config  # In nbgrader's own commands, `directory.config` is from before any was read.

    @classmethod
    def of(cls, command: Any) -> "Configuration":
        """That of one of nbgrader's applications or converters."""
        return cls(command.coursedir, command.config)


def load_configuration(root: Path) -> Configuration:
    """The course's settings come first, then the user's, then the system's."""
    if str(root) not in sys.path:
        sys.path.append(str(root))  # A plugin for late penalties may lie in the course.
    reader = Application(raise_config_file_errors=True)
    try:
        reader.load_config_file(CONFIG, path=[str(root), *jupyter_config_path()])
        return Configuration(CourseDirectory(config=reader.config, root=str(root)), reader.config)
    except Exception as error:
        raise KitError(f"{root / CONFIG} fails: {type(error).__name__}: {error}") from error


def require_usual_layout(directory: CourseDirectory) -> None:
    steps = (f"{step}_directory" for step in (RELEASE, SUBMITTED, AUTOGRADED, FEEDBACK))
    for setting in ("directory_structure", *steps):
        if getattr(directory, setting) != directory.trait_defaults(setting):
            raise KitError(f"The kit needs nbgrader's usual folders. Unset {setting} in {CONFIG}.")
