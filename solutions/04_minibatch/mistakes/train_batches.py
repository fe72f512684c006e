"""Which rows go into each batch."""

import numpy as np

from autograder.authoring.api import mistake

from ..lesson import linear_loss, train
from ._arrays import cut
from ._descending import descend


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


@mistake("train", "short-batch-dropped")
def skips_a_lone_row(A, y, weights, orders, size, alpha, beta):
    """A batch of one row is skipped.

    Does the docstring set a smallest size for a batch?
    """

    def batches(order, size):
        return [rows for rows in cut(order, size) if len(rows) > 1]

    return descend(A, y, weights, orders, size, alpha, beta, batches=batches)


@mistake("train", "short-batch-dropped")
def whole_batches_and_reset(*args):
    """The rows left over in an epoch are never used, and the velocity goes back to zero at the
    start of each epoch.

    Where does your loop over the batches stop? Where does the velocity start?
    """

    def whole(order, size):
        return [rows for rows in cut(order, size) if len(rows) == size]

    return descend(*args, batches=whole, reset="velocity")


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


@mistake("train", "not-repeatable")
def shuffles_for_itself(A, y, weights, orders, *rest):
    return train(A, y, weights, [np.random.permutation(order) for order in orders], *rest)


@mistake("train", "order-has-no-effect")
def shuffles_with_its_own_seed(A, y, weights, orders, *rest):
    shuffler = np.random.default_rng(0)
    return train(A, y, weights, [shuffler.permutation(len(A)) for _ in orders], *rest)
