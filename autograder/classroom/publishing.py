"""Writing the class's files from what the journal holds."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from autograder.base.results import SubmissionResult, document
from autograder.classroom.batch import Grader
from autograder.classroom.intake.collecting import Intake
from autograder.classroom.journal import Entry, Journal
from autograder.classroom.outfolder import (
    FEEDBACK,
    GRADES,
    INDEX,
    RESULTS,
    UPLOAD,
    OutFolder,
    write_if_changed,
)
from autograder.classroom.roster.layouts import Roster
from autograder.classroom.roster.upload import Total, fill
from autograder.classroom.sheets import grades_csv
from autograder.reports.pages import class_page, student_page


@dataclass(frozen=True)
class Report:
    title: str
    results: Sequence[SubmissionResult]
    pages: dict[str, Path]
    attention: Sequence[str]
    moved: Sequence[str]  # Scores that differ from those last published.
    formats: Sequence[str]
    regraded: int
    uploaded: int | None  # How many grades upload.csv holds, given a roster.


def publish(
    folder: OutFolder,
    journal: Journal,
    grader: Grader,
    intake: Intake,
    roster: Roster | None,
    regraded: int,
) -> Report:
    key, entries, results = grader.key, journal.entries(), journal.results()
    pages = {student: folder.page(entry) for student, entry in entries.items()}
    for result in results:
        if not pages[result.student].exists():
            write_if_changed(pages[result.student], student_page(key.title, result))
    attention = list(intake.attention)
    if outdated := [r.student for r in results if entries[r.student].grader != grader.digest]:
        attention.append(
            "Graded with another seed, checks, engine or confinement, and not regraded: "
            f"{', '.join(outdated)}."
        )
    upload = roster and fill(roster, _totals(results, entries, grader), key.max_score)
    if upload:
        attention += upload.attention
    elif (folder.path / UPLOAD).exists() and journal.versions(UPLOAD):
        attention.append(f"{UPLOAD} is from an earlier run. Give --roster to bring it up to date.")
    moved = moved_scores(journal.setting("published") or {}, results)
    links = {student: f"{FEEDBACK}/{quote(entry.page)}" for student, entry in entries.items()}
    facts = {"Assignment": key.name, "Confined": "yes" if grader.confined else "no"}
    if intake.formats:
        facts["Download from"] = ", ".join(intake.formats)
    changes = [f"Scores that moved since the last run: {'; '.join(moved)}."] if moved else []

    whole = document(
        key.name,
        results,
        seed=grader.seed,
        confinement=journal.setting(f"confinement {grader.confined}"),
        ignored=sorted(set(intake.ignored)),
        outdated=outdated,
    )
    folder.publish(INDEX, class_page(key.title, results, links, attention + changes, facts))
    folder.publish(GRADES, "\ufeff" + grades_csv(key.names, results))  # The mark is for Excel.
    if upload:
        folder.publish(UPLOAD, upload.csv)
    folder.publish(RESULTS, one_student_a_line(whole), mode=0o600)  # It holds the seed.
    journal.set(published={result.student: score_or_status(result) for result in results})

    filled = upload.filled if upload else None
    return Report(key.title, results, pages, attention, moved, intake.formats, regraded, filled)


def _totals(
    results: Sequence[SubmissionResult], entries: dict[str, Entry], grader: Grader
) -> list[Total]:
    totals = []
    for result in results:
        entry = entries[result.student]
        flag = "" if entry.grader == grader.digest else "it is from an earlier, different run"
        if result.score is None:
            flag = f"the work is not graded ({result.status})"
        totals.append(Total(result.student, result.score, result.name, entry.lms, flag))
    return totals


def score_or_status(result: SubmissionResult) -> float | str:
    return result.status if result.score is None else result.score


def moved_scores(before: dict[str, float | str], results: Sequence[SubmissionResult]) -> list[str]:
    return [
        f"{f'{r.name} ({r.student})' if r.name else r.student}: {before[r.student]} -> {now}"
        for r in results
        if before.get(r.student, now := score_or_status(r)) != now
    ]


def one_student_a_line(whole: dict[str, object]) -> str:
    """Suits grep and diff, and is several times as fast to write as indented JSON."""
    submissions = whole.pop("submissions")
    assert isinstance(submissions, list)
    lines = ",\n".join(map(json.dumps, submissions))
    return f'{json.dumps(whole)[:-1]}, "submissions": [\n{lines}\n]}}\n'
