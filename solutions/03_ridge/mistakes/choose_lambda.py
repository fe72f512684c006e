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


def ones_first(Z):
    return np.hstack([np.ones((len(Z), 1)), Z])


def without_intercept(theta):
    return np.vstack([[0], theta[1:]])


def mse(A, y, theta):
    return np.mean((A @ theta - y) ** 2)


def error_table(X, y, folds, lams, *settings, scale=None, start=None, score=None):
    """One row for each value, and one column for each fold. A keyword replaces one stage."""
    errors = np.zeros((len(lams), len(folds)))
    for f, (kept, left_out) in enumerate(folds):
        parts = scale(X[kept], X[left_out]) if scale else standardize(X[kept], X[left_out])
        A, A_new = ones_first(parts[0]), ones_first(parts[1])
        for i, lam in enumerate(lams):
            first = initialize_params(A.shape[1], y[kept] if start is None else start)
            theta, history = train(A, y[kept], first, lam, *settings)
            fit = {"A": A, "y": y[kept], "theta": theta, "lam": lam, "history": history}
            errors[i, f] = (
                score(A_new, y[left_out], fit) if score else mse(A_new, y[left_out], theta)
            )
    return errors


def lowest(lams, scores):
    return lams[np.argmin(scores)], scores


def choose_with(X, y, folds, lams, *settings, **stages):
    return lowest(lams, error_table(X, y, folds, lams, *settings, **stages).mean(axis=1))


@mistake("choose_lambda", "scaled-before-splitting")
def scaler_sees_everything(X, y, *rest):
    """The table is standardized as a whole, so the validation rows leak into the means and spreads
    that each model is trained with.

    Which rows may a fold's statistics come from? Is the scaling inside the loop over folds?
    """
    return choose_with(standardize(X, X)[0], y, *rest, scale=lambda old, new: (old, new))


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


@mistake("choose_lambda", "training-loss-as-score")
def final_training_cost(*args):
    """The scores are the costs that training ended with. They say nothing about new rows.

    Which rows has the model not seen?
    """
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


def with_designs(design, X, y, folds, lams, *settings):
    scores = np.zeros(len(lams))
    for kept, left_out in folds:
        A, A_new = map(design, standardize(X[kept], X[left_out])[:2])
        for i, lam in enumerate(lams):
            theta = train(A, y[kept], initialize_params(A.shape[1], y[kept]), lam, *settings)[0]
            scores[i] += mse(A_new, y[left_out], theta) / len(folds)
    return lowest(lams, scores)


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


@mistake("choose_lambda", "price-rescaled")
def price_by_share_of_rows(X, y, folds, lams, *rest):
    """Each fold is trained with the value times its share of the rows, not with the value itself.

    What do you give to `train` as its `lam`?
    """
    return repriced(X, y, folds, lams, *rest, by=lambda rows: rows / len(X))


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


@mistake("choose_lambda", "root-of-the-error")
def root_of_the_score(X, y, folds, lams, *rest):
    """Each score is the root of the mean of its folds' errors.

    Which error does the docstring ask for?
    """
    return lowest(lams, np.sqrt(choose_lambda(X, y, folds, lams, *rest)[1]))


@mistake("choose_lambda", "penalty-in-score")
def sorted_and_penalised(X, y, folds, lams, *rest):
    """The values are tried in rising order, and scored by the cost J, with its half and its
    penalty.

    In which order does the caller read the scores? Does a penalty make a prediction wrong?
    """

    def cost(A, y, fit):
        return linear_loss(A, y, fit["theta"], fit["lam"])[0]

    return choose_with(X, y, folds, sorted(lams), *rest, score=cost)


def repriced(X, y, folds, lams, *rest, by):
    """Each fold's values are multiplied by `by(its number of training rows)`."""
    tables = [error_table(X, y, [f], np.multiply(lams, by(len(f[0]))), *rest) for f in folds]
    return lowest(lams, np.hstack(tables).mean(axis=1))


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


@mistake("choose_lambda", "divided-by-one-less")
def one_row_fewer(X, y, folds, lams, *rest):
    """Each fold's squared misses are divided by one less than their number.

    Which error does the docstring ask for?
    """

    def score(A, y, fit):
        return mse(A, y, fit["theta"]) * len(y) / max(len(y) - 1, 1)

    return choose_with(X, y, folds, lams, *rest, score=score)
