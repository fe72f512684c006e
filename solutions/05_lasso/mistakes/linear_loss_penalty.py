"""The penalty in the loss."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss


def with_penalty(X, y, w, b, penalty):
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    return smooth + penalty, dw, db


@mistake("linear_loss", "penalty-missing")
def penalty_missing(X, y, w, b, lam):
    """`loss` is the smooth part alone, without the penalty.

    Only the derivatives leave the penalty out.
    """
    return with_penalty(X, y, w, b, 0)


@mistake("linear_loss", "bias-penalised")
def bias_penalised(X, y, w, b, lam):
    """`loss` charges for the bias as well as for the weights.

    Adding 100 to every target should not change which features are chosen.
    """
    return with_penalty(X, y, w, b, lam * (abs(w).sum() + abs(b)))


@mistake("linear_loss", "first-weight-spared")
def first_weight_spared(X, y, w, b, lam):
    """The penalty in `loss` leaves out the first weight.

    Here the bias is b, not an entry of w, so every weight pays.
    """
    return with_penalty(X, y, w, b, lam * abs(w[1:]).sum())


@mistake("linear_loss", "signed-penalty")
def signed_penalty(X, y, w, b, lam):
    """The penalty in `loss` adds up the weights with their signs, so a negative weight earns a
    reward.

    What should a weight of -3 cost?
    """
    return with_penalty(X, y, w, b, lam * w.sum())


@mistake("linear_loss", "absolute-of-sum")
def absolute_of_sum(X, y, w, b, lam):
    """The penalty in `loss` adds the weights up before dropping the sign, so opposite weights
    cancel.

    Which must come first, the sum or the absolute value?
    """
    return with_penalty(X, y, w, b, lam * abs(w.sum()))


@mistake("linear_loss", "squared-penalty")
def squared_penalty(X, y, w, b, lam):
    """The penalty in `loss` squares the weights. That is ridge, which has no corner.

    What does the lasso do to each weight before adding up?
    """
    return with_penalty(X, y, w, b, lam * np.sum(w**2))


@same_mistake_as(squared_penalty)
def half_squared_penalty(X, y, w, b, lam):
    return with_penalty(X, y, w, b, lam * np.sum(w**2) / 2)


@mistake("linear_loss", "euclidean-penalty")
def euclidean_penalty(X, y, w, b, lam):
    """The penalty in `loss` is the Euclidean length of w, not the sum of the absolute values.

    Which norm does np.linalg.norm give unless told otherwise?
    """
    return with_penalty(X, y, w, b, lam * np.linalg.norm(w))


@mistake("linear_loss", "largest-weight-penalised")
def largest_weight_penalised(X, y, w, b, lam):
    """The penalty in `loss` charges only for the largest weight.

    Every weight pays. For a row vector, np.linalg.norm(..., 1) is a maximum, not a sum.
    """
    return with_penalty(X, y, w, b, lam * abs(w).max())


@mistake("linear_loss", "weights-counted")
def weights_counted(X, y, w, b, lam):
    """The penalty in `loss` counts the weights that are not zero, whatever their size.

    A larger weight should cost more.
    """
    return with_penalty(X, y, w, b, lam * np.count_nonzero(w))


@mistake("linear_loss", "penalty-averaged")
def penalty_averaged(X, y, w, b, lam):
    """The penalty in `loss` is the mean of the absolute weights, not their sum.

    Should a new feature with no weight make the others cheaper?
    """
    return with_penalty(X, y, w, b, lam * abs(w).mean())


@mistake("linear_loss", "penalty-over-rows")
def penalty_over_rows(X, y, w, b, lam):
    """The penalty in `loss` is divided by the number of rows, or by twice that, like the errors.

    Which of the two terms of L is an average?
    """
    return with_penalty(X, y, w, b, lam * abs(w).sum() / len(y))


@same_mistake_as(penalty_over_rows)
def penalty_over_twice_the_rows(X, y, w, b, lam):
    return with_penalty(X, y, w, b, lam * abs(w).sum() / (2 * len(y)))


@mistake("linear_loss", "penalty-times-rows")
def penalty_times_rows(X, y, w, b, lam):
    """The penalty in `loss` is multiplied by the number of rows.

    It is paid once, not once for each row.
    """
    return with_penalty(X, y, w, b, lam * abs(w).sum() * len(y))


@mistake("linear_loss", "penalty-halved")
def penalty_halved(X, y, w, b, lam):
    """The penalty in `loss` is half of what it should be.

    The half is there to cancel the 2 from a square. Does the penalty have one?
    """
    return with_penalty(X, y, w, b, lam * abs(w).sum() / 2)


@mistake("linear_loss", "lam-ignored")
def lam_ignored(X, y, w, b, lam):
    """The penalty in `loss` is not multiplied by lam.

    What should the penalty be when lam is 0?
    """
    return with_penalty(X, y, w, b, abs(w).sum())


@mistake("linear_loss", "penalty-not-summed")
def penalty_not_summed(X, y, w, b, lam):
    """`loss` has one entry for each weight, because the penalty is never added up.

    The loss is a single number.
    """
    return with_penalty(X, y, w, b, lam * abs(w))


@mistake("linear_loss", "half-missing-and-penalty-wrong")
def whole_error_squared_penalty(X, y, w, b, lam):
    """`loss` has two faults: its smooth part is not halved, and its penalty is not the sum of the
    absolute weights.

    Compare each of the two terms with the docstring.
    """
    return with_penalty(X, y, w, b, np.mean((X @ w + b - y) ** 2) / 2 + lam * np.sum(w**2))


@same_mistake_as(whole_error_squared_penalty)
def whole_error_signed_penalty(X, y, w, b, lam):
    return with_penalty(X, y, w, b, np.mean((X @ w + b - y) ** 2) / 2 + lam * w.sum())


@mistake("linear_loss", "negative-weights-free")
def negative_weights_free(X, y, w, b, lam):
    """The penalty in `loss` charges only for the positive weights.

    What should a weight of -3 cost?
    """
    return with_penalty(X, y, w, b, lam * np.maximum(w, 0).sum())
