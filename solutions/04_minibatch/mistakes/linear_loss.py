import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss


def shared_out(A, y, theta, in_cost, in_grad):
    """The cost and the gradient, with each row's terms multiplied by these."""
    error = A @ theta - y
    return np.sum(in_cost * error**2) / 2, A.T @ (in_grad * error)


def shares_of(weights):
    return weights / weights.sum()


@mistake("linear_loss", "weights-ignored")
def unweighted(A, y, theta, weights):
    """Every row counts equally, in the cost and in the gradient.

    Does each weight meet its own row's error before anything is added up?
    """
    return shared_out(A, y, theta, 1 / len(y), 1 / len(y))


@mistake("linear_loss", "weights-not-in-gradient")
def plain_gradient(A, y, theta, weights):
    """`grad` is the gradient of the unweighted cost.

    A weight is a constant factor of its row's term. Does differentiating remove it?
    """
    return shared_out(A, y, theta, shares_of(weights), 1 / len(y))


@mistake("linear_loss", "weights-not-in-gradient")
def gradient_only_divided(A, y, theta, weights):
    """`grad` is divided by the sum of the weights, but its rows are not weighted.

    A weight is a constant factor of its row's term. Does differentiating remove it?
    """
    return shared_out(A, y, theta, shares_of(weights), 1 / weights.sum())


@mistake("linear_loss", "weights-not-in-cost")
def plain_cost(A, y, theta, weights):
    """The cost counts every row equally.

    Does each weight meet its own row's squared error before they are added up?
    """
    return shared_out(A, y, theta, 1 / len(y), shares_of(weights))


@mistake("linear_loss", "weights-not-in-cost")
def cost_only_divided(A, y, theta, weights):
    """The cost is divided by the sum of the weights, but its rows are not weighted.

    Does each weight meet its own row's squared error before they are added up?
    """
    return shared_out(A, y, theta, 1 / weights.sum(), shares_of(weights))


@mistake("linear_loss", "divided-by-rows")
def mean_throughout(A, y, theta, weights):
    """The cost and the gradient are divided by the number of rows, not by the sum of the weights.

    Doubling all the weights should change nothing. Does it?
    """
    return shared_out(A, y, theta, weights / len(y), weights / len(y))


@mistake("linear_loss", "divided-by-rows")
def mean_in_the_cost(A, y, theta, weights):
    """The cost is divided by the number of rows, not by the sum of the weights.

    What does np.mean divide by?
    """
    return shared_out(A, y, theta, weights / len(y), shares_of(weights))


@mistake("linear_loss", "divided-by-rows")
def mean_in_the_gradient(A, y, theta, weights):
    """`grad` is divided by the number of rows, not by the sum of the weights.

    What becomes of the cost's denominator when you differentiate?
    """
    return shared_out(A, y, theta, shares_of(weights), weights / len(y))


@mistake("linear_loss", "weights-not-normalised")
def sums_throughout(A, y, theta, weights):
    """The cost and the gradient are weighted sums, and are never divided by the sum of the weights.

    The weights need not add up to 1.
    """
    return shared_out(A, y, theta, weights, weights)


@mistake("linear_loss", "weights-not-normalised")
def sum_in_the_gradient(A, y, theta, weights):
    """`grad` is a weighted sum, and is never divided by the sum of the weights.

    What becomes of the cost's denominator when you differentiate?
    """
    return shared_out(A, y, theta, shares_of(weights), weights)


@mistake("linear_loss", "weights-not-normalised")
def sum_in_the_cost(A, y, theta, weights):
    """The cost is a weighted sum, and is never divided by the sum of the weights.

    The weights need not add up to 1.
    """
    return shared_out(A, y, theta, weights, shares_of(weights))


@mistake("linear_loss", "averaged-twice")
def shares_and_rows(A, y, theta, weights):
    """The cost and the gradient are divided by the number of rows as well as by the sum of the
    weights.

    A weighted mean is a mean already.
    """
    return shared_out(A, y, theta, shares_of(weights) / len(y), shares_of(weights) / len(y))


