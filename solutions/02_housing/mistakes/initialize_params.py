import numpy as np

from autograder.authoring.api import mistake


@mistake("initialize_params", "flat-vector")
def flat_zeros(dims):
    return np.zeros(dims)


@mistake("initialize_params", "row-not-column")
def row_of_zeros(dims):
    """`theta` is a row, of shape (1, dims), where a column is asked for.

    A shape gives the number of rows first.
    """
    return np.zeros((1, dims))


@mistake("initialize_params", "intercept-counted-twice")
def one_extra(dims):
    """`theta` has one entry too many.

    Does `dims` already count the column of ones?
    """
    return np.zeros((dims + 1, 1))


@mistake("initialize_params", "ones-start")
def ones(dims):
    """`theta` starts as ones, but it should start as zeros.

    Which numpy function fills an array with zeros?
    """
    return np.ones((dims, 1))


@mistake("initialize_params", "not-zeros")
def random_theta(dims):
    return np.random.rand(dims, 1)
