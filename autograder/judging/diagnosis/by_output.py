"""Diagnoses of one output at a time. Each text is a predicate, to follow the output's name."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from autograder.base.results import Finding
from autograder.base.text import counted
from autograder.judging.comparison import resembles
from autograder.judging.contract import Array
from autograder.judging.diagnosis import relations
from autograder.judging.diagnosis.patterns import one_step_trials
from autograder.judging.diagnosis.samples import samples_of, wrong_first
from autograder.judging.diagnosis.shapes import explain_shape
from autograder.judging.evidence import Evidence, Trial
from autograder.judging.outputs import as_numbers, lay_out

SUMMARIES: dict[str, Callable[[Array], Array]] = {
    "first entry": lambda values: np.asarray(values.flat[0]),
    "smallest entry": lambda values: np.asarray(values.min()),
    "largest entry": lambda values: np.asarray(values.max()),
    "mean": lambda values: np.asarray(values.mean()),
    "sum": lambda values: np.asarray(values.sum()),
}


def rounded(evidence: Evidence, label: str) -> Finding | None:
    decimals, samples = evidence.rounded.get(label), samples_of(evidence, label)
    if decimals is None or not samples:
        return None
    for sample in samples:
        if sample.got.shape != sample.expected.shape:
            return None
        if (abs(sample.got - sample.expected) > 10.0**-decimals / 2 + sample.allowed).any():
            return None
    text = f"is rounded to {counted(decimals, 'decimal')}."
    return Finding("rounded", text, "Round when you print a number, not when you return it.")


def scaled(evidence: Evidence, label: str) -> Finding | None:
    return relations.scaled(samples_of(evidence, label))


def related(evidence: Evidence, label: str) -> Finding | None:
    """A wrong output says little about which convention it meant, so each is tried."""
    conventions = range(len(evidence.key.cases[0].conventions))
    for at in sorted(conventions, key=lambda at: at != evidence.convention):
        rights = {trial.index: trial.case.conventions[at].values for trial in evidence.answered}
        samples = samples_of(evidence, label, rights.__getitem__)
        if not all(s.is_(s.expected) for s in samples) and (finding := relations.relate(samples)):
            return finding
    return None


def loosely_related(evidence: Evidence, label: str) -> Finding | None:
    return relations.relate_loosely(samples_of(evidence, label))


def wrong_variable(evidence: Evidence, label: str) -> Finding | None:
    """Another output in this one's place, or an argument as it came in."""
    exercise, trials = evidence.exercise, wrong_first(evidence, label)
    output = next(output for output in exercise.returns if output.label == label)

    def others(trial: Trial) -> dict[str, Array]:
        found, right = {}, evidence.expected(trial)
        for other, value in right.items():
            if other == label:
                continue
            found[f"holds what `{other}` should hold."] = value
            for word, reduce in (
                SUMMARIES.items() if output.form == "number" and value.size > 1 else ()
            ):
                found[f"is the {word} of `{other}`."] = reduce(value)
        for name, argument in zip(exercise.parameters, trial.case.args, strict=False):
            if (array := as_numbers(argument)) is not None:
                found[f"is just the argument `{name}`, unchanged."] = array
                if array.shape == right[label].shape:
                    found[f"is the right value minus `{name}`."] = right[label] - array
                    found[f"is the right value plus `{name}`."] = right[label] + array
        return found

    possible = list(others(trials[0]))
    for trial in trials:
        got, allowed, known = trial.values.get(label), evidence.allowed(trial)[label], others(trial)
        possible = [
            text
            for text in possible
            if text not in known or resembles(got, lay_out(output, known[text]), allowed)
        ]
        if not possible:
            return None
    return Finding("wrong-variable", possible[0], "What does the variable that you return hold?")


def carried_over(evidence: Evidence, label: str) -> Finding | None:
    """A list that outlives the call: a module-level one, or a default argument."""
    results = [t.values[label] for t in evidence.answered[:3] if label in t.values]
    if len(results) == 3 and all(
        later.ndim == 1
        and 0 < earlier.size < later.size
        and (later[: earlier.size] == earlier.ravel()).all()
        for earlier, later in pairwise(results)
    ):
        text = "still holds the entries from earlier calls."
        return Finding("state-carried-over", text, "Where is the list made: inside the function?")
    return None


def misshapen(evidence: Evidence, label: str) -> Finding | None:
    samples, trials = samples_of(evidence, label), wrong_first(evidence, label)
    visible = (s for s, trial in zip(samples, trials, strict=False) if not trial.case.secret)
    first = next((s for s in visible if s.got.shape != s.expected.shape), None)
    return explain_shape([first, *samples]) if first else None


def after_one_step(evidence: Evidence, label: str) -> Finding | None:
    trials = one_step_trials(evidence)
    if len(trials) < 3 or not any(trial in evidence.wrong[label] for trial in trials):
        return None
    samples = samples_of(evidence, label, trials=trials)
    return relations.relate(samples) if samples else None
