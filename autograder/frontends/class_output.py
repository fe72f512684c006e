"""What `grade` and `demo` print when they are done."""

from pathlib import Path

import click

from autograder.base.text import counted
from autograder.classroom.course import folders
from autograder.classroom.demo.run import CLASS
from autograder.classroom.records.outfolder import FEEDBACK, GRADES, INDEX, RESULTS, UPLOAD
from autograder.classroom.records.publishing import Report
from autograder.reports.terminal import show_class, show_function
from autograder.reports.text import one_line

_LONGEST_LINE = 400


def show_report(report: Report, out: Path) -> None:
    _show_run(report.title, report)
    _show_files(report, out, out / FEEDBACK)


def show_course_report(report: Report, course: Path, name: str) -> None:
    _show_run(f"{report.title}, autograded", report)
    click.echo("The gradebook is up to date.")
    _show_files(report, course / folders.REPORTS / name, course / folders.FEEDBACK)


def show_demo(report: Report, out: Path) -> None:
    click.echo(f"A synthetic class of {len(report.results)}, in {out / CLASS}\n")
    show_class(report.title, report.results, report.attention)
    named = ((r, f) for r in report.results for f in r.functions if f.findings and f.example)
    if sample := next(named, None):
        result, function = sample
        click.secho(f"\nWhat {one_line(result.student)} is told", bold=True)
        show_function(function)
    click.echo()
    _show_files(report, out, out / FEEDBACK)


def _show_run(title: str, report: Report) -> None:
    show_class(title, report.results, [_shortened(line) for line in report.attention])
    if report.moved:
        click.secho("\nScores that moved", bold=True)
        click.echo("\n".join(f"  {one_line(line)}" for line in report.moved))
    click.echo()
    if report.formats:
        click.echo(f"Read as a download from {' and '.join(report.formats)}.")
    if unchanged := len(report.results) - report.regraded:
        click.echo(f"Graded {report.regraded:,} in this run, and kept {unchanged:,} as they were.")


def _show_files(report: Report, out: Path, pages: Path) -> None:
    files = {
        "Class report": out / INDEX,
        "Students' pages": pages,
        "Grades": f"{out / GRADES} and {RESULTS}",
    }
    if report.uploaded is not None:
        files["To upload"] = f"{out / UPLOAD}, with {counted(report.uploaded, 'grade')}"
    for label, where in files.items():
        click.echo(f"{label + ':':<17}{one_line(str(where))}")


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_LINE:
        return line
    return f"{line[:_LONGEST_LINE]}... (the rest is in the class report)"
