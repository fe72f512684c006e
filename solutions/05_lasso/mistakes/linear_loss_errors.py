"""The smooth part of the loss."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss


def with_smooth_part(X, y, w, b, lam, measure):
    _, dw, db = linear_loss(X, y, w, b, lam)
    return measure(X @ w + b - y) + lam * abs(w).sum(), dw, db


@mistake("linear_loss", "half-missing")
def half_missing(X, y, w, b, lam):
    """The smooth part of `loss` is the whole mean squared error, not half of it.

    This lesson's convention differs from the first lesson's. Look at S again.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.mean(error**2))


@mistake("linear_loss", "halved-twice")
def halved_twice(X, y, w, b, lam):
    """The smooth part of `loss` is a quarter of the mean squared error.

    Count the places where you halve it.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.mean(error**2) / 4)


@mistake("linear_loss", "half-times-m")
def half_times_m(X, y, w, b, lam):
    """The squared errors in `loss` are multiplied by m, where they should be divided by it.

    Python reads 1 / 2 * m from left to right.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: 1 / 2 * len(y) * np.sum(error**2))


@mistake("linear_loss", "loss-not-averaged")
def loss_not_averaged(X, y, w, b, lam):
    """The squared errors in `loss` are added up, but not averaged over the rows.

    Should twice as many patients mean twice the loss?
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.sum(error**2) / 2)


@same_mistake_as(loss_not_averaged)
def plain_sum_of_squares(X, y, w, b, lam):
    return with_smooth_part(X, y, w, b, lam, lambda error: np.sum(error**2))


@mistake("linear_loss", "loss-averaged-twice")
def loss_averaged_twice(X, y, w, b, lam):
    """The squared errors in `loss` are divided by the number of rows twice.

    np.mean has already divided by m.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.mean(error**2) / (2 * len(y)))


@mistake("linear_loss", "summed-then-squared")
def summed_then_squared(X, y, w, b, lam):
    """The errors in `loss` are added up before they are squared, so opposite errors cancel.

    Which must come first?
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: error.sum() ** 2 / (2 * len(y)))


@same_mistake_as(summed_then_squared)
def averaged_then_squared(X, y, w, b, lam):
    return with_smooth_part(X, y, w, b, lam, lambda error: error.mean() ** 2 / 2)


@mistake("linear_loss", "norm-not-squared")
def norm_not_squared(X, y, w, b, lam):
    """The smooth part of `loss` uses the length of the errors, not its square.

    np.linalg.norm takes a square root.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.linalg.norm(error) / (2 * len(y)))


@mistake("linear_loss", "root-of-errors")
def root_of_errors(X, y, w, b, lam):
    """The smooth part of `loss` is built on the root of the mean squared error.

    S has no square root.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.sqrt(np.mean(error**2)) / 2)


@same_mistake_as(root_of_errors)
def root_of_smooth_part(X, y, w, b, lam):
    return with_smooth_part(X, y, w, b, lam, lambda error: np.sqrt(np.mean(error**2) / 2))


@mistake("linear_loss", "errors-not-squared")
def errors_not_squared(X, y, w, b, lam):
    """The errors in `loss` are never squared, so opposite errors cancel.

    Can a right loss be negative?
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: error.mean() / 2)


@mistake("linear_loss", "one-row-fewer")
def one_row_fewer(X, y, w, b, lam):
    """The average divides by m - 1, not by m.

    That correction belongs to a sample variance, not to a mean.
    """
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    ratio = len(y) / max(len(y) - 1, 1)
    return smooth * ratio + lam * abs(w).sum(), dw * ratio, db * ratio


@mistake("linear_loss", "absolute-errors")
def absolute_errors(X, y, w, b, lam):
    """The smooth part of `loss` uses the absolute errors, not their squares.

    The lasso takes absolute values of the weights only.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: abs(error).mean() / 2)


@same_mistake_as(absolute_errors)
def mean_absolute_error(X, y, w, b, lam):
    return with_smooth_part(X, y, w, b, lam, lambda error: abs(error).mean())


@mistake("linear_loss", "averaged-over-features")
def averaged_over_features(X, y, w, b, lam):
    """The average divides by the number of features, not the number of rows.

    Which entry of X.shape counts the rows?
    """
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    ratio = X.shape[0] / X.shape[1]
    return smooth * ratio + lam * abs(w).sum(), dw * ratio, db * ratio


@mistake("linear_loss", "bias-left-out")
def bias_left_out(X, y, w, b, lam):
    """The errors are those of predictions without the bias.

    Where does b enter the model?
    """
    return linear_loss(X, y, w, 0, lam)


@mistake("linear_loss", "flat-broadcast")
def flat_targets(X, y, w, b, lam):
    error = X @ w + b - y.ravel()
    loss = np.mean(error**2) / 2 + lam * abs(w).sum()
    return loss, X.T @ error / len(y), error.mean()


@mistake("linear_loss", "elementwise-product")
def star_for_product(X, y, w, b, lam):
    error = X * w + b - y
    return np.mean(error**2) / 2 + lam * abs(w).sum(), X.T @ error / len(y), error.mean()


@mistake("linear_loss", "variance-of-errors")
def variance_of_errors(X, y, w, b, lam):
    """The smooth part of `loss` uses the variance of the errors, so their mean goes free.

    If every prediction is 5 too high, should the loss be 0?
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: error.var() / 2)


@same_mistake_as(variance_of_errors)
def whole_variance_of_errors(X, y, w, b, lam):
    return with_smooth_part(X, y, w, b, lam, np.var)


@mistake("linear_loss", "bias-per-column")
def bias_per_feature(X, y, w, b, lam):
    """The errors are those of predictions with the bias added once for each feature.

    It belongs outside the sum.
    """
    return linear_loss(X, y, w, b * len(w), lam)


@mistake("linear_loss", "cross-term-halved")
def cross_term_halved(X, y, w, b, lam):
    """The square in `loss` is multiplied out with only half of its cross term.

    Expand (p - y) squared again, or square the errors directly.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss + np.mean((X @ w + b) * y) / 2, dw, db


@mistake("linear_loss", "averaged-over-entries")
def averaged_over_entries(X, y, w, b, lam):
    """The average divides by the number of entries of X, not by its number of rows.

    X.size counts rows times columns.
    """
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    return smooth / len(w) + lam * abs(w).sum(), dw / len(w), db / len(w)


@mistake("linear_loss", "longer-side-for-rows")
def longer_side_for_rows(X, y, w, b, lam):
    """When X has more columns than rows, the average divides by the number of columns.

    The rows are not always the longer side.
    """
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    ratio = len(X) / max(X.shape)
    return smooth * ratio + lam * abs(w).sum(), dw * ratio, db * ratio


@mistake("linear_loss", "median-of-errors")
def median_of_errors(X, y, w, b, lam):
    """The smooth part of `loss` takes the median of the squared errors, not their mean.

    Only the scaling is robust in this lesson.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.median(error**2) / 2)
