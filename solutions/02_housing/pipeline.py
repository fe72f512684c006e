"""How `autograder fit --using` chains this assignment's functions. You need not edit this file.

`own` holds the functions. `fitted` is theta as a flat array.
"""

from typing import Any

from autograder.authoring.chaining import flat, with_ones

USES = (
    "standardize",
    "initialize_params",
    "linear_loss",
    "train",
    "normal_equation",
    "predict",
    "k_fold",
)
LOSS_PER_MSE = 0.5


def scale(own: Any, rows: Any) -> Any:
    scaled, centre, spread = own.standardize(rows)
    return scaled, flat(centre), flat(spread)


def descend(own: Any, scaled: Any, targets: Any, rate: float, steps: int) -> Any:
    fitted, costs = own.train(with_ones(scaled), targets, rate, steps)
    return flat(fitted), flat(costs)


def steepness(own: Any, scaled: Any, targets: Any, fitted: Any) -> Any:
    _, gradient = own.linear_loss(with_ones(scaled), targets, fitted[:, None])
    return flat(gradient)


def solve(own: Any, scaled: Any, targets: Any) -> Any:
    return flat(own.normal_equation(with_ones(scaled), targets))


def forecast(own: Any, rows: Any, fitted: Any, centre: Any, spread: Any) -> Any:
    return flat(own.predict(rows, fitted[:, None], centre, spread))


def split(own: Any, count: int, folds: int, seed: int) -> Any:
    return [(flat(kept), flat(left_out)) for kept, left_out in own.k_fold(count, folds, seed)]
