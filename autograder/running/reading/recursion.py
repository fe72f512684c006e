"""Whether code might call itself more deeply than Python allows."""

import re
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from autograder.running.reading.modules import Entry

# By text and not by scope, so that methods and inner functions count too.
_DEFINED = re.compile(r"\bdef +(\w++)|\b(\w++) *+= *+lambda\b")
_CALLED = re.compile(r"(?<!\bdef )\b(\w++) *+\(")


def may_recurse(entries: Collection[Entry]) -> bool:
    if not _calls_go_round(entries):
        return False
    # A line that raises the limit is left out of the slice, so the overflow would be our doing.
    listings = (module.document.listing for module in {entry.module for entry in entries})
    return not any("setrecursionlimit" in line for each in listings for line in each.lines)


def _calls_go_round(entries: Collection[Entry]) -> bool:
    """A name leads to each statement that defines it, and that to each name that it calls."""
    graph: TopologicalSorter[Entry | str] = TopologicalSorter()
    for entry in entries:
        text = entry.text()
        graph.add(entry, *set(_CALLED.findall(text)))
        for by_def, by_lambda in _DEFINED.findall(text):
            graph.add(by_def or by_lambda, entry)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False
