"""Finding the row of a roster that a submission belongs to, without ever guessing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

from autograder.classroom.intake.lms import BLACKBOARD, MOODLE
from autograder.classroom.roster.layouts import Person, Roster


class Directory:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._by_id = self._index(lambda person: [person.id])
        self._by_login = self._index(lambda person: map(_plain, _logins(person)))
        self._by_number = self._index(lambda person: map(_unpadded, _logins(person)))
        self._by_name = self._index(lambda person: _spellings(person.name))

    def find(self, student: str, name: str, lms: str) -> list[Person]:
        """Everyone who fits. Only a single answer is a match."""
        if lms == self._roster.lms:
            rows = self._by_id.get(student, set())
            people = [self._roster.people[row] for row in sorted(rows)]
            # Moodle numbers its groups too, and a group's number may be somebody else's.
            return [p for p in people if lms != MOODLE or not _unrelated(name, p.name)]
        rows = set()
        if lms in ("", BLACKBOARD):  # One LMS's own numbers mean nothing to another.
            exact = self._by_login.get(_plain(student))
            rows |= exact or self._by_number.get(_unpadded(student), set())
            name = name or student
        rows |= self._by_name.get("".join(_words(name)), set())
        return [self._roster.people[row] for row in sorted(rows)]

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, set[int]]:
        index = defaultdict(set)
        for row, person in enumerate(self._roster.people):
            for key in filter(None, keys(person)):
                index[key].add(row)
        return dict(index)


def _logins(person: Person) -> list[str]:
    return [person.id, *person.logins, *(login.partition("@")[0] for login in person.logins)]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _unpadded(login: str) -> str:
    """A spreadsheet drops the leading zeros of a student number."""
    return login.lstrip("0") if login.isdigit() else ""


def _words(name: str) -> list[str]:
    """Without case, punctuation or Latin accents, which file names often lose."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def _spellings(name: str) -> list[str]:
    """The name run together, with the family name first or last."""
    words = _words(name)
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]


def _unrelated(one: str, other: str) -> bool:
    """Compares ASCII letters only, since the rest may not have survived a zip or a spreadsheet."""
    first, second = (set(re.findall("[a-z]{2,}", " ".join(_words(n)))) for n in (one, other))
    return bool(first and second) and first.isdisjoint(second)
