"""How each fold's model is scaled, started and trained."""

import numpy as np

from autograder.authoring.api import mistake

from ..lesson import (
    choose_lambda,
    initialize_params,
    linear_loss,
    normal_equation,
    standardize,
    train,
)
from ._arrays import ones_first
from ._validating import choose_with, error_table, lowest, mse


@mistake("choose_lambda", "scaled-before-splitting")
def scaler_sees_everything(X, y, *rest):
    """The table is standardized as a whole, so the validation rows leak into the means and spreads
    that each model is trained with.

    Which rows may a fold's statistics come from? Is the scaling inside the loop over folds?
    """
    return choose_with(standardize(X, X)[0], y, *rest, scale=lambda old, new: (old, new))


def scaled_as(X):
    """A `scale` stage that uses the statistics of all of X."""
    return lambda *parts: [standardize(X, part)[1] for part in parts]


@mistake("choose_lambda", "scaled-before-splitting")
def leak_and_median(X, y, folds, lams, *rest):
    """The table is standardized before it is split, and each score is the median of its folds'
    errors.

    Which rows may the scaler see? And which score does the docstring ask for?
    """
    errors = error_table(X, y, folds, lams, *rest, scale=scaled_as(X))
    return lowest(lams, np.median(errors, axis=1))


@mistake("choose_lambda", "scaled-before-splitting")
def leak_and_penalty(X, y, folds, lams, *rest):
    """The table is standardized before it is split, and the scores are the cost J, with its half
    and its penalty.

    Which rows may the scaler see? And which score does the docstring ask for?
    """

    def cost(A, y, fit):
        return linear_loss(A, y, fit["theta"], fit["lam"])[0]

    return choose_with(X, y, folds, lams, *rest, scale=scaled_as(X), score=cost)


@mistake("choose_lambda", "scaled-before-splitting")
def leak_and_root(X, y, folds, lams, *rest):
    """The table is standardized before it is split, and each fold's error is the root of the mean
    squared error.

    Which rows may the scaler see? And which score does the docstring ask for?
    """
    errors = error_table(X, y, folds, lams, *rest, scale=scaled_as(X))
    return lowest(lams, np.sqrt(errors).mean(axis=1))


@mistake("choose_lambda", "scaled-before-splitting")
def leak_in_scale_and_start(X, y, folds, lams, *rest):
    """The table is standardized before it is split, and each model starts at the mean of all the
    targets.

    Which rows may a fold's model see?
    """
    return choose_with(X, y, folds, lams, *rest, scale=scaled_as(X), start=y)


@mistake("choose_lambda", "scaled-with-own-statistics")
def each_part_for_itself(*args):
    """The validation rows are scaled with their own statistics, not with the training rows'.

    Which of the results of one call to `standardize` is meant for them?
    """
    return choose_with(*args, scale=lambda *parts: [standardize(p, p)[0] for p in parts])


@mistake("choose_lambda", "statistics-of-new-rows")
def statistics_of_the_validation_rows(*args):
    """Both parts of a fold are scaled with the statistics of its validation rows.

    Which argument of `standardize` is for the training rows?
    """
    return choose_with(*args, scale=lambda old, new: standardize(new, old)[1::-1])


@mistake("choose_lambda", "new-rows-not-scaled")
def raw_validation_rows(*args):
    """The model is trained on scaled rows, and scored on raw ones.

    Which of the results of `standardize` is meant for the validation rows?
    """
    return choose_with(*args, scale=lambda old, new: (standardize(old, new)[0], new))


@mistake("choose_lambda", "not-scaled")
def raw_throughout(*args):
    """The features are never standardized, so the penalty depends on their units.

    X arrives raw. What is the first thing to do with each fold?
    """
    return choose_with(*args, scale=lambda old, new: (old, new))


@mistake("choose_lambda", "scaled-twice")
def predict_on_scaled_rows(*args):
    """The validation rows are scaled twice.

    Does `predict` take raw rows or scaled ones?
    """

    def scale(old, new):
        Z, Z_new, mu, sigma = standardize(old, new)
        return Z, (Z_new - mu) / sigma

    return choose_with(*args, scale=scale)


