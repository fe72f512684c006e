"""From lines of compiled code back to the lines and cells that a learner sees."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from traceback import walk_tb
from types import CodeType

from autograder.base.calls import Place

Locator = Callable[[str, int], Place | None]  # Given a code object's file name and a line.
LONGEST_LINE_SHOWN = 300


@dataclass(frozen=True)
class Listing:
    """The code of one file. A notebook's cells follow one another, and its lines count on."""

    file: str
    lines: tuple[str, ...]
    cells: tuple[tuple[int, int], ...] = ()  # Each cell's first line here, and its number.

    def place(self, line: int) -> Place:
        line = max(1, min(line, len(self.lines)))
        text = self.lines[line - 1][:LONGEST_LINE_SHOWN] if self.lines else ""
        if not self.cells:
            return Place(self.file, line, text)
        first, number = self.cells[bisect_right(self.cells, line, key=lambda cell: cell[0]) - 1]
        return Place(self.file, line - first + 1, text, number)


def split_lines(text: str) -> list[str]:
    """Lines as Python counts them: `str.splitlines` also breaks at form feeds and the like."""
    return re.split(r"\r\n?|\n", text) if "\r" in text else text.split("\n")


def innermost(error: BaseException, locate: Locator) -> Place | None:
    frames = reversed(list(walk_tb(error.__traceback__)))
    places = (locate(frame.f_code.co_filename, line or 1) for frame, line in frames)
    return next(filter(None, places), None)


def relocated(code: CodeType, filename: str, offset: int) -> CodeType:
    """The same code, as if it had been compiled `offset` lines further down that file."""
    constants = tuple(
        relocated(value, filename, offset) if isinstance(value, CodeType) else value
        for value in code.co_consts
    )
    first = code.co_firstlineno + offset
    return code.replace(co_filename=filename, co_firstlineno=first, co_consts=constants)
