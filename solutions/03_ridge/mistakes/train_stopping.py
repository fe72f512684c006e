"""When descent stops."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss, train
from ._descending import descend_until


def descend_by(A, y, theta, lam, alpha, max_iters, tol, size):
    """Stops when `size(grad)` is below the tolerance."""
    return descend_until(A, y, theta, lam, alpha, max_iters, lambda t, g, c: size(g) < tol)


@mistake("train", "tolerance-ignored")
def never_stops(A, y, theta, lam, alpha, tol, max_iters):
    """It never stops early: all `max_iters` steps are taken, however short the gradient is.

    What do you compare with `tol`, and does anything leave the loop when it is below?
    """
    return train(A, y, theta, lam, alpha, 0, max_iters)


@mistake("train", "stops-one-step-late")
def steps_then_tests(A, y, theta, lam, alpha, tol, max_iters):
    """When the gradient is short enough it still takes that step, and only then stops.

    Which comes first in your loop: the test, or the update?
    """
    return descend_until(
        A, y, theta, lam, alpha, max_iters, lambda t, g, c: np.linalg.norm(g) < tol, late=True
    )


@same_mistake_as(steps_then_tests)
def steps_tests_records(A, y, theta, lam, alpha, tol, max_iters):
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    if len(history) < max_iters:
        theta = theta - alpha * linear_loss(A, y, theta, lam)[1]
    return theta, history


@mistake("train", "first-step-not-tested")
def always_one_step(A, y, theta, lam, alpha, tol, max_iters):
    """It always takes a first step, even where the gradient is short enough from the start.

    Is the gradient at the given theta ever tested?
    """
    return descend_until(
        A, y, theta, lam, alpha, max_iters, lambda t, g, c: len(c) > 1 and np.linalg.norm(g) < tol
    )


@mistake("train", "stops-on-largest-entry")
def largest_entry(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when every entry of the gradient is below `tol`, which comes too soon.

    Many small entries can add up to a long vector. What does the docstring measure?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.abs(g).max())


@mistake("train", "stops-on-signed-entries")
def signed_entries(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the entries of the gradient with `tol`, signs and all, so a steep negative slope
    counts as small.

    What does the docstring measure?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, np.max)


@mistake("train", "stops-on-signed-entries")
def sum_with_signs(A, y, theta, lam, alpha, tol, max_iters):
    """It adds up the entries of the gradient, signs and all, so opposite slopes cancel.

    What does the docstring measure?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: abs(g.sum()))


@mistake("train", "stops-on-sum-of-entries")
def sum_of_sizes(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the sizes of the gradient's entries add up to less than `tol`, which comes too
    late.

    That is another norm. Which one does the docstring name?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.abs(g).sum())


@mistake("train", "stops-on-mean-entry")
def mean_size(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the average size of the gradient's entries is below `tol`, which is too soon.

    What does the docstring measure?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.abs(g).mean())


@mistake("train", "stops-on-mean-entry")
def root_mean_square_entry(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the root mean square of the gradient's entries is below `tol`.

    Does a length add up the squares, or average them?
    """
    return train(A, y, theta, lam, alpha, tol * np.sqrt(len(theta)), max_iters)


@mistake("train", "stops-on-smallest-entry")
def any_entry(A, y, theta, lam, alpha, tol, max_iters):
    """It stops as soon as any one entry of the gradient is below `tol`.

    Can the ground be level in one direction and steep in another?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.abs(g).min())


