import numpy as np

from autograder.authoring.api import mistake

from ..lesson import (
    linear_loss,
    soft_threshold,
    standardize,
    train,
)


def stepping(X, y, w, b, lam, rate, epochs, move_w=None, move_b=None):
    """The right loop, but for how w or b moves. Each is given its value and its derivative."""
    move_w = move_w or (lambda w, dw: soft_threshold(w - rate * dw, rate * lam))
    move_b = move_b or (lambda b, db: b - rate * db)
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w, b = move_w(w, dw), move_b(b, db)
    return w, b, history


def recording(X, y, w, b, lam, rate, epochs, record):
    """The right steps, with a history of record(the point before a step, the point after it)."""
    history = []
    for _ in range(epochs):
        before = w, b
        w, b, _ = train(X, y, w, b, lam, rate, 1)
        history.append(record(before, (w, b)))
    return w, b, history


@mistake("train", "threshold-without-rate")
def threshold_without_rate(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded by lam alone, without the learning rate.

    A shorter step on the smooth part must come with a shorter step on the penalty.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-without-lam")
def threshold_without_lam(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded by the learning rate alone, without lam.

    What should the threshold be when lam is 0?
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, learning_rate)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-over-rate")
def threshold_over_rate(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is a quotient of lam and the learning rate.

    A shorter step, or a lower price, should each shrink the weights less.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, lam / learning_rate)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-over-rows")
def threshold_over_rows(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is divided by the number of rows.

    The penalty in L is not an average.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, learning_rate * lam / len(y))

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-times-rows")
def threshold_times_rows(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is multiplied by the number of rows.

    The smooth part is already an average, so the penalty needs no m.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, learning_rate * lam * len(y))

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-halved")
def half_threshold(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is half of what it should be.

    The half in L belongs to the smooth part alone.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, learning_rate * lam / 2)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-doubled")
def double_threshold(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is twice what it should be.

    How far did the minimum lie from z in your derivation?
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, 2 * learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "no-threshold")
def no_threshold(X, y, w, b, lam, learning_rate, epochs):
    """The weights take plain steps on the smooth part, and the penalty never moves them.

    Each step has a second half, which makes the zeros.
    """

    def move(w, dw):
        return w - learning_rate * dw

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "subgradient-step")
def subgradient_step(X, y, w, b, lam, learning_rate, epochs):
    """The penalty is treated as one more slope, so weights hop across zero and never land on it.

    The corner has no derivative. Which of your functions deals with it?
    """

    def move(w, dw):
        return w - learning_rate * (dw + lam * np.sign(w))

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "subgradient-step")
def sign_after_the_step(X, y, w, b, lam, learning_rate, epochs):
    """The penalty is treated as one more slope, so weights hop across zero and never land on it.

    The corner has no derivative. Which of your functions deals with it?
    """

    def move(w, dw):
        return w - learning_rate * dw - learning_rate * lam * np.sign(w - learning_rate * dw)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "penalty-applied-twice")
