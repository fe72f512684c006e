"""How the models are scored, and a value is chosen."""

import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import choose_lambda, linear_loss
from ._arrays import without_intercept
from ._validating import choose_with, error_table, lowest, mse


@mistake("choose_lambda", "training-loss-as-score")
def training_error(*args):
    """The scores are errors on the training rows, which always favour the weakest penalty.

    Which rows has the model not seen?
    """
    return choose_with(*args, score=lambda A, y, fit: mse(fit["A"], fit["y"], fit["theta"]))


@mistake("choose_lambda", "training-loss-as-score")
def last_of_the_history(*args):
    """The scores are the costs that training ended with. They say nothing about new rows.

    Which rows has the model not seen?
    """
    return choose_with(*args, score=lambda A, y, fit: fit["history"][-1])


@same_mistake_as(last_of_the_history)
def final_training_cost(*args):
    return choose_with(
        *args, score=lambda A, y, fit: linear_loss(fit["A"], fit["y"], fit["theta"], fit["lam"])[0]
    )


@mistake("choose_lambda", "penalty-in-score")
def validation_cost(*args):
    """The scores are the cost J on the validation rows, with its half and its penalty.

    The penalty is a tool for training. Does it make a prediction any more or less wrong?
    """
    return choose_with(*args, score=lambda A, y, f: linear_loss(A, y, f["theta"], f["lam"])[0])


@mistake("choose_lambda", "penalty-in-score")
def twice_the_validation_cost(*args):
    """The scores include the penalty.

    The penalty is a tool for training. Does it make a prediction any more or less wrong?
    """
    return choose_with(*args, score=lambda A, y, f: 2 * linear_loss(A, y, f["theta"], f["lam"])[0])


@mistake("choose_lambda", "penalty-in-score")
def error_plus_a_bare_penalty(*args):
    """The scores have a penalty added on.

    The penalty is a tool for training. Does it make a prediction any more or less wrong?
    """
    return choose_with(
        *args, score=lambda A, y, f: mse(A, y, f["theta"]) + f["lam"] * np.sum(f["theta"][1:] ** 2)
    )


@mistake("choose_lambda", "penalty-in-score")
def sorted_and_penalised(X, y, folds, lams, *rest):
    """The values are tried in rising order, and scored by the cost J, with its half and its
    penalty.

    In which order does the caller read the scores? Does a penalty make a prediction wrong?
    """

    def cost(A, y, fit):
        return linear_loss(A, y, fit["theta"], fit["lam"])[0]

    return choose_with(X, y, folds, sorted(lams), *rest, score=cost)


@mistake("choose_lambda", "variance-of-the-misses")
def misses_centred(*args):
    """Each fold's error is the variance of its misses, which forgives being wrong on average.

    If every prediction were 10 too high, what should the error be?
    """
    return choose_with(*args, score=lambda A, y, fit: np.var(A @ fit["theta"] - y))


@mistake("choose_lambda", "score-halved")
def half_the_error(*args):
    """The scores are half of the mean squared error.

    Even with no penalty, what does J have that the score does not?
    """
    best, scores = choose_lambda(*args)
    return best, scores / 2


@mistake("choose_lambda", "root-of-the-error")
def root_mean_square(X, y, folds, lams, *rest):
    """Each fold's error is the root of the mean squared error.

    Which error does the docstring ask for?
    """
    return lowest(lams, np.sqrt(error_table(X, y, folds, lams, *rest)).mean(axis=1))


@mistake("choose_lambda", "root-of-the-error")
def root_of_the_score(X, y, folds, lams, *rest):
    """Each score is the root of the mean of its folds' errors.

    Which error does the docstring ask for?
    """
    return lowest(lams, np.sqrt(choose_lambda(X, y, folds, lams, *rest)[1]))


@mistake("choose_lambda", "absolute-error")
def mean_absolute_error(*args):
    """Each fold's error is the mean size of the misses, not the mean of their squares.

    Which error does the docstring ask for?
    """
    return choose_with(*args, score=lambda A, y, fit: np.abs(A @ fit["theta"] - y).mean())


@mistake("choose_lambda", "summed-then-squared")
def square_of_the_mean(*args):
    """The misses are averaged first and squared afterwards, so opposite misses cancel.

    Which bracket does the square belong to?
    """
    return choose_with(*args, score=lambda A, y, fit: np.mean(A @ fit["theta"] - y) ** 2)


