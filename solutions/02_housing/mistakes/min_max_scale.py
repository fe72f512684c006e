import numpy as np

from autograder.authoring.api import mistake

from ..lesson import min_max_scale


def squeeze_into(X, low, high):
    return (X - low) / np.where(high == low, 1.0, high - low), low, high


@mistake("min_max_scale", "missing-brackets")
def no_brackets_below(X):
    """The division is by the largest value only, and the smallest is subtracted afterwards.

    Python divides before it subtracts. Where are brackets needed?
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return (X - low) / high - low, low, high


@mistake("min_max_scale", "missing-brackets")
def no_brackets_above(X):
    """Only the smallest value is divided by the width, and X itself is not.

    Python divides before it subtracts. Where are brackets needed?
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return X - low / np.where(high == low, 1.0, high - low), low, high


@mistake("min_max_scale", "missing-brackets")
def no_brackets_at_all(X):
    """Only the smallest value is divided, and only by the largest.

    Python divides before it subtracts. Where are brackets needed?
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return X - low / high - low, low, high


@mistake("min_max_scale", "divided-by-maximum")
def by_the_maximum(X):
    """It divides by each column's largest value, not by the column's width.

    After the shift, what is the largest value in the column?
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return (X - low) / np.where(high == 0, 1.0, high), low, high


@mistake("min_max_scale", "not-shifted")
def not_shifted(X):
    """The columns have the right width, but are not moved to start at 0.

    What should the smallest value become?
    """
    Z, low, high = min_max_scale(X)
    return np.where(high == low, Z, X / (high - low)), low, high


@mistake("min_max_scale", "centred-on-mean")
def mean_normalisation(X):
    """The columns are measured from their means, so they run below 0.

    What should the smallest value become?
    """
    Z, low, high = min_max_scale(X)
    return Z - Z.mean(axis=0), low, high


@mistake("min_max_scale", "constant-column-nan")
def no_guard(X):
    """A constant column comes out as NaN, because its width is zero and is divided by.

    What could you divide that column by instead, without changing its zeros?
    """
    low, high = X.min(axis=0), X.max(axis=0)
    return (X - low) / (high - low), low, high


@mistake("min_max_scale", "constant-column-kept")
def constant_left_alone(X):
    """A constant column keeps its value, but it should become zeros.

    Even with nothing to divide by, which other step still applies to it?
    """
    Z, low, high = min_max_scale(X)
    return np.where(high == low, X, Z), low, high


@mistake("min_max_scale", "no-axis")
def whole_table(X):
    """One smallest and one largest value are taken over the whole table, not for each column.

    Which argument of min and max makes them work column by column?
    """
    return squeeze_into(X, X.min(), X.max())


@mistake("min_max_scale", "wrong-axis")
def by_row(X):
    """The limits are taken along each row, but a feature is a column.

    The axis that you name is the one that disappears. How many limits should be left?
    """
    return squeeze_into(X, X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True))


@mistake("min_max_scale", "width-for-high")
def returns_the_width(X):
    """The third value is each column's width, not its largest value.

    Which variable do you return as `high`?
    """
    Z, low, high = min_max_scale(X)
    return Z, low, high - low


@mistake("min_max_scale", "integer-array")
def into_integers(X):
    Z, low, high = X.copy(), X.min(axis=0), X.max(axis=0)
    for j in range(X.shape[1]):
        Z[:, j] = (X[:, j] - low[j]) / ((high[j] - low[j]) or 1)
    return Z, low, high


@mistake("min_max_scale", "argument-changed")
def in_place(X):
    X = X.astype(float, copy=False)
    X[:], low, high = min_max_scale(X)
    return X, low, high