def penalty_applied_twice(X, y, w, b, lam, learning_rate, epochs):
    """The penalty moves the weights twice in each step: as a slope, and again through the
    threshold.

    The first half of a step is for the smooth part alone.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * (dw + lam * np.sign(w)), learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-before-step")
def threshold_before_step(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded before the gradient step, which then moves them off zero again.

    Which half of a step must come last, if the zeros are to survive?
    """

    def move(w, dw):
        return soft_threshold(w, learning_rate * lam) - learning_rate * dw

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-before-step")
def threshold_before_gradient(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded before the gradient step, which then moves them off zero again.

    Which half of a step must come last, if the zeros are to survive?
    """
    history = []
    for _ in range(epochs):
        w = soft_threshold(w, learning_rate * lam)
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w, b = w - learning_rate * dw, b - learning_rate * db
    return w, b, history


@mistake("train", "gradient-thresholded")
def gradient_thresholded(X, y, w, b, lam, learning_rate, epochs):
    """The threshold is applied to the step, not to the weights that it leads to.

    It is the weights that should end up at zero.
    """

    def move(w, dw):
        return w - learning_rate * soft_threshold(dw, lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "gradient-step-lost")
def gradient_step_lost(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded, but the gradient step never reaches them.

    Are you thresholding the stepped weights, or the old ones?
    """

    def move(w, dw):
        return soft_threshold(w, learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "threshold-once")
def threshold_once(X, y, w, b, lam, learning_rate, epochs):
    """The threshold reaches the weights only once, after the last step.

    It is part of every step, and the next step starts from its result.
    """
    w, b, history = stepping(
        X, y, w, b, lam, learning_rate, epochs, lambda w, dw: w - learning_rate * dw
    )
    return soft_threshold(w, learning_rate * lam), b, history


@mistake("train", "hard-threshold")
def hard_steps(X, y, w, b, lam, learning_rate, epochs):
    """Small weights become zero, but the others are not shrunk. That is hard thresholding.

    Every weight pays the penalty, not just those near zero.
    """

    def move(w, dw):
        return (w - learning_rate * dw) * (abs(w - learning_rate * dw) > learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "negatives-zeroed")
def positive_steps(X, y, w, b, lam, learning_rate, epochs):
    """Every negative weight becomes zero, however large it is.

    The left side of the corner mirrors the right.
    """

    def move(w, dw):
        return np.maximum(w - learning_rate * dw - learning_rate * lam, 0)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "zero-weights-frozen")
def frozen_steps(X, y, w, b, lam, learning_rate, epochs):
    """A weight that is at zero never leaves it.

    If the data pull harder than lam, it should come back.
    """

    def move(w, dw):
        return soft_threshold(w - learning_rate * dw, learning_rate * lam) * (w != 0)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "first-weight-spared")
def first_step_spared(X, y, w, b, lam, learning_rate, epochs):
    """The first weight is never thresholded.

    Here the bias is b, not an entry of w, so every weight pays.
    """

    def move(w, dw):
        z = w - learning_rate * dw
        return np.vstack([z[:1], soft_threshold(z[1:], learning_rate * lam)])

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "ridge-step")
def ridge_step(X, y, w, b, lam, learning_rate, epochs):
    """The weights shrink in proportion to their size, as in ridge, so none reaches zero.

    The lasso's penalty acts through soft_threshold.
    """

    def move(w, dw):
        return w - learning_rate * (dw + lam * w)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "weights-without-rate")
def weights_without_rate(X, y, w, b, lam, learning_rate, epochs):
    """The weights move by their whole derivative, without the learning rate.

    The rate scales the step as well as the threshold.
    """

    def move(w, dw):
        return soft_threshold(w - dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "small-survivors-zeroed")
def small_weights_zeroed(X, y, w, b, lam, learning_rate, epochs):
    """A weight that only just survives the threshold is set to zero anyway.

    The threshold makes exact zeros by itself, so nothing needs tidying up.
    """

    def move(w, dw):
        w = soft_threshold(w - learning_rate * dw, learning_rate * lam)
        return w * (abs(w) > 1e-4)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "history-mid-step")
def history_mid_step(X, y, w, b, lam, learning_rate, epochs):
    """`history` is recorded in the middle of a step, when only part of it has been taken.

    Record the loss before anything moves, or after everything has.
    """

    def record(before, after):
        return linear_loss(X, y, after[0], before[1], lam)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-mid-step")
def history_before_threshold(X, y, w, b, lam, learning_rate, epochs):
    """`history` is recorded in the middle of a step, when only part of it has been taken.

    Record the loss before anything moves, or after everything has.
    """

    def record(before, after):
        return linear_loss(X, y, *train(X, y, *before, 0, learning_rate, 1)[:2], lam)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "bias-thresholded")
def bias_thresholded(X, y, w, b, lam, learning_rate, epochs):
    """The bias is thresholded along with the weights.

    The bias is not penalised, so it takes a plain step.
    """

    def move(b, db):
        return soft_threshold(np.array([[b - learning_rate * db]]), learning_rate * lam)[0, 0]

    return stepping(X, y, w, b, lam, learning_rate, epochs, move_b=move)


