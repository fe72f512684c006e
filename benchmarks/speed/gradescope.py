"""The zip's own `run_autograder`, in a folder that stands in for Gradescope's container."""

import json
import shutil
import sys
from pathlib import Path

from autograder.authoring.project import Project
from benchmarks.speed.baseline import NAME
from benchmarks.speed.measuring import Cost, measure, median, typical
from benchmarks.speed.students import hand_in
from benchmarks.speed.table import row

SUBMISSIONS = 10


def submissions(project: Project, folder: Path) -> None:
    container = folder / "container"
    measure(["autograder", "gradescope", NAME, "--out", "autograder.zip"], cwd=folder)
    shutil.unpack_archive(folder / "autograder.zip", container / "source")
    # In place of setup.sh, which makes an environment and compiles the engine.
    (container / "venv").symlink_to(sys.prefix)
    measure(["python", "-m", "compileall", "-q", "source/kit/autograder"], cwd=container)
    script = container / "source" / "run_autograder"
    script.chmod(0o755)
    released = project.handout(NAME) / "diabetes.ipynb"
    hand_in(project, NAME, SUBMISSIONS, released, f"{folder}/uploads/{{student}}/diabetes.ipynb")
    costs: list[Cost] = []
    for upload in sorted((folder / "uploads").iterdir()):
        shutil.copytree(upload, container / "submission", dirs_exist_ok=True)
        costs.append(typical([script], container, 1))
        if not json.loads((container / "results" / "results.json").read_bytes())["score"]:
            raise RuntimeError(f"{upload.name} was not graded.")
    row(f"Gradescope's `run_autograder`, median of {SUBMISSIONS} submissions", median(costs))
