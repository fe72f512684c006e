"""How `autograder fit --using` chains this assignment's functions. You need not edit this file.

`own` holds the functions. `fitted` is a flat array: the bias, then the weights.
"""

from typing import Any

import numpy as np

from autograder.authoring.chaining import flat

USES = ("initialize_params", "linear_loss", "train", "predict", "standardize", "k_fold")
LOSS_PER_MSE = 1.0


def scale(own: Any, rows: Any) -> Any:
    scaled, centre, spread = own.standardize(rows)
    return scaled, flat(centre), flat(spread)


def descend(own: Any, scaled: Any, targets: Any, rate: float, steps: int) -> Any:
    losses, _, learned, _ = own.train(scaled, targets, rate, steps)
    return np.append(flat(learned["b"]), flat(learned["w"])), flat(losses)


def steepness(own: Any, scaled: Any, targets: Any, fitted: Any) -> Any:
    _, _, along_weights, along_bias = own.linear_loss(scaled, targets, fitted[1:, None], fitted[0])
    return np.append(flat(along_bias), flat(along_weights))


def forecast(own: Any, rows: Any, fitted: Any, centre: Any, spread: Any) -> Any:
    return flat(own.predict((rows - centre) / spread, {"w": fitted[1:, None], "b": fitted[0]}))


def split(own: Any, count: int, folds: int, seed: int) -> Any:
    # k_fold deals out rows, so it is given a table whose one column is the row number.
    pairs = own.k_fold(np.arange(float(count))[:, None], folds, True, seed)
    return [(flat(kept), flat(left_out)) for kept, left_out in pairs]
