"""The derivatives."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss


@mistake("linear_loss", "penalty-in-gradient")
def penalty_in_gradient(X, y, w, b, lam):
    """`dw` includes a slope for the penalty.

    dw is for the smooth part alone. The threshold deals with the penalty, which would then count
    twice.
    """
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * np.sign(w), db


@same_mistake_as(penalty_in_gradient)
def penalty_in_gradient_over_rows(X, y, w, b, lam):
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * np.sign(w) / len(y), db


@same_mistake_as(penalty_in_gradient)
def lam_in_gradient(X, y, w, b, lam):
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam, db


@same_mistake_as(penalty_in_gradient)
def ridge_in_gradient(X, y, w, b, lam):
    loss, dw, db = linear_loss(X, y, w, b, lam)
    return loss, dw + lam * w, db


@same_mistake_as(penalty_in_gradient)
def twice_ridge_in_gradient(X, y, w, b, lam):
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


@mistake("linear_loss", "gradient-of-absolute-errors")
def gradient_of_absolute_errors(X, y, w, b, lam):
    """A derivative is built from the sizes of the errors, without their signs.

    Too high and too low should pull in opposite directions.
    """
    sizes = abs(X @ w + b - y)
    return linear_loss(X, y, w, b, lam)[0], X.T @ sizes / len(y), sizes.mean()


@mistake("linear_loss", "gradient-of-signs")
def gradient_of_signs(X, y, w, b, lam):
    """A derivative is built from the signs of the errors, as if the loss used their absolute
    values.

    The lasso takes absolute values of the weights only.
    """
    signs = np.sign(X @ w + b - y)
    return linear_loss(X, y, w, b, lam)[0], X.T @ signs / len(y), signs.mean()
