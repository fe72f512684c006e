"""The students' pages and the class's files, with what people marked as well as the judge."""

import hashlib
from dataclasses import replace
from urllib.parse import quote

from autograder.base.results import SubmissionResult, document, tidy
from autograder.classroom.course.folders import AUTOGRADED, FEEDBACK, SUBMITTED, Assignment
from autograder.classroom.course.grading import CourseGrader, Recorded
from autograder.classroom.course.submitted import pass_on_receipts, read_origin
from autograder.classroom.intake.collecting import Intake
from autograder.classroom.journal import Journal
from autograder.classroom.outfolder import (
    GRADES,
    INDEX,
    OUTPUTS,
    RESULTS,
    UPLOAD,
    OutFolder,
    digest_of,
    write_if_changed,
)
from autograder.classroom.publishing import (
    Report,
    moved_scores,
    one_student_a_line,
    score_or_status,
)
from autograder.classroom.roster.layouts import Roster
from autograder.classroom.roster.upload import Total, fill
from autograder.classroom.sheets import as_text, to_csv
from autograder.judging.key import Key
from autograder.reports.pages import class_page, student_page


def publish(
    course: CourseGrader,
    journal: Journal,
    recorded: Recorded,
    intake: Intake,
    roster: Roster | None,
    regraded: int,
) -> Report:
    assignment, grader, results = course.assignment, course.grader, recorded.results
    key, folder = grader.key, OutFolder(assignment.reports, journal)
    _write_pages(assignment, key, journal, recorded)
    attention = [*intake.attention, *recorded.attention, *_for_markers(assignment, recorded)]
    attention += folder.keep_edits((*OUTPUTS, UPLOAD) if roster else OUTPUTS)
    upload = roster and fill(roster, _totals(assignment, recorded), recorded.max_score)
    if upload:
        attention += upload.attention
        folder.publish(UPLOAD, upload.csv)
    elif (folder.path / UPLOAD).exists():
        attention.append(f"{UPLOAD} is from an earlier run. Give --roster to bring it up to date.")
    pages = {result.student: assignment.page(result.student) for result in results}
    links = {
        student: quote(f"../../{FEEDBACK}/{student}/{key.name}/{page.name}")
        for student, page in pages.items()
    }
    facts = {
        "Assignment": key.name,
        "Confined": "yes" if grader.confined else "no",
        "Scores here": f"autograded only; the totals are in {GRADES}",
    }
    folder.publish(INDEX, class_page(key.title, results, links, attention, facts))
    folder.publish(GRADES, "\ufeff" + _grades_csv(recorded))  # The mark is for Excel.
    about = {"seed": grader.seed, "confinement": journal.setting(f"confinement {grader.confined}")}
    whole = document(key.name, results, **about, ignored=sorted(set(intake.ignored)))
    folder.publish(RESULTS, one_student_a_line(whole), mode=0o600)
    moved = moved_scores(journal.setting("published") or {}, results)
    journal.set(published={result.student: score_or_status(result) for result in results})
    filled = upload.filled if upload else None
    return Report(key.title, results, pages, attention, moved, intake.formats, regraded, filled)


def _write_pages(assignment: Assignment, key: Key, journal: Journal, recorded: Recorded) -> None:
    """A page is drawn again only if it, or anything that it shows, has changed."""
    entries, changed = journal.entries(), []
    for result in recorded.results:
        student, entry = result.student, entries[result.student]
        page, extras = assignment.page(student), recorded.standings[student].extras(key.names)
        shows = hashlib.sha256(ascii(extras).encode()).hexdigest()
        if entry.shown != f"{shows} {digest_of(page)}":
            written = write_if_changed(page, student_page(key.title, result, extras))
            changed.append(replace(entry, shown=f"{shows} {written}"))
        pass_on_receipts(assignment.folder(AUTOGRADED, student), page.parent)
    journal.enter(changed)


def _for_markers(assignment: Assignment, recorded: Recorded) -> list[str]:
    groups: dict[str, list[str]] = {}
    for result in recorded.results:
        standing = recorded.standings[result.student]
        late = read_origin(assignment.folder(SUBMITTED, result.student)).late
        reasons = {
            f"To do in formgrader ({standing.flag})": standing.flag and standing.raw is not None,
            "Late, with a penalty": standing.seconds_late and standing.penalty,
            "Late, with no penalty": standing.seconds_late and not standing.penalty,
            "Late in the LMS, which is left to apply its own penalty": late,
        }
        for reason in filter(reasons.get, reasons):
            groups.setdefault(reason, []).append(_who(result))
    if gone := recorded.standings.keys() - set(assignment.students()):
        groups[f"In the gradebook, but left out here as no longer in {SUBMITTED}/"] = sorted(gone)
    if strays := assignment.strays():
        groups[f"Not graded, as not in {SUBMITTED}/STUDENT/ASSIGNMENT/"] = strays
    return [f"{reason}, {len(who):,}: {', '.join(who)}." for reason, who in groups.items()]


def _who(result: SubmissionResult) -> str:
    return f"{result.name} ({result.student})" if result.name else result.student


def _totals(assignment: Assignment, recorded: Recorded) -> list[Total]:
    totals = []
    for result in recorded.results:
        origin = read_origin(assignment.folder(SUBMITTED, result.student))
        standing, id = recorded.standings[result.student], origin.student or result.student
        totals.append(Total(id, standing.total, origin.name, origin.lms, standing.flag))
    return totals


def _grades_csv(recorded: Recorded) -> str:
    heading = "student name status score max_score autograded by_hand late_penalty note"
    rows: list[list[object]] = [[*heading.split()]]
    for result in recorded.results:
        standing = recorded.standings[result.student]
        by_hand = None if standing.raw is None else tidy(standing.raw - (result.score or 0))
        rows.append([
            as_text(result.student), as_text(result.name), result.status,
            standing.total, tidy(recorded.max_score),
            result.score, by_hand, standing.penalty, as_text(standing.flag),
        ])  # fmt: skip
    return to_csv(rows)
