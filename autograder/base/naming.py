"""The short names that an assignment goes by."""

import re
from collections.abc import Collection

from autograder.base.errors import KitError


def stem(assignment: str) -> str:
    """What an assignment's files are called: its name without the number in front."""
    return re.sub(r"^[\d_]+(?=[^\W\d])", "", assignment)


def is_called(assignment: str, name: str) -> bool:
    """For 01_diabetes, true of that name, "diabetes", "01" and "1"."""
    number = assignment.partition("_")[0]
    return name.lower() in (
        assignment.lower(),
        stem(assignment).lower(),
        number,
        number.lstrip("0"),
    )


def full_name(name: str, assignments: Collection[str]) -> str:
    """The one of `assignments` that goes by `name`. Where none does, `name` as it is."""
    if name in assignments:
        return name
    matches = sorted(assignment for assignment in assignments if is_called(assignment, name))
    if len(matches) > 1:
        raise KitError(f"{name!r} could be any of {', '.join(matches)}. Give the whole name.")
    return matches[0] if matches else name
