import numpy as np

from autograder.authoring.api import mistake

from ..lesson import standardize


def scaled_by(rows, mu, sigma):
    return (rows - mu) / np.where(sigma == 0, 1.0, sigma)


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


@mistake("standardize", "parts-weighted-equally")
def mean_of_two_means_after_the_first(chunk, count, mu, sigma):
    """The new mean lies halfway between the old one and the chunk's, whatever their sizes.

    Should three new rows count as much as a thousand old ones?
    """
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


@mistake("standardize", "scaled-with-own-statistics")
def z_from_the_chunk(chunk, count, mu, sigma):
    """`Z` is scaled with the chunk's own statistics, not with those of all the rows so far.

    Which mean and spread does the docstring name for it?
    """
    Z = scaled_by(chunk, chunk.mean(axis=0), chunk.std(axis=0))
    return Z, *standardize(chunk, count, mu, sigma)[1:]


@mistake("standardize", "scaled-with-old-statistics")
def z_before_merging(chunk, count, mu, sigma):
    """`Z` is scaled with the statistics from before this chunk.

    What would that do to the first chunk? Which comes first: merging, or scaling?
    """
    return scaled_by(chunk, mu, sigma), *standardize(chunk, count, mu, sigma)[1:]


@mistake("standardize", "scaled-with-old-statistics")
def z_about_the_old_mean(chunk, count, mu, sigma):
    """`Z` is centred on the mean from before this chunk.

    Which variable holds the new mean?
    """
    _, total, centre, spread = standardize(chunk, count, mu, sigma)
    return scaled_by(chunk, mu, spread), total, centre, spread


@mistake("standardize", "missing-brackets")
def precedence(chunk, count, mu, sigma):
    """Only the mean is divided by the spread, and the chunk itself is not.

    Python divides before it subtracts. Where are brackets needed?
    """
    _, total, mu, sigma = standardize(chunk, count, mu, sigma)
    return chunk + scaled_by(0, mu, sigma), total, mu, sigma


@mistake("standardize", "constant-column-nan")
def no_guard(chunk, count, mu, sigma):
    """A constant column comes out as NaN, because its spread is zero and is divided by.

    What could you divide that column by instead, without changing the sigma that you return?
    """
    _, total, mu, sigma = standardize(chunk, count, mu, sigma)
    return (chunk - mu) / sigma, total, mu, sigma


@mistake("standardize", "constant-in-chunk-only")
def erases_too_much(chunk, count, mu, sigma):
    """A column becomes zeros whenever it is constant in this chunk, even if earlier rows differ.

    In a chunk of one row, every column is constant. Which spread tells you about all the rows?
    """
    Z, *statistics = standardize(chunk, count, mu, sigma)
    return Z * (chunk.std(axis=0) > 0), *statistics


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


@mistake("standardize", "constant-sigma-replaced")
def guard_returned(chunk, count, mu, sigma):
    Z, total, mu, sigma = standardize(chunk, count, mu, sigma)
    return Z, total, mu, np.where(sigma == 0, 1.0, sigma)


@mistake("standardize", "not-stable")
def totals_of_squares(chunk, count, mu, sigma):
    _, total, centre, _ = standardize(chunk, count, mu, sigma)
    mean_square = (count * (sigma**2 + mu**2) + (chunk**2).sum(axis=0)) / total
    return merged(chunk, count, mu, sigma, variance=mean_square - centre**2)


@mistake("standardize", "argument-changed")
def updates_the_callers_mean(chunk, count, mu, sigma):
    Z, total, mu[:], sigma = standardize(chunk, count, mu, sigma)
    return Z, total, mu, sigma


@mistake("standardize", "integer-array")
def into_integers(chunk, count, mu, sigma):
    Z = np.zeros_like(chunk)
    Z[:], total, mu, sigma = standardize(chunk, count, mu, sigma)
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


@mistake("standardize", "scores-clipped")
def scores_held_to_three(chunk, count, mu, sigma):
    """`Z` is cut off at 3 standard deviations.

    Does the docstring treat outliers differently?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return np.clip(Z, -3, 3), total, centre, spread


@mistake("standardize", "one-constant-column-stops-all")
def guard_for_the_whole_chunk(chunk, count, mu, sigma):
    """If one column is constant, no column of `Z` is divided by its spread.

    Should the test be made once, or for each column?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return Z if spread.all() else chunk - centre, total, centre, spread


@mistake("standardize", "small-spread-raised")
def divides_by_at_least_one(chunk, count, mu, sigma):
    """A column whose spread is below 1 is divided by 1 instead.

    Which single value of the spread needs a guard?
    """
    _Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return (chunk - centre) / np.maximum(spread, 1), total, centre, spread


@mistake("standardize", "constant-column-kept")
def constant_left_alone(chunk, count, mu, sigma):
    """A constant column keeps its values in `Z`, where it should become zeros.

    Even with nothing to divide by, which other step applies to it?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return np.where(spread == 0, chunk, Z), total, centre, spread


@mistake("standardize", "constant-by-ends")
def compares_the_ends(chunk, count, mu, sigma):
    """A column is taken for constant when its first and last entries are equal.

    What about the rows in between?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return (
        Z * ((chunk[0] != chunk[-1]) | (sigma > 0) | (count > 0) & (chunk[0] != mu)),
        total,
        centre,
        spread,
    )


@mistake("standardize", "flags-not-scaled")
def skips_flags(chunk, count, mu, sigma):
    """A column of zeros and ones is left unscaled.

    Does the docstring make an exception for it?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return np.where(np.isin(chunk, [0, 1]).all(axis=0), chunk, Z), total, centre, spread


@mistake("standardize", "between-term-too-large")
def sample_variance_and_large_gap(chunk, count, mu, sigma):
    """The chunk's spread is the sample one, and the term for the gap between the parts is too
    large.

    Compare each denominator with the lesson's.
    """
    gap = between(chunk, count, mu) * (count + len(chunk))
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma, ddof=1) + gap)


@mistake("standardize", "between-term-missing")
def sample_variance_and_no_gap(chunk, count, mu, sigma):
    """The chunk's spread is the sample one, and the gap between the old rows and the chunk is not
    counted.

    What does the docstring divide by? And how many terms does the variance have?
    """
    return merged(chunk, count, mu, sigma, variance=within(chunk, count, sigma, ddof=1))


@mistake("standardize", "empty-start-counted")
def count_of_at_least_one(chunk, count, mu, sigma):
    """Before the first chunk, the zeros in `mu` and `sigma` are counted as a row.

    The new total is never 0. Does `count` need a guard?
    """
    return standardize(chunk, max(count, 1), mu, sigma)


@mistake("standardize", "constant-by-ends")
def compares_the_chunks_ends(chunk, count, mu, sigma):
    """A column is taken for constant when its first and last entries are equal.

    What about the rows in between?
    """
    Z, *statistics = standardize(chunk, count, mu, sigma)
    return Z * (chunk[0] != chunk[-1]), *statistics
