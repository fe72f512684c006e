"""How the statistics are merged."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import standardize
from ._arrays import scaled_by


def merged(chunk, count, mu, sigma, mean=None, variance=None):
    """The results, had the new mean or the new variance come out as given."""
    _, total, mu, sigma = standardize(chunk, count, mu, sigma)
    mu = mu if mean is None else mean
    sigma = sigma if variance is None else np.sqrt(variance)
    return scaled_by(chunk, mu, sigma), total, mu, sigma


def within(chunk, count, sigma, ddof=0):
    return (count * sigma**2 + len(chunk) * chunk.var(axis=0, ddof=ddof)) / (count + len(chunk))


def between(chunk, count, mu):
    return count * len(chunk) / (count + len(chunk)) ** 2 * (chunk.mean(axis=0) - mu) ** 2


@mistake("standardize", "earlier-rows-forgotten")
def chunk_alone(chunk, count, mu, sigma):
    """The statistics are those of this chunk alone. The earlier rows play no part.

    What are the arguments `mu` and `sigma` for?
    """
    return merged(chunk, count, mu, sigma, chunk.mean(axis=0), chunk.var(axis=0))


@mistake("standardize", "earlier-rows-forgotten")
def spread_of_the_chunk(chunk, count, mu, sigma):
    """The spread is that of this chunk alone. The earlier rows play no part in it.

    What is the argument `sigma` for?
    """
    return merged(chunk, count, mu, sigma, variance=chunk.var(axis=0))


@mistake("standardize", "parts-weighted-equally")
def mean_of_two_means(chunk, count, mu, sigma):
    """The new mean lies halfway between the old one and the chunk's, whatever their sizes.

    Should three new rows count as much as a thousand old ones?
    """
    return merged(chunk, count, mu, sigma, mean=(mu + chunk.mean(axis=0)) / 2)


@same_mistake_as(mean_of_two_means)
def mean_of_two_means_after_the_first(chunk, count, mu, sigma):
    return merged(chunk, count, mu, sigma, mean=(mu + chunk.mean(axis=0)) / 2 if count else None)


@mistake("standardize", "parts-weighted-equally")
def mean_of_two_variances(chunk, count, mu, sigma):
    """The old variance and the chunk's count equally, whatever their numbers of rows.

    Should three new rows count as much as a thousand old ones?
    """
    variance = (sigma**2 + chunk.var(axis=0)) / 2 + between(chunk, count, mu)
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "gap-counted-twice")
def chunk_about_the_new_mean(chunk, count, mu, sigma):
    """The chunk's spread is measured from the new mean, so part of the gap is counted twice.

    The term for the gap is there already. From which mean does a spread *within* a part count?
    """
    _, total, centre, spread = standardize(chunk, count, mu, sigma)
    variance = spread**2 + len(chunk) / total * (chunk.mean(axis=0) - centre) ** 2
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "shares-swapped")
def moves_by_the_old_share(chunk, count, mu, sigma):
    """The mean moves towards the chunk's by the old rows' share, not by the chunk's.

    How far should a small chunk move the mean of many rows?
    """
    mean = mu + count / (count + len(chunk)) * (chunk.mean(axis=0) - mu)
    return merged(chunk, count, mu, sigma, mean=mean)


@mistake("standardize", "chunk-counted-as-one-row")
def moves_by_one_row(chunk, count, mu, sigma):
    """The mean moves as if the chunk were a single row.

    What share of all the rows does the chunk have?
    """
    mean = mu + (chunk.mean(axis=0) - mu) / (count + len(chunk))
    return merged(chunk, count, mu, sigma, mean=mean)


@mistake("standardize", "mean-moves-away")
def gap_reversed(chunk, count, mu, sigma):
    """The mean moves away from the chunk's mean, not towards it.

    The square hides a reversed subtraction from the variance, but not from the mean.
    """
    return merged(chunk, count, mu, sigma, mean=2 * mu - standardize(chunk, count, mu, sigma)[2])


@mistake("standardize", "between-term-missing")
def pooled_variance(chunk, count, mu, sigma):
    """The spread within the old rows and within the chunk is counted, but not the gap between them.

    Two constant parts with different values: is their spread together zero?
    """
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma))


@mistake("standardize", "between-term-missing")
def sample_variance_and_no_gap(chunk, count, mu, sigma):
    """The chunk's spread is the sample one, and the gap between the old rows and the chunk is not
    counted.

    What does the docstring divide by? And how many terms does the variance have?
    """
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma, ddof=1))


@mistake("standardize", "within-term-missing")
def chunk_as_a_point(chunk, count, mu, sigma):
    """The spread within the chunk is left out, as if all its rows lay at their mean.

    The variance has three terms. Which one describes the chunk alone?
    """
    variance = within(0 * chunk, count, sigma) + between(chunk, count, mu)
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "mean-updated-too-early")
def gap_from_the_new_mean(chunk, count, mu, sigma):
    """The gap between the two parts is measured from the new mean, not from the old one.

    What does `mu` hold by the time that the variance is worked out?
    """
    gap = between(chunk, count, standardize(chunk, count, mu, sigma)[2])
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma) + gap)


@mistake("standardize", "old-rows-not-recentred")
def deviations_added_on(chunk, count, mu, sigma):
    """The chunk's deviations are taken from the new mean, but the old rows' still from the old one.

    When the mean moves, do the earlier rows get nearer to it or farther?
    """
    _, total, centre, _ = standardize(chunk, count, mu, sigma)
    variance = (count * sigma**2 + ((chunk - centre) ** 2).sum(axis=0)) / total
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "count-updated-too-early")
def new_count_for_the_old_rows(chunk, count, mu, sigma):
    """The chunk is counted among the earlier rows as well, so those get too much weight.

    What does `count` hold by the time that the formulas use it?
    """
    Z, _, mu, sigma = standardize(chunk, count + len(chunk), mu, sigma)
    return Z, count + len(chunk), mu, sigma


@mistake("standardize", "count-updated-too-early")
def new_count_in_the_variance(chunk, count, mu, sigma):
    """In the variance, the chunk is counted among the earlier rows as well.

    What does `count` hold by the time that the variance is worked out?
    """
    variance = standardize(chunk, count + len(chunk), mu, sigma)[3] ** 2
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "between-term-too-large")
def denominator_not_squared(chunk, count, mu, sigma):
    """The term for the gap between the parts is too large, by a factor of the number of rows.

    Compare its denominator with the lesson's.
    """
    gap = between(chunk, count, mu) * (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma) + gap)


@mistake("standardize", "between-term-too-large")
def sample_variance_and_large_gap(chunk, count, mu, sigma):
    """The chunk's spread is the sample one, and the term for the gap between the parts is too
    large.

    Compare each denominator with the lesson's.
    """
    gap = between(chunk, count, mu) * (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma, ddof=1) + gap)


@mistake("standardize", "between-term-too-small")
def divided_once_more(chunk, count, mu, sigma):
    """The term for the gap between the parts is divided by the number of rows once too often.

    Is it inside a bracket that is divided again?
    """
    gap = between(chunk, count, mu) / (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma) + gap)


@mistake("standardize", "between-term-subtracted")
def gap_subtracted(chunk, count, mu, sigma):
    """The term for the gap between the parts is subtracted.

    Do two parts that lie far apart have more spread together, or less?
    """
    variance = within(chunk, count, sigma) - between(chunk, count, mu)
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "gap-not-squared")
def plain_gap(chunk, count, mu, sigma):
    """The gap between the two means goes into the variance without being squared.

    A variance is in squared units. Is each of its terms?
    """
    gap = count * len(chunk) / (count + len(chunk)) ** 2 * (chunk.mean(axis=0) - mu)
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma) + gap)


@mistake("standardize", "sigma-taken-as-variance")
def old_sigma_not_squared(chunk, count, mu, sigma):
    """The old `sigma` is used as if it were a variance.

    Only variances can be merged. What does it need on the way in?
    """
    return standardize(chunk, count, mu, np.sqrt(sigma))


@mistake("standardize", "sigma-taken-as-variance")
def chunk_deviation_not_squared(chunk, count, mu, sigma):
    """The chunk's standard deviation is used as if it were a variance.

    Only variances can be merged. Which of np.std and np.var do you call?
    """
    spread = (count * sigma**2 + len(chunk) * chunk.std(axis=0)) / (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=spread + between(chunk, count, mu))


@mistake("standardize", "deviations-averaged")
def average_of_two_sigmas(chunk, count, mu, sigma):
    """The new spread is a weighted average of the two standard deviations.

    Spreads do not merge as means do. What does the lesson's second formula work with?
    """
    spread = (count * sigma + len(chunk) * chunk.std(axis=0)) / (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=spread**2)


@mistake("standardize", "divided-by-variance")
def root_forgotten(chunk, count, mu, sigma):
    """The variance is returned, and divided by, where the standard deviation is asked for.

    The variance is in squared units. What brings it back to the units of the data?
    """
    return merged(chunk, count, mu, sigma, variance=standardize(chunk, count, mu, sigma)[3] ** 4)


@mistake("standardize", "sample-deviation")
def sample_variance_of_the_chunk(chunk, count, mu, sigma):
    """The chunk's spread is the sample one, where the population one is needed.

    The two differ in what they divide by. pandas and numpy have different defaults.
    """
    variance = within(chunk, count, sigma, ddof=1) + between(chunk, count, mu)
    return merged(chunk, count, mu, sigma, variance=variance)


@mistake("standardize", "sample-deviation")
def one_less_than_the_count(chunk, count, mu, sigma):
    """The squared deviations are divided by one less than the count.

    Which standard deviation does the docstring ask for?
    """
    _, total, _, spread = standardize(chunk, count, mu, sigma)
    return merged(chunk, count, mu, sigma, variance=spread**2 * total / max(total - 1, 1))


@mistake("standardize", "no-axis")
def whole_chunk(chunk, count, mu, sigma):
    """One mean and one variance are taken over the whole chunk, not one for each column.

    Which argument of np.mean and np.var makes them work column by column?
    """
    share, gap = len(chunk) / (count + len(chunk)), chunk.mean() - mu
    variance = (1 - share) * (sigma**2 + share * gap**2) + share * chunk.var()
    return merged(chunk, count, mu, sigma, mu + share * gap, variance)


@mistake("standardize", "no-axis")
def one_variance(chunk, count, mu, sigma):
    """One variance is taken over the whole chunk, not one for each column.

    Which argument of np.var makes it work column by column?
    """
    spread = (count * sigma**2 + len(chunk) * chunk.var()) / (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=spread + between(chunk, count, mu))


@mistake("standardize", "count-not-updated")
def old_count(chunk, count, mu, sigma):
    """`count` comes back as it came in, without this chunk's rows.

    Which variable holds the new total?
    """
    Z, _, mu, sigma = standardize(chunk, count, mu, sigma)
    return Z, count, mu, sigma


@mistake("standardize", "count-of-chunk-only")
def size_of_the_chunk(chunk, count, mu, sigma):
    """`count` is the size of this chunk, not of all the rows so far.

    Which variable holds the new total?
    """
    Z, _, mu, sigma = standardize(chunk, count, mu, sigma)
    return Z, len(chunk), mu, sigma


@mistake("standardize", "not-stable")
def totals_of_squares(chunk, count, mu, sigma):
    _, total, centre, _ = standardize(chunk, count, mu, sigma)
    mean_square = (count * (sigma**2 + mu**2) + (chunk**2).sum(axis=0)) / total
    return merged(chunk, count, mu, sigma, variance=mean_square - centre**2)


@mistake("standardize", "argument-changed")
def updates_the_callers_mean(chunk, count, mu, sigma):
    Z, total, mu[:], sigma = standardize(chunk, count, mu, sigma)
    return Z, total, mu, sigma


@mistake("standardize", "first-chunk-guessed")
def zero_means_taken_as_first(chunk, count, mu, sigma):
    """Earlier rows are forgotten when their means are all 0.

    Which argument tells you that there were no earlier rows?
    """
    return standardize(chunk, count * int(mu.any()), mu, sigma)


@mistake("standardize", "first-chunk-guessed")
def zero_spreads_taken_as_first(chunk, count, mu, sigma):
    """Earlier rows are forgotten when their spreads are all 0.

    Which argument tells you that there were no earlier rows?
    """
    return standardize(chunk, count * int(sigma.any()), mu, sigma)


@mistake("standardize", "one-row-leaves-spread")
def one_row_keeps_sigma(chunk, count, mu, sigma):
    """A chunk of one row leaves `sigma` as it was.

    One row has no spread of its own. But what if it lies far from the earlier rows?
    """
    return merged(chunk, count, mu, sigma, variance=sigma**2 if len(chunk) == 1 else None)


@mistake("standardize", "empty-start-counted")
def count_of_at_least_one(chunk, count, mu, sigma):
    """Before the first chunk, the zeros in `mu` and `sigma` are counted as a row.

    The new total is never 0. Does `count` need a guard?
    """
    return standardize(chunk, max(count, 1), mu, sigma)
