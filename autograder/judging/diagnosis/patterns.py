"""Causes shown by which calls go wrong, or by what the code never reads."""

import re
from dataclasses import replace

from autograder.base.calls import Definition, Place
from autograder.base.results import Finding
from autograder.judging.diagnosis.relations import Sample, ratio, times
from autograder.judging.diagnosis.samples import samples_of
from autograder.judging.diagnosis.wording import listing
from autograder.judging.evidence import Evidence, Trial

SIZES = {"m": "rows", "d": "columns"}


def unused_arguments(evidence: Evidence, definition: Definition) -> Finding | None:
    parameters = evidence.exercise.parameters
    if not (names := [parameters[at] for at in definition.unused if at < len(parameters)]):
        return None
    hint = "What does the docstring say that it is for?"
    return Finding("argument-ignored", f"It never uses {listing(names)}.", hint)


def _right_only_at(evidence: Evidence) -> dict[str, float]:
    """The quantities that have one value in every call that passes, and in no call that fails."""
    passing = [trial for trial in evidence.trials if trial not in evidence.failing]
    if not passing or passing[0].case.secret:
        return {}
    right = [trial.case.quantities for trial in passing]
    wrong = [trial.case.quantities for trial in evidence.failing]
    return {
        name: size
        for name, size in right[0].items()
        if all(call.get(name) == size for call in right)
        and all(call.get(name) != size for call in wrong)
    }


def fixed_size(evidence: Evidence, definition: Definition) -> Finding | None:
    """Right for one size only, and the code spells that size out."""
    for name, size in _right_only_at(evidence).items():
        if size > 1 and (place := _literal(definition, size)):
            when = f"there are {size} {SIZES[name]}" if name in SIZES else f"`{name}` is {size}"
            hint = "Where can the function read that number from its arguments?"
            return Finding("hard-coded-size", f"It is right only when {when}.", hint, place)
    return None


def _literal(definition: Definition, size: float) -> Place | None:
    start = definition.place
    # Blank out the docstring and comments, and keep the line count.
    code = re.sub(
        r'(?s)""".*?"""|#[^\n]*', lambda found: "\n" * found[0].count("\n"), definition.source
    )
    for offset, line in enumerate(code.split("\n")):
        if start and re.search(rf"(?<![\w.])(?<!\*\*)(?<!\*\* ){size}(?![\w.])", line):
            return replace(start, line=start.line + offset, text=line)
    return None


def one_step_trials(evidence: Evidence) -> list[Trial]:
    steps = evidence.exercise.steps
    return [t for t in evidence.answered if t.case.quantities.get(steps) == 1]


def wrong_start(evidence: Evidence) -> Finding | None:
    """Where right descent never leaves zero, only another start can move it."""
    if not evidence.exercise.steps:
        return None
    for output in evidence.exercise.returns:
        for trial in evidence.wrong.get(output.label, ()):
            at_rest = not any(value.any() for value in evidence.expected(trial).values())
            got = trial.values.get(output.label)
            if at_rest and output.form == "column" and got is not None and (abs(got) > 0).any():
                return Finding(
                    "wrong-start",
                    "Descent does not start from zeros: where every target is zero and there is "
                    "nothing to learn, it still ends somewhere else.",
                    "What are the parameters before the first step?",
                )
    return None


def later_steps(evidence: Evidence) -> Finding | None:
    """Descent whose first step is right. Needs a check that yields one step, then two."""
    exercise, first_steps = evidence.exercise, one_step_trials(evidence)
    if not first_steps or any(trial in evidence.failing for trial in first_steps):
        return None
    hint = (
        "What is different the second time round the loop? What is carried over, and what is not?"
    )
    for output in exercise.returns:
        if output.form != "column" or output.label not in evidence.wrong:
            continue
        for one in first_steps:
            twos = [
                trial
                for trial in evidence.wrong[output.label]
                if trial.index == one.index + 1 and trial.case.title == one.case.title
                if trial.case.quantities.get(exercise.steps) == 2
            ]
            if not (samples := samples_of(evidence, output.label, trials=twos)):
                continue
            before, two = evidence.expected(one).get(output.label), samples[0]
            if before is None or not before.shape == two.got.shape == two.expected.shape:
                continue
            step = Sample(two.got - before, two.expected - before, two.allowed)
            if formula := ratio([step]):
                text = (
                    f"The first step is right, but the second {times(formula, 'the right step')}."
                )
                return Finding("step-size-changes", text, hint)
            return Finding("later-steps", "The first step is right, but the second is not.", hint)
    return None
