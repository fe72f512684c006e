import numpy as np

from autograder.authoring.api import mistake

from ..lesson import (
    standardize,
)


def scaled_with(X, centre=None, spread=None):
    """Scaling with one of the statistics replaced."""
    _, median, scale = standardize(X)
    median = median if centre is None else centre
    scale = scale if spread is None else np.where(spread == 0, 1.0, spread)
    return (X - median) / scale, median, scale


def span(X, low=25, high=75, method="linear"):
    return np.ptp(np.percentile(X, [low, high], axis=0, method=method), axis=0)


def halves_apart(X, size):
    ordered, size = np.sort(X, axis=0), max(size, 1)
    return np.median(ordered[-size:], axis=0) - np.median(ordered[:size], axis=0)


@mistake("standardize", "mean-for-median")
def mean_for_median(X):
    """The columns are centred on their means, not their medians.

    Which of the two does one wild value drag along?
    """
    return scaled_with(X, centre=X.mean(axis=0))


@mistake("standardize", "centred-on-lower-quartile")
def centred_on_lower_quartile(X):
    """The columns are centred on their lower quartiles, not their medians.

    Which quartile is in the middle?
    """
    return scaled_with(X, centre=np.percentile(X, 25, axis=0))


@mistake("standardize", "centred-between-quartiles")
def centred_between_quartiles(X):
    """The columns are centred halfway between their outer quartiles, which is not the median.

    The median is a percentile of its own.
    """
    return scaled_with(X, centre=np.percentile(X, [25, 75], axis=0).mean(axis=0))


@mistake("standardize", "median-not-interpolated")
def upper_middle(X):
    """With an even number of rows, the median is one of the two middle values, not the point
    between them.

    Where is position (m - 1) / 2 when m is 4?
    """
    return scaled_with(X, centre=np.sort(X, axis=0)[len(X) // 2])


@mistake("standardize", "median-not-interpolated")
def lower_middle(X):
    """With an even number of rows, the median is one of the two middle values, not the point
    between them.

    Where is position (m - 1) / 2 when m is 4?
    """
    return scaled_with(X, centre=np.sort(X, axis=0)[(len(X) - 1) // 2])


@mistake("standardize", "deviation-for-iqr")
def deviation_for_iqr(X):
    """The scale is the standard deviation, not the interquartile range.

    This lesson scales by the distance between two quartiles.
    """
    return scaled_with(X, spread=X.std(axis=0))


@mistake("standardize", "deviation-for-iqr")
def sample_deviation(X):
    """The scale is the standard deviation, not the interquartile range.

    This lesson scales by the distance between two quartiles.
    """
    return scaled_with(X, spread=X.std(axis=0, ddof=min(1, len(X) - 1)))


@mistake("standardize", "z-scores")
def z_scores(X):
    """These are z-scores: the mean and the standard deviation stand in for the median and the
    interquartile range.

    One wild value moves both. This lesson uses the quartiles.
    """
    return scaled_with(X, X.mean(axis=0), X.std(axis=0))


@mistake("standardize", "not-sorted")
def not_sorted(X):
    """The quartiles are read from the rows in the order that they came, without sorting.

    A percentile is a position in the sorted column.
    """
    places = np.arange(len(X))
    lower, median, upper = np.transpose(
        [np.interp(places[-1] * np.array([0.25, 0.5, 0.75]), places, c) for c in X.T]
    )
    return scaled_with(X, median, upper - lower)


@mistake("standardize", "small-iqr-taken-for-zero")
def small_iqr_taken_for_zero(X):
    """A small interquartile range is treated as if it were 0.

    Small units are no reason to leave a column unscaled.
    """
    return scaled_with(X, spread=span(X) * (span(X) > 0.01))


@mistake("standardize", "small-iqr-taken-for-zero")
def tiny_iqr_taken_for_zero(X):
    return scaled_with(X, spread=span(X) * (span(X) > 1e-4))


@mistake("standardize", "range-for-iqr")
def range_for_iqr(X):
    """The scale is the whole range of a column, not the range of its middle half.

    Which percentiles leave out the wild values?
    """
    return scaled_with(X, spread=np.ptp(X, axis=0))


@mistake("standardize", "mad-for-iqr")
def mad_for_iqr(X):
    """The scale is the median absolute deviation, not the interquartile range.

    That is robust too, but the docstring asks for the distance between two quartiles.
    """
    return scaled_with(X, spread=np.median(abs(X - np.median(X, axis=0)), axis=0))


@mistake("standardize", "percentiles-as-fractions")
def percentiles_as_fractions(X):
    """The quartiles are taken at 0.25 and 0.75 per cent, so both are almost the minimum.

    np.quantile counts from 0 to 1. What does np.percentile count to?
    """
    return scaled_with(X, spread=span(X, 0.25, 0.75))


@mistake("standardize", "percentiles-as-fractions")
def median_as_fraction_too(X):
    """The quartiles are taken at 0.25 and 0.75 per cent, so both are almost the minimum.

    np.quantile counts from 0 to 1. What does np.percentile count to?
    """
    return scaled_with(X, np.percentile(X, 0.5, axis=0), span(X, 0.25, 0.75))


@mistake("standardize", "wrong-percentiles")
def from_50_to_75(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 50, 75))


@mistake("standardize", "wrong-percentiles")
def from_25_to_50(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 25, 50))


@mistake("standardize", "wrong-percentiles")
def from_10_to_90(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 10, 90))


@mistake("standardize", "wrong-percentiles")
def from_5_to_95(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 5, 95))


