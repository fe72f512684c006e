"""The student bundle: a workspace that is also an installable package with no answers in it."""

import json
from importlib.metadata import distribution
from pathlib import Path

from autograder.authoring.project import Project
from autograder.base import content
from autograder.base.files import write_atomically

PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "linreg-autograder"
version = "{version}+student"
description = "Exercises in linear regression from scratch: the student's edition"
license = "MIT"
requires-python = "{python}"
dependencies = {dependencies}

[project.scripts]
autograder = "autograder.frontends.cli:main"

[tool.hatch.build.targets.wheel]
only-include = ["autograder", "assignments", "data"]

[tool.hatch.build.targets.wheel.sources]
"assignments" = "autograder_content/assignments"
"data" = "autograder_content/data"

[tool.pytest.ini_options]
testpaths = ["assignments"]
"""
README = """\
# Linear regression from scratch

Install the checker once, from this folder:

    pip install .

Each folder in `assignments/` holds one lesson, as a script and as a notebook. Edit either one.
Then, in the lesson's folder:

    autograder check            # or: pytest
    autograder check --watch    # checks again on every save
    autograder hint FUNCTION    # one more hint each time
"""


def bundle_files(project: Project) -> dict[str, bytes]:
    kit = distribution("linreg-autograder")
    pyproject = PYPROJECT.format(
        version=kit.version.partition("+")[0],
        python=kit.metadata["Requires-Python"],
        dependencies=json.dumps([need for need in kit.requires or () if "extra ==" not in need]),
    )
    files = {
        "pyproject.toml": pyproject.encode(),
        "README.md": README.encode(),
        "LICENSE": (kit.read_text("licenses/LICENSE") or "").encode(),
    }
    for folder in (content.ENGINE, content.DATA):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                files[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    for name in project.names():
        for file, data in project.handout_files(name).items():
            files[f"assignments/{name}/{file}"] = data
    return files


def write_bundle(folder: Path, project: Project) -> list[str]:
    """Writes whatever is missing. Returns the files that were there already and differ."""
    kept = []
    for name, data in bundle_files(project).items():
        path = folder / name
        if not path.exists() and not path.is_symlink():
            write_atomically(path, data)
        elif not path.is_file() or path.read_bytes() != data:
            kept.append(name)
    return kept
