"""Writing the class's files: its report, its grades, its results, and the sheet to upload."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from autograder.base.results import SubmissionResult, document
from autograder.classroom.batch.grader import Grader
from autograder.classroom.intake.collecting import Intake
from autograder.classroom.records.outfolder import (
    GRADES,
    INDEX,
    RESULTS,
    UPLOAD,
    OutFolder,
    outputs,
)
from autograder.classroom.roster.upload import Upload
from autograder.reports.pages import class_page


@dataclass(frozen=True)
class Edition:
    """What there is to publish. A results folder and a course each make their own."""

    results: Sequence[SubmissionResult]
    pages: Mapping[str, Path]
    grades_csv: str
    upload: Upload | None
    attention: Sequence[str]
    facts: Mapping[str, str] = field(default_factory=dict)  # More for the class report.
    about: Mapping[str, Any] = field(default_factory=dict)  # More for results.json.


@dataclass(frozen=True)
class Report:
    title: str
    results: Sequence[SubmissionResult]
    pages: Mapping[str, Path]
    attention: Sequence[str]
    moved: Sequence[str]  # Scores that differ from those last published.
    formats: Sequence[str]
    regraded: int
    uploaded: int | None  # How many grades upload.csv holds, given a roster.


def publish(
    edition: Edition, folder: OutFolder, grader: Grader, intake: Intake, regraded: int
) -> Report:
    key, journal, results, upload = grader.key, folder.journal, edition.results, edition.upload
    attention = [*intake.attention, *edition.attention, *folder.keep_edits(outputs(bool(upload)))]
    if upload:
        attention += upload.attention
        folder.publish(UPLOAD, upload.csv)
    elif (folder.path / UPLOAD).exists() and journal.versions(UPLOAD):
        attention.append(f"{UPLOAD} is from an earlier run. Give --roster to bring it up to date.")

    scores = {r.student: r.status if r.score is None else r.score for r in results}
    moved = _moved(results, journal.setting("published") or {}, scores)
    changes = [f"Scores that moved since the last run: {'; '.join(moved)}."] if moved else []
    links = {student: _link(page, folder.path) for student, page in edition.pages.items()}
    facts = {"Assignment": key.name, "Confined": "yes" if grader.confined else "no"}
    if intake.formats:
        facts["Download from"] = ", ".join(intake.formats)
    page = class_page(key.title, results, links, attention + changes, facts | dict(edition.facts))
    folder.publish(INDEX, page)
    folder.publish(GRADES, "\ufeff" + edition.grades_csv)  # The mark is for Excel.

    whole = document(
        key.name,
        results,
        seed=grader.seed,
        confinement=journal.confinement(grader.confined),
        ignored=sorted(set(intake.ignored)),
        **edition.about,
    )
    folder.publish(RESULTS, _one_student_a_line(whole), mode=0o600)  # It holds the seed.
    journal.set(published=scores)
    filled = upload.filled if upload else None
    return Report(
        key.title, results, edition.pages, attention, moved, intake.formats, regraded, filled
    )


def who(result: SubmissionResult) -> str:
    return f"{result.name} ({result.student})" if result.name else result.student


def _moved(
    results: Sequence[SubmissionResult], before: Mapping[str, object], now: Mapping[str, object]
) -> list[str]:
    return [
        f"{who(result)}: {before[result.student]} -> {now[result.student]}"
        for result in results
        if result.student in before and before[result.student] != now[result.student]
    ]


def _link(page: Path, folder: Path) -> str:
    return quote(os.path.relpath(page, folder).replace(os.sep, "/"))


def _one_student_a_line(whole: dict[str, Any]) -> str:
    """Suits grep and diff, and is several times as fast to write as indented JSON."""
    lines = ",\n".join(map(json.dumps, whole.pop("submissions")))
    return f'{json.dumps(whole)[:-1]}, "submissions": [\n{lines}\n]}}\n'
