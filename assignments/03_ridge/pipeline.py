"""How `autograder fit --using` chains this assignment's functions. You need not edit this file.

`own` holds the functions. `fitted` is theta as a flat array. The fit is plain least squares: degree
1, no penalty, and every row a group of its own.
"""

from typing import Any

import numpy as np

from autograder.authoring.chaining import flat, with_ones

USES = (
    "expand",
    "standardize",
    "linear_loss",
    "initialize_params",
    "train",
    "normal_equation",
    "predict",
    "k_fold",
)
LOSS_PER_MSE = 0.5
NEVER = 1e-300  # A tolerance that leaves the number of steps to the caller.


def scale(own: Any, rows: Any) -> Any:
    scaled, _, centre, spread = own.standardize(rows, rows.copy())
    return scaled, flat(centre), flat(spread)


def descend(own: Any, scaled: Any, targets: Any, rate: float, steps: int) -> Any:
    design = with_ones(scaled)
    start = np.asarray(own.initialize_params(design.shape[1], targets), dtype=float)
    fitted, costs = own.train(design, targets, start, 0.0, rate, NEVER, steps)
    # Descent that lands exactly on the minimum stops, and its cost stays where it is.
    costs = flat(costs)
    last = flat(own.linear_loss(design, targets, np.asarray(fitted, dtype=float), 0.0)[0])
    return flat(fitted), np.append(costs, last.repeat(max(0, steps - len(costs))))


def steepness(own: Any, scaled: Any, targets: Any, fitted: Any) -> Any:
    return flat(own.linear_loss(with_ones(scaled), targets, fitted[:, None], 0.0)[1])


def solve(own: Any, scaled: Any, targets: Any) -> Any:
    return flat(own.normal_equation(with_ones(scaled), targets, 0.0))


def forecast(own: Any, rows: Any, fitted: Any, centre: Any, spread: Any) -> Any:
    return flat(own.predict(rows, fitted[:, None], centre, spread, 1))


def split(own: Any, count: int, folds: int, seed: int) -> Any:
    return [tuple(map(flat, pair)) for pair in own.k_fold(np.arange(count), folds, seed)]
