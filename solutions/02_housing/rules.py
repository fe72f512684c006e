"""What `k_fold` must do. Any shuffle is right, so its folds are judged by their properties."""

from collections.abc import Iterator, Sequence

from autograder.judging import folds
from autograder.judging.contract import Answer, Breach


def index_folds(answers: Sequence[Answer]) -> Iterator[Breach]:
    shuffled = []
    for answer in answers:
        m, k, seed = (*answer.args, 0)[:3]
        read = folds.read_index_folds(answer, m, k)
        yield from folds.balance_breaches(read)
        if isinstance(read, folds.Folds):
            shuffled.append((read, seed))
    yield from folds.seed_breaches(shuffled)
