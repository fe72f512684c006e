import numpy as np

from autograder.authoring.api import mistake

from ..lesson import (
    initialize_params,
    linear_loss,
    train,
)


def without_intercept(theta):
    return np.vstack([[0], theta[1:]])


def descend_until(A, y, theta, lam, alpha, max_iters, done, late=False):
    """`done(theta, grad, costs)` ends descent, before the step or, if `late`, after it."""
    history = []
    for _ in range(max_iters):
        cost, grad = linear_loss(A, y, theta, lam)
        stop = done(theta, grad, [*history, cost])
        if stop and not late:
            break
        history.append(cost)
        theta = theta - alpha * grad
        if stop:
            break
    return theta, history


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


@mistake("train", "stops-one-step-late")
def steps_tests_records(A, y, theta, lam, alpha, tol, max_iters):
    """When the gradient is short enough it still takes that step, and only then stops.

    Which comes first in your loop: the test, or the update?
    """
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


@mistake("train", "cost-of-step-not-taken")
def records_then_tests(A, y, theta, lam, alpha, tol, max_iters):
    """When it stops at the tolerance, `history` has an entry for the step that was not taken.

    Which comes first in your loop: the test, or the append?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, [*history, linear_loss(A, y, theta, lam)[0]][:max_iters]


@mistake("train", "history-one-too-long")
def both_ends_recorded(A, y, theta, lam, alpha, tol, max_iters):
    """`history` holds the cost at the start and the cost at the end, so it has one entry more than
    there were steps.

    Record either before each update or after it. Is there an append outside the loop?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, [*history, linear_loss(A, y, theta, lam)[0]]


@mistake("train", "history-padded")
def unused_slots(A, y, theta, lam, alpha, tol, max_iters):
    """After an early stop, `history` still has `max_iters` entries, and the unused ones are zeros.

    How much of the array was filled?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, history + [0] * (max_iters - len(history))


@mistake("train", "history-last-only")
def last_cost_only(A, y, theta, lam, alpha, tol, max_iters):
    """`history` holds only the last cost, not one for each step.

    Is the list made before the loop, and added to inside it?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, history[-1:]


def recording(A, y, theta, lam, alpha, tol, max_iters, record):
    """Right descent, whose history holds `record(theta)` before each step."""
    seen = []

    def done(theta, grad, costs):
        seen.append(record(theta))
        return np.linalg.norm(grad) < tol

    theta, history = descend_until(A, y, theta, lam, alpha, max_iters, done)
    return theta, seen[: len(history)]


@mistake("train", "penalty-not-in-cost")
def history_without_penalty(A, y, theta, lam, alpha, tol, max_iters):
    """The costs in `history` leave out the penalty.

    Which quantity is descent lowering?
    """
    return recording(A, y, theta, lam, alpha, tol, max_iters, lambda t: linear_loss(A, y, t, 0)[0])


@mistake("train", "history-of-gradients")
def history_of_lengths(A, y, theta, lam, alpha, tol, max_iters):
    """`history` holds the lengths of the gradients, not the costs.

    Which variable do you append?
    """

    def length(theta):
        return np.linalg.norm(linear_loss(A, y, theta, lam)[1])

    return recording(A, y, theta, lam, alpha, tol, max_iters, length)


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


@mistake("train", "stops-on-signed-entries")
def sum_with_signs(A, y, theta, lam, alpha, tol, max_iters):
    """It adds up the entries of the gradient, signs and all, so opposite slopes cancel.

    What does the docstring measure?
    """
    return descend_by(A, y, theta, lam, alpha, max_iters, tol, lambda g: abs(g.sum()))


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


@mistake("train", "stops-on-cost-change")
def small_change_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the cost changes by less than `tol`. That is a common rule, but not this one.

    What does the docstring measure?
    """
    return descend_until(
        A, y, theta, lam, alpha, max_iters, lambda t, g, c: hardly_changed(c, tol), late=True
    )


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


@mistake("train", "gradient-clipped")
def entries_held_to_1(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: np.clip(g, -1, 1))


@mistake("train", "gradient-clipped")
def length_held_to_5(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: g * min(1, 5 / np.linalg.norm(g)))


@mistake("train", "gradient-clipped")
def entries_held_to_5(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: np.clip(g, -5, 5))


@mistake("train", "gradient-clipped")
def length_held_to_10(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: g * min(1, 10 / np.linalg.norm(g)))


@mistake("train", "gradient-clipped")
def entries_held_to_10(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, lambda g: np.clip(g, -10, 10))


@mistake("train", "gradient-normalised")
def steps_of_one_length(A, y, theta, lam, alpha, tol, max_iters):
    """Every step has the length alpha, however long the gradient is.

    The gradient's length is only for the test. What is the step made of?
    """
    return descend_along(A, y, theta, lam, alpha, tol, max_iters, lambda g: g / np.linalg.norm(g))


@mistake("train", "penalty-applied-twice")
def decays_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The weights are shrunk after each step, though the gradient holds the penalty already.

    What does linear_loss put into `grad`?
    """

    def move(theta, grad):
        moved = theta - alpha * grad
        return moved - alpha * lam / len(y) * without_intercept(moved)

    return descend_with(A, y, theta, lam, alpha, tol, max_iters, move=move)


@mistake("train", "penalty-not-in-cost")
def history_without_penalty_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The costs in `history` leave out the penalty.

    Which `lam` do you give to linear_loss for them?
    """
    last, costs = recording(
        A, y, theta, lam, alpha, tol, max_iters, lambda t: linear_loss(A, y, t, 0)[0]
    )
    return last, [*costs, linear_loss(A, y, last, 0)[0]][1:]


@mistake("train", "history-reversed")
def latest_cost_first(A, y, theta, lam, alpha, tol, max_iters):
    """`history` runs backwards, from the last step to the first.

    Is each cost put after the earlier ones, or before them?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, history[::-1]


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


@mistake("train", "stops-on-cost-change")
def also_on_a_stall(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the cost hardly changes.

    Which reasons to stop does the docstring give?
    """

    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or hardly_changed(costs, 1e-13)

    return descend_until(A, y, theta, lam, alpha, max_iters, done)


@mistake("train", "stops-on-cost-change")
def also_after_a_stall(A, y, theta, lam, alpha, tol, max_iters):
    """It stops when the cost hardly changes.

    Which reasons to stop does the docstring give?
    """

    def done(theta, grad, costs):
        return np.linalg.norm(grad) < tol or hardly_changed(costs[:-1], 1e-13)

    return descend_until(A, y, theta, lam, alpha, max_iters, done)


@mistake("train", "rate-decays")
def rate_over_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The learning rate shrinks from one step to the next.

    Does the docstring let alpha change?
    """
    rates = iter(alpha / np.arange(1, max_iters + 1))
    return descend_with(
        A, y, theta, lam, alpha, tol, max_iters, move=lambda t, g: t - next(rates) * g
    )
