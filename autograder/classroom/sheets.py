"""Spreadsheets: reading them as people save them, and writing cells that stay text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.results import SubmissionResult
from autograder.base.text import to_text

MAX_MEGABYTES = 50
_PLAIN_NUMBER = re.compile(r"-?[\d.,]*")


def as_text(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    risky = cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky and not _PLAIN_NUMBER.fullmatch(cell) else cell


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def grades_csv(functions: Sequence[str], results: Iterable[SubmissionResult]) -> str:
    """One row a student. Work that was not graded has empty scores, never zeros."""
    rows: list[Sequence[object]] = [
        ["student", "name", "status", "score", "max_score", *functions, "mistakes", "message"]
    ]
    for result in results:
        scores = {function.name: function.score for function in result.functions}
        mistakes = dict.fromkeys(id for function in result.functions for id in function.mistakes)
        rows.append([
            as_text(result.student), as_text(result.name), result.status,
            result.score, result.max_score, *map(scores.get, functions),
            as_text(" ".join(mistakes)), as_text(result.message),
        ])  # fmt: skip
    return to_csv(rows)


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
        rows = [cells for row in reader if any(cells := [cell.strip() for cell in row])]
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
