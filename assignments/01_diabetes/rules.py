"""What `k_fold` must do. Any shuffle is right, so its folds are judged by their properties."""

from collections.abc import Iterator, Sequence

from autograder.judging import folds
from autograder.judging.contract import Answer, Breach

DEFAULTS = (True, 0)  # For randomize and seed.


def row_folds(answers: Sequence[Answer]) -> Iterator[Breach]:
    shuffled: list[tuple[folds.Folds, int]] = []
    unshuffled: list[tuple[folds.Folds, int]] = []
    for answer in answers:
        data, k, randomize, seed = answer.args + DEFAULTS[len(answer.args) - 2 :]
        read = folds.read_row_folds(answer, data, k)
        yield from folds.balance_breaches(read)
        if isinstance(read, folds.Folds):
            (shuffled if randomize else unshuffled).append((read, seed))
    yield from folds.seed_breaches(shuffled)
    yield from folds.order_breaches([read for read, _ in unshuffled])
