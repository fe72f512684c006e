import numpy as np

from autograder.authoring.api import mistake

from ..lesson import linear_loss
from ._arrays import without_intercept


def penalised(A, y, theta, lam, in_cost, in_grad):
    """The plain cost and gradient, plus lam / 2m times one term and lam / m times the other."""
    m, error = len(y), A @ theta - y
    return (np.sum(error**2) + lam * in_cost) / (2 * m), (A.T @ error + lam * in_grad) / m


def penalty_times(A, y, theta, lam, in_cost, in_grad):
    w = without_intercept(theta)
    return penalised(A, y, theta, lam, in_cost * np.sum(w**2), in_grad * w)


def cost_with(A, y, theta, lam, term):
    return penalised(A, y, theta, lam, term, without_intercept(theta))


def gradient_with(A, y, theta, lam, term):
    return penalised(A, y, theta, lam, np.sum(theta[1:] ** 2), term)


@mistake("linear_loss", "intercept-penalised")
def all_of_theta(A, y, theta, lam):
    """The intercept is penalised along with the weights, in the cost and in the gradient.

    Which entry of theta should go free?
    """
    return penalised(A, y, theta, lam, np.sum(theta**2), theta)


@mistake("linear_loss", "intercept-penalised")
def intercept_in_the_cost(A, y, theta, lam):
    """The penalty in the cost includes the intercept.

    Which entries of theta does that sum run over?
    """
    return cost_with(A, y, theta, lam, np.sum(theta**2))


@mistake("linear_loss", "intercept-penalised")
def intercept_in_the_gradient(A, y, theta, lam):
    """The intercept's entry of `grad` has a penalty term.

    Does the penalty change when the intercept does?
    """
    return gradient_with(A, y, theta, lam, theta)


@mistake("linear_loss", "intercept-penalised")
def all_of_theta_without_m(A, y, theta, lam):
    """The intercept is penalised too, and the penalty is not divided by the number of rows.

    Which entry of theta should go free? What does J have under lambda?
    """
    return penalised(A, y, theta, lam * len(y), np.sum(theta**2), theta)


@mistake("linear_loss", "wrong-entry-spared")
def spares_the_last(A, y, theta, lam):
    """The last entry of theta is spared, and the intercept is penalised.

    Where is the column of ones in A?
    """
    w = np.vstack([theta[:-1], [0]])
    return penalised(A, y, theta, lam, np.sum(w**2), w)


@mistake("linear_loss", "wrong-entry-spared")
def spares_two(A, y, theta, lam):
    """The first weight is spared as well as the intercept.

    Python counts from 0. Where do the weights start?
    """
    w = theta * (np.arange(len(theta)) > 1)[:, None]
    return penalised(A, y, theta, lam, np.sum(w**2), w)


@mistake("linear_loss", "penalty-missing")
def no_penalty(A, y, theta, lam):
    """There is no penalty, in the cost or in the gradient.

    Where should `lam` come in? If you take a slice of theta, does it hold the weights?
    """
    return penalty_times(A, y, theta, lam, 0, 0)


@mistake("linear_loss", "penalty-not-in-cost")
def penalty_in_the_gradient_only(A, y, theta, lam):
    """The cost has no penalty. Descent uses only the gradient, so this is easy to miss.

    J has two terms. Does the number that you return have both?
    """
    return penalty_times(A, y, theta, lam, 0, 1)


@mistake("linear_loss", "penalty-not-in-gradient")
def penalty_in_the_cost_only(A, y, theta, lam):
    """`grad` has no term for the penalty, so descent would never feel it.

    J has two terms. What is the derivative of the second?
    """
    return penalty_times(A, y, theta, lam, 1, 0)


@mistake("linear_loss", "penalty-factor-of-two")
def penalty_not_halved(A, y, theta, lam):
    """The penalty in the cost is twice what it should be.

    Both terms of J have the same denominator.
    """
    return penalty_times(A, y, theta, lam, 2, 1)


@mistake("linear_loss", "penalty-factor-of-two")
def penalty_gradient_doubled(A, y, theta, lam):
    """The penalty's part of `grad` is twice what it should be, so descent would settle in the
    wrong place.

    The square brings down a 2. What in J cancels it?
    """
    return penalty_times(A, y, theta, lam, 1, 2)


@mistake("linear_loss", "penalty-factor-of-two")
def penalty_gradient_halved(A, y, theta, lam):
    """The penalty's part of `grad` is half of what it should be, so descent would settle in the
    wrong place.

    What does differentiating a square bring down?
    """
    return penalty_times(A, y, theta, lam, 1, 0.5)


@mistake("linear_loss", "penalty-factor-of-two")
def penalty_doubled_throughout(A, y, theta, lam):
    """The penalty is twice what it should be, in the cost and in the gradient.

    Both terms of J have the same denominator.
    """
    return penalty_times(A, y, theta, lam, 2, 2)