@mistake("train", "stops-on-theta")
def short_theta(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the length of theta with `tol`, not the length of the gradient.

    Which of the two is zero at the bottom?
    """
    return descend_until(
        A, y, theta, lam, alpha, max_iters, lambda t, g, c: np.linalg.norm(t) < tol
    )


@mistake("train", "stops-on-squared-length")
def squared_length(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the squared length of the gradient with `tol`.

    What turns a sum of squares into a length?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.sum(g**2))


@mistake("train", "stops-on-step-length")
def length_of_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the length of the step with `tol`, not the length of the gradient.

    A small learning rate makes every step short. Does that mean that the bottom is near?
    """
    return train(A, y, theta, lam, alpha, tol / alpha, max_iters)


@mistake("train", "stops-on-step-length")
def distance_moved(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when theta has moved less than `tol`, not when the gradient is that short.

    A small learning rate makes every step short. Does that mean that the bottom is near?
    """

    def done(theta, grad, costs):
        return alpha * np.linalg.norm(grad) < tol

    return descend_until(A, y, theta, lam, alpha, max_iters, done, late=True)


@mistake("train", "stops-without-intercept")
def weights_only(A, y, theta, lam, alpha, tol, max_iters):
    """The test for stopping leaves out the intercept's entry of the gradient.

    The intercept is spared the penalty, but it has to converge like the rest.
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: np.linalg.norm(g[1:]))


@mistake("train", "stops-on-cost")
def small_cost(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the cost with `tol`, not the length of the gradient.

    Is the cost zero at the bottom? What is?
    """
    return descend_until(A, y, theta, lam, alpha, max_iters, lambda t, g, c: c[-1] < tol)


def hardly_changed(costs, tol):
    return len(costs) > 1 and abs(costs[-1] - costs[-2]) < tol


@mistake("train", "stops-on-cost-change")
def small_change(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the cost changes by less than `tol`. That is a common rule, but not this one.

    What does the docstring measure?
    """
    return descend_until(A, y, theta, lam, alpha, max_iters, lambda t, g, c: hardly_changed(c, tol))


@same_mistake_as(small_change)
def small_change_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    return descend_until(
        A, y, theta, lam, alpha, max_iters, lambda t, g, c: hardly_changed(c, tol), late=True
    )


@mistake("train", "stops-on-cost-change")
def also_on_a_stall(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the cost hardly changes.

    Which reasons to stop does the docstring give?
    """

    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or hardly_changed(costs, 1e-13)

    return descend_until(A, y, theta, lam, alpha, max_iters, done)


@same_mistake_as(also_on_a_stall)
def also_after_a_stall(A, y, theta, lam, alpha, tol, max_iters):
    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or hardly_changed(costs[:-1], 1e-13)

    return descend_until(A, y, theta, lam, alpha, max_iters, done)


@mistake("train", "stops-when-cost-rises")
def gives_up(A, y, theta, lam, alpha, tol, max_iters):
    """It also stops when the cost rises.

    The docstring gives two reasons to stop. Is that one of them?
    """

    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or costs[-1] > min(costs)

    return descend_until(A, y, theta, lam, alpha, max_iters, done)


@mistake("train", "stopping-test-reversed")
def stops_while_steep(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the gradient is longer than `tol`, and goes on when it is shorter.

    Does your condition say when to stop, or when to go on?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, -tol, lambda g: -np.linalg.norm(g))


@mistake("train", "one-step-short")
def from_one(A, y, theta, lam, alpha, tol, max_iters):
    """Its limit is one step fewer than `max_iters`.

    How many numbers does your `range` produce? Try it with 3.
    """
    return train(A, y, theta, lam, alpha, tol, max_iters - 1)


@mistake("train", "one-step-extra")
def inclusive_bound(A, y, theta, lam, alpha, tol, max_iters):
    """Its limit is one step more than `max_iters`.

    Counting from 0, what is the number of the last step?
    """
    return train(A, y, theta, lam, alpha, tol, max_iters + 1)


@mistake("train", "returns-inside-the-loop")
def early_return(A, y, theta, lam, alpha, tol, max_iters):
    """It never takes more than one step.

    How far are your `return` and your `break` indented?
    """
    return train(A, y, theta, lam, alpha, tol, 1)


@mistake("train", "stops-on-relative-length")
def against_the_first_gradient(A, y, theta, lam, alpha, tol, max_iters):
    """It compares the gradient's length with `tol` times its first length.

    What does the docstring compare it with?
    """
    tol *= np.linalg.norm(linear_loss(A, y, theta, lam)[1])
    return train(A, y, theta, lam, alpha, tol, max_iters)


@mistake("train", "stops-on-large-cost")
def gives_up_on_a_large_cost(A, y, theta, lam, alpha, tol, max_iters):
    """It gives up when the cost is very large.

    Large targets make a large cost. Which reasons to stop does the docstring give?
    """

    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or costs[-1] > 1e12

    return descend_until(A, y, theta, lam, alpha, max_iters, done)