@mistake("linear_loss", "averaged-twice")
def mean_of_the_shares(A, y, theta, weights):
    """The cost is divided by the number of rows as well as by the sum of the weights.

    np.mean has already divided once.
    """
    return shared_out(A, y, theta, shares_of(weights) / len(y), shares_of(weights))


@mistake("linear_loss", "multiplied-by-weights")
def half_times_the_total(A, y, theta, weights):
    """The cost is multiplied by the sum of the weights, where it should be divided.

    Python reads `a/2*b` from left to right. What does that come to?
    """
    return shared_out(A, y, theta, weights * weights.sum(), shares_of(weights))


@mistake("linear_loss", "weights-squared")
def weighted_then_squared(A, y, theta, weights):
    """In the cost, each weight is squared along with its error.

    Which comes first: squaring the error, or weighting it?
    """
    return shared_out(A, y, theta, weights * shares_of(weights), shares_of(weights))


@mistake("linear_loss", "weights-squared")
def shares_squared(A, y, theta, weights):
    """In the cost, each row's share of the weight is squared along with its error.

    Which comes first: squaring the error, or weighting it?
    """
    return shared_out(A, y, theta, shares_of(weights) ** 2, shares_of(weights))


@mistake("linear_loss", "weights-squared")
def rows_and_targets_weighted(A, y, theta, weights):
    """Each weight counts twice over, as its square, in the cost and in the gradient.

    If the rows and the targets are both multiplied by a weight, what is the squared error
    multiplied by?
    """
    return shared_out(A, y, theta, weights * shares_of(weights), weights * shares_of(weights))


@mistake("linear_loss", "weights-squared")
def both_factors_weighted(A, y, theta, weights):
    """In `grad`, each weight counts twice over, as its square.

    Are the rows of A weighted as well as the errors?
    """
    return shared_out(A, y, theta, shares_of(weights), weights * shares_of(weights))


@mistake("linear_loss", "weights-squared")
def weighted_then_squared_over_rows(A, y, theta, weights):
    """In the cost each weight is squared along with its error, and both results are divided by the
    number of rows.

    Which bracket does the square belong to? What does J have in its denominator?
    """
    return shared_out(A, y, theta, weights**2 / len(y), weights / len(y))


@mistake("linear_loss", "root-of-weights")
def root_in_the_gradient(A, y, theta, weights):
    """In `grad`, each row has only the square root of its weight.

    The cost squares an error that carries that root. What gives the gradient the other root?
    """
    return shared_out(A, y, theta, shares_of(weights), np.sqrt(weights) / weights.sum())


@mistake("linear_loss", "weights-on-predictions")
def only_predictions_weighted(A, y, theta, weights):
    """The weights multiply the predictions, not the errors.

    A row that is predicted perfectly should cost nothing, whatever its weight. Where do your
    brackets go?
    """
    error = weights * (A @ theta) - y
    return np.sum(error**2) / (2 * weights.sum()), A.T @ error / weights.sum()


@mistake("linear_loss", "half-missing")
def weighted_mean_square(A, y, theta, weights):
    """The cost is the whole weighted mean of the squared errors, which is twice J.

    Compare the denominators.
    """
    return shared_out(A, y, theta, 2 * shares_of(weights), shares_of(weights))


@mistake("linear_loss", "other-convention")
def no_half_throughout(A, y, theta, weights):
    """The cost and the gradient agree with each other, but both are twice what is asked.

    What does J have in its denominator, beside the weights?
    """
    return shared_out(A, y, theta, 2 * shares_of(weights), 2 * shares_of(weights))


@mistake("linear_loss", "gradient-doubled")
def gradient_doubled(A, y, theta, weights):
    """`grad` is exactly twice the derivative of J.

    The square brings down a 2. What in J cancels it?
    """
    return shared_out(A, y, theta, shares_of(weights), 2 * shares_of(weights))


@mistake("linear_loss", "gradient-halved")
def gradient_halved(A, y, theta, weights):
    """`grad` is exactly half of the derivative of J.

    What does differentiating a square bring down?
    """
    return shared_out(A, y, theta, shares_of(weights), shares_of(weights) / 2)


@mistake("linear_loss", "residual-reversed")
def residual_reversed(A, y, theta, weights):
    """`grad` has the wrong sign. The square hides a reversed subtraction from the cost, but not
    from its derivative.

    If every prediction is too high, should raising the intercept raise the cost or lower it?
    """
    return shared_out(A, y, theta, shares_of(weights), -shares_of(weights))