@mistake("choose_lambda", "start-sees-validation-targets")
def starts_at_the_overall_mean(X, y, *rest):
    """Each model starts at the mean of all the targets, so the validation targets leak into it.

    Which targets do you give to `initialize_params`?
    """
    return choose_with(X, y, *rest, start=y)


@mistake("choose_lambda", "start-sees-validation-targets")
def starts_at_the_validation_mean(X, y, folds, lams, *settings):
    """Each model starts at the mean of its validation targets, which it must not see.

    Which targets do you give to `initialize_params`?
    """
    errors = [error_table(X, y, [fold], lams, *settings, start=y[fold[1]]) for fold in folds]
    return lowest(lams, np.mean(errors, axis=0).ravel())


@mistake("choose_lambda", "arguments-swapped")
def price_for_rate(X, y, folds, lams, alpha, *rest):
    """Each value is used as the learning rate, and `alpha` as the penalty.

    Compare your call to `train` with the order of its parameters.
    """
    return lowest(lams, [error_table(X, y, folds, [alpha], lam, *rest).mean() for lam in lams])


@mistake("choose_lambda", "intercept-starts-at-zero")
def starts_from_zeros(X, y, *rest):
    """Each model starts from zeros, intercept included.

    Where does the docstring say that it starts?
    """
    return choose_with(X, y, *rest, start=0 * y)


@mistake("choose_lambda", "validation-in-training")
def trains_on_all_rows(X, y, folds, *rest):
    """Each model is trained on all the rows, its validation rows included.

    Which rows of X and y go into `train`?
    """
    return choose_with(X, y, [(np.arange(len(X)), left_out) for _, left_out in folds], *rest)


@mistake("choose_lambda", "pair-swapped")
def trains_on_the_small_part(X, y, folds, *rest):
    """Each model is trained on its validation rows, and scored on its training rows.

    In which order does a pair hold them?
    """
    return choose_with(X, y, [pair[::-1] for pair in folds], *rest)


def carried_over(X, y, folds, lams, *settings, by_fold, afresh, targets=None):
    """Each fit starts where the last ended. `afresh` resets theta in the outer loop."""
    errors, theta = np.zeros((len(lams), len(folds))), None
    for outer, inner in np.ndindex(errors.T.shape if by_fold else errors.shape):
        i, f = (inner, outer) if by_fold else (outer, inner)
        kept, left_out = folds[f]
        A, A_new = map(ones_first, standardize(X[kept], X[left_out])[:2])
        if theta is None or (afresh and inner == 0):
            theta = initialize_params(A.shape[1], y[kept] if targets is None else targets)
        theta = train(A, y[kept], theta, lams[i], *settings)[0]
        errors[i, f] = mse(A_new, y[left_out], theta)
    return lowest(lams, errors.mean(axis=1))


@mistake("choose_lambda", "model-not-reset")
def reset_for_each_value(*args):
    """Each fold's model starts where the last fold's ended, so it has already seen its own
    validation rows.

    Inside which loops do you call `initialize_params`?
    """
    return carried_over(*args, by_fold=False, afresh=True)


@mistake("choose_lambda", "model-not-reset")
def reset_for_each_value_from_all_targets(X, y, *rest):
    """Each fold's model starts where the last fold's ended, so it has already seen its own
    validation rows.

    Inside which loops do you call `initialize_params`, and with which targets?
    """
    return carried_over(X, y, *rest, by_fold=False, afresh=True, targets=y)


@mistake("choose_lambda", "model-not-reset")
def reset_for_each_fold(*args):
    """Each value's model starts where the last value's ended, so later values get more steps.

    Inside which loops do you call `initialize_params`? Does the result of `train` replace it?
    """
    return carried_over(*args, by_fold=True, afresh=True)


@mistake("choose_lambda", "model-not-reset")
def never_reset(*args):
    """One model is trained on and on, through every value and fold, so it has already seen the
    rows that it is scored on.

    Inside which loops do you call `initialize_params`?
    """
    return carried_over(*args, by_fold=False, afresh=False)


