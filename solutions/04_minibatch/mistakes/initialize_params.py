import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params


@mistake("initialize_params", "flat-vector")
def flat_zeros(dims):
    return np.zeros(dims), np.zeros(dims)


@mistake("initialize_params", "row-not-column")
def rows_of_zeros(dims):
    """Both are rows, of shape (1, dims), where columns are asked for.

    A shape gives the number of rows first.
    """
    return np.zeros((1, dims)), np.zeros((1, dims))


@mistake("initialize_params", "one-velocity")
def velocity_is_a_number(dims):
    """`velocity` is one number, but each parameter needs a velocity of its own.

    What shape do the gradients have that will be added to it?
    """
    return np.zeros((dims, 1)), 0.0


@mistake("initialize_params", "intercept-counted-twice")
def one_extra(dims):
    """Both columns have one entry too many.

    Does `dims` already count every column of A?
    """
    return initialize_params(dims + 1)


@mistake("initialize_params", "ones-start")
def already_moving(dims):
    """`velocity` starts as ones, but the ball should start at rest.

    Which numpy function fills an array with zeros?
    """
    return np.zeros((dims, 1)), np.ones((dims, 1))


@mistake("initialize_params", "not-zeros")
def random_theta(dims):
    return np.random.rand(dims, 1), np.zeros((dims, 1))