@mistake("choose_lambda", "sum-not-mean")
def sum_of_squares(*args):
    """Each fold's error is the sum of its squared misses, not their mean.

    Should a larger fold score worse for being larger?
    """
    return choose_with(*args, score=lambda A, y, fit: len(y) * mse(A, y, fit["theta"]))


@mistake("choose_lambda", "divided-by-training-rows")
def wrong_count(*args):
    """Each fold's squared misses are divided by the number of training rows.

    How many misses are there?
    """
    return choose_with(*args, score=lambda A, y, f: len(y) / len(f["y"]) * mse(A, y, f["theta"]))


@mistake("choose_lambda", "bias-left-out")
def scored_without_intercept(*args):
    """The predictions for the validation rows leave out the intercept.

    Do those rows have a column of ones? One that is added before standardizing becomes zeros.
    """
    return choose_with(*args, score=lambda A, y, fit: mse(A, y, without_intercept(fit["theta"])))


@mistake("choose_lambda", "score-list-reset")
def last_fold_only(X, y, folds, *rest):
    """Each score is the error of the last fold alone.

    Is the list of errors made before the loop over folds, and added to inside it?
    """
    return choose_lambda(X, y, folds[-1:], *rest)


@mistake("choose_lambda", "score-list-reset")
def last_fold_over_k(X, y, folds, *rest):
    """Each score is the error of the last fold alone, divided by the number of folds.

    Is each fold's error added to the total, or does it replace it?
    """
    best, scores = choose_lambda(X, y, folds[-1:], *rest)
    return best, scores / len(folds)


@mistake("choose_lambda", "score-list-reset")
def last_value_only(X, y, folds, lams, *rest):
    """`scores` holds only the last value's score.

    Is that list made before the loop over the values, and added to inside it?
    """
    return lowest(lams, choose_lambda(X, y, folds, lams, *rest)[1][-1:])


@mistake("choose_lambda", "first-fold-only")
def first_fold_only(X, y, folds, *rest):
    """Each score is the error of the first fold alone.

    Does your loop reach the other folds, and use them?
    """
    return choose_lambda(X, y, folds[:1], *rest)


@mistake("choose_lambda", "fold-left-out")
def all_but_the_last_fold(X, y, folds, *rest):
    """The last fold is never used.

    Where does your loop over the folds stop?
    """
    return choose_lambda(X, y, folds[:-1], *rest)


@mistake("choose_lambda", "fold-left-out")
def all_but_the_first_fold(X, y, folds, *rest):
    """The first fold is never used.

    Where does your loop over the folds start?
    """
    return choose_lambda(X, y, folds[1:], *rest)


@mistake("choose_lambda", "divided-by-values")
def over_the_number_of_values(X, y, folds, lams, *rest):
    """Each total is divided by the number of values, not by the number of folds.

    How many errors went into it?
    """
    return lowest(lams, error_table(X, y, folds, lams, *rest).sum(axis=1) / len(lams))


@mistake("choose_lambda", "averaged-over-values")
def mean_along_the_wrong_axis(X, y, folds, lams, *rest):
    """The errors are averaged over the values, which leaves one score for each fold.

    The axis that you name is the one that disappears. Which should be left?
    """
    scores = error_table(X, y, folds, lams, *rest).mean(axis=0)
    return lams[min(scores.argmin(), len(lams) - 1)], scores


@mistake("choose_lambda", "score-list-not-reset")
def errors_pile_up(X, y, folds, lams, *rest):
    """Each score averages in the errors of all the values before it.

    Where does the list of a value's errors start empty?
    """
    scores = choose_lambda(X, y, folds, lams, *rest)[1]
    return lowest(lams, np.cumsum(scores) / np.arange(1, len(lams) + 1))


@mistake("choose_lambda", "score-list-not-reset")
def total_piles_up(X, y, folds, lams, *rest):
    """Each score has the scores of all the values before it added on.

    Where does a value's total start from zero?
    """
    return lowest(lams, np.cumsum(choose_lambda(X, y, folds, lams, *rest)[1]))


@mistake("choose_lambda", "folds-weighted-by-size")
def pooled_errors(X, y, folds, lams, *rest):
    """The squared misses of all the folds are pooled, so a larger fold counts for more.

    The docstring asks for a mean of means.
    """
    sizes = [len(left_out) for _, left_out in folds]
    return lowest(lams, np.average(error_table(X, y, folds, lams, *rest), axis=1, weights=sizes))


