"""What the history holds."""

import numpy as np

from autograder.authoring.api import mistake

from ..lesson import linear_loss, train
from ._descending import descend_until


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


@mistake("train", "penalty-not-in-cost")
def history_without_penalty_after_the_step(A, y, theta, lam, alpha, tol, max_iters):
    """The costs in `history` leave out the penalty.

    Which `lam` do you give to linear_loss for them?
    """
    last, costs = recording(
        A, y, theta, lam, alpha, tol, max_iters, lambda t: linear_loss(A, y, t, 0)[0]
    )
    return last, [*costs, linear_loss(A, y, last, 0)[0]][1:]


@mistake("train", "history-of-gradients")
def history_of_lengths(A, y, theta, lam, alpha, tol, max_iters):
    """`history` holds the lengths of the gradients, not the costs.

    Which variable do you append?
    """

    def length(theta):
        return np.linalg.norm(linear_loss(A, y, theta, lam)[1])

    return recording(A, y, theta, lam, alpha, tol, max_iters, length)


@mistake("train", "history-reversed")
def latest_cost_first(A, y, theta, lam, alpha, tol, max_iters):
    """`history` runs backwards, from the last step to the first.

    Is each cost put after the earlier ones, or before them?
    """
    theta, history = train(A, y, theta, lam, alpha, tol, max_iters)
    return theta, history[::-1]
