import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params


@mistake("initialize_params", "intercept-starts-at-zero")
def all_zeros(dims, y):
    """The intercept starts at zero, as in the last lesson.

    What is `y` for?
    """
    return np.zeros((dims, 1))


@mistake("initialize_params", "mean-everywhere")
def all_means(dims, y):
    """Every entry starts at the mean target, not just the intercept.

    With one index, `theta[0]` is the first row. What is `theta[:, 0]`?
    """
    return np.full((dims, 1), y.mean())


@mistake("initialize_params", "intercept-last")
def mean_at_the_end(dims, y):
    """The mean is in the last entry, but the intercept comes first.

    Where is the column of ones in A?
    """
    return initialize_params(dims, y)[::-1]


@mistake("initialize_params", "intercept-in-second-place")
def counts_from_one(dims, y):
    """The mean is in the second entry, but the intercept comes first.

    What is the index of the first entry?
    """
    theta = np.zeros((dims, 1))
    theta[1] = y.mean()
    return theta


@mistake("initialize_params", "intercept-counted-twice")
def one_extra(dims, y):
    """`theta` has one entry too many.

    Does `dims` already count the column of ones?
    """
    return initialize_params(dims + 1, y)


@mistake("initialize_params", "median-for-mean")
def median(dims, y):
    """The intercept starts at the median target, not the mean.

    Which constant guess has the least squared error?
    """
    return initialize_params(dims, np.median(y))


@mistake("initialize_params", "ones-start")
def weights_of_one(dims, y):
    """The weights start as ones, but they should start as zeros.

    Which numpy function fills an array with zeros?
    """
    return np.vstack([[y.mean()], np.ones((dims - 1, 1))])


@mistake("initialize_params", "integer-array")
def type_of_y(dims, y):
    theta = np.zeros((dims, 1), dtype=y.dtype)
    theta[0] = y.mean()
    return theta


@mistake("initialize_params", "flat-vector")
def flat_start(dims, y):
    return initialize_params(dims, y).ravel()


@mistake("initialize_params", "first-target-for-mean")
def first_target(dims, y):
    """The intercept starts at the first target, not at the mean of all of them.

    y is a column. Along which axis do you average?
    """
    return initialize_params(dims, y[:1])


@mistake("initialize_params", "distinct-targets-only")
def mean_of_a_set(dims, y):
    """Targets that occur more than once are counted once.

    What does a set, or np.unique, do to the mean?
    """
    return initialize_params(dims, np.unique(y))


@mistake("initialize_params", "sum-not-mean")
def sum_of_targets(dims, y):
    """The intercept starts at the sum of the targets, not at their mean.

    What is the sum still to be divided by?
    """
    return initialize_params(dims, y * len(y))


@mistake("initialize_params", "midrange-for-mean")
def middle_of_the_range(dims, y):
    """The intercept starts halfway between the smallest and the largest target.

    Which centre does the docstring ask for?
    """
    return initialize_params(dims, (y.min() + y.max()) / 2)
