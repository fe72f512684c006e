"""Starting a new assignment from a small one that works."""

import re
import shutil
from pathlib import Path

from autograder.authoring.build import build
from autograder.authoring.project import FULL_KIT_NEEDED, Project
from autograder.base import content
from autograder.base.errors import KitError
from autograder.base.files import write_atomically

TEMPLATE = content.SOLUTIONS / "shared" / "template"


def scaffold(root: Path, name: str) -> Path:
    if not re.fullmatch(r"[0-9_]*[a-z][a-z0-9_]{0,60}", name) or name == "shared":
        raise KitError("Use lower-case letters, digits and underscores in a name, as in 06_huber.")
    if not TEMPLATE.is_dir():
        raise KitError(FULL_KIT_NEEDED)
    folder = root / "solutions" / name
    if name in Project(root).names() or folder.exists():
        raise KitError(f"There is already an assignment called {name}. Choose another name.")
    for path in TEMPLATE.glob("*.py"):
        text = path.read_text(encoding="utf-8")
        write_atomically(folder / path.name, text.replace('= "template"', f'= "{name}"'))
    try:
        build(Project(root), name)
    except KitError:
        shutil.rmtree(folder)  # Or the name would be taken when the author tries again.
        raise
    return folder
