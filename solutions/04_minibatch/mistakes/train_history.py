"""What the history holds."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss, train
from ._descending import descend


def by_epoch(A, y, weights, orders, *rest):
    theta, history = train(A, y, weights, orders, *rest)
    return theta, np.reshape(history, (len(orders), -1))


@mistake("train", "history-by-epoch")
def last_cost_of_each_epoch(*args):
    """`history` has one cost for each epoch, that of its last batch, not one for each step.

    How far is the append indented?
    """
    theta, costs = by_epoch(*args)
    return theta, costs[:, -1]


@mistake("train", "history-by-epoch")
def mean_cost_of_each_epoch(*args):
    """`history` has one average for each epoch, not one cost for each step.

    How many entries does the docstring ask for?
    """
    theta, costs = by_epoch(*args)
    return theta, costs.mean(axis=1)


@mistake("train", "history-by-epoch")
def whole_cost_after_each_epoch(A, y, weights, orders, *rest):
    """`history` has the cost on all rows after each epoch, not the batch's cost for each step.

    How many entries does the docstring ask for?
    """
    thetas = [train(A, y, weights, orders[: at + 1], *rest)[0] for at in range(len(orders))]
    return thetas[-1], [linear_loss(A, y, theta, weights)[0] for theta in thetas]


@mistake("train", "history-last-epoch-only")
def history_cleared_each_epoch(*args):
    """`history` holds only the costs of the last epoch.

    Is the list made before both loops?
    """
    theta, costs = by_epoch(*args)
    return theta, costs[-1]


def whole_costs(A, y, weights, *rest):
    """The final theta, and the cost on all rows before each step and after the last."""

    def loss(rows, theta, velocity):
        grad = linear_loss(A[rows], y[rows], theta, weights[rows])[1]
        return linear_loss(A, y, theta, weights)[0], grad

    theta, costs = descend(A, y, weights, *rest, loss=loss)
    return theta, [*costs, linear_loss(A, y, theta, weights)[0]]


@mistake("train", "history-of-all-rows")
def whole_cost_before_each_step(*args):
    """`history` holds the cost on all the rows, not on each step's batch.

    That reads the whole table at every step, which batches are meant to avoid.
    """
    theta, costs = whole_costs(*args)
    return theta, costs[:-1]


@same_mistake_as(whole_cost_before_each_step)
def whole_cost_after_each_step(*args):
    theta, costs = whole_costs(*args)
    return theta, costs[1:]