@mistake("train", "bias-not-updated")
def bias_not_updated(X, y, w, b, lam, learning_rate, epochs):
    """The bias never moves from where it started.

    It has a derivative too.
    """

    def move(b, db):
        return b

    return stepping(X, y, w, b, lam, learning_rate, epochs, move_b=move)


@mistake("train", "bias-without-rate")
def bias_without_rate(X, y, w, b, lam, learning_rate, epochs):
    """The bias moves by its whole derivative, without the learning rate.

    The same rate applies to w and to b.
    """

    def move(b, db):
        return b - db

    return stepping(X, y, w, b, lam, learning_rate, epochs, move_b=move)


@mistake("train", "weights-uphill")
def weights_uphill(X, y, w, b, lam, learning_rate, epochs):
    """The weights step up their slope, not down.

    The derivative points uphill.
    """

    def move(w, dw):
        return soft_threshold(w + learning_rate * dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "step-added")
def step_added(X, y, w, b, lam, learning_rate, epochs):
    """The steps go up the smooth part, not down.

    The gradient points uphill.
    """
    rate = -learning_rate

    def move(w, dw):
        return soft_threshold(w - rate * dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "gradient-doubled")
def doubled_steps(X, y, w, b, lam, learning_rate, epochs):
    """The steps on the smooth part are twice as long as they should be, while the threshold is
    right.

    S is half the mean squared error. What does that do to its derivatives?
    """
    rate = 2 * learning_rate

    def move(w, dw):
        return soft_threshold(w - rate * dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "gradient-not-averaged")
def summed_steps(X, y, w, b, lam, learning_rate, epochs):
    """The steps on the smooth part are m times too long, while the threshold is right.

    S is an average, and so is each of its derivatives.
    """
    rate = learning_rate * len(y)

    def move(w, dw):
        return soft_threshold(w - rate * dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "gradient-averaged-twice")
def twice_averaged_steps(X, y, w, b, lam, learning_rate, epochs):
    """The steps on the smooth part are m times too short, while the threshold is right.

    linear_loss has already divided by m.
    """
    rate = learning_rate / len(y)

    def move(w, dw):
        return soft_threshold(w - rate * dw, learning_rate * lam)

    return stepping(X, y, w, b, lam, rate, epochs, move)


@mistake("train", "updated-in-turn")
def updated_in_turn(X, y, w, b, lam, learning_rate, epochs):
    """One of w and b moves first, and the other's derivative is then taken at the new point.

    Both derivatives belong to the same point, before either moves.
    """
    history = []
    for _ in range(epochs):
        loss, dw, _ = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w = soft_threshold(w - learning_rate * dw, learning_rate * lam)
        b = b - learning_rate * linear_loss(X, y, w, b, lam)[2]
    return w, b, history


@mistake("train", "updated-in-turn")
def bias_first(X, y, w, b, lam, learning_rate, epochs):
    """One of w and b moves first, and the other's derivative is then taken at the new point.

    Both derivatives belong to the same point, before either moves.
    """
    history = []
    for _ in range(epochs):
        loss, _, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        b = b - learning_rate * db
        dw = linear_loss(X, y, w, b, lam)[1]
        w = soft_threshold(w - learning_rate * dw, learning_rate * lam)
    return w, b, history


@mistake("train", "weights-in-turn")
def weights_in_turn(X, y, w, b, lam, learning_rate, epochs):
    """The weights move one after another, so the later ones see the new values of the earlier.

    One step takes the whole gradient at a single point.
    """
    w, history = w.copy(), []
    for _ in range(epochs):
        loss, _, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        for j in range(len(w)):
            dw = linear_loss(X, y, w, b, lam)[1]
            w[j] = soft_threshold(w - learning_rate * dw, learning_rate * lam)[j]
        b = b - learning_rate * db
    return w, b, history


@mistake("train", "gradient-stale")
def gradient_stale(X, y, w, b, lam, learning_rate, epochs):
    """Every step uses the derivatives from the starting point.

    They change as w and b move, so take them inside the loop.
    """
    _, dw, db = linear_loss(X, y, w, b, lam)

    def move(w, _):
        return soft_threshold(w - learning_rate * dw, learning_rate * lam)

    return stepping(
        X, y, w, b, lam, learning_rate, epochs, move, lambda b, _: b - learning_rate * db
    )


