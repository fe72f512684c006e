import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import predict
from ._arrays import scaled_by


def log_prices(batches, theta, mu, sigma):
    return theta[0] + (np.vstack(batches) - mu) / sigma @ theta[1:]


@mistake("predict", "still-logarithms")
def not_undone(*args):
    """The results are logarithms of prices, not prices.

    What undoes a natural logarithm?
    """
    return log_prices(*args)


@mistake("predict", "logarithm-taken-again")
def log_for_exp(*args):
    """It takes a logarithm of the predictions, which are logarithms already.

    What undoes a natural logarithm?
    """
    return np.log(log_prices(*args))


@mistake("predict", "wrong-base")
def powers_of_ten(*args):
    """The logarithm is undone with a base of 10.

    What is the base of the natural logarithm?
    """
    return 10 ** log_prices(*args)


@mistake("predict", "wrong-base")
def powers_of_two(*args):
    """The logarithm is undone with a base of 2.

    What is the base of the natural logarithm?
    """
    return 2 ** log_prices(*args)


@mistake("predict", "one-subtracted")
def undoes_log1p(*args):
    """Every price is 1 too low.

    np.expm1 undoes np.log1p. Which logarithm did the lesson take?
    """
    return np.expm1(log_prices(*args))


@mistake("predict", "intercept-outside-exponential")
def intercept_added_last(batches, theta, mu, sigma):
    """The intercept is added after the logarithm is undone.

    In which units is the intercept?
    """
    return np.exp(log_prices(batches, theta, mu, sigma) - theta[0]) + theta[0]


@mistake("predict", "exponential-of-theta")
def parameters_exponentiated(batches, theta, mu, sigma):
    """The logarithm is undone on theta, not on the predictions.

    Is the exponential of a sum the sum of the exponentials?
    """
    return log_prices(batches, np.exp(theta), mu, sigma)


@mistake("predict", "bias-left-out")
def no_intercept(batches, theta, mu, sigma):
    """The intercept is left out of the predictions.

    What should the model predict for a perfectly average house?
    """
    return predict(batches, np.vstack([[0], theta[1:]]), mu, sigma)


@mistake("predict", "bias-left-out")
def no_intercept_and_not_undone(batches, theta, mu, sigma):
    """The intercept is left out, and the logarithm is not undone.

    What should a perfectly average house cost? What undoes a natural logarithm?
    """
    return log_prices(batches, theta, mu, sigma) - theta[0]


@mistake("predict", "ones-column-last")
def ones_at_the_end(batches, theta, mu, sigma):
    """The column of ones is put last, but theta has its intercept first.

    Each column must meet its own entry of theta.
    """
    return predict(batches, np.roll(theta, 1), mu, sigma)


@mistake("predict", "ones-column-last")
def ones_last_and_base_ten(batches, theta, mu, sigma):
    """The intercept is taken from the end of theta, and the logarithm is undone with a base of 10.

    Where does theta have its intercept? What is the base of the natural logarithm?
    """
    return 10 ** log_prices(batches, np.roll(theta, 1), mu, sigma)


@mistake("predict", "ones-column-last")
def ones_last_and_not_undone(batches, theta, mu, sigma):
    """The intercept is taken from the end of theta, and the logarithm is not undone.

    Where does theta have its intercept? What undoes a natural logarithm?
    """
    return log_prices(batches, np.roll(theta, 1), mu, sigma)


@mistake("predict", "new-rows-not-scaled")
def raw_rows(batches, theta, mu, sigma):
    """The rows are not scaled, but theta was learned on scaled ones.

    What are `mu` and `sigma` for?
    """
    return predict(batches, theta, 0, 1)


@mistake("predict", "new-rows-not-scaled")
def raw_rows_and_not_undone(batches, theta, mu, sigma):
    """The rows are not scaled, and the logarithm is not undone.

    What are `mu` and `sigma` for? What undoes a natural logarithm?
    """
    return log_prices(batches, theta, 0, 1)


@mistake("predict", "not-centred")
def only_divided(batches, theta, mu, sigma):
    """The rows are divided by `sigma`, but `mu` is never taken away.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict(batches, theta, 0, sigma)


@mistake("predict", "not-scaled")
def only_centred(batches, theta, mu, sigma):
    """The rows are centred, but never divided by `sigma`.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict(batches, theta, mu, 1)


