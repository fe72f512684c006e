"""What `grade --course` prints when it is done."""

from pathlib import Path

import click

from autograder.base.text import counted
from autograder.classroom.course.folders import FEEDBACK, REPORTS
from autograder.classroom.outfolder import GRADES, INDEX, UPLOAD
from autograder.classroom.publishing import Report
from autograder.classroom.showing import shortened
from autograder.reports.terminal import show_class
from autograder.reports.text import one_line


def show_course_report(report: Report, course: Path, name: str) -> None:
    show_class(f"{report.title}, autograded", report.results, [*map(shortened, report.attention)])
    reports = course / REPORTS / name
    lines = ["", *(f"Moved: {line}" for line in report.moved)]
    lines += [f"Filed a download from {lms}." for lms in report.formats]
    lines += [
        f"Judged {counted(report.regraded, 'submission')}. The gradebook is up to date.",
        f"Class report:    {reports / INDEX}",
        f"Students' pages: {course / FEEDBACK}",
        f"Totals:          {reports / GRADES}",
    ]
    if report.uploaded is not None:
        lines.append(
            f"To upload:       {reports / UPLOAD}, with {counted(report.uploaded, 'grade')}"
        )
    click.echo("\n".join(map(one_line, lines)))