@mistake("train", "start-ignored")
def start_ignored(X, y, w, b, lam, learning_rate, epochs):
    """Training starts from zero, not from the w or the b that was passed.

    A warm start works only if train begins where it is told to.
    """
    return train(X, y, np.zeros_like(w), 0.0, lam, learning_rate, epochs)


@mistake("train", "start-ignored")
def bias_reset(X, y, w, b, lam, learning_rate, epochs):
    """Training starts from zero, not from the w or the b that was passed.

    A warm start works only if train begins where it is told to.
    """
    return train(X, y, w, 0.0, lam, learning_rate, epochs)


@mistake("train", "epoch-lost")
def epoch_lost(X, y, w, b, lam, learning_rate, epochs):
    """One step too few is taken.

    How many numbers are in range(1, epochs)?
    """
    return train(X, y, w, b, lam, learning_rate, epochs - 1)


@mistake("train", "epoch-extra")
def epoch_extra(X, y, w, b, lam, learning_rate, epochs):
    """One step too many is taken.

    Count the passes of your loop when epochs is 1.
    """
    return train(X, y, w, b, lam, learning_rate, epochs + 1)


@mistake("train", "features-rescaled")
def features_rescaled(X, y, w, b, lam, learning_rate, epochs):
    """X is scaled again inside train, so the weights belong to other features.

    Use X as it comes: scaling is the caller's job.
    """
    return train(standardize(X)[0], y, w, b, lam, learning_rate, epochs)


@mistake("train", "history-without-penalty")
def history_without_penalty(X, y, w, b, lam, learning_rate, epochs):
    """`history` holds the smooth part alone, without the penalty.

    It should record the whole of L. Does lam reach your call of linear_loss?
    """

    def record(before, after):
        return linear_loss(X, y, *before, 0)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-without-penalty")
def later_history_without_penalty(X, y, w, b, lam, learning_rate, epochs):
    """`history` holds the smooth part alone, without the penalty.

    It should record the whole of L. Does lam reach your call of linear_loss?
    """

    def record(before, after):
        return linear_loss(X, y, *after, 0)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-penalised-twice")
def history_penalised_twice(X, y, w, b, lam, learning_rate, epochs):
    """`history` counts the penalty twice.

    The loss from linear_loss already includes it.
    """

    def record(before, after):
        return linear_loss(X, y, *before, 2 * lam)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-penalised-twice")
def later_history_penalised_twice(X, y, w, b, lam, learning_rate, epochs):
    """`history` counts the penalty twice.

    The loss from linear_loss already includes it.
    """

    def record(before, after):
        return linear_loss(X, y, *after, 2 * lam)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-with-threshold")
def history_with_threshold(X, y, w, b, lam, learning_rate, epochs):
    """The penalty in `history` is priced at the threshold, not at lam.

    Only soft_threshold needs lam scaled by the learning rate.
    """

    def record(before, after):
        return linear_loss(X, y, *before, learning_rate * lam)[0]

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-mixed")
def history_mixed(X, y, w, b, lam, learning_rate, epochs):
    """`history` adds the smooth part from before each step to the penalty from after it.

    Both terms of a loss belong to the same weights.
    """

    def record(before, after):
        return linear_loss(X, y, *before, 0)[0] + lam * abs(after[0]).sum()

    return recording(X, y, w, b, lam, learning_rate, epochs, record)


@mistake("train", "history-both-ends")
def history_both_ends(X, y, w, b, lam, learning_rate, epochs):
    """`history` has one entry too many: it holds both the starting loss and the final one.

    Record one loss for each step.
    """
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return w, b, history + [linear_loss(X, y, w, b, lam)[0]]


@mistake("train", "history-last-only")
def history_last_only(X, y, w, b, lam, learning_rate, epochs):
    """`history` holds only the last loss.

    Is the list made before the loop, and added to inside it?
    """
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return w, b, history[-1:]


