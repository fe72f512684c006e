"""Grading a class into a results folder, redoing only what has changed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.authoring.project import Project
from autograder.base.errors import KitError, UnreadableError
from autograder.base.results import SubmissionResult
from autograder.classroom.batch.grader import Grader, new_seed
from autograder.classroom.batch.grading import grade_batch
from autograder.classroom.filenames import holds_results, legible
from autograder.classroom.intake.collecting import Intake, take_in
from autograder.classroom.intake.handin import Files, Handin
from autograder.classroom.records.journal import Entry, Journal, open_journal
from autograder.classroom.records.outfolder import (
    OutFolder,
    outputs,
    refuse_foreign,
    write_if_changed,
)
from autograder.classroom.records.publishing import Edition, Report, publish
from autograder.classroom.request import Progress, Request, no_progress
from autograder.classroom.roster.layouts import Roster, read_roster
from autograder.classroom.roster.upload import Total, fill
from autograder.classroom.sheets import grades_csv
from autograder.reports.pages import student_page


def grade_class(request: Request, progress: Progress = no_progress) -> Report:
    # Whatever can be wrong with the call is found before anything is written.
    out = request.out.resolve()
    title = Project(request.project).source(request.assignment).title
    roster = None
    if request.roster:
        roster = read_roster(request.roster, request.assignment, title, request.column)
    if out.exists() and not out.is_dir():
        raise KitError(f"--out must be a folder, and {request.out} is a file.")
    intake = take_in(request.paths, skip=[out, *filter(None, [request.roster])])
    written = outputs(with_roster=bool(roster))
    if not holds_results(out):
        refuse_foreign(out, written, None)

    with open_journal(out) as journal:
        refuse_foreign(out, written, journal)
        grader = _grader(request, out, journal)
        folder = OutFolder(out, journal)
        entries = folder.reserve_pages(handin.student for handin in intake.handins)
        due = [h for h in intake.handins if not _is_current(h, entries[h.student], grader)]
        attention = _replaced(due, entries)
        _grade(due, grader, folder, request.jobs, progress)
        attention += _absent(intake, folder, request.prune)
        edition = _edition(folder, grader, roster, attention)
        return publish(edition, folder, grader, intake, len(due))


def _grader(request: Request, out: Path, journal: Journal) -> Grader:
    if (before := journal.setting("assignment")) not in (None, request.assignment):
        raise KitError(f"{request.out} holds results for {before}. Choose another --out.")
    seeds = (request.seed, journal.setting("seed"), new_seed())
    seed = next(seed for seed in seeds if seed is not None)
    # Each is tested at start-up. Naming none is safe: confinement then insists on Landlock.
    paths = [out, request.project / "solutions", *request.paths]
    private = tuple(path.resolve() for path in paths if path.exists() and len(paths) <= 20)
    grader = Grader(request.project.resolve(), request.assignment, seed, request.confined, private)
    _ = grader.key  # A broken assignment must not claim the folder.
    journal.set(assignment=request.assignment, seed=seed)
    return grader


def _is_current(handin: Handin, entry: Entry, grader: Grader) -> bool:
    if not entry.work or entry.grader != grader.digest:
        return False
    try:
        return entry.work == handin.digest(handin.load())
    except UnreadableError:
        return False


def _origin(handin: Handin) -> str:
    """The folder that the work lay in. An LMS's id needs none to say whose it is."""
    return handin.lms or legible(str(handin.parts[0].path.parent))


def _replaced(due: list[Handin], entries: dict[str, Entry]) -> list[str]:
    """Two sections graded one after the other may each have an ann.py."""
    return [
        f"{handin.student} from {_origin(handin)} replaces the result of {handin.student} from "
        f"{before}. If they are two people, name both paths in one run."
        for handin in due
        if (before := entries[handin.student].origin) not in ("", _origin(handin))
    ]


def _grade(
    due: list[Handin],
    grader: Grader,
    folder: OutFolder,
    jobs: int | None,
    progress: Progress,
) -> None:
    if not due:
        return
    journal = folder.journal
    entries = journal.entries()
    # Their pages are about to change, so from here on their earlier results cannot be reused.
    journal.enter(replace(entries[handin.student], work="") for handin in due)
    pages = {handin.student: folder.page(entries[handin.student]) for handin in due}
    with grade_batch(grader, due, partial(_write_page, grader.key.title, pages), jobs) as batch:
        for handin, graded in progress(batch, len(due)):
            journal.note_confinement(graded.confinement)
            entry = replace(
                entries[handin.student],
                work=graded.work,
                grader=grader.digest,
                origin=_origin(handin),
                lms=handin.lms,
            )
            journal.record(entry, graded.result)


def _write_page(
    title: str, pages: dict[str, Path], handin: Handin, files: Files, result: SubmissionResult
) -> None:
    write_if_changed(pages[handin.student], student_page(title, result))


def _absent(intake: Intake, folder: OutFolder, prune: bool) -> list[str]:
    """Accounts for the students of earlier runs whom this one does not name."""
    journal = folder.journal
    named = {handin.student for handin in intake.handins}
    absent = [entry for student, entry in sorted(journal.entries().items()) if student not in named]
    for entry in absent:
        if prune or not entry.grader:
            folder.page(entry).unlink(missing_ok=True)
            journal.forget(entry.student)

    graded = ", ".join(entry.student for entry in absent if entry.grader)
    if not graded:
        return []
    if prune:
        return [f"The earlier results of these students were dropped: {graded}."]
    return [
        f"Kept from an earlier run, though not among these paths (--prune drops them): {graded}."
    ]


def _edition(
    folder: OutFolder, grader: Grader, roster: Roster | None, attention: list[str]
) -> Edition:
    key, entries, results = grader.key, folder.journal.entries(), folder.journal.results()
    pages = {student: folder.page(entry) for student, entry in entries.items()}
    for result in results:
        if not pages[result.student].exists():
            write_if_changed(pages[result.student], student_page(key.title, result))
    if outdated := [r.student for r in results if entries[r.student].grader != grader.digest]:
        how = "Graded with another seed, checks, engine or confinement, and not regraded"
        attention = [*attention, f"{how}: {', '.join(outdated)}."]
    upload = None
    if roster:
        totals = [_total(result, entries[result.student], grader) for result in results]
        upload = fill(roster, totals, key.max_score)
    grades = grades_csv(key.names, results)
    return Edition(results, pages, grades, upload, attention, about={"outdated": outdated})


def _total(result: SubmissionResult, entry: Entry, grader: Grader) -> Total:
    flag = "" if entry.grader == grader.digest else "it is from an earlier, different run"
    if result.score is None:
        flag = f"the work is not graded ({result.status})"
    return Total(result.student, result.score, result.name, entry.lms, flag)
