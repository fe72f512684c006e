"""Properties that are judged without an expected value."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from autograder.base.results import Finding
from autograder.judging import folds
from autograder.judging.comparison import TOLERANCE
from autograder.judging.contract import Answer, Array, Breach
from autograder.judging.outputs import as_numbers

GROUP_SPLIT = Finding(
    "group-split",
    "Some rows of a group are validated while other rows of the same group are trained on.",
    "What is dealt into the folds: rows, or labels? A label's rows may lie anywhere in the table.",
)
GROUPS_FOR_ROWS = Finding(
    "groups-for-rows",
    "The folds hold one number for each group, or the rows' labels, and not row numbers.",
    "Once a fold has its labels, how do you find the positions of the rows that carry them?",
)
# The plain rules speak of rows. These say the same of groups.
OF_GROUPS = {
    "remainder-dropped": "When k does not divide the number of groups, the groups left over are "
    "never validated.",
    "remainder-in-one-fold": "All the groups left over go into one fold, so the numbers of groups "
    "differ by more than one.",
    "uneven-folds": "The numbers of groups in the validation sets differ by more than one.",
    "not-shuffled": "The groups are not shuffled before they are split: every seed gives the same "
    "folds.",
}
# An id, what went wrong, and a hint.
WRONG_CHOICES = {
    "wrong-order": (
        "It returns `scores, best`, but the order is `best, scores`.",
        "Compare your `return` line with the docstring.",
    ),
    "tie-broken-wrongly": (
        "Where scores are equal, `best` is not the first of those values in `lams`.",
        "Should an equal score replace the best so far?",
    ),
    "position-for-value": (
        "`best` is the position of the best value, not the value.",
        "What does np.argmin give you, and what do you do with that?",
    ),
    "score-for-value": (
        "`best` is the lowest score, not the value that earned it.",
        "Which list holds the values?",
    ),
    "highest-score-chosen": (
        "`best` is the value with the highest score.",
        "The scores are errors. Is more better?",
    ),
    "last-value-chosen": (
        "`best` is always the last value in `lams`.",
        "Is the lowest score so far kept up to date? What do you return?",
    ),
    "first-value-chosen": (
        "`best` is always the first value in `lams`.",
        "What is the lowest score so far before the loop? Can any beat it?",
    ),
    "smallest-value-chosen": (
        "`best` is always the smallest value in `lams`, whatever the scores.",
        "Of which list do you take the minimum?",
    ),
    "best-not-lowest": (
        "`best` is not the value to which your own `scores` give the lowest score.",
        "Do both come from the same means over the folds, in the order of `lams`?",
    ),
}


def group_folds(answers: Sequence[Answer]) -> Iterator[Breach]:
    """Any shuffle is right."""
    # The same labels in another order of rows may be dealt differently.
    shuffled: dict[tuple[int, ...], list[tuple[folds.Folds, int]]] = {}
    for answer in answers:
        k, seed = (*answer.args, 0)[1:3]
        labels = answer.args[0].tolist()
        read = folds.read_index_folds(answer, len(labels), k)
        if _holds_groups(answer, read, labels):
            yield Breach(GROUPS_FOR_ROWS, answer, f"row numbers from 0 to {len(labels) - 1}")
        elif isinstance(read, Breach):
            yield read
        elif whole := _as_groups(read, labels):
            yield from map(_of_groups, folds.balance_breaches(whole))
            shuffled.setdefault(tuple(labels), []).append((whole, seed))
        else:
            yield from _splits(read, labels)
            yield from folds.partition_breaches(read)
    for calls in shuffled.values():
        yield from map(_of_groups, folds.seed_breaches(calls))


def _holds_groups(answer: Answer, read: folds.Folds | Breach, labels: list[int]) -> bool:
    if isinstance(read, Breach) and read.finding.id != "index-out-of-range":
        return False
    parts = [as_numbers(part) for pair in answer.value for part in pair]
    held = {number for part in parts if part is not None for number in part.tolist()}
    ranks = set(range(len(set(labels))))
    return held != set(range(len(labels))) and held in (set(labels), ranks)


def _as_groups(read: folds.Folds, labels: list[int]) -> folds.Folds | None:
    """The same folds as lists of labels, if every part holds whole groups and no row twice."""
    label_of: dict[Hashable, int] = dict(enumerate(labels))
    sizes, k = Counter(labels), len(read.training)
    parts: list[folds.Items] = []
    for part in read.training + read.validation:
        held = {label_of[row] for row in part}
        if not len(part) == len(set(part)) == sum(sizes[label] for label in held):
            return None
        parts.append([*sorted(held)])
    return folds.Folds(read.answer, [*sorted(sizes)], parts[:k], parts[k:])


def _splits(read: folds.Folds, labels: list[int]) -> Iterator[Breach]:
    label_of: dict[Hashable, int] = dict(enumerate(labels))
    for training, validation in zip(read.training, read.validation, strict=True):
        trained = {label_of[row] for row in set(training) - set(validation)}
        if both := trained & {label_of[row] for row in validation}:
            wanted = f"all the rows labelled {min(both)} on the same side of each pair"
            yield Breach(GROUP_SPLIT, read.answer, wanted, keeps=0.25)
            return


def _of_groups(breach: Breach) -> Breach:
    finding = breach.finding
    text = OF_GROUPS.get(finding.id, finding.text)
    hint = finding.hint.replace("11 rows", "11 groups")
    expected = breach.expected.replace("rows", "groups").replace("sizes", "counts of groups")
    return replace(breach, finding=replace(finding, text=text, hint=hint), expected=expected)


def lowest_score_wins(answers: Sequence[Answer]) -> Iterator[Breach]:
    """`best` is held to the learner's own scores, so that wrong scores are not charged twice."""
    wrong: list[tuple[Answer, str]] = []
    habits = set(WRONG_CHOICES)  # Those that fit every call.
    for answer in answers:
        if not isinstance(answer.value, tuple | list) or len(answer.value) != 2:
            continue
        lams = np.array(answer.args[3])
        best, scores = map(_flat_numbers, answer.value)
        if best.size == len(lams) > scores.size == 1:
            wrong.append((answer, "one of `lams` first, then the scores"))
            habits &= {"wrong-order"}
        elif scores.size == len(lams) and np.isfinite(scores).all():
            # Rounding may part scores that are equal on paper.
            tied = lams[np.isclose(scores, scores.min(), rtol=TOLERANCE, atol=0)]
            right = _is_among(best, [tied[0], lams[scores.argmin()]])
            if not right:
                wrong.append((answer, f"a `best` of {tied[0]:g}, going by these scores"))
            habits &= _habits(best, lams, scores, tied)
    habit = next((id for id in WRONG_CHOICES if id in habits), "best-not-lowest")
    for answer, expected in wrong:
        yield Breach(Finding(habit, *WRONG_CHOICES[habit]), answer, expected, keeps=0.75)


def _flat_numbers(value: object) -> Array:
    numbers = as_numbers(value)
    return np.empty(0) if numbers is None else numbers.ravel()


def _habits(best: Array, lams: Array, scores: Array, tied: Array) -> set[str]:
    choices = {
        "tie-broken-wrongly": tied,
        "position-for-value": [scores.argmin()],
        "score-for-value": [scores.min()],
        "highest-score-chosen": lams[scores == scores.max()],
        "last-value-chosen": lams[-1:],
        "first-value-chosen": lams[:1],
        "smallest-value-chosen": [lams.min()],
    }
    return {id for id, values in choices.items() if _is_among(best, np.asarray(values))}


def _is_among(best: Array, values: Array | list[float]) -> bool:
    return best.size == 1 and bool(np.isclose(values, best, rtol=TOLERANCE, atol=0).any())
