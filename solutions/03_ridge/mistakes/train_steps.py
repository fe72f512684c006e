"""Where descent starts, and how it moves."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import initialize_params, linear_loss, train
from ._arrays import without_intercept


def descend_with(A, y, theta, lam, alpha, tol, max_iters, move=None, extra=None):
    """`move(theta, grad)` gives the next theta, and `extra(theta)` is added to each gradient."""
    history = []
    for _ in range(max_iters):
        cost, grad = linear_loss(A, y, theta, lam)
        grad = grad + extra(theta) if extra else grad
        if np.linalg.norm(grad) < tol:
            break
        history.append(cost)
        theta = move(theta, grad) if move else theta - alpha * grad
    return theta, history


@mistake("train", "start-ignored")
def starts_at_zeros(A, y, theta, lam, alpha, tol, max_iters):
    """Descent starts from zeros, not from the theta that it is given.

    Does anything overwrite that argument before the loop?
    """
    return train(A, y, 0 * theta, lam, alpha, tol, max_iters)


@mistake("train", "start-ignored")
def starts_afresh(A, y, theta, lam, alpha, tol, max_iters):
    """Descent starts from `initialize_params`, not from the theta that it is given.

    In this lesson the caller chooses the start.
    """
    return train(A, y, initialize_params(len(theta), y), lam, alpha, tol, max_iters)


@mistake("train", "step-added")
def uphill(A, y, theta, lam, alpha, tol, max_iters):
    """Each step goes uphill, so the cost grows.

    The gradient points to where the cost rises fastest. Which way should you go?
    """
    return train(A, y, theta, lam, -alpha, tol, max_iters)


@mistake("train", "averaged-twice")
def step_averaged_again(A, y, theta, lam, alpha, tol, max_iters):
    """Each step is divided by the number of rows once too often.

    The gradient is an average already.
    """
    return train(A, y, theta, lam, alpha / len(y), tol, max_iters)


@mistake("train", "penalty-missing")
def plain_descent(A, y, theta, lam, alpha, tol, max_iters):
    """The steps ignore the penalty.

    Does `lam` reach the gradient?
    """
    return train(A, y, theta, 0, alpha, tol, max_iters)


@mistake("train", "penalty-applied-twice")
def decays_as_well(A, y, theta, lam, alpha, tol, max_iters):
    """Each step applies the penalty twice.

    Weight decay is another way to write the same step. Is it in the gradient already?
    """

    def move(theta, grad):
        return theta - alpha * (grad + lam / len(y) * without_intercept(theta))

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, move)


@mistake("train", "penalty-applied-twice")
def decays_everything_as_well(A, y, theta, lam, alpha, tol, max_iters):
    """Each step shrinks the whole of theta, on top of a gradient that has the penalty in it.

    Weight decay is another way to write the same step. Is it in the gradient already?
    """

    def move(theta, grad):
        return (1 - alpha * lam / len(y)) * theta - alpha * grad

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, move)


@mistake("train", "penalty-applied-twice")
def decays_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The weights are shrunk after each step, though the gradient holds the penalty already.

    What does linear_loss put into `grad`?
    """

    def move(theta, grad):
        moved = theta - alpha * grad
        return moved - alpha * lam / len(y) * without_intercept(moved)

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, move=move)


@mistake("train", "intercept-penalised")
def intercept_decays(A, y, theta, lam, alpha, tol, max_iters):
    """The steps shrink the intercept along with the weights.

    Which entry of theta should go free?
    """

    def extra(theta):
        return lam / len(y) * (theta - without_intercept(theta))

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, extra=extra)


@mistake("train", "bias-never-updated")
def intercept_stays(A, y, theta, lam, alpha, tol, max_iters):
    """The weights are trained, but the intercept stays where it started.

    It is spared the penalty. Is it spared the step?
    """
    return descend_with(
        A, y, theta, lam, alpha, tol, max_iters, lambda t, g: t - alpha * without_intercept(g)
    )


@mistake("train", "parameters-never-updated")
def nothing_moves(A, y, theta, lam, alpha, tol, max_iters):
    """`theta` never moves: every step sees the starting values.

    Is the result of the update stored under the name that the next step reads?
    """
    return train(A, y, theta, lam, 0, tol, max_iters)


