"""Where descent starts, and how it follows the smooth part."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss, soft_threshold, standardize, train
from ._stepping import stepping


@mistake("train", "gradient-step-lost")
def gradient_step_lost(X, y, w, b, lam, rate, epochs):
    """The weights are thresholded, but the gradient step never reaches them.

    Are you thresholding the stepped weights, or the old ones?
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: soft_threshold(w, rate * lam))


@mistake("train", "weights-without-rate")
def weights_without_rate(X, y, w, b, lam, rate, epochs):
    """The weights move by their whole derivative, without the learning rate.

    The rate scales the step as well as the threshold.
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: soft_threshold(w - dw, rate * lam))


@mistake("train", "bias-not-updated")
def bias_not_updated(X, y, w, b, lam, rate, epochs):
    """The bias never moves from where it started.

    It has a derivative too.
    """
    return stepping(X, y, w, b, lam, rate, epochs, move_b=lambda b, db: b)


@mistake("train", "bias-without-rate")
def bias_without_rate(X, y, w, b, lam, rate, epochs):
    """The bias moves by its whole derivative, without the learning rate.

    The same rate applies to w and to b.
    """
    return stepping(X, y, w, b, lam, rate, epochs, move_b=lambda b, db: b - db)


@mistake("train", "weights-uphill")
def weights_uphill(X, y, w, b, lam, rate, epochs):
    """The weights step up their slope, not down.

    The derivative points uphill.
    """

    def move(w, dw):
        return soft_threshold(w + rate * dw, rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "step-added")
def step_added(X, y, w, b, lam, rate, epochs):
    """The steps go up the smooth part, not down.

    The gradient points uphill.
    """
    step = -rate

    def move(w, dw):
        return soft_threshold(w - step * dw, rate * lam)

    return stepping(X, y, w, b, lam, step, epochs, move)


@mistake("train", "gradient-doubled")
def doubled_steps(X, y, w, b, lam, rate, epochs):
    """The steps on the smooth part are twice as long as they should be, while the threshold is
    right.

    S is half the mean squared error. What does that do to its derivatives?
    """
    step = 2 * rate

    def move(w, dw):
        return soft_threshold(w - step * dw, rate * lam)

    return stepping(X, y, w, b, lam, step, epochs, move)


@mistake("train", "gradient-not-averaged")
def summed_steps(X, y, w, b, lam, rate, epochs):
    """The steps on the smooth part are m times too long, while the threshold is right.

    S is an average, and so is each of its derivatives.
    """
    step = rate * len(y)

    def move(w, dw):
        return soft_threshold(w - step * dw, rate * lam)

    return stepping(X, y, w, b, lam, step, epochs, move)


@mistake("train", "gradient-averaged-twice")
def twice_averaged_steps(X, y, w, b, lam, rate, epochs):
    """The steps on the smooth part are m times too short, while the threshold is right.

    linear_loss has already divided by m.
    """
    step = rate / len(y)

    def move(w, dw):
        return soft_threshold(w - step * dw, rate * lam)

    return stepping(X, y, w, b, lam, step, epochs, move)


@mistake("train", "updated-in-turn")
def updated_in_turn(X, y, w, b, lam, rate, epochs):
    """One of w and b moves first, and the other's derivative is then taken at the new point.

    Both derivatives belong to the same point, before either moves.
    """
    history = []
    for _ in range(epochs):
        loss, dw, _ = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w = soft_threshold(w - rate * dw, rate * lam)
        b = b - rate * linear_loss(X, y, w, b, lam)[2]
    return w, b, history


@same_mistake_as(updated_in_turn)
def bias_first(X, y, w, b, lam, rate, epochs):
    history = []
    for _ in range(epochs):
        loss, _, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        b = b - rate * db
        dw = linear_loss(X, y, w, b, lam)[1]
        w = soft_threshold(w - rate * dw, rate * lam)
    return w, b, history


@mistake("train", "weights-in-turn")
def weights_in_turn(X, y, w, b, lam, rate, epochs):
    """The weights move one after another, so the later ones see the new values of the earlier.

    One step takes the whole gradient at a single point.
    """
    w, history = w.copy(), []
    for _ in range(epochs):
        loss, _, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        for j in range(len(w)):
            dw = linear_loss(X, y, w, b, lam)[1]
            w[j] = soft_threshold(w - rate * dw, rate * lam)[j]
        b = b - rate * db
    return w, b, history


@mistake("train", "gradient-stale")
def gradient_stale(X, y, w, b, lam, rate, epochs):
    """Every step uses the derivatives from the starting point.

    They change as w and b move, so take them inside the loop.
    """
    _, dw, db = linear_loss(X, y, w, b, lam)

    def move(w, _):
        return soft_threshold(w - rate * dw, rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move, lambda b, _: b - rate * db)


@mistake("train", "start-ignored")
def start_ignored(X, y, w, b, lam, rate, epochs):
    """Training starts from zero, not from the w or the b that was passed.

    A warm start works only if train begins where it is told to.
    """
    return train(X, y, np.zeros_like(w), 0.0, lam, rate, epochs)


@same_mistake_as(start_ignored)
def bias_reset(X, y, w, b, lam, rate, epochs):
    return train(X, y, w, 0.0, lam, rate, epochs)


@mistake("train", "epoch-lost")
def epoch_lost(X, y, w, b, lam, rate, epochs):
    """One step too few is taken.

    How many numbers are in range(1, epochs)?
    """
    return train(X, y, w, b, lam, rate, epochs - 1)


@mistake("train", "epoch-extra")
def epoch_extra(X, y, w, b, lam, rate, epochs):
    """One step too many is taken.

    Count the passes of your loop when epochs is 1.
    """
    return train(X, y, w, b, lam, rate, epochs + 1)


@mistake("train", "features-rescaled")
def features_rescaled(X, y, w, b, lam, rate, epochs):
    """X is scaled again inside train, so the weights belong to other features.

    Use X as it comes: scaling is the caller's job.
    """
    return train(standardize(X)[0], y, w, b, lam, rate, epochs)


@mistake("train", "argument-changed")
def start_overwritten(X, y, w, b, lam, rate, epochs):
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w -= rate * dw
        w = soft_threshold(w, rate * lam)
        b -= rate * db
    return w, b, history


@mistake("train", "flat-vector")
def flat_weights(X, y, w, b, lam, rate, epochs):
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return w.ravel(), b, history


@mistake("train", "wrong-order")
def history_first(X, y, w, b, lam, rate, epochs):
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return history, w, b


@mistake("train", "no-return")
def nothing_returned(X, y, w, b, lam, rate, epochs):
    train(X, y, w, b, lam, rate, epochs)


@mistake("train", "gradients-accumulate")
def gradients_accumulate(X, y, w, b, lam, rate, epochs):
    """Each step uses the sum of all the derivatives so far.

    Is a running total cleared before each step?
    """
    history, total_w, total_b = [], 0, 0
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        total_w, total_b = total_w + dw, total_b + db
        w = soft_threshold(w - rate * total_w, rate * lam)
        b = b - rate * total_b
    return w, b, history


@mistake("train", "bias-starts-at-mean")
def bias_starts_at_mean(X, y, w, b, lam, rate, epochs):
    """The bias starts at the mean target, not at the b that was passed.

    A warm start works only if train begins where it is told to.
    """
    return train(X, y, w, y.mean(), lam, rate, epochs)


@mistake("train", "special-case")
def rate_halved_when_loss_rises(X, y, w, b, lam, rate, epochs):
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        if history and loss > 1.001 * history[-1]:
            rate /= 2
        history.append(loss)
        w = soft_threshold(w - rate * dw, rate * lam)
        b = b - rate * db
    return w, b, history


@mistake("train", "bias-uphill")
def bias_uphill(X, y, w, b, lam, rate, epochs):
    """The bias steps up its slope, not down.

    The derivative points uphill.
    """
    return stepping(X, y, w, b, lam, rate, epochs, move_b=lambda b, db: b + rate * db)


@mistake("train", "bias-replaced")
def bias_replaced(X, y, w, b, lam, rate, epochs):
    """The bias is replaced by its step, not moved by it.

    Look for =- where you meant -=.
    """
    return stepping(X, y, w, b, lam, rate, epochs, move_b=lambda b, db: -rate * db)
