import numpy as np

from autograder.authoring.api import mistake

from ..lesson import linear_loss


@mistake("linear_loss", "gradient-halved")
def gradient_halved(X, y, w, b):
    """`dw` and `db` are exactly half of the mean squared error's derivatives. Descent still
    converges with this, so it is easy to miss.

    What does differentiating a square bring down?
    """
    m = X.shape[0]
    y_hat = np.dot(X, w) + b
    loss = np.sum((y_hat - y) ** 2) / m
    dw = np.dot(X.T, y_hat - y) / m
    db = np.sum(y_hat - y) / m
    return y_hat, loss, dw, db


@mistake("linear_loss", "other-convention")
def half_throughout(X, y, w, b):
    """The loss and its derivatives agree with each other, but all are half of what is asked.
    Some books put a half in front of the loss; this lesson does not.

    Compare your loss with the lesson's definition of L.
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss / 2, dw / 2, db / 2


@mistake("linear_loss", "loss-halved")
def loss_halved(X, y, w, b):
    """The loss is half of the mean squared error. Some books define it so; this lesson does not.

    Compare your loss with the lesson's definition of L.
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss / 2, dw, db


@mistake("linear_loss", "multiplied-by-m")
def half_times_m(X, y, w, b):
    """The sum of squares is multiplied by the number of rows and halved, not divided by it.

    Python reads `1/2*m` from left to right. And does this lesson's loss have a half at all?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, 1 / 2 * len(X) * np.sum((y_hat - y) ** 2), dw, db


@mistake("linear_loss", "sum-not-mean")
def loss_summed(X, y, w, b):
    """The loss is the sum of the squared errors, where their mean is asked for.

    Should the loss double when the same rows are listed twice?
    """
    m = len(X)
    y_hat = X @ w + b
    error = y_hat - y
    return y_hat, np.sum(error**2), 2 * X.T @ error / m, 2 * error.mean()


@mistake("linear_loss", "summed-then-squared")
def square_of_the_sum(X, y, w, b):
    """The errors are added up first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.sum(y_hat - y) ** 2 / len(X), dw, db


@mistake("linear_loss", "summed-then-squared")
def square_of_the_mean(X, y, w, b):
    """The errors are averaged first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.mean(y_hat - y) ** 2, dw, db


@mistake("linear_loss", "norm-not-squared")
def unsquared_norm(X, y, w, b):
    """The loss uses the length of the error vector, not its squared length.

    A norm has already taken a square root.
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.linalg.norm(y_hat - y) / len(X), dw, db


@mistake("linear_loss", "absolute-error")
def absolute_error(X, y, w, b):
    """The loss averages the sizes of the errors, not their squares.

    What does the S in MSE stand for?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.mean(np.abs(y_hat - y)), dw, db


@mistake("linear_loss", "errors-not-squared")
def plain_errors(X, y, w, b):
    """The loss averages the errors without squaring them, so opposite errors cancel.

    Can a loss be negative?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.mean(y_hat - y), dw, db


@mistake("linear_loss", "difference-of-squares")
def squared_separately(X, y, w, b):
    """The predictions and the targets are squared separately, and subtracted afterwards.

    Which bracket does the square belong to?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.mean(y_hat**2 - y**2), dw, db


@mistake("linear_loss", "variance-of-errors")
def error_variance(X, y, w, b):
    """The loss is the variance of the errors, which forgives a model that is always off by the
    same amount.

    What does a variance take away before it squares?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, np.var(y_hat - y), dw, db


@mistake("linear_loss", "reshape-for-transpose")
def reshaped(X, y, w, b):
    """`dw` is computed with X reshaped, where it should be transposed.

    Both give the same shape. Print both for a small X: are the entries in the same places?
    """
    y_hat, loss, _, db = linear_loss(X, y, w, b)
    return y_hat, loss, 2 * X.reshape(X.shape[::-1]) @ (y_hat - y) / len(X), db


def with_gradient_from(terms, X, y, w, b):
    y_hat, loss, _, _ = linear_loss(X, y, w, b)
    return y_hat, loss, 2 * X.T @ terms / len(X), 2 * terms.mean()


@mistake("linear_loss", "gradient-of-absolute-errors")
def sizes_of_errors(X, y, w, b):
    """The gradient uses the sizes of the errors and drops their signs, so it cannot tell too
    high from too low.

    What is the derivative of a square, where its base is negative?
    """
    return with_gradient_from(np.abs(X @ w + b - y), X, y, w, b)


@mistake("linear_loss", "gradient-of-absolute-errors")
def signs_of_errors(X, y, w, b):
    """The gradient uses only the signs of the errors. That is the slope of the absolute error,
    not of the squared one.

    Should a large miss pull harder than a small one?
    """
    return with_gradient_from(np.sign(X @ w + b - y), X, y, w, b)


@mistake("linear_loss", "gradient-of-squared-errors")
def square_kept(X, y, w, b):
    """The gradient still uses the squared errors.

    What happens to a power when you differentiate it?
    """
    return with_gradient_from((X @ w + b - y) ** 2, X, y, w, b)


@mistake("linear_loss", "gradient-without-targets")
def predictions_for_errors(X, y, w, b):
    """The gradient uses the predictions where it should use their errors.

    What should the gradient be when every prediction is exactly right?
    """
    return with_gradient_from(X @ w + b, X, y, w, b)


