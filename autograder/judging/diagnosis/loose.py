"""Relations that are true but not exact, and so are offered only when nothing better is known."""

from dataclasses import replace

import numpy as np

from autograder.base.results import Finding
from autograder.judging.comparison import magnitude
from autograder.judging.diagnosis.samples import Samples


def relate_loosely(samples: Samples) -> Finding | None:
    """The text is a predicate, to follow the output's name."""
    if not all(sample.is_shaped for sample in samples):
        return None
    if any(not np.isfinite(sample.got[sample.graded]).all() for sample in samples):
        hint = "Look for a division by zero, a root of a negative number, or an overflow."
        return Finding("not-finite", "holds NaN or infinity.", hint)
    return _by_column(samples) or _nearly(samples)


def _by_column(samples: Samples) -> Finding | None:
    # With few distinct entries in a column, each of these would hold by chance.
    wrong = [s for s in samples if s.got.ndim and not s.is_right]
    if not any(sample.variety > 3 for sample in wrong):
        return None
    if all(replace(s, got=np.sort(s.got, 0)).is_(np.sort(s.expected, 0)) for s in wrong):
        return Finding("reordered", "holds the right entries in another order.")
    each = "each column" if wrong[0].got.ndim > 1 and wrong[0].got.shape[1] > 1 else "it"
    scales = (np.nansum(s.got * s.expected, 0) / np.nansum(s.expected**2, 0) for s in wrong)
    if all(s.is_(s.expected * np.nan_to_num(by)) for s, by in zip(wrong, scales, strict=True)):
        return Finding("wrong-scale", f"is in proportion, but {each} can have the wrong scale.")
    if all(s.is_(s.expected + (s.got - s.expected).mean(0)) for s in wrong):
        return Finding("offset", f"has the right spread, but {each} can be shifted.")
    return None


def _nearly(samples: Samples) -> Finding | None:
    if len(samples) < 4 or sum(not sample.is_right for sample in samples) < 2:
        return None
    errors = (
        np.abs(s.got - s.expected)[s.graded] / magnitude(s.expected)[s.graded] for s in samples
    )
    if any((error > 0.05).any() for error in errors):
        return None
    text = "is within a few per cent of the right value, but further off than rounding explains."
    return Finding("nearly-right", text, "Is a small constant added anywhere, or a step inexact?")
