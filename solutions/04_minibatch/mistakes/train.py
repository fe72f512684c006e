import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params, linear_loss, train


def cut(order, size):
    return [order[at : at + size] for at in range(0, len(order), size)]


def descend(A, y, weights, orders, size, alpha, beta, batches=cut, loss=None, move=None, reset=""):
    """Right descent, but for the stage that a keyword replaces. `reset` acts at each epoch."""
    (theta, velocity), history = initialize_params(A.shape[1]), []
    for order in orders:
        theta = 0 * theta if "theta" in reset else theta
        velocity = 0 * velocity if "velocity" in reset else velocity
        for rows in batches(order, size):
            if loss:
                cost, grad = loss(rows, theta, velocity)
            else:
                cost, grad = linear_loss(A[rows], y[rows], theta, weights[rows])
            history.append(cost)
            if move:
                theta, velocity = move(theta, velocity, grad, alpha, beta)
            else:
                velocity = beta * velocity + grad
                theta = theta - alpha * velocity
    return theta, history


@mistake("train", "short-batch-dropped")
def whole_batches_only(*args):
    """The rows left over at the end of an epoch are never used.

    What does whole-number division do with the remainder?
    """
    return descend(*args, batches=lambda order, size: cut(order, size)[: len(order) // size])


@mistake("train", "short-batch-dropped")
def at_least_one_batch(*args):
    """The rows left over after an epoch's last full batch are never used.

    What does whole-number division do with the remainder?
    """
    return descend(*args, batches=lambda order, size: cut(order, size)[: len(order) // size or 1])


@mistake("train", "last-batch-dropped")
def stops_a_batch_early(*args):
    """The last batch of each epoch is skipped, even when it is full.

    Where does your `range` stop? A slice may run past the end.
    """
    return descend(*args, batches=lambda order, size: cut(order, size)[:-1])


@mistake("train", "first-batch-dropped")
def starts_a_batch_late(*args):
    """The first batch of each epoch is skipped.

    Where does your `range` start?
    """
    return descend(*args, batches=lambda order, size: cut(order, size)[1:])


@mistake("train", "empty-batch")
def one_batch_too_many(*args):
    """Where the batch size divides the rows, each epoch ends with an extra, empty batch.

    Is there always a remainder?
    """

    def batches(order, size):
        return [order[i * size : (i + 1) * size] for i in range(len(order) // size + 1)]

    return descend(*args, batches=batches)


@mistake("train", "short-batch-merged")
def long_last_batch(*args):
    """The rows left over are added to the last full batch, and do not get a step of their own.

    What does the docstring say about them?
    """
    return descend(*args, batches=lambda o, size: np.split(o, size * np.arange(1, len(o) // size)))


@mistake("train", "short-batch-filled")
def wraps_around(*args):
    """The last batch is filled up with rows from the start of the order.

    A batch may be short. Should any row be visited twice in an epoch?
    """
    return descend(
        *args, batches=lambda o, size: cut(np.resize(o, -(-len(o) // size) * size), size)
    )


@mistake("train", "batches-evened-out")
def array_split_into_enough(*args):
    """The rows are shared evenly among the batches, so these do not have `batch_size` rows.

    np.array_split evens out its parts. Which batch alone may be short?
    """
    return descend(*args, batches=lambda order, size: np.array_split(order, -(-len(order) // size)))


@mistake("train", "batches-evened-out")
def array_split_into_too_few(*args):
    """The rows left over are shared among the full batches, which makes those too long.

    np.array_split evens out its parts. What does the docstring say about the remainder?
    """
    return descend(*args, batches=lambda order, size: np.array_split(order, len(order) // size))


@mistake("train", "size-taken-as-count")
def that_many_batches(*args):
    """`batch_size` is used as the number of batches, not as the number of rows in each.

    What does the second argument of np.array_split mean?
    """
    return descend(*args, batches=np.array_split)


@mistake("train", "batches-overlap")
def slides_by_one_row(*args):
    """Each batch starts one row after the last, so the batches overlap.

    How far should the start move each time?
    """
    return descend(*args, batches=lambda o, size: [o[at : at + size] for at in range(len(o))])


@mistake("train", "batches-overlap")
def batch_number_as_start(*args):
    """Each batch starts one row after the last, so they overlap and the later rows are not reached.

    Is your loop variable the number of a batch, or the position of its first row?
    """

    def batches(order, size):
        return [order[at : at + size] for at in range(len(cut(order, size)))]

    return descend(*args, batches=batches)


@mistake("train", "size-taken-as-end")
def slice_ends_at_the_size(*args):
    """Every slice ends at position `batch_size`, so all batches but the first are empty.

    Is the second number of a slice its length, or where it stops?
    """
    return descend(*args, batches=lambda o, size: [o[at:size] for at in range(0, len(o), size)])


@mistake("train", "epochs-taken-as-rows")
def length_of_the_list(A, y, weights, orders, *rest):
    """The loop over batches stops at the number of epochs, not at the number of rows.

    What is the length of `orders`, and what is the length of one order?
    """

    def batches(order, size):
        return [order[at : at + size] for at in range(0, len(orders), size)]

    return descend(A, y, weights, orders, *rest, batches=batches)


@mistake("train", "ones-column-added")
def adds_an_intercept(A, *rest):
    """A column of ones is added to A, so `theta` has one entry too many.

    A is used as it is.
    """
    return train(np.hstack([np.ones((len(A), 1)), A]), *rest)


@mistake("train", "batch-one-row-short")
def end_taken_as_included(*args):
    """Each full batch lacks its last row.

    Does a slice include its end?
    """
    return descend(*args, batches=lambda o, size: [rows[: size - 1] for rows in cut(o, size)])


@mistake("train", "batch-one-row-long")
def one_row_too_far(*args):
    """Each batch takes the first row of the next as well.

    Does a slice include its end?
    """

    def batches(order, size):
        return [order[at : at + size + 1] for at in range(0, len(order), size)]

    return descend(*args, batches=batches)


@mistake("train", "first-batch-only")
def one_batch_an_epoch(*args):
    """Each epoch takes one step, on its first batch.

    An epoch visits every row. Is there a loop over the batches?
    """
    return descend(*args, batches=lambda order, size: [order[:size]])


@mistake("train", "no-batches")
def one_step_an_epoch(*args):
    """Each epoch takes one step, on all the rows.

    What is `batch_size` for?
    """
    return descend(*args, batches=lambda order, size: [order])


@mistake("train", "no-batches")
def all_rows_every_step(*args):
    """There is a step for each batch, but every step uses all the rows.

    What do you hand to linear_loss: the batch, or the whole table?
    """
    return descend(*args, batches=lambda order, size: [order] * len(cut(order, size)))


@mistake("train", "order-ignored")
def rows_as_they_come(*args):
    """The batches are cut from the table as it stands, not in the given order.

    Is it the order that you slice, or A?
    """
    return descend(*args, batches=lambda order, size: cut(np.sort(order), size))


@mistake("train", "order-inverted")
def order_as_ranks(*args):
    """An order is read as each row's place in the queue, but it lists the rows to visit.

    If the order starts with 4, which row comes first?
    """
    return descend(*args, batches=lambda order, size: cut(np.argsort(order), size))


@mistake("train", "order-applied-twice")
def shuffled_then_picked(*args):
    """Each order is applied twice: to rearrange the table, and again to pick from it.

    Once the rows are rearranged, where is the first batch?
    """
    return descend(*args, batches=lambda order, size: cut(order[order], size))


@mistake("train", "orders-compounded")
def table_overwritten(A, y, weights, orders, *rest):
    """Each epoch's order is applied to the table as the last epoch left it.

    The row numbers refer to the original table. Does your loop overwrite A?
    """
    compounded = [orders[0]]
    for order in orders[1:]:
        compounded.append(compounded[-1][order])
    return train(A, y, weights, compounded, *rest)


@mistake("train", "first-order-reused")
def same_order_each_epoch(A, y, weights, orders, *rest):
    """Every epoch uses the first order.

    Does each epoch get its own entry of `orders`?
    """
    return train(A, y, weights, [orders[0]] * len(orders), *rest)


@mistake("train", "first-epoch-only")
def one_epoch(A, y, weights, orders, *rest):
    """It stops after the first epoch.

    How far is your `return` indented? Does the position in the order go back to 0?
    """
    return train(A, y, weights, orders[:1], *rest)


@mistake("train", "one-epoch-short")
def epochs_from_one(A, y, weights, orders, *rest):
    """The first epoch is skipped.

    Where does your `range` start?
    """
    return train(A, y, weights, orders[1:], *rest)


@mistake("train", "one-epoch-short")
def epochs_but_the_last(A, y, weights, orders, *rest):
    """The last epoch is skipped.

    Where does your `range` stop?
    """
    return train(A, y, weights, orders[:-1], *rest)


@mistake("train", "batches-span-epochs")
def one_long_order(A, y, weights, orders, *rest):
    """The orders are joined into one, so a batch can span two epochs.

    What does the docstring say about the rows left over in an epoch?
    """
    return train(A, y, weights, [np.concatenate(orders)], *rest)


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


@mistake("train", "weights-ignored")
def equal_weights(A, y, weights, *rest):
    """Every row counts equally: the weights play no part.

    What do you hand to linear_loss as the batch's weights?
    """
    return train(A, y, np.ones(y.shape), *rest)


def left_behind(A, y, weights, orders, size, *rest, behind):
    """The arrays named in `behind` are sliced by position, and the others in the given order."""
    places = iter([rows for order in orders for rows in cut(np.sort(order), size)])

    def loss(rows, theta, velocity):
        place = next(places)
        targets = y[place if "targets" in behind else rows]
        return linear_loss(A[rows], targets, theta, weights[place if "weights" in behind else rows])

    return descend(A, y, weights, orders, size, *rest, loss=loss)


@mistake("train", "weights-not-reordered")
def weights_by_position(*args):
    """The rows are taken in the given order but the weights are not, so rows get each other's.

    Are all three arrays picked with the same row numbers?
    """
    return left_behind(*args, behind="weights")


@mistake("train", "weights-not-reordered")
def first_weights_every_time(A, y, weights, *rest):
    """Every batch gets the first weights of the table, not those of its own rows.

    Are all three arrays picked with the same row numbers?
    """

    def loss(rows, theta, velocity):
        return linear_loss(A[rows], y[rows], theta, weights[: len(rows)])

    return descend(A, y, weights, *rest, loss=loss)


@mistake("train", "targets-not-reordered")
def targets_by_position(*args):
    """The rows are taken in the given order but the targets are not, so rows get each other's.

    Are all three arrays picked with the same row numbers?
    """
    return left_behind(*args, behind="targets")


@mistake("train", "targets-not-reordered")
def only_rows_reordered(*args):
    """The rows are taken in the given order, but the targets and the weights are not.

    Are all three arrays picked with the same row numbers?
    """
    return left_behind(*args, behind="targets and weights")


def rescaled(A, y, weights, *rest, by):
    """Each batch's cost and gradient are multiplied by `by(rows)`."""

    def loss(rows, theta, velocity):
        cost, grad = linear_loss(A[rows], y[rows], theta, weights[rows])
        return cost * by(rows), grad * by(rows)

    return descend(A, y, weights, *rest, loss=loss)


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


@mistake("train", "one-step-an-epoch")
def costs_inside_update_outside(*args):
    """theta moves only once in each epoch, with the gradient of its last batch.

    How far are the updates indented?
    """
    return moves_once_an_epoch(*args, velocity_inside=False)


@mistake("train", "one-step-an-epoch")
def only_theta_outside(*args):
    """The velocity is updated for every batch, but theta moves only once in each epoch.

    How far is the update of theta indented?
    """
    return moves_once_an_epoch(*args, velocity_inside=True)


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


@mistake("train", "history-of-all-rows")
def whole_cost_after_each_step(*args):
    """`history` holds the cost on all the rows, not on each step's batch.

    That reads the whole table at every step, which batches are meant to avoid.
    """
    theta, costs = whole_costs(*args)
    return theta, costs[1:]


@mistake("train", "not-repeatable")
def shuffles_for_itself(A, y, weights, orders, *rest):
    return train(A, y, weights, [np.random.permutation(order) for order in orders], *rest)


@mistake("train", "order-has-no-effect")
def shuffles_with_its_own_seed(A, y, weights, orders, *rest):
    shuffler = np.random.default_rng(0)
    return train(A, y, weights, [shuffler.permutation(len(A)) for _ in orders], *rest)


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


@mistake("train", "short-batch-dropped")
def skips_a_lone_row(A, y, weights, orders, size, alpha, beta):
    """A batch of one row is skipped.

    Does the docstring set a smallest size for a batch?
    """

    def batches(order, size):
        return [rows for rows in cut(order, size) if len(rows) > 1]

    return descend(A, y, weights, orders, size, alpha, beta, batches=batches)


def descend_along(*args, direction):
    """`direction(grad)` joins the velocity."""

    def move(theta, velocity, grad, alpha, beta):
        velocity = beta * velocity + direction(grad)
        return theta - alpha * velocity, velocity

    return descend(*args, move=move)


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


@mistake("train", "rate-halved-when-cost-rises")
def halves_for_the_next_step(*args):
    """The learning rate is cut whenever the cost rises.

    Does the docstring let alpha change?
    """
    return descend_adapting(*args, lambda costs: 0.5 ** np.sum(np.diff(costs[:-1]) > 0))


@mistake("train", "gradient-clipped")
def length_held_to_1(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 1))


@mistake("train", "gradient-clipped")
def entries_held_to_1(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: np.clip(g, -1, 1))


@mistake("train", "gradient-clipped")
def length_held_to_5(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 5))


@mistake("train", "gradient-clipped")
def entries_held_to_5(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: np.clip(g, -5, 5))


@mistake("train", "gradient-clipped")
def length_held_to_10(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 10))


@mistake("train", "gradient-clipped")
def entries_held_to_10(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: np.clip(g, -10, 10))


@mistake("train", "gradient-clipped")
def length_held_to_100(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: g / max(1, np.linalg.norm(g) / 100))


@mistake("train", "gradient-clipped")
def entries_held_to_100(*args):
    """A large gradient is cut down before the step is taken.

    Does the docstring put a limit on a step?
    """
    return descend_along(*args, direction=lambda g: np.clip(g, -100, 100))


@mistake("train", "momentum-dampened")
def dampened_and_reset(*args):
    """Each gradient is scaled down by 1 - beta, and the velocity goes back to zero at the start of
    each epoch.

    Compare your update with the docstring. Where does the velocity start?
    """
    *data, alpha, beta = args
    return descend(*data, alpha * (1 - beta), beta, reset="velocity")


@mistake("train", "short-batch-dropped")
def whole_batches_and_reset(*args):
    """The rows left over in an epoch are never used, and the velocity goes back to zero at the
    start of each epoch.

    Where does your loop over the batches stop? Where does the velocity start?
    """

    def whole(order, size):
        return [rows for rows in cut(order, size) if len(rows) == size]

    return descend(*args, batches=whole, reset="velocity")