@mistake("linear_loss", "penalty-not-averaged")
def penalty_without_m(A, y, theta, lam):
    """The penalty is not divided by the number of rows, in the cost or in the gradient.

    Some books define it so. What does this lesson's J have under lambda?
    """
    return penalty_times(A, y, theta, lam, len(y), len(y))


@mistake("linear_loss", "penalty-not-averaged")
def bare_penalty(A, y, theta, lam):
    """The penalty has no denominator at all, in the cost or in the gradient.

    Some books define it so. What does this lesson's J have under lambda?
    """
    return penalty_times(A, y, theta, lam, 2 * len(y), 2 * len(y))


@mistake("linear_loss", "penalty-not-averaged")
def bare_penalty_in_the_cost(A, y, theta, lam):
    """The penalty in the cost has no denominator.

    Both terms of J are divided by the same thing. Where do your brackets close?
    """
    return penalty_times(A, y, theta, lam, 2 * len(y), 1)


@mistake("linear_loss", "penalty-not-averaged")
def cost_penalty_without_m(A, y, theta, lam):
    """The penalty in the cost is not divided by the number of rows.

    Both terms of J have the same denominator.
    """
    return penalty_times(A, y, theta, lam, len(y), 1)


@mistake("linear_loss", "penalty-not-averaged")
def gradient_penalty_without_m(A, y, theta, lam):
    """The penalty's part of `grad` is not divided by the number of rows.

    What becomes of the penalty's denominator when you differentiate?
    """
    return penalty_times(A, y, theta, lam, 1, len(y))


@mistake("linear_loss", "multiplied-by-m")
def penalty_times_m(A, y, theta, lam):
    """The penalty in the cost is multiplied by the number of rows, where it should be divided.

    Python reads `lam/2*m` from left to right. What does that come to?
    """
    return penalty_times(A, y, theta, lam, len(y) ** 2, 1)


@mistake("linear_loss", "multiplied-by-m")
def half_times_m(A, y, theta, lam):
    """The cost is multiplied by the number of rows, where it should be divided.

    Python reads `1/2*m` from left to right. What does that come to?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    return cost * len(y) ** 2, grad


@mistake("linear_loss", "penalty-subtracted")
def gradient_rewards(A, y, theta, lam):
    """The penalty's part of `grad` has the wrong sign, so descent would make the weights grow.

    Does a larger weight raise the penalty or lower it? The minus belongs to the step.
    """
    return penalty_times(A, y, theta, lam, 1, -1)


@mistake("linear_loss", "penalty-subtracted")
def rewards_throughout(A, y, theta, lam):
    """The penalty is subtracted, which rewards large weights.

    Should large weights raise the cost or lower it?
    """
    return penalty_times(A, y, theta, lam, -1, -1)


@mistake("linear_loss", "penalty-averaged-over-weights")
def mean_of_the_squares(A, y, theta, lam):
    """The penalty in the cost is averaged over the weights, and not divided by the number of rows.

    What does np.mean divide by, when it is given the weights?
    """
    return cost_with(A, y, theta, lam, len(y) * np.mean(theta[1:] ** 2))


@mistake("linear_loss", "penalty-norm-not-squared")
def length_of_the_weights(A, y, theta, lam):
    """The penalty in the cost uses the length of the weights, not their squared length.

    A norm has already taken a square root.
    """
    return cost_with(A, y, theta, lam, np.linalg.norm(theta[1:]))


@mistake("linear_loss", "penalty-signed-weights")
def signed_weights(A, y, theta, lam):
    """The penalty in the cost adds up the weights with their signs, so opposite weights cancel.

    Should a large negative weight earn a discount?
    """
    return cost_with(A, y, theta, lam, np.sum(theta[1:]))


@mistake("linear_loss", "penalty-summed-then-squared")
def square_of_the_weights(A, y, theta, lam):
    """The weights are added up first and squared afterwards, so opposite weights cancel.

    Which bracket does the square belong to?
    """
    return cost_with(A, y, theta, lam, np.sum(theta[1:]) ** 2)


@mistake("linear_loss", "absolute-penalty")
def absolute_weights(A, y, theta, lam):
    """The penalty in the cost adds up the sizes of the weights, which is the L1 penalty.

    What does ridge do to each weight before adding?
    """
    return cost_with(A, y, theta, lam, np.abs(theta[1:]).sum())


@mistake("linear_loss", "absolute-penalty")
def signs_in_the_gradient(A, y, theta, lam):
    """The penalty's part of `grad` has only the signs of the weights, as for an L1 penalty.

    What is the derivative of a square?
    """
    return gradient_with(A, y, theta, lam, np.sign(without_intercept(theta)))


@mistake("linear_loss", "penalty-gradient-summed")
def one_term_for_all_weights(A, y, theta, lam):
    """Every weight's entry of `grad` gets the same penalty term, from the sum of all the weights.

    How many terms of the penalty change when one weight does?
    """
    return gradient_with(A, y, theta, lam, without_intercept(0 * theta + theta[1:].sum()))


@mistake("linear_loss", "penalty-not-differentiated")
def squares_in_the_gradient(A, y, theta, lam):
    """The penalty's part of `grad` still has the weights squared.

    What is the derivative of a square?
    """
    return gradient_with(A, y, theta, lam, without_intercept(theta) ** 2)


@mistake("linear_loss", "intercept-gradient-erased")
def first_entry_zeroed(A, y, theta, lam):
    """The intercept's entry of `grad` is zero, so the intercept could never be learned.

    It is spared the penalty. Is it spared the errors?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    return cost, without_intercept(grad)