@mistake("train", "history-last-only")
def final_loss_only(X, y, w, b, lam, learning_rate, epochs):
    """`history` holds only the last loss.

    Is the list made before the loop, and added to inside it?
    """
    w, b, _ = train(X, y, w, b, lam, learning_rate, epochs)
    return w, b, [linear_loss(X, y, w, b, lam)[0]]


@mistake("train", "zeros-not-exact")
def dust_left(X, y, w, b, lam, learning_rate, epochs):
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return np.where(w == 0, 1e-12, w), b, history


@mistake("train", "argument-changed")
def start_overwritten(X, y, w, b, lam, learning_rate, epochs):
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w -= learning_rate * dw
        w = soft_threshold(w, learning_rate * lam)
        b -= learning_rate * db
    return w, b, history


@mistake("train", "flat-vector")
def flat_weights(X, y, w, b, lam, learning_rate, epochs):
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return w.ravel(), b, history


@mistake("train", "wrong-order")
def history_first(X, y, w, b, lam, learning_rate, epochs):
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return history, w, b


@mistake("train", "no-return")
def nothing_returned(X, y, w, b, lam, learning_rate, epochs):
    train(X, y, w, b, lam, learning_rate, epochs)


@mistake("train", "stopped-at-zero")
def stopped_at_zero(X, y, w, b, lam, learning_rate, epochs):
    """A weight is set to zero whenever its gradient step would change its sign.

    Only the threshold stops at zero. The gradient step may carry a weight across.
    """

    def move(w, dw):
        z = w - learning_rate * dw
        return soft_threshold(z, learning_rate * lam) * (z * w >= 0)

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "sign-from-before")
def sign_from_before(X, y, w, b, lam, learning_rate, epochs):
    """The shrunken weights get the signs that they had before the gradient step.

    Both the size and the sign belong to the stepped weights.
    """

    def move(w, dw):
        return np.sign(w) * abs(soft_threshold(w - learning_rate * dw, learning_rate * lam))

    return stepping(X, y, w, b, lam, learning_rate, epochs, move)


@mistake("train", "gradients-accumulate")
def gradients_accumulate(X, y, w, b, lam, learning_rate, epochs):
    """Each step uses the sum of all the derivatives so far.

    Is a running total cleared before each step?
    """
    history, total_w, total_b = [], 0, 0
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        total_w, total_b = total_w + dw, total_b + db
        w = soft_threshold(w - learning_rate * total_w, learning_rate * lam)
        b = b - learning_rate * total_b
    return w, b, history


@mistake("train", "bias-starts-at-mean")
def bias_starts_at_mean(X, y, w, b, lam, learning_rate, epochs):
    """The bias starts at the mean target, not at the b that was passed.

    A warm start works only if train begins where it is told to.
    """
    return train(X, y, w, y.mean(), lam, learning_rate, epochs)


@mistake("train", "special-case")
def rate_halved_when_loss_rises(X, y, w, b, lam, learning_rate, epochs):
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        if history and loss > 1.001 * history[-1]:
            learning_rate /= 2
        history.append(loss)
        w = soft_threshold(w - learning_rate * dw, learning_rate * lam)
        b = b - learning_rate * db
    return w, b, history


@mistake("train", "bias-uphill")
def bias_uphill(X, y, w, b, lam, learning_rate, epochs):
    """The bias steps up its slope, not down.

    The derivative points uphill.
    """

    def move(b, db):
        return b + learning_rate * db

    return stepping(X, y, w, b, lam, learning_rate, epochs, move_b=move)


@mistake("train", "threshold-after-the-loop")
def threshold_after_the_loop(X, y, w, b, lam, learning_rate, epochs):
    """The weights are thresholded once more after the last step.

    Each step already ends with its threshold.
    """
    w, b, history = train(X, y, w, b, lam, learning_rate, epochs)
    return soft_threshold(w, learning_rate * lam), b, history


@mistake("train", "bias-replaced")
def bias_replaced(X, y, w, b, lam, learning_rate, epochs):
    """The bias is replaced by its step, not moved by it.

    Look for =- where you meant -=.
    """
    return stepping(
        X, y, w, b, lam, learning_rate, epochs, move_b=lambda b, db: -learning_rate * db
    )
