import numpy as np

from autograder.authoring.api import mistake

from ..lesson import linear_loss


@mistake("linear_loss", "multiplied-by-m")
def half_times_m(A, y, theta):
    """The sum of squares is multiplied by the number of rows, where it should be divided.
    Training never uses the cost, so this is easy to miss.

    Python reads `1/2*m` from left to right. What does that come to?
    """
    m = len(y)
    error = A @ theta - y
    return 1 / 2 * m * np.sum(error**2), A.T @ error / m


@mistake("linear_loss", "half-missing")
def mean_squared_error(A, y, theta):
    """The cost is the plain mean squared error, which is twice this lesson's J.

    Compare the denominators.
    """
    cost, grad = linear_loss(A, y, theta)
    return 2 * cost, grad


@mistake("linear_loss", "other-convention")
def no_half_throughout(A, y, theta):
    """The cost and the gradient agree with each other, but both are twice what is asked. They
    belong to the last lesson's L, not to this lesson's J.

    What does J have in front that L does not?
    """
    cost, grad = linear_loss(A, y, theta)
    return 2 * cost, 2 * grad


@mistake("linear_loss", "gradient-doubled")
def gradient_doubled(A, y, theta):
    """`grad` is exactly twice the derivative of J. Descent may still converge with this.

    The square brings down a 2. What in J cancels it?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, 2 * grad


@mistake("linear_loss", "gradient-halved")
def gradient_halved(A, y, theta):
    """`grad` is exactly half of the derivative of J. Descent still converges with this, so it is
    easy to miss.

    What does differentiating a square bring down?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, grad / 2


@mistake("linear_loss", "sum-not-mean")
def cost_summed(A, y, theta):
    """The cost is half the sum of the squared errors, and is not averaged over the rows.

    Should the cost double when the same rows are listed twice?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost * len(y), grad


@mistake("linear_loss", "sum-not-mean")
def plain_sum(A, y, theta):
    """The cost is the plain sum of the squared errors: neither averaged nor halved.

    Compare it with the lesson's definition of J.
    """
    cost, grad = linear_loss(A, y, theta)
    return cost * 2 * len(y), grad


@mistake("linear_loss", "summed-then-squared")
def square_of_the_sum(A, y, theta):
    """The errors are added up first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    return np.sum(A @ theta - y) ** 2 / (2 * len(y)), linear_loss(A, y, theta)[1]


