"""Rules for cross-validation folds, which have many right answers and so no expected value."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from autograder.base.calls import Plain
from autograder.base.results import Finding
from autograder.judging.contract import Answer, Breach
from autograder.judging.outputs import as_numbers

Items = list[Any]  # Row numbers, or the bytes of whole rows.

# An id, what went wrong, a hint, and the fraction of the points that is left.
FAULTS = {
    "not-pairs": ("The result is not a sequence of (training, validation) pairs.",
                  "What should one element of the result be?", 0),
    "wrong-fold-count": ("It does not return k folds.", "How many times does your loop run?", 0),
    "not-indices": ("The folds are not flat sequences of whole row numbers.",
                    "Could each one be used as it is to pick rows, as in `X[fold]`?", 0),
    "not-rows": ("The folds do not hold whole rows of the data, as they came in.",
                 "Are you returning rows or their positions? Does anything mix up the columns?", 0),
    "index-out-of-range": ("Some indices are not row numbers.", "Where does numbering start?", 0),
    "pair-swapped": ("Each pair has its validation part first and its training part second.",
                     "Compare the order with the docstring.", 0.5),
    "rows-duplicated": ("The shuffle has lost some rows and doubled others.",
                        "Python's `random.shuffle` swaps views of a 2-D array, so one row "
                        "overwrites another. Sampling with replacement does the same.", 0.25),
    "remainder-dropped": ("When k does not divide the rows, those left over are never validated.",
                          "What does whole-number division do with the remainder?", 0.25),
    "same-fold-repeated": ("Every pair validates the same rows.",
                           "What should change from one fold to the next?", 0),
    "folds-overlap": ("Some rows are validated more than once.",
                      "Where does each fold start and end? Is the order the same for all?", 0.25),
    "rows-never-validated": ("Some rows are never validated.",
                             "Does each fold start where the one before it ended?", 0.25),
    "validation-in-training": ("Validation rows are in the training part too.",
                               "A model must not be tested on rows that it has seen.", 0.25),
    "training-rows-missing": ("The training part lacks some of the rows outside the fold.",
                              "Does it get the rows before the fold and those after it? What "
                              "happens to a row that appears twice?", 0.25),
    "training-rows-repeated": ("The training part holds some rows more than once.",
                               "Is it started afresh for each fold?", 0.25),
    "remainder-in-one-fold": ("All the rows left over go into one fold, so sizes differ by more "
                              "than one.", "How could the folds share them?", 0.5),
    "uneven-folds": ("The sizes of the folds differ by more than one.",
                     "Work out the sizes by hand for 11 rows and 4 folds.", 0.5),
    "not-shuffled": ("The rows are not shuffled before they are split: each fold is a block or a "
                     "stride of the original order.",
                     "Is it the shuffled result that you split?", 0.5),
    "seed-ignored": ("The seed does not control the shuffle.",
                     "Which random generator does the shuffle use, and where is it seeded?", 0.5),
    "seed-zero-ignored": ("A seed of 0 does not fix the shuffle, though other seeds do.",
                          "Is 0 true or false in an `if`?", 0.5),
    "always-shuffled": ("The rows are reordered even when shuffling is turned off.",
                        "Which argument decides whether to shuffle?", 0.5),
}  # fmt: skip


# A special case can show on one call by chance. It is named only if no call shows the general one.
SPECIAL_CASE_OF = {
    "remainder-in-one-fold": "uneven-folds",
    "remainder-dropped": "rows-never-validated",
    "same-fold-repeated": "folds-overlap",
}


def most_general(findings: list[Finding]) -> list[Finding]:
    ids = {finding.id for finding in findings}
    return [finding for finding in findings if SPECIAL_CASE_OF.get(finding.id) not in ids]


def breach(id: str, answer: Answer, expected: str) -> Breach:
    text, hint, keeps = FAULTS[id]
    return Breach(Finding(id, text, hint), answer, expected, keeps)


@dataclass(frozen=True)
class Folds:
    """An answer that has the form of k pairs, drawn from `items`."""

    answer: Answer
    items: Items
    training: list[Items]
    validation: list[Items]


def read_index_folds(answer: Answer, m: int, k: int) -> Folds | Breach:
    def indices(part: Plain) -> Items | None:
        listed = part.tolist() if isinstance(part, np.ndarray) else part
        whole = isinstance(listed, list | tuple) and set(map(type, listed)) <= {int}
        return list(listed) if whole else None

    return _read(answer, list(range(m)), k, indices, "not-indices", "index-out-of-range")


def read_row_folds(answer: Answer, data: Plain, k: int) -> Folds | Breach:
    def rows(part: Plain) -> Items | None:
        array = as_numbers(part)
        if array is None or (array.size and array.shape[1:] != data.shape[1:]):
            return None
        # Single precision, so that rows stored as float32 are still recognised.
        singles = np.ascontiguousarray(array, np.float32) + np.float32(0)
        return singles.view(f"V{4 * data.shape[1]}").ravel().tolist() if array.size else []

    return _read(answer, rows(data) or [], k, rows, "not-rows", "not-rows")


def _read(
    answer: Answer,
    items: Items,
    k: int,
    read_part: Callable[[Plain], Items | None],
    malformed: str,
    foreign: str,
) -> Folds | Breach:
    def is_sequence(value: Plain) -> bool:
        return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 1)

    pairs, wanted = answer.value, f"{k} pairs (training, validation)"
    if not is_sequence(pairs) or not all(is_sequence(pair) and len(pair) == 2 for pair in pairs):
        return breach("not-pairs", answer, wanted)
    if len(pairs) != k:
        return breach("wrong-fold-count", answer, f"{wanted}, not {len(pairs)}")
    parts = [read_part(part) for pair in pairs for part in pair]
    read = [part for part in parts if part is not None]
    if len(read) < len(parts):
        return breach(malformed, answer, wanted)
    if not set().union(*read) <= set(items):
        return breach(foreign, answer, f"{wanted}, drawn from the {len(items)} rows")
    return Folds(answer, items, read[0::2], read[1::2])


def partition_breaches(folds: Folds) -> Iterator[Breach]:
    """Every row is validated once, and trains every other fold."""
    pairs = zip(folds.training, folds.validation, strict=True)
    wholes = [[*chain(*folds.validation)], *(training + part for training, part in pairs)]
    items = sorted(folds.items)
    if any(sorted(whole) != items for whole in wholes):
        yield from _why_no_partition(folds)


def _why_no_partition(folds: Folds) -> Iterator[Breach]:
    answer, everything = folds.answer, Counter(folds.items)
    m, k = len(folds.items), len(folds.validation)
    validated = Counter(item for part in folds.validation for item in part)
    if validated != everything:
        wanted = f"each of the {m} rows in exactly one validation part"
        yield breach(_why_not_once(folds, validated), answer, wanted)
        everything = everything if validated - everything else validated
    for training, validation in zip(folds.training, folds.validation, strict=True):
        used = Counter(training + validation)
        if used == everything or used == Counter(folds.items):
            continue
        wanted = f"the {m} rows split between the two parts of each of the {k} pairs"
        surplus = used - Counter(folds.items)
        if validated - everything:
            return  # With rows doubled, the training parts prove nothing more.
        if any(item in surplus and item in training for item in validation):
            yield breach("validation-in-training", answer, wanted)
        else:
            fault = "training-rows-repeated" if surplus else "training-rows-missing"
            yield breach(fault, answer, wanted)
        return


def _why_not_once(folds: Folds, validated: Counter[Hashable]) -> str:
    everything, (m, k) = Counter(folds.items), (len(folds.items), len(folds.validation))
    if Counter(item for part in folds.training for item in part) == everything and k > 2:
        return "pair-swapped"
    if not validated - everything:
        dropped = all(len(part) == m // k for part in folds.validation)
        return "remainder-dropped" if dropped else "rows-never-validated"
    if k > 2 and all(part == folds.validation[0] for part in folds.validation):
        return "same-fold-repeated"
    pairs = zip(folds.training, folds.validation, strict=True)
    same_pool = all(Counter(training + validation) == validated for training, validation in pairs)
    return "rows-duplicated" if same_pool else "folds-overlap"


def size_breaches(folds: Folds) -> Iterator[Breach]:
    sizes, m = sorted(map(len, folds.validation)), len(folds.items)
    if sum(sizes) == m and sizes[-1] - sizes[0] > 1:
        lumped = sizes[0] == sizes[-2] == m // len(sizes)
        wanted = f"validation sizes that differ by at most one, not {sizes}"
        yield breach("remainder-in-one-fold" if lumped else "uneven-folds", folds.answer, wanted)


def seed_breaches(seeded: Sequence[tuple[Folds, int]]) -> Iterator[Breach]:
    """Compares calls that differ only in their seed, or not at all."""
    groups: dict[Hashable, list[tuple[Folds, int]]] = {}
    for folds, seed in seeded:
        groups.setdefault(_question(folds), []).append((folds, seed))
    unstable: dict[int, Folds] = {}
    repeatable = False
    for group in groups.values():
        first_with: dict[int, Folds] = {}
        for folds, seed in group:
            first = first_with.setdefault(seed, folds)
            if (first.training, first.validation) != (folds.training, folds.validation):
                unstable.setdefault(seed, folds)
            elif first is not folds:
                repeatable = True
        distinct = {frozenset(map(frozenset, folds.validation)) for folds, _ in group}
        folds = group[0][0]
        # With few rows, two honest shuffles can give the same folds by chance.
        telling = len(folds.items) >= max(24, 5 * len(folds.validation))
        # And folds that overlap may look alike however well the rows were shuffled.
        telling &= sum(map(len, folds.validation)) <= len(folds.items)
        if telling and all(_in_blocks_or_strides(folds) for folds, _ in group):
            yield breach("not-shuffled", folds.answer, "rows from all over the data in each fold")
        elif telling and len(first_with) > 1 and len(distinct) == 1:
            yield breach("seed-ignored", folds.answer, "other rows in each fold for another seed")
    for folds in unstable.values():
        fault = "seed-zero-ignored" if repeatable and set(unstable) == {0} else "seed-ignored"
        yield breach(fault, folds.answer, "the same folds each time this call is made")


def _in_blocks_or_strides(folds: Folds) -> bool:
    position = {item: at for at, item in enumerate(folds.items)}
    for part in folds.validation:
        rows = sorted(position[item] for item in part)
        # Round the circle, so that a rotated block counts: all gaps but one are equal.
        gaps = Counter(np.diff([*rows, *(row + len(position) for row in rows[:1])]).tolist())
        if len(rows) - max(gaps.values(), default=0) > 1:
            return False
    return True


def order_breaches(unshuffled: Sequence[Folds]) -> Iterator[Breach]:
    """With shuffling off, rows keep their order, and calls on the same rows agree."""
    first_for: dict[Hashable, Folds] = {}
    for folds in unshuffled:
        first = first_for.setdefault(_question(folds), folds)
        in_order = all(_keeps_order(part, folds.items) for part in folds.validation)
        if not in_order or (first.training, first.validation) != (folds.training, folds.validation):
            yield breach("always-shuffled", folds.answer, "the original order, whatever the seed")


def _keeps_order(part: Items, items: Items) -> bool:
    remaining = iter(items)
    return all(item in remaining for item in dict.fromkeys(part))


def _question(folds: Folds) -> Hashable:
    return tuple(folds.items), len(folds.validation)


def balance_breaches(read: Folds | Breach) -> list[Breach]:
    """The rules of plain k-fold, apart from shuffling."""
    return [read] if isinstance(read, Breach) else [*partition_breaches(read), *size_breaches(read)]
