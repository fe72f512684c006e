"""Where descent starts, and how the velocity and theta move."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import initialize_params, linear_loss, train
from ._arrays import cut
from ._descending import descend


def rescaled(A, y, weights, *rest, by):
    """Each batch's cost and gradient are multiplied by `by(rows)`."""

    def loss(rows, theta, velocity):
        cost, grad = linear_loss(A[rows], y[rows], theta, weights[rows])
        return cost * by(rows), grad * by(rows)

    return descend(A, y, weights, *rest, loss=loss)


@mistake("train", "ones-column-added")
def adds_an_intercept(A, *rest):
    """A column of ones is added to A, so `theta` has one entry too many.

    A is used as it is.
    """
    return train(np.hstack([np.ones((len(A), 1)), A]), *rest)


@mistake("train", "restarts-every-epoch")
def start_inside_the_loop(*args):
    """Every epoch starts again from zeros, so only the last one counts.

    Which lines belong before both loops?
    """
    return descend(*args, reset="theta and velocity")


@mistake("train", "velocity-reset-each-epoch")
def stops_between_epochs(*args):
    """The velocity goes back to zero at the start of each epoch.

    Where is it set to zero: before both loops, or between them?
    """
    return descend(*args, reset="velocity")


@mistake("train", "divided-by-all-weights")
def share_of_the_table(A, y, weights, *rest):
    """A batch's gradient is divided by the sum of all the weights, not of the batch's own.

    Each batch is treated as a small table of its own.
    """
    return rescaled(A, y, weights, *rest, by=lambda rows: weights[rows].sum() / weights.sum())


@mistake("train", "divided-by-rows")
def over_the_batchs_rows(A, y, weights, *rest):
    """A batch's gradient is divided by its number of rows, not by the sum of its weights.

    Could you simply call linear_loss?
    """
    return rescaled(A, y, weights, *rest, by=lambda rows: weights[rows].mean())


@mistake("train", "averaged-twice")
def over_the_rows_again(*args):
    """Each batch's gradient is divided by the batch's number of rows.

    It is an average already.
    """
    return rescaled(*args, by=lambda rows: 1 / len(rows))


@mistake("train", "averaged-twice")
def over_the_batch_size(A, y, weights, orders, size, alpha, beta):
    """Each step is divided by `batch_size`.

    The gradient is an average already.
    """
    return train(A, y, weights, orders, size, alpha / size, beta)


@mistake("train", "short-batch-scaled-down")
def smaller_last_step(A, y, weights, orders, size, *rest):
    """The gradient of a short batch is scaled down for being short.

    It is an average over its own rows, like any other batch's.
    """
    return rescaled(A, y, weights, orders, size, *rest, by=lambda rows: len(rows) / size)


@mistake("train", "momentum-missing")
def plain_steps(*args):
    """There is no momentum: each step follows its own gradient alone.

    Is it the velocity that moves theta? And is the new velocity kept for the next step?
    """
    return train(*args[:-1], 0)


@mistake("train", "momentum-dampened")
def moving_average(A, y, weights, orders, size, alpha, beta):
    """Each gradient is scaled down by 1 - beta as it joins the velocity. Some books do that, but
    this lesson does not.

    Compare your update of the velocity with the docstring.
    """
    return train(A, y, weights, orders, size, alpha * (1 - beta), beta)


@mistake("train", "momentum-dampened")
def dampened_and_reset(*args):
    """Each gradient is scaled down by 1 - beta, and the velocity goes back to zero at the start of
    each epoch.

    Compare your update with the docstring. Where does the velocity start?
    """
    *data, alpha, beta = args
    return descend(*data, alpha * (1 - beta), beta, reset="velocity")


@mistake("train", "beta-taken-as-friction")
def keeps_the_rest(*args):
    """The velocity is multiplied by 1 - beta.

    Is beta the part that is kept, or the part that is lost?
    """
    return train(*args[:-1], 1 - args[-1])


@mistake("train", "no-friction")
def gradients_pile_up(*args):
    """The velocity is the plain sum of all the gradients so far. It never fades.

    Where should `beta` come in?
    """
    return train(*args[:-1], 1)


