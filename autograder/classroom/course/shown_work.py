"""A student's files cut into pieces of text for a marker to read. Saved outputs are left behind."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.classroom.intake.handin import Files
from autograder.running.reading.documents import MAX_CELLS, decode
from autograder.running.reading.files import CODE_SUFFIXES, suffix, unpacked


class Piece(NamedTuple):
    """A notebook's cell, or a script's."""

    file: str
    text: str
    is_code: bool = True
    id: str = ""


def pieces_of(files: Files, graded: str) -> list[Piece]:
    """Those of the file that was graded come first."""
    opened = unpacked(files)[0]
    names = [name for name in opened if name == graded or suffix(name) in CODE_SUFFIXES]
    names.sort(key=lambda name: name != graded)
    return [piece for name in names for piece in _pieces(name, decode(opened[name]))]


def _pieces(file: str, text: str) -> Iterator[Piece]:
    if not re.match(r'\s*\{\s*"', text):
        text = re.sub(r"\r\n?", "\n", text)
        for part in re.split(r"(?m)^# ?%%.*\n", text, maxsplit=MAX_CELLS):
            yield Piece(file, part.strip("\n"))
        return
    try:
        cells = json.loads(text, strict=False)["cells"][:MAX_CELLS]
    except (ValueError, RecursionError, KeyError, TypeError):
        return  # The result says that it could not be read.
    for cell in cells:
        match cell:
            case {"source": str() | list() as source}:
                lines = (line for line in source if isinstance(line, str))
                text = source if isinstance(source, str) else "".join(lines)
                yield Piece(file, text, cell.get("cell_type") == "code", _id(cell))


def _id(cell: Any) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(id)}}} | {"id": str(id)}:
            return id
    return ""
