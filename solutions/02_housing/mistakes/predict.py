import numpy as np

from autograder.authoring.api import mistake

from ..lesson import predict


@mistake("predict", "new-rows-not-scaled")
def raw_rows(X, theta, mu, sigma):
    """The rows are not scaled, but theta was learned on scaled ones.

    What are `mu` and `sigma` for?
    """
    return theta[0] + X @ theta[1:]


@mistake("predict", "scaled-with-own-statistics")
def own_statistics(X, theta, mu, sigma):
    """The rows are scaled with their own mean and spread, not with the training rows'.

    Should a house's price depend on which other houses you ask about?
    """
    spread = X.std(axis=0)
    return predict(X, theta, X.mean(axis=0), np.where(spread == 0, 1, spread))


@mistake("predict", "bias-left-out")
def no_intercept(X, theta, mu, sigma):
    """The intercept is left out of the predictions.

    What should the model predict for a perfectly average house?
    """
    return (X - mu) / sigma @ theta[1:]


@mistake("predict", "ones-column-last")
def ones_at_the_end(X, theta, mu, sigma):
    """The column of ones is put last, but theta has its intercept first.

    Each column must meet its own entry of theta.
    """
    return np.hstack([(X - mu) / sigma, np.ones((len(X), 1))]) @ theta


@mistake("predict", "ones-column-scaled")
def ones_scaled_too(X, theta, mu, sigma):
    """The design matrix is standardized as a whole, by its own statistics. That turns the column
    of ones into zeros, and loses the intercept.

    Which comes first: scaling with the given statistics, or adding the ones?
    """
    A = np.hstack([np.ones((len(X), 1)), X])
    spread = A.std(axis=0)
    return (A - A.mean(axis=0)) / np.where(spread == 0, 1, spread) @ theta


@mistake("predict", "missing-brackets")
def precedence(X, theta, mu, sigma):
    """Only `mu` is divided by `sigma`, and the rows themselves are not.

    Python divides before it subtracts. Where are brackets needed?
    """
    return theta[0] + (X - mu / sigma) @ theta[1:]


@mistake("predict", "scaling-undone")
def unscales(X, theta, mu, sigma):
    """The scaling is applied backwards, as if to turn scaled rows into raw ones.

    Which kind of row is X, and which kind does theta expect?
    """
    return theta[0] + (X * sigma + mu) @ theta[1:]


@mistake("predict", "divided-by-variance")
def sigma_squared(X, theta, mu, sigma):
    """The rows are divided by the square of `sigma`.

    Scale new rows exactly as `standardize` scaled the training rows.
    """
    return predict(X, theta, mu, sigma**2)


@mistake("predict", "shape-mismatch")
def ones_forgotten(X, theta, mu, sigma):
    return (X - mu) / sigma @ theta
