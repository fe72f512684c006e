"""Which data files the needed statements name, and where they expect to find them."""

import posixpath
from collections.abc import Iterable, Mapping

from autograder.running.reading.files import MAX_DATA_BYTES, folders_shared, is_data
from autograder.running.reading.modules import Entry

MAX_DATA_FILES = 10
_MAX_COPIES = 2 * MAX_DATA_FILES  # Each where it was handed in, and where the code expects it.
_LONGEST_PATH = 250


def named_data(
    entries: Iterable[Entry],
    script: str,
    handed_in: Mapping[str, bytes],
    given: Mapping[str, bytes],
) -> tuple[dict[str, bytes], list[str]]:
    """The files to lay out, and notes on any left out. `given` are the assignment's own."""
    home = posixpath.dirname(script)
    files = {posixpath.join(home, name): data for name, data in given.items()} | dict(handed_in)
    by_name: dict[str, list[str]] = {}
    for file in filter(is_data, files):
        by_name.setdefault(_last_part(file), []).append(file)
    laid_out: dict[str, bytes] = {}
    sizes: dict[str, int] = {}
    notes = {}
    literals = (text for entry in entries for text in entry.statement.scope.strings)
    for literal in dict.fromkeys(text for text in literals if len(text) < _LONGEST_PATH):
        if namesakes := by_name.get(_last_part(literal)):
            # An LMS flattens folders, and Windows minds neither letter case nor backslashes.
            expected = posixpath.normpath(posixpath.join(home, literal))
            file = max(namesakes, key=lambda file: _nearness(file, expected))
            taken = sizes | {file: len(files[file])}
            more = laid_out | dict.fromkeys((file, expected), files[file])
            fits = len(taken) <= MAX_DATA_FILES and sum(taken.values()) <= MAX_DATA_BYTES
            if files[file] and fits and len(more) <= _MAX_COPIES:
                laid_out, sizes = more, taken
            else:
                notes[file] = (
                    f"The code cannot read {file}: it is empty, or past the limit of "
                    f"{MAX_DATA_FILES} data files and {MAX_DATA_BYTES // 10**6} MB."
                )
    return laid_out, list(notes.values())[:3]


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower()


def _nearness(file: str, expected: str) -> tuple[bool, int, int]:
    expected = expected.replace("\\", "/")
    return file == expected, folders_shared(file, expected), -len(file)
