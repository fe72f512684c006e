"""Whether code might call itself more deeply than Python allows."""

import re
from collections import Counter
from collections.abc import Collection

from autograder.running.reading.modules import Entry

_DEFINED = re.compile(r"\bdef (\w+)")
_BEFORE_A_BRACKET = re.compile(r"\b(\w++)\(")


def may_recurse(entries: Collection[Entry]) -> bool:
    if not any(_calls_what_it_defines(entry.text()) for entry in entries):
        return False
    # A line that raises the limit is left out of the slice, so the overflow would be our doing.
    listings = (module.document.listing for module in {entry.module for entry in entries})
    return not any("setrecursionlimit" in line for each in listings for line in each.lines)


def _calls_what_it_defines(statement: str) -> bool:
    mentions = Counter(_BEFORE_A_BRACKET.findall(statement))
    return any(mentions[name] > 1 for name in _DEFINED.findall(statement))
