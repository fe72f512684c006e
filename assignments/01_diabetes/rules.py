"""What `k_fold` must do. Any shuffle is right, so its folds are judged by their properties."""

from collections.abc import Iterator, Sequence

from autograder.judging import folds
from autograder.judging.contract import Answer, Breach


def row_folds(answers: Sequence[Answer]) -> Iterator[Breach]:
    shuffled, unshuffled = [], []
    for answer in answers:
        data, k, randomize, seed = (*answer.args, *(True, 0)[len(answer.args) - 2 :])
        read = folds.read_row_folds(answer, data, k)
        yield from folds.balance_breaches(read)
        if isinstance(read, folds.Folds):
            (shuffled if randomize else unshuffled).append((read, seed))
    yield from folds.seed_breaches(shuffled)
    yield from folds.order_breaches([read for read, _ in unshuffled])
