import numpy as np

from autograder.authoring.api import mistake


@mistake("initialize_params", "flat-vector")
def flat_zeros(dims):
    return np.zeros(dims), 0


@mistake("initialize_params", "row-not-column")
def row_of_zeros(dims):
    """`w` is a row, of shape (1, dims), where a column is asked for.

    A shape gives the number of rows first.
    """
    return np.zeros((1, dims)), 0


@mistake("initialize_params", "bias-for-each-feature")
def many_biases(dims):
    """`b` holds a zero for each feature, but the model has a single bias.

    How many numbers are added to each prediction?
    """
    return np.zeros((dims, 1)), np.zeros((dims, 1))


@mistake("initialize_params", "ones-start")
def ones(dims):
    """`w` starts as ones, but it should start as zeros.

    Which numpy function fills an array with zeros?
    """
    return np.ones((dims, 1)), 0


@mistake("initialize_params", "not-zeros")
def random_weights(dims):
    return np.random.randn(dims, 1) * 0.01, 0


@mistake("initialize_params", "not-zeros")
def uninitialised(dims):
    return np.empty((dims, 1)), 0


@mistake("initialize_params", "hard-coded-size")
def ten_weights(dims):
    return np.zeros((10, 1)), 0