@mistake("train", "beta-hard-coded")
def nine_tenths(*args):
    """The momentum is always 0.9, whatever `beta` is.

    That was only the lesson's example.
    """
    return train(*args[:-1], 0.9)


@mistake("train", "beta-on-gradient")
def fades_the_wrong_term(*args):
    """`beta` multiplies the new gradient, and the old velocity is kept whole.

    Which of the two should fade?
    """
    return descend(*args, move=lambda t, v, g, a, b: (t - a * (v + b * g), v + b * g))


@mistake("train", "beta-on-gradient")
def fades_both_terms(A, y, weights, orders, size, alpha, beta):
    """`beta` multiplies the new gradient as well as the old velocity.

    Where do your brackets close?
    """
    return train(A, y, weights, orders, size, alpha * beta, beta)


@mistake("train", "velocity-added-to-itself")
def plus_equals(*args):
    """The faded velocity is added to the old one, where it should replace it.

    Is that update an `=` or a `+=`?
    """
    return train(*args[:-1], 1 + args[-1])


@mistake("train", "beta-on-theta")
def theta_for_velocity(*args):
    """`beta` multiplies theta, where it should multiply the old velocity.

    What does the ball remember: where it is, or how it was moving?
    """
    return descend(*args, move=lambda t, v, g, a, b: (t - a * (b * t + g), b * t + g))


@mistake("train", "old-velocity-used")
def moves_then_accelerates(*args):
    """theta moves by the velocity from before this batch, so each gradient acts one step late.

    Which is updated first?
    """
    return descend(*args, move=lambda t, v, g, a, b: (t - a * v, b * v + g))


@mistake("train", "last-gradient-only")
def remembers_one_step(*args):
    """The momentum comes from the last gradient alone, not from all the earlier ones.

    What do you keep for the next step: the gradient, or the velocity?
    """
    return descend(*args, move=lambda t, v, g, a, b: (t - a * (b * v + g), g))


@mistake("train", "nesterov-momentum")
def gradient_counted_again(*args):
    """Each step adds the gradient once more on top of the new velocity, as Nesterov's method does.

    What alone should move theta?
    """
    return descend(*args, move=lambda t, v, g, a, b: (t - a * (g + b * (b * v + g)), b * v + g))


@mistake("train", "nesterov-momentum")
def looks_ahead(A, y, weights, orders, size, alpha, beta):
    """The gradient is taken ahead of theta, where the velocity is about to carry it. That is
    Nesterov's method, and not this one.

    Which theta do you hand to linear_loss?
    """

    def loss(rows, theta, velocity):
        return linear_loss(A[rows], y[rows], theta - alpha * beta * velocity, weights[rows])

    return descend(A, y, weights, orders, size, alpha, beta, loss=loss)


@mistake("train", "rate-applied-twice")
def rate_in_both_updates(A, y, weights, orders, size, alpha, beta):
    """`alpha` is applied twice: as the gradient joins the velocity, and again as theta moves.

    Either place would do alone.
    """
    return train(A, y, weights, orders, size, alpha**2, beta)


@mistake("train", "rate-missing")
def moves_by_the_velocity(A, y, weights, orders, size, alpha, beta):
    """The steps are not scaled by the learning rate.

    Where should `alpha` come in?
    """
    return train(A, y, weights, orders, size, 1, beta)


@mistake("train", "step-added")
def uphill(A, y, weights, orders, size, alpha, beta):
    """Each step goes uphill.

    The velocity is made of gradients, which point uphill. How many minus signs does a step need?
    """
    return train(A, y, weights, orders, size, -alpha, beta)


@mistake("train", "velocity-is-theta")
def one_array_two_names(*args):
    """theta and the velocity are the same array, so updating one in place changes the other.

    Were they made by `theta = velocity = ...`, here or in initialize_params?
    """
    return descend(*args, move=lambda t, v, g, a, b: ((1 - a) * (b * t + g),) * 2)


@mistake("train", "one-step-an-epoch")
def update_outside_the_inner_loop(*args):
    """theta moves only once in each epoch, with the gradient of its last batch.

    How far are the updates indented?
    """
    return descend(*args, batches=lambda order, size: cut(order, size)[-1:])


