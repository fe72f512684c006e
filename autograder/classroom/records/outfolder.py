"""The files of a results folder. None that somebody else wrote is ever replaced."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.files import write_atomically
from autograder.classroom.filenames import Namer
from autograder.classroom.records.journal import Entry, Journal

RESULTS, GRADES, INDEX, UPLOAD = "results.json", "grades.csv", "index.html", "upload.csv"
FEEDBACK = "feedback"


def outputs(with_roster: bool) -> tuple[str, ...]:
    return (RESULTS, GRADES, INDEX, UPLOAD) if with_roster else (RESULTS, GRADES, INDEX)


def digest_of(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except FileNotFoundError:
        return None


def write_if_changed(path: Path, text: str, mode: int = 0o666) -> str:
    """Returns the digest of the file."""
    if digest_of(path) != (digest := _digest(text)):
        write_atomically(path, text, mode)
    return digest


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


def refuse_foreign(folder: Path, names: Iterable[str], journal: Journal | None) -> None:
    for name in names:
        if (folder / name).exists() and not (journal and journal.versions(name)):
            raise KitError(
                f"{folder / name} was not written by a run into this folder, and would be "
                "replaced. Move it, or choose another --out."
            )


class OutFolder:
    def __init__(self, path: Path, journal: Journal) -> None:
        self.path = path
        self.journal = journal

    def page(self, entry: Entry) -> Path:
        return self.path / FEEDBACK / entry.page

    def reserve_pages(self, students: Iterable[str]) -> dict[str, Entry]:
        """Every entry, with new ones for new students. A student's page keeps its name for good."""
        entries = self.journal.entries()
        if new := [student for student in students if student not in entries]:
            present = [path.name for path in (self.path / FEEDBACK).glob("*")]
            namer = Namer([*present, *(entry.page for entry in entries.values())])
            entries |= {student: Entry(student, namer.claim(student, ".html")) for student in new}
            self.journal.enter(entries[student] for student in new)
        return entries

    def keep_edits(self, names: Iterable[str]) -> list[str]:
        """Moves aside each file that was edited since we wrote it, as it may hold manual marks."""
        notes = []
        for name in names:
            path = self.path / name
            if digest_of(path) not in (None, *self.journal.versions(name)):
                namer = Namer(other.name for other in self.path.iterdir())
                kept = namer.claim(f"{path.stem}-edited", path.suffix)
                path.rename(self.path / kept)
                notes.append(f"{name} had been edited. That version is now {kept}.")
        return notes

    def publish(self, name: str, text: str, mode: int = 0o666) -> None:
        # Recorded first, so that after a kill at any point the file is known to be ours.
        self.journal.add_version(name, _digest(text))
        write_if_changed(self.path / name, text, mode)
