"""Driving a course as its users do, but in this process, where nbgrader loads only once."""

import ast
import csv
import json
import sqlite3
import sys
from contextlib import chdir, closing, suppress
from functools import cache
from pathlib import Path

from autograder.authoring.project import Project
from autograder.frontends.cli import cli

NAME, NOTEBOOK = "01_diabetes", "diabetes.ipynb"
ANSWER = "It had not converged."
NO_BIAS = "def predict(X, params):\n    return X @ params['w']"


def kit(*args):
    return cli.main([*map(str, args)], standalone_mode=False)


def grade(course, *args):
    assert kit("grade", NAME, "--course", course, *args) == 0


def nbgrader(folder, *args):
    """Returns the exit status."""
    from jupyter_core.application import NoStart
    from nbgrader.apps.nbgraderapp import NbGraderApp

    path, app = sys.path[:], NbGraderApp.instance()
    try:
        with chdir(folder), suppress(NoStart):
            app.initialize([*map(str, args)])
            app.start()
    except SystemExit as stop:
        return stop.code
    finally:
        app.reset()
        sys.path[:] = path
    return 0


def gradebook(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course / 'gradebook.db'}", "ml-101")


def configure(course, *lines):
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")


@cache
def script():
    return Project(Path(__file__).parent).source(NAME).solved_script()


def function(name):
    nodes = (node for node in ast.parse(script()).body if getattr(node, "name", "") == name)
    return ast.get_source_segment(script(), next(nodes))


def released(course):
    return json.loads((course / "release" / NAME / NOTEBOOK).read_bytes())


def cell(notebook, id):
    return next(cell for cell in notebook["cells"] if cell["id"] == id)


def solved(course, written=f"**Your answer**\n\n{ANSWER}", **answers):
    """The released notebook, filled in rightly but for `answers`."""
    notebook = released(course)
    for each in notebook["cells"]:
        if each["id"].startswith("answer-"):
            name = each["id"].removeprefix("answer-")
            each["source"] = answers.get(name) or function(name)
    cell(notebook, "written")["source"] = written
    return notebook


def hand_in(course, student, work, file=NOTEBOOK, time="2026-10-01 12:00:00.000000 UTC"):
    """As `nbgrader collect --update` leaves it."""
    folder = course / "submitted" / student / NAME
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    text = work if isinstance(work, str) else json.dumps(work)
    (folder / file).write_text(text, encoding="utf-8")
    (folder / "timestamp.txt").write_text(time)
    (folder / "submission_secret.txt").write_text(f"secret of {student} at {time}")


def mark(course, student, id, score=None, extra=None, comment=None):
    """As formgrader saves it."""
    with gradebook(course) as book:
        if comment:
            book.find_comment(id, "diabetes", NAME, student).manual_comment = comment
        else:
            row = book.find_grade(id, "diabetes", NAME, student)
            row.manual_score, row.extra_credit, row.needs_manual_grade = score, extra, False
        book.db.commit()


def rows(course):
    """Everything about submissions in the gradebook, without the random ids."""
    work = """
        JOIN submitted_notebook n ON n.id = r.notebook_id JOIN base_cell c ON c.id = r.cell_id
        JOIN submitted_assignment a ON a.id = n.assignment_id ORDER BY 1, 2"""
    queries = (
        "SELECT student_id, c.name, auto_score, manual_score, extra_credit, needs_manual_grade, "
        f"timestamp, flagged, late_submission_penalty FROM grade r {work}",
        f"SELECT student_id, c.name, auto_comment, manual_comment FROM comment r {work}",
    )
    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        return [database.execute(query).fetchall() for query in queries]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def export(course):
    assert nbgrader(course, "export") == 0
    return {r["student_id"]: r for r in table(course / "grades.csv") if r["assignment"] == NAME}


def feedback(course, student):
    return (course / "feedback" / student / NAME / "diabetes.html").read_text(encoding="utf-8")


def autograded(course, student):
    return (course / "autograded" / student / NAME / NOTEBOOK).read_text(encoding="utf-8")
