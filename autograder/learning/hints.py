"""Hints, one at a time, from a nudge to nearly the answer."""

import json
from dataclasses import dataclass
from pathlib import Path

from autograder.base.files import write_atomically
from autograder.judging.key import Key
from autograder.learning.handouts import require_exercise

RECORD = ".hints.json"  # Beside the work: how many hints each function has had.


@dataclass(frozen=True)
class Hint:
    title: str
    text: str


def hint_after(given: int, key: Key, function: str) -> Hint:
    """The next rung of the ladder or, past its top, the whole ladder."""
    require_exercise(key, function)
    ladder = key.exercises[function].hints
    if not ladder:
        return Hint(f"`{function}` has no hints", "Its docstring states all that is checked.")
    if given < len(ladder):
        return Hint(f"Hint {given + 1} of {len(ladder)} for `{function}`", ladder[given])
    rungs = "\n".join(f"{number}. {text}" for number, text in enumerate(ladder, 1))
    return Hint(f"You have had every hint for `{function}`", rungs)


def next_hint(folder: Path, key: Key, function: str, restart: bool = False) -> Hint:
    """The hint after the last one that was asked for in `folder`."""
    counts, entry = _counts(folder / RECORD), f"{key.name}/{function}"
    given = 0 if restart else counts.get(entry, 0)
    hint = hint_after(given, key, function)
    write_atomically(folder / RECORD, json.dumps(counts | {entry: given + 1}))
    return hint


def _counts(record: Path) -> dict[str, int]:
    try:
        return {entry: abs(int(count)) for entry, count in json.loads(record.read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}  # A lost record only means starting again from the nudge.
