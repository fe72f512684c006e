"""A lesson's script as a notebook, with cell ids that stay the same from build to build."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

from autograder.base.errors import KitError

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def to_notebook(script: str, names: Sequence[str]) -> dict[str, Any]:
    try:
        import jupytext
    except ImportError as error:
        raise KitError("Building notebooks needs the kit's `author` extra: jupytext.") from error
    cells: dict[str, dict[str, Any]] = {}
    for cell in jupytext.reads(script, fmt="py:percent").cells:
        id = _cell_id(cell.source, names)
        while id in cells:
            id += "x"
        unrun: dict[str, Any] = (
            {"execution_count": None, "outputs": []} if cell.cell_type == "code" else {}
        )
        source = cell.source.splitlines(keepends=True)
        cells[id] = {
            "cell_type": cell.cell_type,
            "id": id,
            "metadata": {},
            "source": source,
        } | unrun
    return {"cells": [*cells.values()], "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}


def dump_notebook(notebook: dict[str, Any]) -> str:
    """As Jupyter saves it, so that opening and saving changes little."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _cell_id(source: str, names: Sequence[str]) -> str:
    for name in names:
        if re.search(rf"^def {name}\(", source, re.MULTILINE):
            return f"answer-{name}"
        if source.strip() == f"autograder.check({name})":
            return f"check-{name}"
    if source.startswith("**Your answer**"):
        return "written"
    if source.startswith("derivation = "):
        return "derivation"
    return hashlib.sha256(source.encode()).hexdigest()[:8]
