"""How `autograder fit --using` chains this assignment's functions. You need not edit this file.

`own` holds the functions. `fitted` is theta as a flat array.
"""

import numpy as np

USES = (
    "standardize", "initialize_params", "linear_loss", "train", "normal_equation", "predict",
    "k_fold",
)  # fmt: skip
LOSS_PER_MSE = 0.5


def scale(own, rows):
    scaled, centre, spread = own.standardize(rows)
    return scaled, _flat(centre), _flat(spread)


def descend(own, scaled, targets, rate, steps):
    fitted, costs = own.train(_with_leading_ones(scaled), targets, rate, steps)
    return _flat(fitted), _flat(costs)


def steepness(own, scaled, targets, fitted):
    _, gradient = own.linear_loss(_with_leading_ones(scaled), targets, fitted[:, None])
    return _flat(gradient)


def solve(own, scaled, targets):
    return _flat(own.normal_equation(_with_leading_ones(scaled), targets))


def forecast(own, rows, fitted, centre, spread):
    return _flat(own.predict(rows, fitted[:, None], centre, spread))


def split(own, count, folds, seed):
    return [(_flat(kept), _flat(left_out)) for kept, left_out in own.k_fold(count, folds, seed)]


def _with_leading_ones(scaled):
    return np.insert(scaled, 0, 1.0, axis=1)


def _flat(values):
    return np.ravel(list(values) if hasattr(values, "__next__") else values)