@mistake("linear_loss", "summed-then-squared")
def square_of_the_mean(A, y, theta):
    """The errors are averaged first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    return np.mean(A @ theta - y) ** 2 / 2, linear_loss(A, y, theta)[1]


@mistake("linear_loss", "norm-not-squared")
def unsquared_norm(A, y, theta):
    """The cost uses the length of the error vector, not its squared length.

    A norm has already taken a square root.
    """
    return np.linalg.norm(A @ theta - y) / (2 * len(y)), linear_loss(A, y, theta)[1]


@mistake("linear_loss", "absolute-error")
def absolute_error(A, y, theta):
    """The cost adds up the sizes of the errors, not their squares.

    Compare it with the lesson's definition of J.
    """
    return np.mean(np.abs(A @ theta - y)) / 2, linear_loss(A, y, theta)[1]


@mistake("linear_loss", "errors-not-squared")
def plain_errors(A, y, theta):
    """The cost adds up the errors without squaring them, so opposite errors cancel.

    Can a cost be negative?
    """
    return np.mean(A @ theta - y) / 2, linear_loss(A, y, theta)[1]


@mistake("linear_loss", "square-expanded-wrongly")
def one_cross_term(A, y, theta):
    """The square in the cost is multiplied out with only one of its two cross terms.

    Expand (a - b)² by hand.
    """
    y_hat = A @ theta
    return np.mean(y_hat**2 - y_hat * y + y**2) / 2, linear_loss(A, y, theta)[1]


@mistake("linear_loss", "square-expanded-wrongly")
def difference_of_squares(A, y, theta):
    """The predictions and the targets are squared separately, and subtracted afterwards.

    Which bracket does the square belong to?
    """
    return np.mean((A @ theta) ** 2 - y**2) / 2, linear_loss(A, y, theta)[1]


@mistake("linear_loss", "reshape-for-transpose")
def reshaped(A, y, theta):
    """`grad` is computed with A reshaped, where it should be transposed.

    Both give the same shape. Print both for a small A: are the entries in the same places?
    """
    return linear_loss(A, y, theta)[0], A.reshape(A.shape[::-1]) @ (A @ theta - y) / len(y)


@mistake("linear_loss", "gradient-of-absolute-errors")
def sizes_of_errors(A, y, theta):
    """`grad` uses the sizes of the errors and drops their signs, so it cannot tell too high from
    too low.

    What is the derivative of a square, where its base is negative?
    """
    return linear_loss(A, y, theta)[0], A.T @ (np.abs(A @ theta - y)) / len(y)


@mistake("linear_loss", "gradient-of-absolute-errors")
def signs_of_errors(A, y, theta):
    """`grad` uses only the signs of the errors. That is the slope of the absolute error, not of
    the squared one.

    Should a large miss pull harder than a small one?
    """
    return linear_loss(A, y, theta)[0], A.T @ (np.sign(A @ theta - y)) / len(y)


@mistake("linear_loss", "gradient-of-squared-errors")
def square_kept(A, y, theta):
    """`grad` still uses the squared errors.

    What happens to a power when you differentiate it?
    """
    return linear_loss(A, y, theta)[0], A.T @ ((A @ theta - y) ** 2) / len(y)


@mistake("linear_loss", "gradient-without-targets")
def predictions_for_errors(A, y, theta):
    """`grad` uses the predictions where it should use their errors.

    What should the gradient be when every prediction is exactly right?
    """
    return linear_loss(A, y, theta)[0], A.T @ (A @ theta) / len(y)


@mistake("linear_loss", "averaged-before-product")
def mean_times_mean(A, y, theta):
    """`grad` multiplies each feature's mean by the mean error, so rows no longer meet their own
    errors.

    Which comes first: multiplying, or averaging?
    """
    return linear_loss(A, y, theta)[0], A.T @ (np.full(y.shape, np.mean(A @ theta - y))) / len(y)


@mistake("linear_loss", "terms-not-summed")
def one_cost_a_row(A, y, theta):
    """The cost is still a column with one term for each row. The terms are never added up.

    Which last step turns them into one number?
    """
    return (A @ theta - y) ** 2 / (2 * len(y)), linear_loss(A, y, theta)[1]


@mistake("linear_loss", "outer-product")
def outer_product(A, y, theta):
    """The cost is an m by m table: every error multiplied by every other.

    A column times a row gives a table. Which way round gives one number?
    """
    error = A @ theta - y
    return error @ error.T / (2 * len(y)), A.T @ error / len(y)


@mistake("linear_loss", "flat-broadcast")
def flat_minus_column(A, y, theta):
    error = A @ theta.ravel() - y
    return np.sum(error**2) / (2 * len(y)), A.T @ error / len(y)


@mistake("linear_loss", "gradient-not-averaged")
def gradient_summed(A, y, theta):
    """`grad` adds up the rows' contributions but never averages them.

    J is an average over the rows. What becomes of that factor when you differentiate?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, grad * len(y)


@mistake("linear_loss", "averaged-twice")
def averaged_twice(A, y, theta):
    """`grad` is divided by the number of rows twice.

    np.mean has already divided once.
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, grad / len(y)


@mistake("linear_loss", "residual-reversed")
def residual_reversed(A, y, theta):
    """`grad` has the wrong sign. The square hides a reversed subtraction from the cost, but not
    from its derivative.

    If every prediction is too high, should raising the intercept raise the cost or lower it?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, -grad


@mistake("linear_loss", "elementwise-product")
def star_for_at(A, y, theta):
    error = A * theta - y
    return np.sum(error**2) / (2 * len(y)), A.T @ error / len(y)


@mistake("linear_loss", "elementwise-product")
def star_in_the_gradient(A, y, theta):
    """`grad` multiplies A and the errors entry by entry, and never adds up over the rows.

    `*` keeps every term apart. Which product also adds them up?
    """
    return linear_loss(A, y, theta)[0], A * (A @ theta - y) / len(y)


@mistake("linear_loss", "gradient-summed-over-everything")
def one_number_for_grad(A, y, theta):
    """`grad` is one number: the sum ran over the columns as well as the rows.

    Each entry of theta needs a derivative of its own. Which axis should the sum remove?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, grad.sum()


@mistake("linear_loss", "gradient-without-features")
def no_chain_rule(A, y, theta):
    """Every entry of `grad` is the mean error: the features play no part in it.

    By the chain rule, how much does a prediction move when one entry of theta moves?
    """
    cost, grad = linear_loss(A, y, theta)
    return cost, np.full(grad.shape, grad[0])


@mistake("linear_loss", "bias-left-out")
def intercept_left_out(A, y, theta):
    """The intercept is left out of the predictions, and everything after them inherits that.

    The column of ones is a feature like any other.
    """
    return linear_loss(A, y, np.vstack([[0], theta[1:]]))
