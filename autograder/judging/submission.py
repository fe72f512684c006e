"""From one student's files to one result."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from autograder.base.calls import Learner, Limits
from autograder.base.errors import UnreadableError
from autograder.base.results import SubmissionResult
from autograder.judging.judge import judge
from autograder.judging.key import Key
from autograder.running.program import Program
from autograder.running.reading.submission import read

OpenLearner = Callable[[Program, Limits], AbstractContextManager[Learner]]


def judge_files(
    student: str,
    files: Mapping[str, bytes],
    key: Key,
    open_learner: OpenLearner,
    folder: Path | None = None,
    given: Mapping[str, bytes] = {},
) -> SubmissionResult:
    """Where several files hold answers, each is judged and the highest score counts.

    `folder` and `given` are as for `read`.
    """
    try:
        programs = read(files, key.names, key.name, folder, given)
        results = [_judge_program(student, program, key, open_learner) for program in programs]
    except UnreadableError as error:
        return SubmissionResult(student, "unreadable", key.max_score, message=str(error))
    except Exception as error:  # A fault of ours must not stop the class, nor become a zero.
        message = f"The grader failed on this submission ({type(error).__name__}: {error})."
        return SubmissionResult(student, "grader_error", key.max_score, message=message)
    best = max(results, key=lambda result: result.score or 0)
    if len(results) == 1:
        return best
    labels = [f"{program.file} {program.version}".rstrip() for program in programs]
    scores = ", ".join(f"{n} scores {r.score}" for n, r in zip(labels, results, strict=True))
    note = f"More than one version holds answers: {scores}. {labels[results.index(best)]} counts."
    written = best.written or max((result.written for result in results), key=len)
    return replace(best, notes=(*best.notes, note), written=written)


def _judge_program(
    student: str, program: Program, key: Key, open_learner: OpenLearner
) -> SubmissionResult:
    with open_learner(program, key.limits) as learner:
        functions = judge(key, learner)
    return SubmissionResult(
        student,
        "graded",
        key.max_score,
        functions,
        file=program.file,
        notes=tuple(program.notes),
        written=program.written,
    )