@mistake("predict", "divided-by-variance")
def sigma_squared(batches, theta, mu, sigma):
    """The rows are divided by the square of `sigma`.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict(batches, theta, mu, sigma**2)


@mistake("predict", "missing-brackets")
def scaling_precedence(batches, theta, mu, sigma):
    """Only `mu` is divided by `sigma`, and the rows themselves are not.

    Python divides before it subtracts. Where are brackets needed?
    """
    return predict(batches, theta, mu / sigma, 1)


@mistake("predict", "scaling-undone")
def unscales(batches, theta, mu, sigma):
    """The scaling is applied backwards, as if to turn scaled rows into raw ones.

    Which kind of row is in a batch, and which kind does theta expect?
    """
    return predict([batch * sigma + mu for batch in batches], theta, 0, 1)


@mistake("predict", "scaled-with-own-statistics")
def each_batch_for_itself(batches, theta, mu, sigma):
    """Each batch is scaled with its own mean and spread, not with the training rows'.

    Should a house's price depend on which batch it is in?
    """
    return predict([scaled_by(b, b.mean(axis=0), b.std(axis=0)) for b in batches], theta, 0, 1)


@same_mistake_as(each_batch_for_itself)
def each_batch_unguarded(batches, theta, mu, sigma):
    return predict([(b - b.mean(axis=0)) / b.std(axis=0) for b in batches], theta, 0, 1)


@mistake("predict", "scaled-with-own-statistics")
def all_batches_for_themselves(batches, theta, mu, sigma):
    """The rows are scaled with their own mean and spread, not with the training rows'.

    Should a house's price depend on which other houses you ask about?
    """
    rows = np.vstack(batches)
    return predict([scaled_by(rows, rows.mean(axis=0), rows.std(axis=0))], theta, 0, 1)


@mistake("predict", "first-batch-only")
def returns_inside_the_loop(batches, *rest):
    """Only the first batch is priced.

    How far is your `return` indented?
    """
    return predict(batches[:1], *rest)


@mistake("predict", "last-batch-only")
def overwritten_each_time(batches, *rest):
    """Only the last batch's prices are returned.

    Is each batch's result kept, or does it replace the one before?
    """
    return predict(batches[-1:], *rest)


@mistake("predict", "batches-reversed")
def joined_in_front(batches, *rest):
    """The batches come back in reverse order.

    Is each new result put after the earlier ones, or before them?
    """
    return predict(batches[::-1], *rest)


@mistake("predict", "wrong-type")
def one_column_a_batch(batches, *rest):
    return [predict([batch], *rest) for batch in batches]


@mistake("predict", "batches-side-by-side")
def joined_sideways(batches, *rest):
    """The batches' columns are put side by side, not below each other.

    Along which axis should they be joined?
    """
    return np.hstack([predict([batch], *rest) for batch in batches])


@mistake("predict", "flat-vector")
def appended_flat(*args):
    return np.append([], predict(*args))


@mistake("predict", "shift-not-scaled")
def intercept_shifted_by_raw_means(batches, theta, mu, sigma):
    """The rows are divided by `sigma`, but the `mu` that is taken away is not.

    If you fold the scaling into theta, which weights does the intercept's shift need?
    """
    return predict(batches, theta, mu * sigma, sigma)


@mistake("predict", "scores-clipped")
def scores_held_to_three(batches, theta, mu, sigma):
    """The scaled rows are cut off at 3 standard deviations.

    Scale new rows exactly as the training rows were scaled.
    """
    return predict([np.clip((b - mu) / sigma, -3, 3) for b in batches], theta, 0, 1)


@mistake("predict", "batches-misplaced")
def placed_by_own_length(batches, theta, mu, sigma):
    """Each batch is written at its number times its own length, which is wrong when the lengths
    differ.

    How many rows came before it?
    """
    prices = np.zeros((sum(map(len, batches)), 1))
    for at, batch in enumerate(batches):
        prices[at * len(batch) : (at + 1) * len(batch)] = predict([batch], theta, mu, sigma)
    return prices


@mistake("predict", "variance-correction")
def smeared(batches, theta, mu, sigma):
    """The prices are multiplied by a correction for the spread of their logarithms.

    Does the docstring ask for one?
    """
    logs = log_prices(batches, theta, mu, sigma)
    return np.exp(logs + logs.var() / 2)


@mistake("predict", "small-spread-raised")
def divides_by_at_least_one(batches, theta, mu, sigma):
    """A `sigma` below 1 is raised to 1.

    sigma is never 0. Does it need a guard?
    """
    return predict(batches, theta, mu, np.maximum(sigma, 1))


@mistake("predict", "type-of-the-batch")
def prices_in_the_batchs_type(batches, theta, mu, sigma):
    """The prices of a batch of integers are cut to whole numbers.

    What type of array should hold the result?
    """
    return np.vstack([predict([b], theta, mu, sigma).astype(b.dtype) for b in batches])
