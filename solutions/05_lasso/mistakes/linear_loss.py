import numpy as np

from autograder.authoring.api import mistake

from ..lesson import (
    linear_loss,
)


def with_penalty(X, y, w, b, penalty):
    smooth, dw, db = linear_loss(X, y, w, b, 0)
    return smooth + penalty, dw, db


def with_smooth_part(X, y, w, b, lam, measure):
    _, dw, db = linear_loss(X, y, w, b, lam)
    return measure(X @ w + b - y) + lam * abs(w).sum(), dw, db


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


@mistake("linear_loss", "squared-penalty")
def half_squared_penalty(X, y, w, b, lam):
    """The penalty in `loss` squares the weights. That is ridge, which has no corner.

    What does the lasso do to each weight before adding up?
    """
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


@mistake("linear_loss", "penalty-over-rows")
def penalty_over_twice_the_rows(X, y, w, b, lam):
    """The penalty in `loss` is divided by the number of rows, or by twice that, like the errors.

    Which of the two terms of L is an average?
    """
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


@mistake("linear_loss", "loss-not-averaged")
def plain_sum_of_squares(X, y, w, b, lam):
    """The squared errors in `loss` are added up, but not averaged over the rows.

    Should twice as many patients mean twice the loss?
    """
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


@mistake("linear_loss", "summed-then-squared")
def averaged_then_squared(X, y, w, b, lam):
    """The errors in `loss` are added up before they are squared, so opposite errors cancel.

    Which must come first?
    """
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


@mistake("linear_loss", "root-of-errors")
def root_of_smooth_part(X, y, w, b, lam):
    """The smooth part of `loss` is built on the root of the mean squared error.

    S has no square root.
    """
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


@mistake("linear_loss", "half-missing-and-penalty-wrong")
def whole_error_squared_penalty(X, y, w, b, lam):
    """`loss` has two faults: its smooth part is not halved, and its penalty is not the sum of the
    absolute weights.

    Compare each of the two terms with the docstring.
    """
    return with_penalty(X, y, w, b, np.mean((X @ w + b - y) ** 2) / 2 + lam * np.sum(w**2))


@mistake("linear_loss", "half-missing-and-penalty-wrong")
def whole_error_signed_penalty(X, y, w, b, lam):
    """`loss` has two faults: its smooth part is not halved, and its penalty is not the sum of the
    absolute weights.

    Compare each of the two terms with the docstring.
    """
    return with_penalty(X, y, w, b, np.mean((X @ w + b - y) ** 2) / 2 + lam * w.sum())


@mistake("linear_loss", "absolute-errors")
def absolute_errors(X, y, w, b, lam):
    """The smooth part of `loss` uses the absolute errors, not their squares.

    The lasso takes absolute values of the weights only.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: abs(error).mean() / 2)


@mistake("linear_loss", "absolute-errors")
def mean_absolute_error(X, y, w, b, lam):
    """The smooth part of `loss` uses the absolute errors, not their squares.

    The lasso takes absolute values of the weights only.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: abs(error).mean())