@mistake("linear_loss", "summed-then-squared")
def square_of_the_sum(A, y, theta, weights):
    """The weighted errors are added up first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    cost = np.sum(weights * (A @ theta - y)) ** 2 / (2 * weights.sum())
    return cost, linear_loss(A, y, theta, weights)[1]


@mistake("linear_loss", "terms-not-summed")
def one_cost_a_row(A, y, theta, weights):
    """The cost is still a column with one term for each row. The terms are never added up.

    Which last step turns them into one number?
    """
    return shares_of(weights) * (A @ theta - y) ** 2 / 2, linear_loss(A, y, theta, weights)[1]


@mistake("linear_loss", "flat-broadcast")
def flat_weights(A, y, theta, weights):
    error, shares = A @ theta - y, shares_of(weights)
    return np.sum(shares.ravel() * error**2) / 2, A.T @ (shares * error)


@mistake("linear_loss", "argument-changed")
def normalises_in_place(A, y, theta, weights):
    weights = np.asarray(weights, dtype=float)
    weights /= weights.sum()
    return shared_out(A, y, theta, weights, weights)


@mistake("linear_loss", "variance-of-the-errors")
def errors_centred(A, y, theta, weights):
    """The cost uses the variance of the errors, which forgives being wrong on average.

    If every prediction were 10 too high, what should the cost be?
    """
    cost, grad = linear_loss(A, y, theta, weights)
    return cost - np.average(A @ theta - y, weights=weights) ** 2 / 2, grad


@mistake("linear_loss", "reshaped-not-transposed")
def reshaped(A, y, theta, weights):
    """In `grad`, A is reshaped where it should be transposed, which scrambles its entries.

    Print both for a small table. Are they the same?
    """
    cost, _grad = linear_loss(A, y, theta, weights)
    return cost, A.reshape(A.shape[::-1]) @ (shares_of(weights) * (A @ theta - y))


@mistake("linear_loss", "small-total-raised")
def total_of_at_least_one(A, y, theta, weights):
    """Where the weights add up to less than 1, it divides by 1 instead.

    The sum is always positive. Does it need a guard?
    """
    shares = weights / max(weights.sum(), 1)
    return shared_out(A, y, theta, shares, shares)


@mistake("linear_loss", "weights-made-whole")
def weights_rounded_up(A, y, theta, weights):
    """The weights are rounded to whole numbers.

    Can a row be repeated one and a half times? Multiply instead.
    """
    return linear_loss(A, y, theta, np.ceil(weights))


@same_mistake_as(weights_rounded_up)
def weights_rounded_down(A, y, theta, weights):
    return linear_loss(A, y, theta, np.floor(weights))


@same_mistake_as(weights_rounded_up)
def weights_rounded_off(A, y, theta, weights):
    return linear_loss(A, y, theta, np.round(weights))


@mistake("linear_loss", "divided-by-largest-weight")
def over_the_largest_weight(A, y, theta, weights):
    """The weights are divided by the largest of them, not by their sum.

    What does J have in its denominator?
    """
    shares = weights / weights.max()
    return shared_out(A, y, theta, shares, shares)


@mistake("linear_loss", "zero-weight-nan")
def divides_by_each_weight(A, y, theta, weights):
    """A row whose weight is 0 turns the cost into NaN.

    Do you divide by a single weight anywhere?
    """
    shares = shares_of(weights)
    return shared_out(A, y, theta, shares**2 / shares, shares)


@mistake("linear_loss", "absolute-error")
def sizes_of_the_errors(A, y, theta, weights):
    """The cost weighs the sizes of the errors, not their squares.

    Which error does J use?
    """
    _cost, grad = linear_loss(A, y, theta, weights)
    return np.average(np.abs(A @ theta - y), weights=weights) / 2, grad


@mistake("linear_loss", "weights-capped")
def weights_of_at_most_one(A, y, theta, weights):
    """Weights above 1 are cut down to 1.

    Does the docstring put a limit on a weight?
    """
    return linear_loss(A, y, theta, np.minimum(weights, 1))