@mistake("linear_loss", "averaged-before-product")
def mean_times_mean(X, y, w, b):
    """The gradient multiplies each feature's mean by the mean error, so rows no longer meet
    their own errors.

    Which comes first: multiplying, or averaging?
    """
    return with_gradient_from(np.full(y.shape, np.mean(X @ w + b - y)), X, y, w, b)


@mistake("linear_loss", "terms-not-summed")
def one_loss_a_row(X, y, w, b):
    """The loss is still a column with one term for each row. The terms are never added up.

    Which last step turns them into one number?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, (y_hat - y) ** 2 / len(X), dw, db


@mistake("linear_loss", "outer-product")
def outer_product(X, y, w, b):
    """The loss is an m by m table: every error multiplied by every other.

    A column times a row gives a table. Which way round gives one number?
    """
    y_hat, _, dw, db = linear_loss(X, y, w, b)
    return y_hat, (y_hat - y) @ (y_hat - y).T / len(X), dw, db


@mistake("linear_loss", "flat-broadcast")
def flat_minus_column(X, y, w, b):
    y_hat = X @ w + b
    loss = np.mean((y_hat.flatten() - y) ** 2)
    return y_hat, loss, 2 * X.T @ (y_hat - y) / len(X), 2 * np.mean(y_hat - y)


@mistake("linear_loss", "flat-vector")
def flat_results(X, y, w, b):
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat.ravel(), loss, dw.ravel(), db


@mistake("linear_loss", "gradient-not-averaged")
def gradient_summed(X, y, w, b):
    """`dw` and `db` add up the rows' contributions but never average them.

    The loss is a mean over the rows. What becomes of that factor when you differentiate?
    """
    y_hat = X @ w + b
    error = y_hat - y
    return y_hat, np.mean(error**2), 2 * X.T @ error, 2 * np.sum(error)


@mistake("linear_loss", "dw-not-averaged")
def only_db_averaged(X, y, w, b):
    """`dw` is summed over the rows, but not averaged.

    A matrix product adds its terms up. What does a mean do beyond that?
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, dw * len(X), db


@mistake("linear_loss", "db-not-averaged")
def only_dw_averaged(X, y, w, b):
    """`db` is summed over the rows, but not averaged.

    The loss is a mean over the rows. What becomes of that factor when you differentiate?
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, dw, db * len(X)


@mistake("linear_loss", "averaged-twice")
def averaged_twice(X, y, w, b):
    """`dw` and `db` are divided by the number of rows twice.

    np.mean has already divided once.
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, dw / len(X), db / len(X)


@mistake("linear_loss", "averaged-twice")
def db_averaged_twice(X, y, w, b):
    """`db` is divided by the number of rows twice.

    np.mean has already divided once.
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, dw, db / len(X)


@mistake("linear_loss", "residual-reversed")
def residual_reversed(X, y, w, b):
    """`dw` and `db` have the wrong sign. The square hides a reversed subtraction from the loss,
    but not from its derivatives.

    If every prediction is too high, should raising the bias raise the loss or lower it?
    """
    y_hat = X @ w + b
    error = y - y_hat
    return y_hat, np.mean(error**2), 2 * X.T @ error / len(X), 2 * np.mean(error)


@mistake("linear_loss", "elementwise-product")
def star_for_at(X, y, w, b):
    y_hat = X * w + b
    error = y_hat - y
    return y_hat, np.mean(error**2), 2 * X.T @ error / len(X), 2 * np.mean(error)


@mistake("linear_loss", "elementwise-product")
def star_in_the_gradient(X, y, w, b):
    """`dw` multiplies X and the errors entry by entry, and never adds up over the rows.

    `*` keeps every term apart. Which product also adds them up?
    """
    y_hat, loss, _, db = linear_loss(X, y, w, b)
    return y_hat, loss, 2 * X * (y_hat - y) / len(X), db


@mistake("linear_loss", "dw-summed-over-everything")
def one_number_for_dw(X, y, w, b):
    """`dw` is one number: the sum ran over the features as well as the rows.

    Each weight needs a derivative of its own. Which axis should the sum remove?
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, dw.sum(), db


@mistake("linear_loss", "dw-without-features")
def no_chain_rule(X, y, w, b):
    """Every entry of `dw` is the derivative for the bias: the features play no part in it.

    By the chain rule, how much does a prediction move when one weight moves?
    """
    y_hat, loss, dw, db = linear_loss(X, y, w, b)
    return y_hat, loss, np.full(dw.shape, db), db


@mistake("linear_loss", "dw-without-features")
def no_chain_rule_one_number(X, y, w, b):
    """`dw` is the derivative for the bias over again: the features play no part in it.

    By the chain rule, how much does a prediction move when one weight moves?
    """
    y_hat, loss, _, db = linear_loss(X, y, w, b)
    return y_hat, loss, db, db


@mistake("linear_loss", "bias-left-out")
def bias_left_out(X, y, w, b):
    """The bias is left out of the predictions, and everything after them inherits that.

    What should the model predict for a row whose features are all zero?
    """
    y_hat = X @ w
    error = y_hat - y
    return y_hat, np.mean(error**2), 2 * X.T @ error / len(X), 2 * np.mean(error)
