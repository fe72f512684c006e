"""The record of a results folder: its seed, each student's result, and the files that are ours.

It is an SQLite database, so every entry is whole after a kill or a full disk. Its lock, which the
system lifts when a process dies, keeps a second run out.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.base.errors import KitError
from autograder.base.results import SubmissionResult
from autograder.classroom.filenames import JOURNAL
from autograder.classroom.records.stored import decode, encode

_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS settings (name PRIMARY KEY, value);
    CREATE TABLE IF NOT EXISTS entries
        (student PRIMARY KEY, page, work, grader, shown, origin, lms);
    CREATE TABLE IF NOT EXISTS results (student PRIMARY KEY, result);
    CREATE TABLE IF NOT EXISTS written (name, digest, PRIMARY KEY (name, digest));
    COMMIT;
"""


@dataclass(frozen=True)
class Entry:
    student: str
    page: str  # The name of their file under feedback/. It is theirs before it is written.
    work: str = ""  # A digest of what was graded. Empty where it should be tried again.
    grader: str = ""  # A digest of what graded it.
    shown: str = ""  # In a course, a digest of the page, which manual marks change too.
    origin: str = ""  # The folder or the LMS that the work came from.
    lms: str = ""


@contextmanager
def open_journal(folder: Path) -> Iterator["Journal"]:
    path = folder / JOURNAL
    folder.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0.5)) as database:
            database.executescript(_SETUP)
            yield Journal(database)
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            problem = f"Another run is grading into {folder}. Wait for it, or choose another --out."
        elif name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            problem = (
                f"{path} is damaged. Grade into another --out, with the --seed in results.json."
            )
        else:
            problem = f"Cannot write {path}: {error}. Run this again to resume once there is room."
        raise KitError(problem) from error


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def setting(self, name: str) -> Any:
        row = self._database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def set(self, **settings: Any) -> None:
        with self._database:
            rows = [(name, json.dumps(value)) for name, value in settings.items()]
            self._database.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def confinement(self, confined: bool) -> dict[str, Any] | None:
        """What the sandbox last reported, in a run that was confined or in one that was not."""
        facts: dict[str, Any] | None = self.setting(f"confinement {confined}")
        return facts

    def note_confinement(self, facts: dict[str, Any] | None) -> None:
        if facts and facts != self.confinement(facts["confined"]):
            self.set(**{f"confinement {facts['confined']}": facts})

    def entries(self) -> dict[str, Entry]:
        return {row[0]: Entry(*row) for row in self._database.execute("SELECT * FROM entries")}

    def enter(self, entries: Iterable[Entry]) -> None:
        with self._database:
            self._database.executemany(
                "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
                ([*vars(entry).values()] for entry in entries),
            )

    def record(self, entry: Entry, result: SubmissionResult) -> None:
        """Both in one transaction."""
        self._database.execute(
            "REPLACE INTO results VALUES (?, ?)", [entry.student, encode(result)]
        )
        self.enter([entry])

    def forget(self, student: str) -> None:
        with self._database:
            self._database.execute("DELETE FROM entries WHERE student = ?", [student])
            self._database.execute("DELETE FROM results WHERE student = ?", [student])

    def results(self) -> list[SubmissionResult]:
        rows = self._database.execute("SELECT result FROM results ORDER BY student")
        return [decode(text) for (text,) in rows]

    def versions(self, name: str) -> list[str]:
        """A digest of each version of this file that we have written."""
        rows = self._database.execute("SELECT digest FROM written WHERE name = ?", [name])
        return [digest for (digest,) in rows]

    def add_version(self, name: str, digest: str) -> None:
        with self._database:
            self._database.execute("REPLACE INTO written VALUES (?, ?)", [name, digest])
