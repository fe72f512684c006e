import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params, linear_loss, train


def descend(X, y, steps, move):
    """Descent in which `move(w, b, dw, db)` gives the next parameters."""
    w, b = initialize_params(X.shape[1])
    losses, loss, dw, db = [], None, None, None
    for _ in range(steps):
        _, loss, dw, db = linear_loss(X, y, w, b)
        losses.append(loss)
        w, b = move(w, b, dw, db)
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "one-step-short")
def from_one(X, y, learning_rate, epochs):
    """It takes one step fewer than `epochs`.

    How many numbers does your `range` produce? Try it with 3.
    """
    w, b = initialize_params(X.shape[1])
    loss_list = []
    for _ in range(1, epochs):
        _, loss, dw, db = linear_loss(X, y, w, b)
        loss_list.append(loss)
        w = w - learning_rate * dw
        b = b - learning_rate * db
    return loss_list, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "one-step-extra")
def inclusive_bound(X, y, learning_rate, epochs):
    """It takes one step more than `epochs`.

    Counting from 0, what is the number of the last step?
    """
    return train(X, y, learning_rate, epochs + 1)


@mistake("train", "step-added")
def uphill(X, y, learning_rate, epochs):
    """Each step goes uphill, so the loss grows.

    The gradient points to where the loss rises fastest. Which way should you go?
    """
    return train(X, y, -learning_rate, epochs)


@mistake("train", "step-added")
def bias_uphill(X, y, rate, epochs):
    """The weights step downhill, but the bias steps uphill.

    Compare the two lines that update them.
    """
    return descend(X, y, epochs, lambda w, b, dw, db: (w - rate * dw, b + rate * db))


@mistake("train", "bias-never-updated")
def bias_stays(X, y, rate, epochs):
    """The weights are trained, but the bias stays at zero while they are.

    How many parameters does a step have to move?
    """
    return descend(X, y, epochs, lambda w, b, dw, db: (w - rate * dw, b))


@mistake("train", "parameters-never-updated")
def nothing_moves(X, y, learning_rate, epochs):
    """The parameters never move: every step sees the starting values.

    Is the result of the update stored under the name that the next step reads?
    """
    return train(X, y, 0, epochs)


@mistake("train", "bias-step-unscaled")
def bias_without_rate(X, y, rate, epochs):
    """The bias moves by its whole derivative: the learning rate is applied to the weights only.

    Compare the two lines that update them.
    """
    return descend(X, y, epochs, lambda w, b, dw, db: (w - rate * dw, b - db))


@mistake("train", "step-replaces-parameters")
def forgets_the_position(X, y, rate, epochs):
    """Each step replaces the parameters, where it should be applied to them.

    Where does the old value come into the new one?
    """
    return descend(X, y, epochs, lambda w, b, dw, db: (-rate * dw, -rate * db))


@mistake("train", "not-simultaneous")
def weights_then_bias(X, y, rate, epochs):
    """The weights move first, and the bias's derivative is taken at the new weights.

    A step needs all its derivatives from the same point. When is each one computed?
    """
    w, b = initialize_params(X.shape[1])
    losses = []
    for _ in range(epochs):
        _, loss, dw, _ = linear_loss(X, y, w, b)
        losses.append(loss)
        w = w - rate * dw
        db = linear_loss(X, y, w, b)[3]
        b = b - rate * db
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "not-simultaneous")
def bias_then_weights(X, y, rate, epochs):
    """The bias moves first, and the weights' derivatives are taken at the new bias.

    A step needs all its derivatives from the same point. When is each one computed?
    """
    w, b = initialize_params(X.shape[1])
    losses = []
    for _ in range(epochs):
        _, loss, _, db = linear_loss(X, y, w, b)
        losses.append(loss)
        b = b - rate * db
        dw = linear_loss(X, y, w, b)[2]
        w = w - rate * dw
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "not-simultaneous")
def one_weight_at_a_time(X, y, rate, epochs):
    """The parameters move one after another, so later ones see the new values of earlier ones.

    A step needs all its derivatives from the same point. When is each one computed?
    """
    w, b = initialize_params(X.shape[1])
    losses, dw = [], np.zeros(w.shape)
    for _ in range(epochs):
        losses.append(linear_loss(X, y, w, b)[1])
        for j in range(len(w)):
            dw[j] = linear_loss(X, y, w, b)[2][j]
            w[j] -= rate * dw[j]
        db = linear_loss(X, y, w, b)[3]
        b = b - rate * db
    return losses, losses[-1], {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "gradient-accumulates")