@mistake("standardize", "upper-quartile-for-iqr")
def upper_quartile_for_iqr(X):
    """The scale is the upper quartile itself, not its distance from the lower one.

    A range needs two ends.
    """
    return scaled_with(X, spread=np.percentile(X, 75, axis=0))


@mistake("standardize", "other-percentile-rule")
def lower_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="lower"))


@mistake("standardize", "other-percentile-rule")
def higher_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="higher"))


@mistake("standardize", "other-percentile-rule")
def nearest_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="nearest"))


@mistake("standardize", "other-percentile-rule")
def midpoint_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="midpoint"))


@mistake("standardize", "other-percentile-rule")
def weibull_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="weibull"))


@mistake("standardize", "other-percentile-rule")
def inverted_cdf_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="inverted_cdf"))


@mistake("standardize", "other-percentile-rule")
def nearest_rule_for_all(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, np.percentile(X, 50, axis=0, method="nearest"), span(X, method="nearest"))


@mistake("standardize", "other-percentile-rule")
def lower_rule_for_all(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, np.percentile(X, 50, axis=0, method="lower"), span(X, method="lower"))


@mistake("standardize", "other-percentile-rule")
def higher_rule_for_all(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, np.percentile(X, 50, axis=0, method="higher"), span(X, method="higher"))


