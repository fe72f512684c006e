"""How an output's wrong numbers relate to the right ones, with no list of mistakes to go by.

Each relation must hold on every sample. Any number that it quotes comes from the first sample,
which is a visible one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from autograder.base.results import Finding
from autograder.judging.comparison import magnitude, resembles
from autograder.judging.contract import Array
from autograder.judging.diagnosis.formulas import Formula, recognise


@dataclass(frozen=True)
class Sample:
    """One output on one case."""

    got: Array
    expected: Array
    allowed: Array
    quantities: Mapping[str, float] = field(default_factory=dict)

    def is_(self, candidate: Array) -> bool:
        return resembles(self.got, np.asarray(candidate), self.allowed)

    @cached_property
    def graded(self) -> Array:
        return np.isfinite(self.allowed) & np.isfinite(self.expected)


Samples = Sequence[Sample]

TRANSFORMS: list[tuple[str, str, Callable[[Array], Array]]] = [
    ("square-root", "is the square root of the right value.", np.sqrt),
    ("squared", "is the square of the right value.", np.square),
    ("absolute-value", "is the right value with every minus sign dropped.", np.abs),
    ("reciprocal", "is one over the right value.", np.reciprocal),
    ("logarithm", "is the logarithm of the right value.", np.log),
    ("logarithm", "is the base-10 logarithm of the right value.", np.log10),
    ("exponential", "is the exponential of the right value.", np.exp),
    ("sign-only", "keeps only the sign of the right value.", np.sign),
    ("truncated", "is the right value with its fractional part cut off.", np.trunc),
    ("truncated", "is the right value rounded down to a whole number.", np.floor),
    ("truncated", "is the right value rounded up to a whole number.", np.ceil),
    ("clipped", "has its negative entries replaced by zero.", lambda e: np.maximum(e, 0)),
    ("complement", "is one minus the right value.", lambda e: 1 - e),
    ("reversed", "holds the right entries in reverse order.", lambda e: e[::-1]),
    ("reversed", "holds the right columns in reverse order.", lambda e: e[..., ::-1]),
    ("sorted", "holds the right entries, but sorted.", lambda e: np.sort(e, axis=0)),
    ("running-total", "is a running total of the right entries.", lambda e: e.cumsum(axis=0)),
    ("repeated", "repeats the last right entry throughout.", lambda e: 0 * e + e[-1]),
    ("repeated", "repeats the first right entry throughout.", lambda e: 0 * e + e[0]),
    ("summed", "holds the sum of the right entries in every place.", lambda e: 0 * e + e.sum()),
    ("averaged", "holds the mean of the right entries everywhere.", lambda e: 0 * e + e.mean()),
    ("centred", "is the right value with its mean taken away.", lambda e: e - e.mean(axis=0)),
    ("normalised", "is the right value scaled to length 1.", lambda e: e / np.linalg.norm(e)),
    ("reshaped", "has its entries in the wrong places: a reshape is not a transpose.",
     lambda e: e.T.reshape(e.shape)),
]  # fmt: skip


def relate(samples: Samples) -> Finding | None:
    """The simplest exact relation. Its text is a predicate, to follow the output's name."""
    if any(sample.got.shape != sample.expected.shape for sample in samples):
        return None
    relations = (_constant, scaled, _shifted, _transformed, _clipped, _one_part)
    return next(filter(None, (relation(samples) for relation in relations)), None)


def ratio(samples: Samples) -> Formula | None:
    """The factor that turns every right value into the learner's, where there is one."""
    measured, quantities = [], []
    for sample in samples:
        if sample.got.shape != sample.expected.shape:
            return None
        got, expected = sample.got[sample.graded], sample.expected[sample.graded]
        factor = 1.0
        if (np.abs(expected) > 100 * sample.allowed[sample.graded]).any():
            factor = float(got @ expected / (expected @ expected))
            measured.append(factor)
            quantities.append(sample.quantities)
        elif expected.any():
            continue  # Too near zero to measure a factor on.
        if not sample.is_(factor * sample.expected):
            return None
    if len(measured) < 2 and sum(np.count_nonzero(s.expected) for s in samples) < 2:
        return None
    formula = recognise(measured, quantities) if measured else None
    return None if str(formula) == "1" else formula


def times(formula: Formula, what: str = "the right value") -> str:
    special = {"-1": f"is {what} with its sign flipped", "1/2": f"is exactly half of {what}"}
    return special.get(str(formula), f"is {formula} times {what}{formula.key}")


def scaled(samples: Samples) -> Finding | None:
    if (formula := ratio(samples)) is None:
        return None
    if str(formula) == "-1":
        return Finding("sign-flipped", f"{times(formula)}.", "Which way round is each subtraction?")
    hint = "Follow each constant, and each division by a size, from your formula into your code."
    return Finding("wrong-factor", f"{times(formula)}.", hint)


def _constant(samples: Samples) -> Finding | None:
    entries = np.concatenate([sample.got.ravel() for sample in samples])
    if len(samples) < 2 or not entries.size:
        return None
    if not any(sample.expected.any() for sample in samples):
        return Finding("not-zeros", "should be zero throughout, but is not.")
    if not (entries == entries[0]).all():
        return None
    text = f"is always {entries[0] + 0:.4g}, whatever the inputs."
    return Finding("constant-result", text, "Where should it get its value?")