@mistake("choose_lambda", "model-not-reset")
def never_reset_from_all_targets(X, y, *rest):
    """One model is trained on and on, through every value and fold, so it has already seen the
    rows that it is scored on.

    Inside which loops do you call `initialize_params`, and with which targets?
    """
    return carried_over(X, y, *rest, by_fold=False, afresh=False, targets=y)


@mistake("choose_lambda", "model-not-reset")
def never_reset_fold_by_fold(X, y, *rest):
    """One model is trained on and on, through every fold and value, so it has already seen the
    rows that it is scored on.

    Inside which loops do you call `initialize_params`, and with which targets?
    """
    return carried_over(X, y, *rest, by_fold=True, afresh=False, targets=y)


def with_designs(design, X, y, folds, lams, *settings):
    scores = np.zeros(len(lams))
    for kept, left_out in folds:
        A, A_new = map(design, standardize(X[kept], X[left_out])[:2])
        for i, lam in enumerate(lams):
            theta = train(A, y[kept], initialize_params(A.shape[1], y[kept]), lam, *settings)[0]
            scores[i] += mse(A_new, y[left_out], theta) / len(folds)
    return lowest(lams, scores)


@mistake("choose_lambda", "ones-column-last")
def ones_after_the_features(*args):
    """The column of ones is put last, so the first feature's weight is treated as the intercept.

    What does `train` expect as the first column of A?
    """
    return with_designs(lambda Z: np.roll(ones_first(Z), -1, axis=1), *args)


@mistake("choose_lambda", "ones-column-missing")
def no_ones(*args):
    """There is no column of ones, so the first feature's weight is treated as the intercept.

    What does `train` expect as the first column of A?
    """
    return with_designs(lambda Z: Z, *args)


@mistake("choose_lambda", "closed-form-for-descent")
def solves_each_fold(*args):
    """The models come from the closed form, not from descent with the given settings.

    What are `alpha`, `tol` and `max_iters` for?
    """
    return choose_with(
        *args, score=lambda A, y, f: mse(A, y, normal_equation(f["A"], f["y"], f["lam"]))
    )


@mistake("choose_lambda", "penalty-missing")
def price_never_passed(X, y, folds, lams, *rest):
    """Every model is trained with no penalty, so all the values score the same.

    What do you give to `train` as its `lam`?
    """
    return lowest(lams, choose_lambda(X, y, folds, [0] * len(lams), *rest)[1])


@mistake("choose_lambda", "tolerance-ignored")
def another_tolerance(X, y, folds, lams, alpha, tol, max_iters):
    """The fits do not stop at the given tolerance.

    What do you give to `train` as its `tol`?
    """
    return choose_lambda(X, y, folds, lams, alpha, 1e-12, max_iters)


def repriced(X, y, folds, lams, *rest, by):
    """Each fold's values are multiplied by `by(its number of training rows)`."""
    tables = [error_table(X, y, [f], np.multiply(lams, by(len(f[0]))), *rest) for f in folds]
    return lowest(lams, np.hstack(tables).mean(axis=1))


@mistake("choose_lambda", "price-rescaled")
def price_by_share_of_rows(X, y, folds, lams, *rest):
    """Each fold is trained with the value times its share of the rows, not with the value itself.

    What do you give to `train` as its `lam`?
    """
    return repriced(X, y, folds, lams, *rest, by=lambda rows: rows / len(X))


@mistake("choose_lambda", "price-rescaled")
def price_over_rows(X, y, folds, lams, *rest):
    """Each fold is trained with the value divided by its number of rows.

    What do you give to `train` as its `lam`?
    """
    return repriced(X, y, folds, lams, *rest, by=lambda rows: 1 / rows)


@mistake("choose_lambda", "price-rescaled")
def price_times_rows(X, y, folds, lams, *rest):
    """Each fold is trained with the value times its number of rows.

    What do you give to `train` as its `lam`?
    """
    return repriced(X, y, folds, lams, *rest, by=lambda rows: rows)


@mistake("choose_lambda", "zero-taken-as-missing")
def zero_price_replaced(X, y, folds, lams, *rest):
    """A value of 0 is trained with as if it were 1.

    Is 0 true or false in Python?
    """
    return lowest(lams, choose_lambda(X, y, folds, [lam or 1 for lam in lams], *rest)[1])
