"""Which centre and which spread are measured."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import standardize
from ._quartiles import scaled_with, span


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


@same_mistake_as(upper_middle)
def lower_middle(X):
    return scaled_with(X, centre=np.sort(X, axis=0)[(len(X) - 1) // 2])


@mistake("standardize", "deviation-for-iqr")
def deviation_for_iqr(X):
    """The scale is the standard deviation, not the interquartile range.

    This lesson scales by the distance between two quartiles.
    """
    return scaled_with(X, spread=X.std(axis=0))


@same_mistake_as(deviation_for_iqr)
def sample_deviation(X):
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


@same_mistake_as(percentiles_as_fractions)
def median_as_fraction_too(X):
    return scaled_with(X, np.percentile(X, 0.5, axis=0), span(X, 0.25, 0.75))


@mistake("standardize", "wrong-percentiles")
def from_50_to_75(X):
    """The scale is the distance between two percentiles, but not the 25th and the 75th.

    The interquartile range spans the middle half of a column.
    """
    return scaled_with(X, spread=span(X, 50, 75))


@same_mistake_as(from_50_to_75)
def from_25_to_50(X):
    return scaled_with(X, spread=span(X, 25, 50))


@same_mistake_as(from_50_to_75)
def from_10_to_90(X):
    return scaled_with(X, spread=span(X, 10, 90))


@same_mistake_as(from_50_to_75)
def from_5_to_95(X):
    return scaled_with(X, spread=span(X, 5, 95))


@same_mistake_as(from_50_to_75)
def from_20_to_80(X):
    return scaled_with(X, spread=span(X, 20, 80))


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


@same_mistake_as(lower_rule)
def higher_rule(X):
    return scaled_with(X, spread=span(X, method="higher"))


@same_mistake_as(lower_rule)
def nearest_rule(X):
    return scaled_with(X, spread=span(X, method="nearest"))


@same_mistake_as(lower_rule)
def midpoint_rule(X):
    return scaled_with(X, spread=span(X, method="midpoint"))


@same_mistake_as(lower_rule)
def weibull_rule(X):
    return scaled_with(X, spread=span(X, method="weibull"))


@same_mistake_as(lower_rule)
def inverted_cdf_rule(X):
    return scaled_with(X, spread=span(X, method="inverted_cdf"))


@same_mistake_as(lower_rule)
def nearest_rule_for_all(X):
    return scaled_with(X, np.percentile(X, 50, axis=0, method="nearest"), span(X, method="nearest"))


@same_mistake_as(lower_rule)
def lower_rule_for_all(X):
    return scaled_with(X, np.percentile(X, 50, axis=0, method="lower"), span(X, method="lower"))


@same_mistake_as(lower_rule)
def higher_rule_for_all(X):
    return scaled_with(X, np.percentile(X, 50, axis=0, method="higher"), span(X, method="higher"))


@same_mistake_as(lower_rule)
def inverted_cdf_rule_for_all(X):
    return scaled_with(
        X, np.percentile(X, 50, axis=0, method="inverted_cdf"), span(X, method="inverted_cdf")
    )


def halves_apart(X, size):
    ordered, size = np.sort(X, axis=0), max(size, 1)
    return np.median(ordered[-size:], axis=0) - np.median(ordered[:size], axis=0)


@same_mistake_as(lower_rule)
def medians_of_halves(X):
    return scaled_with(X, spread=halves_apart(X, len(X) // 2))


@same_mistake_as(lower_rule)
def quarter_of_the_rows(X):
    ordered = np.sort(X, axis=0)
    return scaled_with(X, spread=ordered[3 * len(X) // 4] - ordered[len(X) // 4])


@same_mistake_as(lower_rule)
def medians_of_halves_with_middle(X):
    return scaled_with(X, spread=halves_apart(X, (len(X) + 1) // 2))


@same_mistake_as(lower_rule)
def hazen_rule(X):
    return scaled_with(X, spread=span(X, method="hazen"))


@mistake("standardize", "no-axis")
def no_axis(X):
    """A statistic is taken over the whole table, not column by column.

    Which argument of np.median and np.percentile gives one result for each column?
    """
    median, scale = np.median(X), span(X.ravel()) or 1.0
    return (X - median) / scale, median, scale


@same_mistake_as(no_axis)
def one_scale_for_all(X):
    return scaled_with(X, spread=np.full(X.shape[1], span(X.ravel())))


@same_mistake_as(no_axis)
def one_median_for_all(X):
    return scaled_with(X, centre=np.full(X.shape[1], np.median(X)))


@mistake("standardize", "wrong-axis")
def wrong_axis(X):
    """The statistics are taken along each row, not down each column.

    A feature is a column. Which axis runs down it?
    """
    Z, median, scale = standardize(X.T)
    return Z.T, median, scale


@mistake("standardize", "library-shortcut")
def robust_scaler(X):
    from sklearn.preprocessing import RobustScaler

    scaler = RobustScaler().fit(X)
    return scaler.transform(X), scaler.center_, scaler.scale_
