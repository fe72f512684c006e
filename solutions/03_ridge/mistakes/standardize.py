import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import standardize
from ._arrays import spread_of


def scale_both(X, X_new, mu, sigma):
    sigma = np.where(sigma == 0, 1.0, sigma)
    return (X - mu) / sigma, (X_new - mu) / sigma, mu, sigma


@mistake("standardize", "scaled-with-own-statistics")
def each_table_for_itself(X, X_new):
    """`Z_new` is scaled with the new rows' own mean and spread, not with those of X.

    Should a sample's numbers depend on which other samples arrive with it?
    """
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, (X_new - X_new.mean(axis=0)) / spread_of(X_new), mu, sigma


@same_mistake_as(each_table_for_itself)
def own_statistics_unguarded(X, X_new):
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, (X_new - X_new.mean(axis=0)) / X_new.std(axis=0), mu, sigma


@mistake("standardize", "scaled-with-own-statistics")
def own_mean(X, X_new):
    """`Z_new` is centred on the new rows' own mean, not on that of X.

    Should a sample's numbers depend on which other samples arrive with it?
    """
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, (X_new - X_new.mean(axis=0)) / sigma, mu, sigma


@mistake("standardize", "scaled-with-own-statistics")
def own_spread(X, X_new):
    """`Z_new` is divided by the new rows' own spread, not by that of X.

    Should a sample's numbers depend on which other samples arrive with it?
    """
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, (X_new - mu) / spread_of(X_new), mu, sigma


@mistake("standardize", "statistics-of-both-tables")
def pooled_statistics(X, X_new):
    """The statistics are taken over both tables together, so the new rows leak into training.

    Will the new rows exist yet when the model is trained?
    """
    both = np.vstack([X, X_new])
    return scale_both(X, X_new, both.mean(axis=0), both.std(axis=0))


@mistake("standardize", "statistics-of-both-tables")
def pooled_sample_statistics(X, X_new):
    """The statistics are taken over both tables together, and with the sample standard deviation.

    Which rows may the statistics see, and what does the docstring divide by?
    """
    both = np.vstack([X, X_new])
    return scale_both(X, X_new, both.mean(axis=0), both.std(axis=0, ddof=1))


@mistake("standardize", "statistics-of-new-rows")
def wrong_table(X, X_new):
    """The statistics are those of X_new.

    Which argument holds the training rows?
    """
    return scale_both(X, X_new, X_new.mean(axis=0), X_new.std(axis=0))


@mistake("standardize", "new-rows-not-centred")
def new_rows_only_divided(X, X_new):
    """`Z_new` is divided by the spread, but the mean is never taken away.

    Both tables need the same two steps.
    """
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, X_new / sigma, mu, sigma


@mistake("standardize", "new-rows-not-scaled")
def new_rows_only_shifted(X, X_new):
    """`Z_new` is shifted, but never divided by the spread.

    Both tables need the same two steps.
    """
    Z, _, mu, sigma = standardize(X, X_new)
    return Z, X_new - mu, mu, sigma


@mistake("standardize", "divided-by-variance")
def variance(X, X_new):
    """It divides by the variance, where the standard deviation is asked for.

    The variance is in squared units. What brings it back to the units of the data?
    """
    return scale_both(X, X_new, X.mean(axis=0), X.var(axis=0))


@mistake("standardize", "sample-deviation")
def sample_deviation(X, X_new):
    """It uses the sample standard deviation, where the population one is asked for.

    The two differ in what they divide by. pandas and numpy have different defaults.
    """
    return scale_both(X, X_new, X.mean(axis=0), X.std(axis=0, ddof=1))


@mistake("standardize", "sample-deviation")
def sample_deviation_and_own_mean(X, X_new):
    """It uses the sample standard deviation, and centres `Z_new` on the new rows' own mean.

    What does the docstring divide by? And whose mean do both tables lose?
    """
    Z, _, mu, sigma = scale_both(X, X_new, X.mean(axis=0), X.std(axis=0, ddof=1))
    return Z, (X_new - X_new.mean(axis=0)) / sigma, mu, sigma


@mistake("standardize", "no-axis")
def whole_table(X, X_new):
    """One mean and one spread are taken over the whole table, not one for each column.

    Which argument of np.mean and np.std makes them work column by column?
    """
    return scale_both(X, X_new, X.mean(), X.std())


@mistake("standardize", "missing-brackets")
def precedence(X, X_new):
    """Only the mean is divided by the spread, and the rows themselves are not.

    Python divides before it subtracts. Where are brackets needed?
    """
    _, _, mu, sigma = standardize(X, X_new)
    return X - mu / sigma, X_new - mu / sigma, mu, sigma