def _shifted(samples: Samples) -> Finding | None:
    offsets = []
    for sample in samples:
        differences = (sample.got - sample.expected)[sample.graded]
        offsets.append(float(differences[0]) if differences.size else np.nan)
        if not np.isfinite(offsets[-1]) or not sample.is_(sample.expected + offsets[-1]):
            return None
    hint = "Is a term missing, or added once too often?"
    formula = recognise(offsets, [sample.quantities for sample in samples])
    if formula and (len(samples) > 1 or samples[0].got.size > 1):
        size = Formula(abs(formula.constant), formula.factors)
        direction = "large" if formula.constant > 0 else "small"
        return Finding("offset", f"is too {direction} by {size}{size.key}.", hint)
    if _variety(samples[0]) > 2 and not any(map(_right, samples)):
        return Finding("offset", "has every entry off by the same amount.", hint)
    return None


def _right(sample: Sample) -> bool:
    return sample.is_(sample.expected)


def _variety(sample: Sample) -> int:
    """How many different rows the right value has."""
    return len({row.tobytes() for row in np.atleast_1d(sample.expected)})


def _transformed(samples: Samples) -> Finding | None:
    for id, text, transform in TRANSFORMS:
        try:
            if all(sample.is_(transform(sample.expected)) for sample in samples):
                return Finding(id, text)
        except IndexError:  # A lone number has no entries to reorder.
            continue
    for id, text, transform in TRANSFORMS[:2]:
        bent = [Sample(s.got, transform(s.expected), 0 * s.allowed, s.quantities) for s in samples]
        if len(samples) >= 4 and (formula := ratio(bent)):
            return Finding(id, f"{times(formula, text.removeprefix('is ').rstrip('.'))}.")
    return None


def _clipped(samples: Samples) -> Finding | None:
    entries = np.concatenate([sample.got.ravel() for sample in samples])
    low, high = entries.min(initial=np.inf), entries.max(initial=-np.inf)
    repeats = max(np.count_nonzero(entries == low), np.count_nonzero(entries == high))
    if (
        (repeats > 1 or low == -high)
        and low < high
        and all(s.is_(s.expected.clip(low, high)) for s in samples)
    ):
        return Finding("clipped", "is right until it reaches a fixed limit, where it is cut off.")
    return None


def _parts(dimensions: int) -> Iterator[tuple[str, tuple[int | slice, ...]]]:
    for end, at in (("first", 0), ("last", -1)):
        yield f"{end} {'row' if dimensions > 1 else 'entry'}", (at,)
        if dimensions > 1:
            yield f"{end} column", (slice(None), at)


def _one_part(samples: Samples) -> Finding | None:
    """A loop that starts or stops one short, or runs only once."""
    if not all(sample.got.size and sample.got.ndim for sample in samples):
        return None
    hint = "Where does your loop or slice start, and where does it stop?"
    for part, index in _parts(samples[0].got.ndim):
        if all(_right_except(sample, index) for sample in samples):
            # It must show often, or that part is wrong for the values that it happens to hold.
            shown = [s for s in samples if s.got[index].size < s.got.size and not _right(s)]
            if 2 * len(shown) < len(samples):
                continue
            return Finding("one-part-wrong", f"is right except in its {part}.", hint)
    return None


def _right_except(sample: Sample, index: tuple[int | slice, ...]) -> bool:
    patched = sample.expected.copy()
    patched[index] = sample.got[index]
    return sample.is_(patched)


def relate_loosely(samples: Samples) -> Finding | None:
    """True but less exact, so offered only when nothing better is known."""
    if any(sample.got.shape != sample.expected.shape for sample in samples):
        return None
    if any(not np.isfinite(sample.got[sample.graded]).all() for sample in samples):
        hint = "Look for a division by zero, a root of a negative number, or an overflow."
        return Finding("not-finite", "holds NaN or infinity.", hint)
    return _by_column(samples) or _nearly(samples)


def _by_column(samples: Samples) -> Finding | None:
    # With few distinct entries in a column, each of these would hold by chance.
    wrong = [s for s in samples if s.got.ndim and not s.is_(s.expected)]
    if not any(_variety(sample) > 3 for sample in wrong):
        return None
    if all(replace(s, got=np.sort(s.got, 0)).is_(np.sort(s.expected, 0)) for s in wrong):
        return Finding("reordered", "holds the right entries in another order.")
    each = "each column" if wrong[0].got.shape[1:] > (1,) else "it"
    scales = (np.nansum(s.got * s.expected, 0) / np.nansum(s.expected**2, 0) for s in wrong)
    if all(s.is_(s.expected * np.nan_to_num(by)) for s, by in zip(wrong, scales, strict=True)):
        return Finding("wrong-scale", f"is in proportion, but {each} can have the wrong scale.")
    if all(s.is_(s.expected + (s.got - s.expected).mean(0)) for s in wrong):
        return Finding("offset", f"has the right spread, but {each} can be shifted.")
    return None


def _nearly(samples: Samples) -> Finding | None:
    if len(samples) < 4 or sum(not sample.is_(sample.expected) for sample in samples) < 2:
        return None
    errors = (
        np.abs(s.got - s.expected)[s.graded] / magnitude(s.expected)[s.graded] for s in samples
    )
    if any((error > 0.05).any() for error in errors):
        return None
    text = "is within a few per cent of the right value, but further off than rounding explains."
    return Finding("nearly-right", text, "Is a small constant added anywhere, or a step inexact?")
