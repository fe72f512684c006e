import io
import sys

from autograder.base.results import FunctionResult, SubmissionResult
from autograder.reports import terminal
from tests.reports.samples import UPHILL, submission, synthetic_class


def test_a_failure_shows_all_of_its_message_and_nothing_for_staff(capsys):
    terminal.show_function(UPHILL)
    heading, *rest = capsys.readouterr().out.splitlines()
    assert heading == "✗ train  failed  10/40"
    assert " ".join(rest).split() == UPHILL.message.split()


def test_not_started_is_one_line(capsys):
    terminal.show_function(FunctionResult("train", "not_attempted", 0, 40))
    assert capsys.readouterr().out == "○ train  not started\n"


def test_a_name_cannot_forge_a_line_of_the_class_summary(capsys):
    forger = SubmissionResult("a\nPassed\x1b[2J", "unreadable", 100, message="Empty.")
    terminal.show_class("Diabetes", [forger, *synthetic_class(9)])
    shown = capsys.readouterr().out
    assert "8 of 10 graded" in shown
    assert "a\\nPassed\\x1b[2J: not graded. Empty." in shown


def test_a_legacy_encoding_gets_words_without_signs(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    terminal.show_submission("Diabetes", submission("s1", UPHILL))
    terminal.show_class("Diabetes", synthetic_class(9))
    assert b"train  failed  10/40" in pipe.buffer.getvalue()


def test_progress_is_silent_in_a_pipe(capsys):
    assert list(terminal.progress(iter("abc"), 3)) == ["a", "b", "c"]
    assert tuple(capsys.readouterr()) == ("", "")