@mistake("standardize", "other-percentile-rule")
def inverted_cdf_rule_for_all(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(
        X, np.percentile(X, 50, axis=0, method="inverted_cdf"), span(X, method="inverted_cdf")
    )


@mistake("standardize", "other-percentile-rule")
def medians_of_halves(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=halves_apart(X, len(X) // 2))


@mistake("standardize", "other-percentile-rule")
def quarter_of_the_rows(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    ordered = np.sort(X, axis=0)
    return scaled_with(X, spread=ordered[3 * len(X) // 4] - ordered[len(X) // 4])


@mistake("standardize", "no-axis")
def no_axis(X):
    """A statistic is taken over the whole table, not column by column.

    Which argument of np.median and np.percentile gives one result for each column?
    """
    median, scale = np.median(X), span(X.ravel()) or 1.0
    return (X - median) / scale, median, scale


@mistake("standardize", "no-axis")
def one_scale_for_all(X):
    """A statistic is taken over the whole table, not column by column.

    Which argument of np.median and np.percentile gives one result for each column?
    """
    return scaled_with(X, spread=np.full(X.shape[1], span(X.ravel())))


@mistake("standardize", "no-axis")
def one_median_for_all(X):
    """A statistic is taken over the whole table, not column by column.

    Which argument of np.median and np.percentile gives one result for each column?
    """
    return scaled_with(X, centre=np.full(X.shape[1], np.median(X)))


@mistake("standardize", "wrong-axis")
def wrong_axis(X):
    """The statistics are taken along each row, not down each column.

    A feature is a column. Which axis runs down it?
    """
    Z, median, scale = standardize(X.T)
    return Z.T, median, scale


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


@mistake("standardize", "zero-iqr-divides")
def only_constants_guarded(X):
    """A column whose interquartile range is 0 is divided by 0.

    What scale does the docstring give such a column? It need not be constant.
    """
    median, scale = np.median(X, axis=0), np.where(np.ptp(X, axis=0) == 0, 1, span(X))
    return (X - median) / scale, median, scale


@mistake("standardize", "zero-iqr-epsilon")
def zero_iqr_epsilon(X):
    """A column whose interquartile range is 0 is divided by a tiny number instead of 1, so its odd
    values explode.

    Such a column need not be constant. What scale does the docstring give it?
    """
    return scaled_with(X, spread=span(X) + 1e-8)


@mistake("standardize", "zero-iqr-epsilon")
def epsilon_12(X):
    """A column whose interquartile range is 0 is divided by a tiny number instead of 1, so its odd
    values explode.

    Such a column need not be constant. What scale does the docstring give it?
    """
    return scaled_with(X, spread=np.maximum(span(X), 1e-12))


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


@mistake("standardize", "zero-iqr-fallback")
def falls_back_on_ptp(X):
    """A column whose interquartile range is 0 is scaled by another measure of spread, not by 1.

    The docstring fixes its scale, whether or not it is constant.
    """
    return scaled_with(X, spread=np.where(span(X) > 0, span(X), np.ptp(X, axis=0)))


@mistake("standardize", "small-iqr-taken-for-zero")
def scale_at_least_one(X):
    """A small interquartile range is treated as if it were 0.

    Small units are no reason to leave a column unscaled.
    """
    return scaled_with(X, spread=np.maximum(span(X), 1))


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


@mistake("standardize", "library-shortcut")
def robust_scaler(X):
    from sklearn.preprocessing import RobustScaler

    scaler = RobustScaler().fit(X)
    return scaler.transform(X), scaler.center_, scaler.scale_


@mistake("standardize", "other-percentile-rule")
def medians_of_halves_with_middle(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=halves_apart(X, (len(X) + 1) // 2))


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


@mistake("standardize", "zero-iqr-epsilon")
def epsilon_9(X):
    """A column whose interquartile range is 0 is divided by a tiny number instead of 1, so its odd
    values explode.

    Such a column need not be constant. What scale does the docstring give it?
    """
    return scaled_with(X, spread=np.maximum(span(X), 1e-9))


@mistake("standardize", "zero-iqr-epsilon")
def epsilon_10(X):
    """A column whose interquartile range is 0 is divided by a tiny number instead of 1, so its odd
    values explode.

    Such a column need not be constant. What scale does the docstring give it?
    """
    return scaled_with(X, spread=np.maximum(span(X), 1e-10))


@mistake("standardize", "wrong-percentiles")
def from_20_to_80(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 20, 80))


@mistake("standardize", "other-percentile-rule")
def hazen_rule(X):
    """The quartiles follow another rule than the one in the docstring, so the scale is a little
    off.

    When a quartile falls between two sorted values, where does the docstring put it? np.percentile
    does that by default.
    """
    return scaled_with(X, spread=span(X, method="hazen"))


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
