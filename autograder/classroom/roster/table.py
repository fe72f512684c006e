"""Reading a sheet as people save it: in any encoding, with any separator, under a title."""

import csv
import io
from collections.abc import Callable
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.text import to_text

MAX_MEGABYTES = 50


def read_table(path: Path, is_header: Callable[[list[str], list[str]], bool]) -> list[list[str]]:
    """The rows from the header down, all of one width and none blank; empty if there is no header.

    `is_header` sees a row and the next one. The separator is whichever makes it agree.
    """
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise KitError(f"{path} is over {MAX_MEGABYTES} MB, which is too large for a roster.")
    text = to_text(path.read_bytes())
    if "\0" in text:
        raise KitError(f"{path} is not a text file. Save the sheet as CSV in UTF-8.")
    csv.field_size_limit(MAX_MEGABYTES * 2**20)  # Moodle puts whole essays in a cell.
    for separator in ",;\t":
        lines = io.StringIO(text, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        stripped = ([cell.strip() for cell in row] for row in reader)
        rows = [row for row in stripped if any(row)]
        for at, row in enumerate(rows[:20]):
            if is_header(row, rows[at + 1] if at + 1 < len(rows) else []):
                return _squared(path, rows[at:])
    return []


def _squared(path: Path, rows: list[list[str]]) -> list[list[str]]:
    width = max(at for at, heading in enumerate(rows[0]) if heading) + 1
    for row in rows:
        if any(row[width:]):
            raise KitError(
                f"In {path}, the row that starts {row[0]!r} has more cells than the header. "
                "Export the sheet again."
            )
    return [(row + [""] * width)[:width] for row in rows]