@mistake("choose_lambda", "folds-not-averaged")
def sum_over_folds(X, y, folds, *rest):
    """Each score is the sum of its folds' errors, not their mean.

    Should more folds make a score worse?
    """
    best, scores = choose_lambda(X, y, folds, *rest)
    return best, scores * len(folds)


@mistake("choose_lambda", "folds-not-averaged")
def whole_error_table(*args):
    """`scores` holds every fold's error, not one mean for each value.

    Which last step turns a value's errors into one number?
    """
    return choose_lambda(*args)[0], error_table(*args)


@mistake("choose_lambda", "median-for-mean")
def median_fold(X, y, folds, lams, *rest):
    """Each score is the median of its folds' errors, not their mean.

    Which average does the docstring ask for?
    """
    return lowest(lams, np.median(error_table(X, y, folds, lams, *rest), axis=1))


@mistake("choose_lambda", "best-fold-only")
def luckiest_fold(X, y, folds, lams, *rest):
    """Each score is the lowest of its folds' errors, not their mean.

    Would you expect new rows to be as kind as the easiest fold?
    """
    return lowest(lams, error_table(X, y, folds, lams, *rest).min(axis=1))


@mistake("choose_lambda", "worst-fold-only")
def hardest_fold(X, y, folds, lams, *rest):
    """Each score is the highest of its folds' errors, not their mean.

    Which summary does the docstring ask for?
    """
    return lowest(lams, error_table(X, y, folds, lams, *rest).max(axis=1))


@mistake("choose_lambda", "wrong-order")
def scores_first(*args):
    return choose_lambda(*args)[::-1]


@mistake("choose_lambda", "values-sorted")
def sorts_the_values(X, y, folds, lams, *rest):
    """The values are tried in rising order, so `scores` does not follow the order of `lams`.

    How will the caller know which score belongs to which value?
    """
    return choose_lambda(X, y, folds, sorted(lams), *rest)


@mistake("choose_lambda", "highest-score-chosen")
def highest_score(X, y, folds, lams, *rest):
    scores = choose_lambda(X, y, folds, lams, *rest)[1]
    return lams[np.argmax(scores)], scores


@mistake("choose_lambda", "position-for-value")
def returns_the_position(*args):
    scores = choose_lambda(*args)[1]
    return np.argmin(scores), scores


@mistake("choose_lambda", "score-for-value")
def returns_the_score(*args):
    scores = choose_lambda(*args)[1]
    return scores.min(), scores


@mistake("choose_lambda", "last-value-chosen")
def the_loop_variable(X, y, folds, lams, *rest):
    return lams[-1], choose_lambda(X, y, folds, lams, *rest)[1]


@mistake("choose_lambda", "first-value-chosen")
def never_improved(X, y, folds, lams, *rest):
    return lams[0], choose_lambda(X, y, folds, lams, *rest)[1]


@mistake("choose_lambda", "smallest-value-chosen")
def smallest_value(X, y, folds, lams, *rest):
    return min(lams), choose_lambda(X, y, folds, lams, *rest)[1]


@mistake("choose_lambda", "tie-broken-wrongly")
def last_of_equals(X, y, folds, lams, *rest):
    scores = choose_lambda(X, y, folds, lams, *rest)[1]
    return lowest(lams[::-1], scores[::-1])[0], scores


@mistake("choose_lambda", "tie-broken-wrongly")
def smallest_of_equals(X, y, folds, lams, *rest):
    scores = choose_lambda(X, y, folds, lams, *rest)[1]
    return min(zip(scores, lams, strict=True))[1], scores


@mistake("choose_lambda", "flat-broadcast")
def flat_predictions(*args):
    return choose_with(*args, score=lambda A, y, fit: mse(A, y, fit["theta"].ravel()))


@mistake("choose_lambda", "divided-by-one-less")
def one_row_fewer(X, y, folds, lams, *rest):
    """Each fold's squared misses are divided by one less than their number.

    Which error does the docstring ask for?
    """

    def score(A, y, fit):
        return mse(A, y, fit["theta"]) * len(y) / max(len(y) - 1, 1)

    return choose_with(X, y, folds, lams, *rest, score=score)
