"""What the history holds."""

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss, train


def recording(X, y, w, b, lam, rate, epochs, record):
    """The right steps, with a history of record(the point before a step, the point after it)."""
    history = []
    for _ in range(epochs):
        before = w, b
        w, b, _ = train(X, y, w, b, lam, rate, 1)
        history.append(record(before, (w, b)))
    return w, b, history


@mistake("train", "history-mid-step")
def history_mid_step(X, y, w, b, lam, rate, epochs):
    """`history` is recorded in the middle of a step, when only part of it has been taken.

    Record the loss before anything moves, or after everything has.
    """

    def record(before, after):
        return linear_loss(X, y, after[0], before[1], lam)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@same_mistake_as(history_mid_step)
def history_before_threshold(X, y, w, b, lam, rate, epochs):
    def record(before, after):
        return linear_loss(X, y, *train(X, y, *before, 0, rate, 1)[:2], lam)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@mistake("train", "history-without-penalty")
def history_without_penalty(X, y, w, b, lam, rate, epochs):
    """`history` holds the smooth part alone, without the penalty.

    It should record the whole of L. Does lam reach your call of linear_loss?
    """

    def record(before, after):
        return linear_loss(X, y, *before, 0)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@same_mistake_as(history_without_penalty)
def later_history_without_penalty(X, y, w, b, lam, rate, epochs):
    def record(before, after):
        return linear_loss(X, y, *after, 0)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@mistake("train", "history-penalised-twice")
def history_penalised_twice(X, y, w, b, lam, rate, epochs):
    """`history` counts the penalty twice.

    The loss from linear_loss already includes it.
    """

    def record(before, after):
        return linear_loss(X, y, *before, 2 * lam)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@same_mistake_as(history_penalised_twice)
def later_history_penalised_twice(X, y, w, b, lam, rate, epochs):
    def record(before, after):
        return linear_loss(X, y, *after, 2 * lam)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@mistake("train", "history-with-threshold")
def history_with_threshold(X, y, w, b, lam, rate, epochs):
    """The penalty in `history` is priced at the threshold, not at lam.

    Only soft_threshold needs lam scaled by the learning rate.
    """

    def record(before, after):
        return linear_loss(X, y, *before, rate * lam)[0]

    return recording(X, y, w, b, lam, rate, epochs, record)


@mistake("train", "history-mixed")
def history_mixed(X, y, w, b, lam, rate, epochs):
    """`history` adds the smooth part from before each step to the penalty from after it.

    Both terms of a loss belong to the same weights.
    """

    def record(before, after):
        return linear_loss(X, y, *before, 0)[0] + lam * abs(after[0]).sum()

    return recording(X, y, w, b, lam, rate, epochs, record)


@mistake("train", "history-both-ends")
def history_both_ends(X, y, w, b, lam, rate, epochs):
    """`history` has one entry too many: it holds both the starting loss and the final one.

    Record one loss for each step.
    """
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return w, b, history + [linear_loss(X, y, w, b, lam)[0]]


@mistake("train", "history-last-only")
def history_last_only(X, y, w, b, lam, rate, epochs):
    """`history` holds only the last loss.

    Is the list made before the loop, and added to inside it?
    """
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return w, b, history[-1:]


@same_mistake_as(history_last_only)
def final_loss_only(X, y, w, b, lam, rate, epochs):
    w, b, _ = train(X, y, w, b, lam, rate, epochs)
    return w, b, [linear_loss(X, y, w, b, lam)[0]]
