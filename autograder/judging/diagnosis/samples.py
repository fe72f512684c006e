"""Evidence rearranged by output, which is how numbers are diagnosed."""

from collections.abc import Callable, Sequence

import numpy as np

from autograder.judging.contract import Values
from autograder.judging.diagnosis.relations import Sample
from autograder.judging.evidence import Evidence, Trial, only_edges


def wrong_first(evidence: Evidence, label: str) -> list[Trial]:
    """The trials that show what an output does. A false explanation fails soonest on wrong ones.

    Where it is wrong on ordinary inputs, edge cases are left out: a second bug may show there.
    """
    wrong = evidence.wrong.get(label, [])
    edges = only_edges(wrong)
    trials = dict.fromkeys([*wrong, *evidence.answered])
    return [t for t in trials if label in evidence.expected(t) and (edges or not t.case.edge)]


def samples_of(
    evidence: Evidence,
    label: str,
    against: Callable[[int], Values] | None = None,
    trials: Sequence[Trial] | None = None,
) -> list[Sample]:
    """An output beside the right value, or beside whatever `against` gives for each case.

    Empty unless the output is wrong on a visible call: what is inferred from hidden calls alone
    could quote numbers that the learner's code chose after seeing them.
    """
    ordered = [t for t in wrong_first(evidence, label) if trials is None or t in trials]
    if not ordered or ordered[0].case.secret or any(label not in t.values for t in ordered):
        return []
    samples = []
    for trial in ordered:
        expected = (against(trial.index) if against else evidence.expected(trial)).get(label)
        if expected is None and trial is ordered[0]:
            return []
        if expected is not None:
            allowed = evidence.allowed(trial)[label]
            if allowed.shape != expected.shape:
                allowed = np.zeros(expected.shape)
            sizes = trial.case.quantities
            samples.append(Sample(trial.values[label], expected, allowed, sizes))
    return samples
