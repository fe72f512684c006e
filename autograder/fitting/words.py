"""Wording that the notes share."""

from collections.abc import Iterable


def listed(items: Iterable[str], most: int = 8) -> str:
    words = list(items)
    if len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