def accumulator_never_cleared(X, y, rate, epochs):
    """Each step uses the sum of all the gradients so far, not the present one.

    Where is the gradient set back to zero: before the loop, or in it?
    """
    w, b = initialize_params(X.shape[1])
    losses, dw, db = [], 0, 0
    for _ in range(epochs):
        _, loss, new_dw, new_db = linear_loss(X, y, w, b)
        losses.append(loss)
        dw, db = dw + new_dw, db + new_db
        w, b = w - rate * dw, b - rate * db
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "gradient-computed-once")
def stale_gradient(X, y, rate, epochs):
    """Every step reuses the gradient at the starting point.

    The slope changes as you move. Where is it computed: before the loop, or in it?
    """
    losses, loss, params, grads = train(X, y, rate * epochs, 1)
    return losses * epochs, loss, params, grads


@mistake("train", "restarts-every-step")
def start_inside_the_loop(X, y, rate, epochs):
    """Every step starts again from zeros, so only one step is ever kept.

    Which lines belong before the loop?
    """
    losses, loss, params, grads = train(X, y, rate, 1)
    return losses * epochs, loss, params, grads


@mistake("train", "returns-inside-the-loop")
def early_return(X, y, rate, epochs):
    """It stops after the first step, whatever `epochs` is.

    How far is your `return` indented?
    """
    return train(X, y, rate, 1)


@mistake("train", "history-last-only")
def last_loss_only(X, y, rate, epochs):
    """`loss_list` holds only the last loss, not one for each step.

    Is the list made before the loop, and added to inside it?
    """
    _, loss, params, grads = train(X, y, rate, epochs)
    return [loss], loss, params, grads


@mistake("train", "loss-between-updates")
def loss_halfway(X, y, rate, epochs):
    """Each loss is recorded halfway through a step: after the weights move, but before the bias.

    Before the whole update or after it is fine. Where is yours?
    """
    w, b = initialize_params(X.shape[1])
    losses = []
    for _ in range(epochs):
        _, _, dw, db = linear_loss(X, y, w, b)
        w = w - rate * dw
        losses.append(linear_loss(X, y, w, b)[1])
        b = b - rate * db
    return losses, losses[-1], {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "gradient-after-last-step")
def final_gradient(X, y, rate, epochs):
    """`grads` is the gradient at the final parameters, not the one that the last step used.

    Does a later call overwrite the derivatives that you stepped with?
    """
    losses, loss, params, _ = train(X, y, rate, epochs)
    _, _, dw, db = linear_loss(X, y, params["w"], params["b"])
    return losses, loss, params, {"dw": dw, "db": db}


@mistake("train", "parameters-before-last-step")
def stale_parameters(X, y, rate, epochs):
    """`params` holds the parameters from before the last update.

    When are they put into the dict, and does the last step move them?
    """
    losses, loss, params, grads = train(X, y, rate, epochs)
    before = {"w": params["w"] + rate * grads["dw"], "b": params["b"] + rate * grads["db"]}
    return losses, loss, before, grads


@mistake("train", "hard-coded-size")
def ten_features(X, y, rate, epochs):
    w, b = initialize_params(10)
    losses = []
    for _ in range(epochs):
        _, loss, dw, db = linear_loss(X, y, w, b)
        losses.append(loss)
        w, b = w - rate * dw, b - rate * db
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}


@mistake("train", "wrong-start")
def random_start(X, y, rate, epochs):
    start = np.random.randn(X.shape[1], 1)
    losses, loss, params, grads = train(X, y - X @ start, rate, epochs)
    return losses, loss, {"w": params["w"] + start, "b": params["b"]}, grads


@mistake("train", "no-return")
def prints_only(X, y, rate, epochs):
    print(train(X, y, rate, epochs))


@mistake("train", "library-shortcut")
def solves_instead(X, y, rate, epochs):
    solve = np.linalg.lstsq
    theta = solve(np.c_[X, np.ones(len(X))], y, rcond=None)[0]
    _, loss, dw, db = linear_loss(X, y, theta[:-1], theta[-1])
    return [loss] * epochs, loss, {"w": theta[:-1], "b": theta[-1]}, {"dw": dw, "db": db}