@mistake("train", "gradient-computed-once")
def stale_gradient(A, y, theta, lam, alpha, tol, max_iters):
    """Every step reuses the gradient at the starting point.

    The slope changes as you move. Where is it computed: before the loop, or in it?
    """
    cost, grad = linear_loss(A, y, theta, lam)
    steps = max_iters * int(np.linalg.norm(grad) >= tol)
    return theta - steps * alpha * grad, [cost] * steps


@mistake("train", "argument-changed")
def steps_in_place(A, y, theta, lam, alpha, tol, max_iters):
    theta[:], history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, history


@mistake("train", "library-shortcut")
def solves_instead(A, y, theta, lam, alpha, tol, max_iters):
    return np.linalg.solve(A.T @ A + lam * np.eye(len(theta)), A.T @ y), []


def descend_warily(A, y, theta, lam, alpha, tol, max_iters, ahead):
    """Halves the rate once the cost has risen or, if `ahead`, when the step would raise it."""
    history = []
    for _ in range(max_iters):
        cost, grad = linear_loss(A, y, theta, lam)
        if np.linalg.norm(grad) < tol:
            break
        while ahead and linear_loss(A, y, theta - alpha * grad, lam)[0] > 1.001 * cost:
            alpha /= 2
        if history and cost > 1.001 * history[-1]:
            alpha /= 2
        history.append(cost)
        theta = theta - alpha * grad
    return theta, history


@mistake("train", "rate-halved-when-cost-rises")
def halves_after_a_rise(A, y, theta, lam, alpha, tol, max_iters):
    """The learning rate is cut whenever the cost rises.

    Does the docstring let alpha change?
    """
    return descend_warily(A, y, theta, lam, alpha, tol, max_iters, ahead=False)


@mistake("train", "rate-halved-when-cost-rises")
def backtracks(A, y, theta, lam, alpha, tol, max_iters):
    """The learning rate is cut whenever a step would raise the cost.

    Does the docstring let alpha change?
    """
    return descend_warily(A, y, theta, lam, alpha, tol, max_iters, ahead=True)


def descend_along(A, y, theta, lam, alpha, tol, max_iters, direction):
    """Each step follows `direction(grad)`."""
    settings = lam, alpha, tol, max_iters
    return descend_with(A, y, theta, *settings, move=lambda t, g: t - alpha * direction(g))


@mistake("train", "gradient-clipped")
def length_held_to_1(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: g * min(1, 1 / np.linalg.norm(g)))


@same_mistake_as(length_held_to_1)
def entries_held_to_1(*args):
    return descend_along(*args, lambda g: np.clip(g, -1, 1))


@same_mistake_as(length_held_to_1)
def length_held_to_5(*args):
    return descend_along(*args, lambda g: g * min(1, 5 / np.linalg.norm(g)))


@same_mistake_as(length_held_to_1)
def entries_held_to_5(*args):
    return descend_along(*args, lambda g: np.clip(g, -5, 5))


@same_mistake_as(length_held_to_1)
def length_held_to_10(*args):
    return descend_along(*args, lambda g: g * min(1, 10 / np.linalg.norm(g)))


@same_mistake_as(length_held_to_1)
def entries_held_to_10(*args):
    return descend_along(*args, lambda g: np.clip(g, -10, 10))


@mistake("train", "gradient-normalised")
def steps_of_one_length(A, y, theta, lam, alpha, tol, max_iters):
    """Every step has the length alpha, however long the gradient is.

    The gradient's length is only for the test. What is the step made of?
    """
    return descend_along(A, y, theta, lam, alpha, tol, max_iters, lambda g: g / np.linalg.norm(g))


@mistake("train", "updated-one-by-one")
def fresh_gradient_for_each_entry(A, y, theta, lam, alpha, tol, max_iters):
    """The entries of theta move one at a time, each with a gradient taken after the last has moved.

    How many gradients does one step need?
    """

    def move(theta, grad):
        for unit in np.eye(len(theta)):
            theta = theta - alpha * unit[:, None] * linear_loss(A, y, theta, lam)[1]
        return theta

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, move=move)


@mistake("train", "rate-decays")
def rate_over_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The learning rate shrinks from one step to the next.

    Does the docstring let alpha change?
    """
    rates = iter(alpha / np.arange(1, max_iters + 1))
    return descend_with(
        A, y, theta, lam, alpha, tol, max_iters, move=lambda t, g: t - next(rates) * g
    )
