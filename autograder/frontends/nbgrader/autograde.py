"""`nbgrader autograde`, and so formgrader's button, with the kit's judge and confinement."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from traitlets import Bool, List, Unicode

from autograder.authoring.project import Project
from autograder.base.errors import KitError
from autograder.base.text import counted
from autograder.classroom.course.configuration import require_usual_layout
from autograder.classroom.course.folders import CONFIG, SUBMITTED, Assignment
from autograder.classroom.course.grading import CourseGrader
from autograder.classroom.records.journal import open_journal
from autograder.reports.text import one_line, points


class Judge(NotebookExporter):
    """Takes the kit's assignments off `Autograde`'s list, and grades them as one batch.

    `Autograde` makes its exporter once it has listed the work, and before it opens any. No later
    hook would do: by then it has given up on a renamed notebook, and may have choked on a cell.
    """

    confined = Bool(True, help="Whether students' code is confined.").tag(config=True)
    ordinary_assignments = List(
        Unicode(), help="Assignments that are left to nbgrader, which confines nothing."
    ).tag(config=True)

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        self._autograde = parent
        try:
            self._take_over()
        except (KitError, OSError) as error:
            message = str(error).replace("add --unconfined", f"set Judge.confined in {CONFIG}")
            self.log.error("%s", message)
            raise NbGraderException(message) from error

    def _take_over(self) -> None:
        directory = self._autograde.coursedir
        require_usual_layout(directory)
        root, students = Path(directory.root).resolve(), defaultdict(list)
        # Unlike nbgrader's own list, this has the folders that hold no notebook.
        pattern = f"{SUBMITTED}/{directory.student_id}/{directory.assignment_id}"
        for folder in sorted(root.glob(pattern)):
            hidden = folder.name.startswith(".") or folder.parent.name.startswith(".")
            if folder.is_dir() and not hidden and folder.name not in self.ordinary_assignments:
                students[folder.name].append(folder.parent.name)
        if foreign := students.keys() - set(Project(root).names()):
            raise KitError(
                f"{min(foreign)} is not one of the kit's assignments. To let nbgrader run it with "
                f"no confinement, add it to Judge.ordinary_assignments in {CONFIG}."
            )
        listed, self._autograde.assignments = self._autograde.assignments, {}
        for folder, notebooks in listed.items():
            if Path(folder).name in self.ordinary_assignments:
                self._autograde.assignments[folder] = notebooks
        for name, theirs in students.items():
            self._grade(Assignment(root, name), theirs)

    def _grade(self, assignment: Assignment, students: list[str]) -> None:
        autograde, course = self._autograde, CourseGrader(assignment, self.confined)
        with open_journal(assignment.reports) as journal:
            due = students if autograde.force else course.due(journal, students)
            self._call_hooks(autograde.run_pre_convert_hook, assignment, due)
            course.judge(journal, due)
            recorded = course.record(journal, students, autograde)
            self._call_hooks(autograde.run_post_convert_hook, assignment, due)
        for result in recorded.results:
            if result.score is None:
                self.log.warning("%s", one_line(f"{result.student}: not graded. {result.message}"))
            elif result.student in due:
                score = points(result.score, result.max_score)
                self.log.info("%s: %s", one_line(result.student), score)
        for line in recorded.attention:
            self.log.warning("%s", one_line(line))
        graded, kept = counted(len(due), "submission"), len(students) - len(due)
        self.log.info("%s: graded %s, and %s had not changed", assignment.name, graded, kept)

    def _call_hooks(self, hook: Any, assignment: Assignment, students: list[str]) -> None:
        for student in students:
            notebooks = assignment.folder(SUBMITTED, student).glob("*.ipynb")
            self._autograde.notebooks = sorted(map(str, notebooks))
            hook()
