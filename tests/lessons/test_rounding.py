"""Rounding that would cost marks in hidden grading is named in the learner's own checks."""

import pytest

from autograder.authoring.project import Project
from benchmarks.substitution import judge_with
from tests.lessons.solved import LESSONS, ROOT
from tests.reading.saved_forms import function_text

ROUNDING = """
def cut(value):
    if isinstance(value, dict):
        return {{key: cut(item) for key, item in value.items()}}
    return np.round(value, 6)
def {function}(*args):
    result = exact(*args)
    if not isinstance(result, tuple):
        return cut(result)
    return tuple(cut(item) if at == {at} else item for at, item in enumerate(result))
"""


@pytest.mark.parametrize("name", LESSONS)
def test_visible_and_hidden_checks_agree_on_each_rounded_output(name):
    project = Project(ROOT)
    source, keys = project.source(name), (project.visible_key(name), project.hidden_key(name, 0))
    verdicts = {}
    for function, entry in keys[0].exercises.items():
        exact = "".join(function_text(source.solved_script(), function))
        for at in range(len(entry.exercise.returns)):
            code = exact.replace(function, "exact", 1) + ROUNDING.format(function=function, at=at)
            results = [judge_with(source, key, function, code, False)[function] for key in keys]
            verdicts[function, at] = {(result.score, *result.mistakes) for result in results}
            if example := results[0].example:
                assert example.got != example.expected
    assert {output: both for output, both in verdicts.items() if len(both) > 1} == {}
    assert any("rounded" in verdict for both in verdicts.values() for verdict in both)
