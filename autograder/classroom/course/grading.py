"""Grading submitted/ into the gradebook. `grade --course` and `nbgrader autograde` both do this."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from autograder.authoring.project import Project
from autograder.base.results import SubmissionResult
from autograder.classroom.batch.grader import Grader
from autograder.classroom.batch.grading import grade_batch
from autograder.classroom.course.cells import read_release, require_points
from autograder.classroom.course.folders import AUTOGRADED, SUBMITTED, Assignment, read_seed
from autograder.classroom.course.marking import MarkingCopy
from autograder.classroom.course.standing import Standing
from autograder.classroom.course.submitted import (
    TIMESTAMP,
    digest_of_work,
    handin_of,
    pass_on_receipts,
    receipt,
)
from autograder.classroom.records.journal import Entry, Journal
from autograder.classroom.request import Progress, no_progress

_RECORDED = "recorded"  # In the journal: for each student, the work that the gradebook is for.


@dataclass(frozen=True)
class Recorded:
    results: Sequence[SubmissionResult]
    standings: Mapping[str, Standing]  # Of everyone in the gradebook.
    max_score: float
    attention: Sequence[str]


class CourseGrader:
    def __init__(
        self, assignment: Assignment, confined: bool, private: Sequence[Path] = ()
    ) -> None:
        """Finds what is wrong with the course before anything is written."""
        root, name = assignment.root, assignment.name
        seed = read_seed(root)
        Project(root).home(name)
        self.assignment = assignment
        self.grader = Grader(root, name, seed, confined, (root, *private))
        release = read_release(assignment, self.grader.key)
        self._copy = MarkingCopy(assignment, self.grader.key.title, release)
        self._digest = hashlib.sha256(
            json.dumps([self.grader.digest, release]).encode()
        ).hexdigest()

    def due(self, journal: Journal, students: Sequence[str]) -> list[str]:
        """Those whose work, or whatever judges it, has changed."""
        entries = journal.entries()

        def is_current(entry: Entry) -> bool:
            return (
                entry.work != ""
                and entry.grader == self._digest
                and self.assignment.autograded(entry.student).is_file()
                and entry.work == digest_of_work(handin_of(self.assignment, entry.student))
            )

        return [s for s in students if s not in entries or not is_current(entries[s])]

    def judge(
        self,
        journal: Journal,
        students: Sequence[str],
        jobs: int | None = None,
        progress: Progress = no_progress,
    ) -> None:
        handins = [handin_of(self.assignment, student) for student in students]
        # Their notebooks are about to change, so their earlier results cannot be reused.
        journal.enter(Entry(student, "") for student in students)
        with grade_batch(self.grader, handins, self._copy, jobs) as batch:
            # nbgrader takes seconds to load. The workers exist by now, so none inherits the thread.
            loading = Thread(target=_load_nbgrader, daemon=True)
            loading.start()
            for handin, graded in progress(batch, len(handins)):
                journal.note_confinement(graded.confinement)
                entry = Entry(handin.student, "", graded.work, self._digest, lms=handin.lms)
                journal.record(entry, graded.extra)
        loading.join()

    def record(self, journal: Journal, students: Sequence[str], command: Any = None) -> Recorded:
        """From the journal, so a run that was killed before this step is completed by the next.

        `command` is nbgrader's converter, where that is what runs this.
        """
        from autograder.classroom.course import configuration
        from autograder.classroom.course.gradebook import Record, open_book, parse_timestamp

        if command:
            settings = configuration.Configuration.of(command)
        else:
            settings = configuration.load_configuration(self.assignment.root)
        configuration.require_usual_layout(settings.directory)
        entries, before = journal.entries(), journal.setting(_RECORDED) or {}
        records, attention = {}, []
        with open_book(settings, self.assignment.name) as book:
            require_points(self.assignment, self.grader.key, book.points)
            if refused := book.refused(students):
                names = ", ".join(sorted(refused))
                attention.append(f"Kept out of the gradebook by nbgrader's settings: {names}.")
            wanted = set(students) - refused
            for result in (result for result in journal.results() if result.student in wanted):
                student = result.student
                folder = self.assignment.folder(SUBMITTED, student)
                record = Record(result, None, before.get(student) != entries[student].work)
                try:
                    record = replace(record, timestamp=parse_timestamp(receipt(folder, TIMESTAMP)))
                except ValueError:
                    attention.append(f"{folder / TIMESTAMP} is not a time, so nothing is late.")
                records[student] = record
                pass_on_receipts(folder, self.assignment.folder(AUTOGRADED, student))
            book.record(records)
            book.apply_late_penalties()
            standings, max_score = book.standings(), sum(book.points.values())
        journal.set(**{_RECORDED: before | {s: entries[s].work for s in records}})
        results = [record.result for record in records.values()]
        return Recorded(results, standings, max_score, attention)


def outdated(assignment: Assignment, journal: Journal) -> set[str]:
    """The students whose work under submitted/ is not what the gradebook's scores are for."""
    recorded = journal.setting(_RECORDED) or {}
    return {
        student
        for student in assignment.students()
        if recorded.get(student) != digest_of_work(handin_of(assignment, student))
    }


def _load_nbgrader() -> None:
    # Half of the time goes on jsonschema's optional grammar of web addresses, which nothing uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    with suppress(ImportError):  # It is raised again where the module is needed.
        import_module("autograder.classroom.course.gradebook")
