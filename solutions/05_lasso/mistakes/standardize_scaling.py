"""How the statistics are applied, and which columns are treated apart."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import standardize
from ._quartiles import scaled_with, span


@mistake("standardize", "small-iqr-taken-for-zero")
def small_iqr_taken_for_zero(X):
    """A small interquartile range is treated as if it were 0.

    Small units are no reason to leave a column unscaled.
    """
    return scaled_with(X, spread=span(X) * (span(X) > 0.01))


@same_mistake_as(small_iqr_taken_for_zero)
def scale_at_least_one(X):
    return scaled_with(X, spread=np.maximum(span(X), 1))


@mistake("standardize", "small-iqr-taken-for-zero")
def tiny_iqr_taken_for_zero(X):
    return scaled_with(X, spread=span(X) * (span(X) > 1e-4))


@mistake("standardize", "not-centred")
def not_centred(X):
    """`Z` is divided by the scale, but the median is never subtracted.

    What should the middle value of a column become?
    """
    _, median, scale = standardize(X)
    return X / scale, median, scale


@mistake("standardize", "not-divided")
def not_divided(X):
    """`Z` is centred, but never divided by the scale.

    What should the interquartile range of a column of Z be?
    """
    _, median, scale = standardize(X)
    return X - median, median, scale


@mistake("standardize", "missing-brackets")
def missing_brackets(X):
    """Only the median is divided by the scale, and not the difference.

    Division binds more tightly than subtraction.
    """
    _, median, scale = standardize(X)
    return X - median / scale, median, scale


@mistake("standardize", "zero-iqr-divides")
def zero_iqr_divides(X):
    """A column whose interquartile range is 0 is divided by 0.

    What scale does the docstring give such a column? It need not be constant.
    """
    median = np.median(X, axis=0)
    return (X - median) / span(X), median, span(X)


@same_mistake_as(zero_iqr_divides)
def only_constants_guarded(X):
    median, scale = np.median(X, axis=0), np.where(np.ptp(X, axis=0) == 0, 1, span(X))
    return (X - median) / scale, median, scale


@mistake("standardize", "zero-iqr-epsilon")
def zero_iqr_epsilon(X):
    """A column whose interquartile range is 0 is divided by a tiny number instead of 1, so its odd
    values explode.

    Such a column need not be constant. What scale does the docstring give it?
    """
    return scaled_with(X, spread=span(X) + 1e-8)


@same_mistake_as(zero_iqr_epsilon)
def epsilon_12(X):
    return scaled_with(X, spread=np.maximum(span(X), 1e-12))


@same_mistake_as(zero_iqr_epsilon)
def epsilon_9(X):
    return scaled_with(X, spread=np.maximum(span(X), 1e-9))


@same_mistake_as(zero_iqr_epsilon)
def epsilon_10(X):
    return scaled_with(X, spread=np.maximum(span(X), 1e-10))


@mistake("standardize", "zero-scale-returned")
def zero_scale_returned(X):
    """`scale` holds 0 for a column whose interquartile range is 0.

    Return what you divided by: predict will divide by it too.
    """
    Z, median, _ = standardize(X)
    return Z, median, span(X)


@mistake("standardize", "zero-iqr-zeroed")
def zero_iqr_zeroed(X):
    """A column whose interquartile range is 0 becomes all zeros in `Z`, though it is not constant.

    Its few odd values are all the information it has. It is still centred, and divided by 1.
    """
    Z, median, scale = standardize(X)
    return Z * (span(X) > 0), median, scale


@mistake("standardize", "zero-iqr-not-centred")
def zero_iqr_not_centred(X):
    """A column whose interquartile range is 0 is left as it was, and not centred.

    Only its scale is special.
    """
    Z, median, scale = standardize(X)
    return np.where(span(X) > 0, Z, X), median, scale


@mistake("standardize", "zero-iqr-fallback")
def falls_back_on_std(X):
    """A column whose interquartile range is 0 is scaled by another measure of spread, not by 1.

    The docstring fixes its scale, whether or not it is constant.
    """
    return scaled_with(X, spread=np.where(span(X) > 0, span(X), np.std(X, axis=0)))


@same_mistake_as(falls_back_on_std)
def falls_back_on_ptp(X):
    return scaled_with(X, spread=np.where(span(X) > 0, span(X), np.ptp(X, axis=0)))


@mistake("standardize", "flags-skipped")
def flags_skipped(X):
    """Columns of 0s and 1s are left as they were.

    The docstring treats every column alike.
    """
    Z, median, scale = standardize(X)
    flags = np.isin(X, [0, 1]).all(axis=0)
    return np.where(flags, X, Z), np.where(flags, 0, median), np.where(flags, 1, scale)


@mistake("standardize", "integer-array")
def scaled_into_integers(X):
    Z = X.copy()
    exact, median, scale = standardize(X)
    Z[:] = exact
    return Z, median, scale


@mistake("standardize", "argument-changed")
def scaled_in_place(X):
    X = np.asarray(X, dtype=float)
    _, median, scale = standardize(X)
    X -= median
    X /= scale
    return X, median, scale


@mistake("standardize", "wrong-order")
def scale_before_median(X):
    Z, median, scale = standardize(X)
    return Z, scale, median


@mistake("standardize", "one-zero-iqr-repaired")
def one_zero_iqr_repaired(X):
    """Only the first column whose interquartile range is 0 gets a scale of 1.

    There may be several.
    """
    median, scale = np.median(X, axis=0), span(X)
    scale[np.flatnonzero(scale == 0)[:1]] = 1
    return (X - median) / scale, median, scale


@mistake("standardize", "zero-iqr-resets-all")
def zero_iqr_resets_all(X):
    """One column whose interquartile range is 0 sets the scale of every column to 1.

    Replace only the entries that are 0.
    """
    return scaled_with(X, spread=span(X) * span(X).all())


@mistake("standardize", "zero-iqr-dropped")
def zero_iqr_dropped(X):
    """Columns whose interquartile range is 0 are missing from `Z`.

    Z has the same shape as X.
    """
    Z, median, scale = standardize(X)
    return Z[:, span(X) > 0], median, scale


@mistake("standardize", "zero-iqr-skipped")
def zero_iqr_skipped(X):
    """A column whose interquartile range is 0 gets a median of 0, so it is not centred.

    Only its scale is special.
    """
    return scaled_with(X, centre=np.median(X, axis=0) * (span(X) > 0))


@mistake("standardize", "statistics-of-result")
def statistics_of_result(X):
    """The statistics returned are those of the scaled table, not of X.

    predict needs the numbers that did the scaling.
    """
    return standardize(standardize(X)[0])


@mistake("standardize", "fractions-skipped")
def fractions_skipped(X):
    """Columns that already lie between 0 and 1 are left as they were in `Z`.

    The docstring treats every column alike.
    """
    Z, median, scale = standardize(X)
    return np.where((X.min(axis=0) >= 0) & (X.max(axis=0) <= 1), X, Z), median, scale


@mistake("standardize", "outliers-clipped")
def clipped_at_the_fences(X):
    """Values far outside the quartiles are cut off in `Z`.

    Robust scaling keeps outliers out of the statistics, but leaves them in the data.
    """
    _, median, scale = standardize(X)
    lower, upper = np.percentile(X, [25, 75], axis=0)
    return (X.clip(lower - 1.5 * span(X), upper + 1.5 * span(X)) - median) / scale, median, scale