@mistake("linear_loss", "penalty-in-gradient")
def penalty_in_gradient(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * np.sign(w), db


@mistake("linear_loss", "penalty-in-gradient")
def penalty_in_gradient_over_rows(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * np.sign(w) / len(y), db


@mistake("linear_loss", "penalty-in-gradient")
def lam_in_gradient(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam, db


@mistake("linear_loss", "penalty-in-gradient")
def ridge_in_gradient(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * w, db


@mistake("linear_loss", "penalty-in-gradient")
def twice_ridge_in_gradient(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + 2 * lam * w, db


@mistake("linear_loss", "penalty-in-db")
def penalty_in_db(X, y, w, b, lam):
    """`db` includes a slope for a penalty on the bias.

    The bias goes free, and the derivatives are those of the smooth part.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw, db + lam * np.sign(b)


@mistake("linear_loss", "gradient-doubled")
def gradient_doubled(X, y, w, b, lam):
    """The gradient is twice the derivative of the smooth part. Against it the penalty is too weak,
    so descent ends in the wrong place.

    What becomes of the half in S when you differentiate the square?
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, 2 * dw, 2 * db


@mistake("linear_loss", "gradient-halved")
def gradient_halved(X, y, w, b, lam):
    """The gradient is half of the derivative of the smooth part. Against it the penalty is too
    strong, so descent ends in the wrong place.

    What does differentiating a square bring down?
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw / 2, db / 2


@mistake("linear_loss", "gradient-not-averaged")
def gradient_not_averaged(X, y, w, b, lam):
    """A derivative is summed over the rows, but not divided by their number.

    S is an average, and so is each of its derivatives.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw * len(y), db * len(y)


@mistake("linear_loss", "gradient-averaged-twice")
def gradient_averaged_twice(X, y, w, b, lam):
    """A derivative is divided by the number of rows twice.

    np.mean has already divided by m.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw / len(y), db / len(y)


@mistake("linear_loss", "residual-reversed")
def residual_reversed(X, y, w, b, lam):
    """A derivative has the wrong sign, so it points downhill.

    Is your error the prediction minus the target, or the other way round?
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, -dw, -db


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


@mistake("linear_loss", "dw-summed")
def dw_summed(X, y, w, b, lam):
    """`dw` is added up over the features too, into one number.

    Each weight has a derivative of its own.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw.sum(), db


@mistake("linear_loss", "dw-without-features")
def dw_without_features(X, y, w, b, lam):
    """`dw` is the mean error for every weight: the features play no part in it.

    By the chain rule, what is the derivative of a prediction with respect to one weight?
    """
    loss, _, db = linear_loss(X, y, w, b, lam)
    return loss, np.full(w.shape, db), db


@mistake("linear_loss", "db-not-summed")
def db_not_summed(X, y, w, b, lam):
    """`db` has one entry for each row.

    There is one bias, shared by all the rows.
    """
    loss, dw, _ = linear_loss(X, y, w, b, lam)
    return loss, dw, (X @ w + b - y) / len(y)


@mistake("linear_loss", "zero-weights-frozen")
def zero_weights_frozen(X, y, w, b, lam):
    """`dw` is 0 wherever a weight is 0, so such a weight could never come back.

    The corner belongs to the penalty. The smooth part has a slope everywhere.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw * (w != 0), db


@mistake("linear_loss", "flat-vector")
def flat_dw(X, y, w, b, lam):
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw.ravel(), db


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


@mistake("linear_loss", "reshape-for-transpose")
def reshape_for_transpose(X, y, w, b, lam):
    """`dw` is computed with X reshaped, not transposed, so entries meet the wrong errors.

    A reshape keeps the entries in reading order. What turns columns into rows?
    """
    loss, _, db = linear_loss(X, y, w, b, lam)
    return loss, X.reshape(X.shape[::-1]) @ (X @ w + b - y) / len(y), db


@mistake("linear_loss", "product-of-means")
def product_of_means(X, y, w, b, lam):
    """`dw` is the mean feature times the mean error, not the mean of their products.

    Each row has an error of its own. Which comes first, multiplying or averaging?
    """
    loss, _, db = linear_loss(X, y, w, b, lam)
    return loss, X.mean(axis=0)[:, None] * db, db


@mistake("linear_loss", "bias-per-column")
def bias_per_feature(X, y, w, b, lam):
    """The errors are those of predictions with the bias added once for each feature.

    It belongs outside the sum.
    """
    return linear_loss(X, y, w, b * len(w), lam)


@mistake("linear_loss", "gradient-of-absolute-errors")
def gradient_of_absolute_errors(X, y, w, b, lam):
    """A derivative is built from the sizes of the errors, without their signs.

    Too high and too low should pull in opposite directions.
    """
    sizes = abs(X @ w + b - y)
    return linear_loss(X, y, w, b, lam)[0], X.T @ sizes / len(y), sizes.mean()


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


@mistake("linear_loss", "variance-of-errors")
def whole_variance_of_errors(X, y, w, b, lam):
    """The smooth part of `loss` uses the variance of the errors, so their mean goes free.

    If every prediction is 5 too high, should the loss be 0?
    """
    return with_smooth_part(X, y, w, b, lam, np.var)


@mistake("linear_loss", "median-of-errors")
def median_of_errors(X, y, w, b, lam):
    """The smooth part of `loss` takes the median of the squared errors, not their mean.

    Only the scaling is robust in this lesson.
    """
    return with_smooth_part(X, y, w, b, lam, lambda error: np.median(error**2) / 2)


@mistake("linear_loss", "negative-weights-free")
def negative_weights_free(X, y, w, b, lam):
    """The penalty in `loss` charges only for the positive weights.

    What should a weight of -3 cost?
    """
    return with_penalty(X, y, w, b, lam * np.maximum(w, 0).sum())


@mistake("linear_loss", "gradient-of-signs")
def gradient_of_signs(X, y, w, b, lam):
    """A derivative is built from the signs of the errors, as if the loss used their absolute
    values.

    The lasso takes absolute values of the weights only.
    """
    signs = np.sign(X @ w + b - y)
    return linear_loss(X, y, w, b, lam)[0], X.T @ signs / len(y), signs.mean()
