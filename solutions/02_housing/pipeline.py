"""How `autograder fit --using` chains this assignment's functions. You need not edit this file.

`own` holds the functions. `fitted` is theta as a flat array.
"""

from typing import Any

import numpy as np

USES = (
    "standardize", "initialize_params", "linear_loss", "train", "normal_equation", "predict",
    "k_fold",
)  # fmt: skip
LOSS_PER_MSE = 0.5


def scale(own: Any, rows: Any) -> Any:
    scaled, centre, spread = own.standardize(rows)
    return scaled, _flat(centre), _flat(spread)


def descend(own: Any, scaled: Any, targets: Any, rate: float, steps: int) -> Any:
    fitted, costs = own.train(_with_leading_ones(scaled), targets, rate, steps)
    return _flat(fitted), _flat(costs)


def steepness(own: Any, scaled: Any, targets: Any, fitted: Any) -> Any:
    _, gradient = own.linear_loss(_with_leading_ones(scaled), targets, fitted[:, None])
    return _flat(gradient)


def solve(own: Any, scaled: Any, targets: Any) -> Any:
    return _flat(own.normal_equation(_with_leading_ones(scaled), targets))


def forecast(own: Any, rows: Any, fitted: Any, centre: Any, spread: Any) -> Any:
    return _flat(own.predict(rows, fitted[:, None], centre, spread))


def split(own: Any, count: int, folds: int, seed: int) -> Any:
    return [(_flat(kept), _flat(left_out)) for kept, left_out in own.k_fold(count, folds, seed)]


def _with_leading_ones(scaled: Any) -> Any:
    return np.insert(scaled, 0, 1.0, axis=1)


def _flat(values: Any) -> Any:
    return np.ravel(list(values) if hasattr(values, "__next__") else values)