def moves_once_an_epoch(A, y, weights, orders, size, alpha, beta, velocity_inside):
    (theta, velocity), history = initialize_params(A.shape[1]), []
    for order in orders:
        losses = [linear_loss(A[rows], y[rows], theta, weights[rows]) for rows in cut(order, size)]
        history += [cost for cost, _ in losses]
        for _, grad in losses if velocity_inside else losses[-1:]:
            velocity = beta * velocity + grad
        theta = theta - alpha * velocity
    return theta, history


@same_mistake_as(update_outside_the_inner_loop)
def costs_inside_update_outside(*args):
    return moves_once_an_epoch(*args, velocity_inside=False)


@mistake("train", "one-step-an-epoch")
def only_theta_outside(*args):
    """The velocity is updated for every batch, but theta moves only once in each epoch.

    How far is the update of theta indented?
    """
    return moves_once_an_epoch(*args, velocity_inside=True)


@mistake("train", "wrong-start")
def starts_from_ones(A, y, *rest):
    theta, history = train(A, y - A.sum(axis=1, keepdims=True), *rest)
    return theta + 1, history


@mistake("train", "wrong-order")
def history_first(*args):
    return train(*args)[::-1]


@mistake("train", "library-shortcut")
def solves_instead(A, y, weights, *rest):
    return np.linalg.solve(A.T @ (weights * A), A.T @ (weights * y)), []


def descend_adapting(A, y, weights, orders, size, alpha, beta, rate):
    """`rate(costs)` multiplies alpha, given the costs up to this batch's."""
    costs = []

    def loss(rows, theta, velocity):
        cost, grad = linear_loss(A[rows], y[rows], theta, weights[rows])
        costs.append(cost)
        return cost, grad

    def move(theta, velocity, grad, alpha, beta):
        velocity = beta * velocity + grad
        return theta - alpha * rate(costs) * velocity, velocity

    return descend(A, y, weights, orders, size, alpha, beta, loss=loss, move=move)


@mistake("train", "rate-decays")
def rate_over_the_epoch(A, y, weights, orders, size, alpha, beta):
    """The learning rate shrinks from one epoch to the next.

    Does the docstring let alpha change?
    """
    steps = len(cut(orders[0], size))
    return descend_adapting(
        A, y, weights, orders, size, alpha, beta, lambda costs: 1 / (1 + (len(costs) - 1) // steps)
    )


@mistake("train", "rate-halved-when-cost-rises")
def halves_after_a_rise(*args):
    """The learning rate is cut whenever the cost rises.

    Does the docstring let alpha change?
    """
    return descend_adapting(*args, lambda costs: 0.5 ** np.sum(np.diff(costs) > 0))


@same_mistake_as(halves_after_a_rise)
def halves_for_the_next_step(*args):
    return descend_adapting(*args, lambda costs: 0.5 ** np.sum(np.diff(costs[:-1]) > 0))


def descend_along(*args, direction):
    """`direction(grad)` joins the velocity."""

    def move(theta, velocity, grad, alpha, beta):
        velocity = beta * velocity + direction(grad)
        return theta - alpha * velocity, velocity

    return descend(*args, move=move)


@mistake("train", "gradient-clipped")
def length_held_to_1(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 1))


@same_mistake_as(length_held_to_1)
def entries_held_to_1(*args):
    return descend_along(*args, direction=lambda g: np.clip(g, -1, 1))


@same_mistake_as(length_held_to_1)
def length_held_to_5(*args):
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 5))


@same_mistake_as(length_held_to_1)
def entries_held_to_5(*args):
    return descend_along(*args, direction=lambda g: np.clip(g, -5, 5))


@same_mistake_as(length_held_to_1)
def length_held_to_10(*args):
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 10))


@same_mistake_as(length_held_to_1)
def entries_held_to_10(*args):
    return descend_along(*args, direction=lambda g: np.clip(g, -10, 10))


@same_mistake_as(length_held_to_1)
def length_held_to_100(*args):
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 100))


@same_mistake_as(length_held_to_1)
def entries_held_to_100(*args):
    return descend_along(*args, direction=lambda g: np.clip(g, -100, 100))
