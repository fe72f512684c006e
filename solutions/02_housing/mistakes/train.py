import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params, linear_loss, train


@mistake("train", "one-step-short")
def from_one(A, y, alpha, iters):
    """It takes one step fewer than `iters`.

    How many numbers does your `range` produce? Try it with 3.
    """
    return train(A, y, alpha, iters - 1)


@mistake("train", "one-step-extra")
def inclusive_bound(A, y, alpha, iters):
    """It takes one step more than `iters`.

    Counting from 0, what is the number of the last step?
    """
    return train(A, y, alpha, iters + 1)


@mistake("train", "one-step-short")
def first_slot_left_empty(A, y, alpha, iters):
    """`theta` has taken one step fewer than `iters`, though `history` has its full length.

    Where does your `range` start, and is every entry of `history` filled?
    """
    theta, history = train(A, y, alpha, iters - 1)
    return theta, [0, *history]


@mistake("train", "step-added")
def uphill(A, y, alpha, iters):
    """Each step goes uphill, so the cost grows.

    The gradient points to where the cost rises fastest. Which way should you go?
    """
    return train(A, y, -alpha, iters)


@mistake("train", "averaged-twice")
def step_averaged_again(A, y, alpha, iters):
    """Each step is divided by the number of rows once too often.

    The gradient is an average already.
    """
    return train(A, y, alpha / len(y), iters)


@mistake("train", "gradient-not-averaged")
def step_not_averaged(A, y, alpha, iters):
    """Each step is too long, by a factor of the number of rows.

    Is the gradient that you step with a sum over the rows, or an average?
    """
    return train(A, y, alpha * len(y), iters)


def descend(A, y, iters, move):
    """Descent in which `move(theta, grad)` gives the next theta."""
    theta, history = initialize_params(A.shape[1]), []
    for _ in range(iters):
        cost, grad = linear_loss(A, y, theta)
        history.append(cost)
        theta = move(theta, grad)
    return theta, history


@mistake("train", "bias-never-updated")
def intercept_stays(A, y, alpha, iters):
    """The slopes are trained, but the intercept stays at zero.

    Does your update reach the first entry of theta?
    """
    return descend(A, y, iters, lambda theta, grad: np.vstack([[0], (theta - alpha * grad)[1:]]))


@mistake("train", "parameters-never-updated")
def nothing_moves(A, y, alpha, iters):
    """`theta` never moves: every step sees the starting values.

    Is the result of the update stored under the name that the next step reads?
    """
    return train(A, y, 0, iters)


@mistake("train", "step-replaces-parameters")
def forgets_the_position(A, y, alpha, iters):
    """Each step replaces theta, where it should be applied to it.

    Where does the old value come into the new one?
    """
    return descend(A, y, iters, lambda theta, grad: -alpha * grad)


@mistake("train", "not-simultaneous")
def one_entry_at_a_time(A, y, alpha, iters):
    """The entries of theta move one after another, so later ones see the new values of earlier
    ones.

    A step needs all its derivatives from the same point. When is each one computed?
    """

    def sweep(theta, _):
        for j in range(len(theta)):
            theta[j] -= alpha * linear_loss(A, y, theta)[1][j]
        return theta

    return descend(A, y, iters, sweep)


@mistake("train", "not-simultaneous")
def aliased_copy(A, y, alpha, iters):
    """The first step is right. After it, the entries of theta move one after another, so later
    ones see the new values of earlier ones.

    After `theta = temp`, are those two arrays, or one array with two names?
    """
    theta, temp, history = initialize_params(A.shape[1]), initialize_params(A.shape[1]), []
    for _ in range(iters):
        history.append(linear_loss(A, y, theta)[0])
        for j in range(len(theta)):
            temp[j] = theta[j] - alpha * linear_loss(A, y, theta)[1][j]
        theta = temp
    return theta, history


@mistake("train", "gradient-accumulates")
def accumulator_never_cleared(A, y, alpha, iters):
    """Each step uses the sum of all the gradients so far, not the present one.

    Where is the gradient set back to zero: before the loop, or in it?
    """
    so_far = []
    return descend(A, y, iters, lambda t, grad: so_far.append(grad) or t - alpha * sum(so_far))


@mistake("train", "gradient-computed-once")
def stale_gradient(A, y, alpha, iters):
    """Every step reuses the gradient at the starting point.

    The slope changes as you move. Where is it computed: before the loop, or in it?
    """
    theta, history = train(A, y, alpha * iters, 1)
    return theta, history * iters


@mistake("train", "restarts-every-step")
def start_inside_the_loop(A, y, alpha, iters):
    """Every step starts again from zeros, so only one step is ever kept.

    Which lines belong before the loop?
    """
    theta, history = train(A, y, alpha, 1)
    return theta, history * iters


@mistake("train", "returns-inside-the-loop")
def early_return(A, y, alpha, iters):
    """It stops after the first step, whatever `iters` is.

    How far is your `return` indented?
    """
    return train(A, y, alpha, 1)


@mistake("train", "history-last-only")
def last_cost_only(A, y, alpha, iters):
    """`history` holds only the last cost, not one for each step.

    Is the list made before the loop, and added to inside it?
    """
    theta, history = train(A, y, alpha, iters)
    return theta, history[-1:]


@mistake("train", "parameters-before-last-step")
def stale_theta(A, y, alpha, iters):
    """`theta` is the one from before the last update.

    Does the last step move the theta that you return?
    """
    return train(A, y, alpha, iters - 1)[0], train(A, y, alpha, iters)[1]


@mistake("train", "hard-coded-size")
def three_columns(A, y, alpha, iters):
    theta, history = np.zeros((3, 1)), []
    for _ in range(iters):
        cost, grad = linear_loss(A, y, theta)
        history.append(cost)
        theta = theta - alpha * grad
    return theta, history


@mistake("train", "wrong-start")
def starts_from_ones(A, y, alpha, iters):
    theta, history = train(A, y - A.sum(axis=1, keepdims=True), alpha, iters)
    return theta + 1, history


@mistake("train", "wrong-order")
def history_first(A, y, alpha, iters):
    return train(A, y, alpha, iters)[::-1]


@mistake("train", "no-return")
def returns_nothing(A, y, alpha, iters):
    train(A, y, alpha, iters)
