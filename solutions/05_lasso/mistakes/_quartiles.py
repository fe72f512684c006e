"""What the wrong versions of `standardize` are built from."""

import numpy as np

from ..lesson import standardize


def scaled_with(X, centre=None, spread=None):
    """Scaling with one of the statistics replaced."""
    _, median, scale = standardize(X)
    median = median if centre is None else centre
    scale = scale if spread is None else np.where(spread == 0, 1.0, spread)
    return (X - median) / scale, median, scale


def span(X, low=25, high=75, method="linear"):
    return np.ptp(np.percentile(X, [low, high], axis=0, method=method), axis=0)
