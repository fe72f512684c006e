"""Writing spreadsheets, in which other people's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from autograder.base.results import SubmissionResult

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
        who = [as_text(result.student), as_text(result.name)]
        marks = [result.score, result.max_score, *map(scores.get, functions)]
        why = [as_text(" ".join(mistakes)), as_text(result.message)]
        rows.append([*who, result.status, *marks, *why])
    return to_csv(rows)
