import numpy as np

from autograder.authoring.api import mistake

from ..lesson import predict


@mistake("predict", "bias-left-out")
def no_bias(X, params):
    """The bias is left out of the predictions.

    What should the model predict for a row whose features are all zero?
    """
    return X @ params["w"]


@mistake("predict", "bias-inside-product")
def bias_added_to_weights(X, params):
    """The bias is added to the weights before the product, not to its result.

    Check your brackets.
    """
    return X @ (params["w"] + params["b"])


@mistake("predict", "scaled-with-own-statistics")
def rescales(X, params):
    """The rows are standardized with their own statistics first. This function gets them ready
    to use, and a row's prediction must not depend on the other rows.

    What would happen to a single new row?
    """
    spread = X.std(axis=0)
    return predict((X - X.mean(axis=0)) / np.where(spread == 0, 1, spread), params)


@mistake("predict", "elementwise-product")
def star_in_predict(X, params):
    return X * params["w"] + params["b"]


notebook_weights = np.ones((10, 1))


@mistake("predict", "global-read")
def notebook_variable(X, params):
    return X @ notebook_weights + params["b"]
