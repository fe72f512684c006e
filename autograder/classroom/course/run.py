"""`grade --course`, from a download or from submitted/ to the files to hand out and upload."""

from autograder.base.errors import KitError
from autograder.classroom.course.filing import file_handins
from autograder.classroom.course.folders import SUBMITTED, Assignment, require_nbgrader
from autograder.classroom.course.grading import CourseGrader
from autograder.classroom.course.publishing import edition
from autograder.classroom.intake.collecting import Intake, take_in
from autograder.classroom.records.journal import open_journal
from autograder.classroom.records.outfolder import OutFolder
from autograder.classroom.records.publishing import Report, publish
from autograder.classroom.request import Progress, Request, no_progress
from autograder.classroom.roster.layouts import read_roster


def grade_course(request: Request, progress: Progress = no_progress) -> Report:
    """The course is `request.project`. It has its own seed, and its own place for results."""
    require_nbgrader()
    assignment = Assignment(request.project.resolve(), request.assignment)
    private = [path.resolve() for path in request.paths[:20] if path.exists()]
    course = CourseGrader(assignment, request.confined, private)
    key = course.grader.key
    roster = None
    if request.roster:
        roster = read_roster(request.roster, key.name, key.title, request.column)
    intake = _take_in(request, assignment)

    with open_journal(assignment.reports) as journal:
        intake.attention += file_handins(assignment, intake.handins)
        students = assignment.students()
        due = course.due(journal, students)
        course.judge(journal, due, request.jobs, progress)
        recorded = course.record(journal, students)
        folder = OutFolder(assignment.reports, journal)
        return publish(
            edition(course, journal, recorded, roster), folder, course.grader, intake, len(due)
        )


def _take_in(request: Request, assignment: Assignment) -> Intake:
    submitted = assignment.root / SUBMITTED
    for path in request.paths:
        if path.resolve().is_relative_to(submitted) or submitted.is_relative_to(path.resolve()):
            raise KitError(f"Leave out {path}: the course's {SUBMITTED}/ is always graded.")
    if request.paths:
        return take_in(request.paths, skip=[*filter(None, [request.roster])])
    if not assignment.students():
        raise KitError(
            f"There is no work in {assignment.folder(SUBMITTED, 'STUDENT')}. "
            "Name a download, or run `nbgrader collect` first."
        )
    return Intake()
