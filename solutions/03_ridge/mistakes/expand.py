import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import expand
from ._arrays import by_feature, ones_first


def powers_of(X, exponents):
    return np.hstack([X**power for power in exponents])


@mistake("expand", "columns-by-feature")
def each_feature_in_turn(X, degree):
    """All the powers of one feature come before the next feature. The docstring asks for all the
    features of one power before the next power.

    Which of your two loops is the outer one?
    """
    return by_feature(X, degree)


@mistake("expand", "columns-by-feature")
def by_feature_from_zero(X, degree):
    """The powers start at 0, and all those of one feature come before the next feature.

    Where does your `range` start, and which loop is the outer one?
    """
    return (X[:, :, None] ** np.arange(degree)).reshape(len(X), -1)


@mistake("expand", "power-zero-included")
def from_power_zero(X, degree):
    """The powers start at 0, which puts d columns of ones in front.

    Where does your `range` start?
    """
    return powers_of(X, range(degree + 1))


@mistake("expand", "powers-one-too-low")
def range_of_degree(X, degree):
    """Every power is one too low: they run from 0, and stop short of `degree`.

    Which numbers does your `range` produce? Try it with 3.
    """
    return powers_of(X, range(degree))


@mistake("expand", "highest-power-missing")
def stops_short(X, degree):
    """The highest power is missing.

    Does a `range` include its end?
    """
    return powers_of(X, range(1, degree))


@same_mistake_as(stops_short)
def stops_short_after_x(X, degree):
    return powers_of(X, [1, *range(2, degree)])


@mistake("expand", "first-power-twice")
def x_then_all_powers(X, degree):
    """The first powers appear twice.

    If the result starts out as X, which power should the loop begin with?
    """
    return powers_of(X, [1, *range(1, degree + 1)])


@mistake("expand", "ones-column-added")
def with_a_ones_column(X, degree):
    """There is a column of ones in front.

    It would not survive standardizing, so it is added later.
    """
    return ones_first(expand(X, degree))


@mistake("expand", "highest-power-only")
def one_power(X, degree):
    """Only the highest power is returned.

    Is each power kept, or does it replace the one before?
    """
    return X**degree


@mistake("expand", "middle-powers-missing")
def first_and_last(X, degree):
    """Only the first and the highest power are kept.

    Is each new power joined to the result so far, or to X?
    """
    return powers_of(X, sorted({1, degree}))


@mistake("expand", "powers-descending")
def highest_first(X, degree):
    """The highest power comes first.

    Compare the order with the example in the docstring.
    """
    return powers_of(X, range(degree, 0, -1))


@mistake("expand", "multiplied-not-raised")
def multiples(X, degree):
    """The columns are multiplied by 1, 2, 3 and so on, not raised to those powers.

    Which operator is the power in Python?
    """
    return np.hstack([X * power for power in range(1, degree + 1)])


@mistake("expand", "powers-of-powers")
def squares_again(X, degree):
    """Each block is the square of the one before, so the powers run 1, 2, 4, 8.

    What turns a square into a cube?
    """
    return powers_of(X, [2**at for at in range(degree)])


@mistake("expand", "powers-of-powers")
def raises_the_last_block(X, degree):
    """Each power is taken of the block before, not of X, so the powers run 1, 2, 6, 24.

    Does your loop overwrite the table that it raises?
    """
    return powers_of(X, np.cumprod(range(1, degree + 1)))


@mistake("expand", "powers-of-powers")
def whole_table_raised(X, degree):
    """Each power is taken of the whole table so far, so the number of columns doubles each time.

    Does your loop overwrite the table that it raises?
    """
    for power in range(2, degree + 1):
        X = np.hstack([X, X**power])
    return X


@mistake("expand", "stacked-as-rows")
def under_each_other(X, degree):
    """The powers are stacked below each other, as more rows.

    They are more features of the same rows. Along which axis should they be joined?
    """
    return np.vstack([X**power for power in range(1, degree + 1)])


@mistake("expand", "sign-lost")
def powers_of_sizes(X, degree):
    """Negative entries lose their sign in the odd powers.

    What is the cube of -2?
    """
    return np.hstack([X, *(np.abs(X) ** power for power in range(2, degree + 1))])


@same_mistake_as(powers_of_sizes)
def sizes_throughout(X, degree):
    return expand(np.abs(X), degree)


@mistake("expand", "sign-kept")
def signed_powers(X, degree):
    """Negative entries stay negative in the even powers.

    What is the square of -2?
    """
    return np.tile(np.sign(X), degree) * expand(np.abs(X), degree)


@mistake("expand", "repeated-columns-dropped")
def distinct_columns(X, degree):
    """A column that equals an earlier one is left out.

    How many columns does the docstring promise, whatever X holds?
    """
    powers = expand(X, degree)
    return powers[:, np.sort(np.unique(powers, axis=1, return_index=True)[1])]


@mistake("expand", "reshaped-not-joined")
def stack_reshaped(X, degree):
    """The powers are stacked and then reshaped, which mixes the entries of different rows.

    Reshaping keeps the order in memory. Along which axis should they be joined?
    """
    return np.reshape([X**power for power in range(1, degree + 1)], (len(X), -1))
