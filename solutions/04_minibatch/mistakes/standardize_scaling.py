"""How the chunk is scaled with the merged statistics."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import standardize
from ._arrays import scaled_by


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


@mistake("standardize", "constant-sigma-replaced")
def guard_returned(chunk, count, mu, sigma):
    Z, total, mu, sigma = standardize(chunk, count, mu, sigma)
    return Z, total, mu, np.where(sigma == 0, 1.0, sigma)


@mistake("standardize", "integer-array")
def into_integers(chunk, count, mu, sigma):
    Z = np.zeros_like(chunk)
    Z[:], total, mu, sigma = standardize(chunk, count, mu, sigma)
    return Z, total, mu, sigma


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


@same_mistake_as(compares_the_ends)
def compares_the_chunks_ends(chunk, count, mu, sigma):
    Z, *statistics = standardize(chunk, count, mu, sigma)
    return Z * (chunk[0] != chunk[-1]), *statistics


@mistake("standardize", "flags-not-scaled")
def skips_flags(chunk, count, mu, sigma):
    """A column of zeros and ones is left unscaled.

    Does the docstring make an exception for it?
    """
    Z, total, centre, spread = standardize(chunk, count, mu, sigma)
    return np.where(np.isin(chunk, [0, 1]).all(axis=0), chunk, Z), total, centre, spread
