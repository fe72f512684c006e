"""What the wrong versions of `choose_lambda` are built from."""

import numpy as np

from ..lesson import initialize_params, standardize, train
from ._arrays import ones_first


def mse(A, y, theta):
    return np.mean((A @ theta - y) ** 2)


def error_table(X, y, folds, lams, *settings, scale=None, start=None, score=None):
    """One row for each value, and one column for each fold. A keyword replaces one stage."""
    errors = np.zeros((len(lams), len(folds)))
    for f, (kept, left_out) in enumerate(folds):
        parts = scale(X[kept], X[left_out]) if scale else standardize(X[kept], X[left_out])
        A, A_new = ones_first(parts[0]), ones_first(parts[1])
        for i, lam in enumerate(lams):
            first = initialize_params(A.shape[1], y[kept] if start is None else start)
            theta, history = train(A, y[kept], first, lam, *settings)
            fit = {"A": A, "y": y[kept], "theta": theta, "lam": lam, "history": history}
            errors[i, f] = (
                score(A_new, y[left_out], fit) if score else mse(A_new, y[left_out], theta)
            )
    return errors


def lowest(lams, scores):
    return lams[np.argmin(scores)], scores


def choose_with(X, y, folds, lams, *settings, **stages):
    return lowest(lams, error_table(X, y, folds, lams, *settings, **stages).mean(axis=1))