@mistake("linear_loss", "bias-left-out")
def zeroed_before_predicting(A, y, theta, lam):
    """The intercept is left out of the predictions, not only out of the penalty.

    Which theta do the errors come from: the whole one, or the one with its first entry zeroed?
    """
    return linear_loss(A, y, without_intercept(theta), lam)


@mistake("linear_loss", "errors-not-halved")
def mean_squared_error_throughout(A, y, theta, lam):
    """The errors' part is twice what it should be, in the cost and in the gradient.

    J starts from half of the mean squared error.
    """
    cost, grad = penalty_times(A, y, theta, lam, 0.5, 0.5)
    return 2 * cost, 2 * grad


@mistake("linear_loss", "errors-not-halved")
def mean_squared_error(A, y, theta, lam):
    """The errors' part of the cost is twice what it should be.

    J starts from half of the mean squared error.
    """
    cost, grad = penalty_times(A, y, theta, lam, 0.5, 1)
    return 2 * cost, grad


@mistake("linear_loss", "gradient-not-averaged")
def errors_not_averaged(A, y, theta, lam):
    """The errors' part of `grad` is a sum over the rows, and is never averaged.

    Does the division by the number of rows reach both terms?
    """
    cost, grad = penalty_times(A, y, theta, lam, 1, 1 / len(y))
    return cost, grad * len(y)


@mistake("linear_loss", "residual-reversed")
def residual_reversed(A, y, theta, lam):
    """The errors' part of `grad` has the wrong sign. The square hides a reversed subtraction from
    the cost, but not from its derivative.

    If every prediction is too high, should raising the intercept raise the cost or lower it?
    """
    cost, grad = penalty_times(A, y, theta, lam, 1, -1)
    return cost, -grad


@mistake("linear_loss", "argument-changed")
def zeroes_the_callers_intercept(A, y, theta, lam):
    error, weights = A @ theta - y, theta[:]
    weights[0] = 0
    cost = (np.sum(error**2) + lam * np.sum(weights**2)) / (2 * len(y))
    return cost, (A.T @ error + lam * weights) / len(y)


@mistake("linear_loss", "flat-broadcast")
def flat_penalty(A, y, theta, lam):
    return gradient_with(A, y, theta, lam, np.append(0, theta[1:]))


@mistake("linear_loss", "variance-of-the-errors")
def errors_centred(A, y, theta, lam):
    """The cost uses the variance of the errors, which forgives being wrong on average.

    If every prediction were 10 too high, what should the cost be?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    return cost - np.mean(A @ theta - y) ** 2 / 2, grad


@mistake("linear_loss", "reshaped-not-transposed")
def reshaped(A, y, theta, lam):
    """In `grad`, A is reshaped where it should be transposed, which scrambles its entries.

    Print both for a small table. Are they the same?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    return cost, grad + (A.reshape(A.shape[::-1]) - A.T) @ (A @ theta - y) / len(y)


@mistake("linear_loss", "longer-side-as-rows")
def longer_side(A, y, theta, lam):
    """The number of rows is taken to be the longer side of A.

    Which entry of A.shape counts the rows, whatever their number?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    return cost * len(y) / max(A.shape), grad * len(y) / max(A.shape)


@mistake("linear_loss", "summed-then-squared")
def square_of_the_summed_errors(A, y, theta, lam):
    """The errors are added up first and squared afterwards, so opposite errors cancel.

    Which bracket does the square belong to?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    error = A @ theta - y
    return cost + (error.sum() ** 2 - np.sum(error**2)) / (2 * len(y)), grad


@mistake("linear_loss", "norm-not-squared")
def length_of_the_errors(A, y, theta, lam):
    """The cost uses the length of the errors, not its square.

    What does np.linalg.norm return?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    length = np.linalg.norm(A @ theta - y)
    return cost + (length - length**2) / (2 * len(y)), grad


@mistake("linear_loss", "absolute-error")
def sizes_of_the_errors(A, y, theta, lam):
    """The cost adds up the sizes of the errors, not their squares.

    Which error does J use?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    error = A @ theta - y
    return cost + np.mean(np.abs(error) - error**2) / 2, grad
