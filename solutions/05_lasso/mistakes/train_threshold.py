"""How the penalty moves the weights."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import linear_loss, soft_threshold, train
from ._stepping import stepping


@mistake("train", "threshold-without-rate")
def threshold_without_rate(X, y, w, b, lam, rate, epochs):
    """The weights are thresholded by lam alone, without the learning rate.

    A shorter step on the smooth part must come with a shorter step on the penalty.
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: soft_threshold(w - rate * dw, lam))


@mistake("train", "threshold-without-lam")
def threshold_without_lam(X, y, w, b, lam, rate, epochs):
    """The weights are thresholded by the learning rate alone, without lam.

    What should the threshold be when lam is 0?
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, rate)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-over-rate")
def threshold_over_rate(X, y, w, b, lam, rate, epochs):
    """The threshold is a quotient of lam and the learning rate.

    A shorter step, or a lower price, should each shrink the weights less.
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, lam / rate)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-over-rows")
def threshold_over_rows(X, y, w, b, lam, rate, epochs):
    """The threshold is divided by the number of rows.

    The penalty in L is not an average.
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, rate * lam / len(y))

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-times-rows")
def threshold_times_rows(X, y, w, b, lam, rate, epochs):
    """The threshold is multiplied by the number of rows.

    The smooth part is already an average, so the penalty needs no m.
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, rate * lam * len(y))

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-halved")
def half_threshold(X, y, w, b, lam, rate, epochs):
    """The threshold is half of what it should be.

    The half in L belongs to the smooth part alone.
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, rate * lam / 2)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-doubled")
def double_threshold(X, y, w, b, lam, rate, epochs):
    """The threshold is twice what it should be.

    How far did the minimum lie from z in your derivation?
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, 2 * rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "no-threshold")
def no_threshold(X, y, w, b, lam, rate, epochs):
    """The weights take plain steps on the smooth part, and the penalty never moves them.

    Each step has a second half, which makes the zeros.
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: w - rate * dw)


@mistake("train", "subgradient-step")
def subgradient_step(X, y, w, b, lam, rate, epochs):
    """The penalty is treated as one more slope, so weights hop across zero and never land on it.

    The corner has no derivative. Which of your functions deals with it?
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: w - rate * (dw + lam * np.sign(w)))


@same_mistake_as(subgradient_step)
def sign_after_the_step(X, y, w, b, lam, rate, epochs):
    def move(w, dw):
        return w - rate * dw - rate * lam * np.sign(w - rate * dw)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "penalty-applied-twice")
def penalty_applied_twice(X, y, w, b, lam, rate, epochs):
    """The penalty moves the weights twice in each step: as a slope, and again through the
    threshold.

    The first half of a step is for the smooth part alone.
    """

    def move(w, dw):
        return soft_threshold(w - rate * (dw + lam * np.sign(w)), rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-before-step")
def threshold_before_step(X, y, w, b, lam, rate, epochs):
    """The weights are thresholded before the gradient step, which then moves them off zero again.

    Which half of a step must come last, if the zeros are to survive?
    """

    def move(w, dw):
        return soft_threshold(w, rate * lam) - rate * dw

    return stepping(X, y, w, b, lam, rate, epochs, move)


@same_mistake_as(threshold_before_step)
def threshold_before_gradient(X, y, w, b, lam, rate, epochs):
    history = []
    for _ in range(epochs):
        w = soft_threshold(w, rate * lam)
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w, b = w - rate * dw, b - rate * db
    return w, b, history


@mistake("train", "gradient-thresholded")
def gradient_thresholded(X, y, w, b, lam, rate, epochs):
    """The threshold is applied to the step, not to the weights that it leads to.

    It is the weights that should end up at zero.
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: w - rate * soft_threshold(dw, lam))


@mistake("train", "threshold-once")
def threshold_once(X, y, w, b, lam, rate, epochs):
    """The threshold reaches the weights only once, after the last step.

    It is part of every step, and the next step starts from its result.
    """
    w, b, history = stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: w - rate * dw)
    return soft_threshold(w, rate * lam), b, history


@mistake("train", "hard-threshold")
def hard_steps(X, y, w, b, lam, rate, epochs):
    """Small weights become zero, but the others are not shrunk. That is hard thresholding.

    Every weight pays the penalty, not just those near zero.
    """

    def move(w, dw):
        return (w - rate * dw) * (abs(w - rate * dw) > rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "negatives-zeroed")
def positive_steps(X, y, w, b, lam, rate, epochs):
    """Every negative weight becomes zero, however large it is.

    The left side of the corner mirrors the right.
    """

    def move(w, dw):
        return np.maximum(w - rate * dw - rate * lam, 0)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "zero-weights-frozen")
def frozen_steps(X, y, w, b, lam, rate, epochs):
    """A weight that is at zero never leaves it.

    If the data pull harder than lam, it should come back.
    """

    def move(w, dw):
        return soft_threshold(w - rate * dw, rate * lam) * (w != 0)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "first-weight-spared")
def first_step_spared(X, y, w, b, lam, rate, epochs):
    """The first weight is never thresholded.

    Here the bias is b, not an entry of w, so every weight pays.
    """

    def move(w, dw):
        z = w - rate * dw
        return np.vstack([z[:1], soft_threshold(z[1:], rate * lam)])

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "ridge-step")
def ridge_step(X, y, w, b, lam, rate, epochs):
    """The weights shrink in proportion to their size, as in ridge, so none reaches zero.

    The lasso's penalty acts through soft_threshold.
    """
    return stepping(X, y, w, b, lam, rate, epochs, lambda w, dw: w - rate * (dw + lam * w))


@mistake("train", "small-survivors-zeroed")
def small_weights_zeroed(X, y, w, b, lam, rate, epochs):
    """A weight that only just survives the threshold is set to zero anyway.

    The threshold makes exact zeros by itself, so nothing needs tidying up.
    """

    def move(w, dw):
        w = soft_threshold(w - rate * dw, rate * lam)
        return w * (abs(w) > 1e-4)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "bias-thresholded")
def bias_thresholded(X, y, w, b, lam, rate, epochs):
    """The bias is thresholded along with the weights.

    The bias is not penalised, so it takes a plain step.
    """

    def move(b, db):
        return soft_threshold(np.array([[b - rate * db]]), rate * lam)[0, 0]

    return stepping(X, y, w, b, lam, rate, epochs, move_b=move)


@mistake("train", "zeros-not-exact")
def dust_left(X, y, w, b, lam, rate, epochs):
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return np.where(w == 0, 1e-12, w), b, history


@mistake("train", "stopped-at-zero")
def stopped_at_zero(X, y, w, b, lam, rate, epochs):
    """A weight is set to zero whenever its gradient step would change its sign.

    Only the threshold stops at zero. The gradient step may carry a weight across.
    """

    def move(w, dw):
        z = w - rate * dw
        return soft_threshold(z, rate * lam) * (z * w >= 0)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "sign-from-before")
def sign_from_before(X, y, w, b, lam, rate, epochs):
    """The shrunken weights get the signs that they had before the gradient step.

    Both the size and the sign belong to the stepped weights.
    """

    def move(w, dw):
        return np.sign(w) * abs(soft_threshold(w - rate * dw, rate * lam))

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "threshold-after-the-loop")
def threshold_after_the_loop(X, y, w, b, lam, rate, epochs):
    """The weights are thresholded once more after the last step.

    Each step already ends with its threshold.
    """
    w, b, history = train(X, y, w, b, lam, rate, epochs)
    return soft_threshold(w, rate * lam), b, history
