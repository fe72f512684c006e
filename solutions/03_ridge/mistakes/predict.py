import numpy as np

from autograder.authoring.api import mistake

from ..lesson import expand, predict
from ._arrays import by_feature, ones_first, spread_of, without_intercept


@mistake("predict", "new-rows-not-scaled")
def expanded_only(X, theta, mu, sigma, degree):
    """The rows are expanded but not scaled, and theta was learned on scaled ones.

    What are `mu` and `sigma` for?
    """
    return ones_first(expand(X, degree)) @ theta


@mistake("predict", "scaled-before-expanding")
def scales_first(X, theta, mu, sigma, degree):
    """The rows are scaled first and expanded afterwards. The training rows went the other way.

    How many entries do `mu` and `sigma` have, and which columns do they describe?
    """
    d = X.shape[1]
    return ones_first(expand((X - mu[:d]) / sigma[:d], degree)) @ theta


@mistake("predict", "scaled-with-own-statistics")
def own_statistics(X, theta, mu, sigma, degree):
    """The rows are scaled with their own mean and spread, not with the training rows'.

    Should a sample's prediction depend on which other samples you ask about?
    """
    powers = expand(X, degree)
    return predict(X, theta, powers.mean(axis=0), spread_of(powers), degree)


@mistake("predict", "columns-by-feature")
def another_order(X, theta, mu, sigma, degree):
    """The powers are laid out feature by feature, so they meet the wrong entries of theta.

    In which order does `expand` put them? Could you simply call it?
    """
    return ones_first((by_feature(X, degree) - mu) / sigma) @ theta


@mistake("predict", "bias-left-out")
def no_intercept(X, theta, mu, sigma, degree):
    """The intercept is left out of the predictions.

    What should the model predict where every scaled feature is zero?
    """
    return predict(X, without_intercept(theta), mu, sigma, degree)


@mistake("predict", "ones-column-last")
def ones_at_the_end(X, theta, mu, sigma, degree):
    """The column of ones is put last, but theta has its intercept first.

    Each column must meet its own entry of theta.
    """
    return predict(X, np.roll(theta, 1), mu, sigma, degree)


@mistake("predict", "ones-column-last")
def ones_last_and_columns_by_feature(X, theta, mu, sigma, degree):
    """The column of ones is put last, and the powers are grouped by feature.

    Each column must meet its own entry of theta.
    """
    return ones_first((by_feature(X, degree) - mu) / sigma) @ np.roll(theta, 1)


@mistake("predict", "missing-brackets")
def scaling_precedence(X, theta, mu, sigma, degree):
    """Only `mu` is divided by `sigma`, and the rows themselves are not.

    Python divides before it subtracts. Where are brackets needed?
    """
    return ones_first(expand(X, degree) - mu / sigma) @ theta


@mistake("predict", "scaling-undone")
def unscales(X, theta, mu, sigma, degree):
    """The scaling is applied backwards, as if to turn scaled rows into raw ones.

    Which kind of row is X, and which kind does theta expect?
    """
    return ones_first(expand(X, degree) * sigma + mu) @ theta


@mistake("predict", "shape-mismatch")
def not_expanded(X, theta, mu, sigma, degree):
    return ones_first((X - mu) / sigma) @ theta


@mistake("predict", "not-centred")
def weights_in_raw_units(X, theta, mu, sigma, degree):
    """The rows are in effect divided by `sigma`, but `mu` is never taken away.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict(X, theta, 0, sigma, degree)


@mistake("predict", "not-scaled")
def only_centred(X, theta, mu, sigma, degree):
    """The rows are centred, but never divided by `sigma`.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict(X, theta, mu, 1, degree)


@mistake("predict", "shift-not-scaled")
def intercept_shifted_by_raw_means(X, theta, mu, sigma, degree):
    """The rows are divided by `sigma`, but the `mu` that is taken away is not.

    If you fold the scaling into theta, which weights does the intercept's shift need?
    """
    return predict(X, theta, mu * sigma, sigma, degree)


@mistake("predict", "scores-clipped")
def scores_held_to_three(X, theta, mu, sigma, degree):
    """The scaled rows are cut off at 3 standard deviations.

    Scale new rows exactly as the training rows were scaled.
    """
    return ones_first(np.clip((expand(X, degree) - mu) / sigma, -3, 3)) @ theta


@mistake("predict", "small-spread-raised")
def divides_by_at_least_one(X, theta, mu, sigma, degree):
    """A `sigma` below 1 is raised to 1.

    sigma is never 0. Does it need a guard?
    """
    return predict(X, theta, mu, np.maximum(sigma, 1), degree)