@mistake("standardize", "constant-column-nan")
def no_guard(X, X_new):
    """A column that is constant in X is divided by its spread of zero, which gives NaN or infinity.

    What does the docstring say that its sigma is?
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / sigma, (X_new - mu) / sigma, mu, sigma


@mistake("standardize", "constant-column-blown-up")
def epsilon_for_a_guard(X, X_new):
    """A column that is constant in X is divided by a tiny number, so it is enormous in `Z_new`.

    An epsilon is enough while the numerator is zero. What sigma does the docstring give it?
    """
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    return (X - mu) / (sigma + 1e-8), (X_new - mu) / (sigma + 1e-8), mu, sigma


@same_mistake_as(epsilon_for_a_guard)
def epsilon_in_sigma(X, X_new):
    return scale_both(X, X_new, X.mean(axis=0), X.std(axis=0) + 1e-8)


@mistake("standardize", "constant-column-erased")
def zeros_in_new_rows(X, X_new):
    """A column that is constant in X becomes zeros in `Z_new` too, where it should only be shifted.

    Need the new rows be constant there?
    """
    Z, Z_new, mu, sigma = standardize(X, X_new)
    return Z, Z_new * (X.std(axis=0) > 0), mu, sigma


@mistake("standardize", "constant-column-kept")
def constant_left_alone(X, X_new):
    """A column that is constant in X keeps its values, but it should still be shifted.

    Even with nothing to divide by, which other step applies to it?
    """
    Z, Z_new, mu, sigma = standardize(X, X_new)
    varies = X.std(axis=0) > 0
    return np.where(varies, Z, X), np.where(varies, Z_new, X_new), mu, sigma


@mistake("standardize", "sigma-zero-returned")
def guard_not_returned(X, X_new):
    """`sigma` is returned as 0 for a constant column, where it should be 1.

    `predict` will divide by it. Do you return the sigma that you scaled with?
    """
    return *standardize(X, X_new)[:3], X.std(axis=0)


@mistake("standardize", "integer-array")
def into_integers(X, X_new):
    Z, Z_new = np.zeros_like(X), np.zeros_like(X_new)
    Z[:], Z_new[:], mu, sigma = standardize(X, X_new)
    return Z, Z_new, mu, sigma


@mistake("standardize", "new-rows-clipped")
def held_to_the_training_range(X, X_new):
    """`Z_new` is cut off at the range of the training rows.

    May a new row be larger than any seen so far?
    """
    Z, Z_new, mu, sigma = standardize(X, X_new)
    return Z, np.clip(Z_new, Z.min(axis=0), Z.max(axis=0)), mu, sigma


@mistake("standardize", "constant-by-ends")
def compares_the_ends(X, X_new):
    """A column is taken for constant when its first and last entries are equal.

    What about the rows in between?
    """
    return scale_both(X, X_new, X.mean(axis=0), np.where(X[0] == X[-1], 1, X.std(axis=0)))


@mistake("standardize", "flags-not-scaled")
def skips_flags(X, X_new):
    """A column of zeros and ones is left unscaled.

    Does the docstring make an exception for it?
    """
    _Z, _Z_new, mu, sigma = standardize(X, X_new)
    flags = np.isin(X, [0, 1]).all(axis=0) & X.any(axis=0)
    return scale_both(X, X_new, np.where(flags, 0, mu), np.where(flags, 1, sigma))


@mistake("standardize", "one-constant-column-stops-all")
def guard_for_the_whole_table(X, X_new):
    """One constant column sets the sigma of every column to 1.

    Should the test be made once, or for each column?
    """
    sigma = X.std(axis=0)
    return scale_both(X, X_new, X.mean(axis=0), sigma * sigma.all())


@mistake("standardize", "absolute-deviation")
def mean_absolute_deviation(X, X_new):
    """The spread is the mean size of the deviations, not the standard deviation.

    Which comes last: the mean, or the root?
    """
    return scale_both(X, X_new, X.mean(axis=0), np.abs(X - X.mean(axis=0)).mean(axis=0))


@mistake("standardize", "median-for-mean")
def median_centre(X, X_new):
    """The columns are centred on their medians, not their means.

    Which centre does the docstring ask for?
    """
    return scale_both(X, X_new, np.median(X, axis=0), X.std(axis=0))


@mistake("standardize", "range-for-deviation")
def range_as_spread(X, X_new):
    """It divides by each column's range, not by its standard deviation.

    Which spread does the docstring ask for?
    """
    return scale_both(X, X_new, X.mean(axis=0), np.ptp(X, axis=0))
