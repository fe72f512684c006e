import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import initialize_params, predict, standardize


@mistake("predict", "rows-not-scaled")
def rows_not_scaled(X, model, median, scale):
    """The raw rows are weighted without being scaled.

    The weights were learned on scaled features.
    """
    return predict(X, model, 0 * median, np.ones_like(scale))


@mistake("predict", "rows-not-divided")
def rows_not_divided(X, model, median, scale):
    """The rows are centred, but not divided by the scale.

    Do to them just what standardize did to the training rows.
    """
    return predict(X, model, median, np.ones_like(scale))


@mistake("predict", "own-statistics")
def own_statistics(X, model, median, scale):
    """The rows are scaled with their own statistics, not those of the training rows.

    A patient's prediction should not depend on who else is in X.
    """
    return predict(X, model, *standardize(X)[1:])


@same_mistake_as(own_statistics)
def own_mean(X, model, median, scale):
    return predict(X, model, X.mean(axis=0), scale)


@same_mistake_as(own_statistics)
def own_z_scores(X, model, median, scale):
    return predict(X, model, X.mean(axis=0), np.where(X.std(axis=0) == 0, 1, X.std(axis=0)))


@same_mistake_as(own_statistics)
def own_median(X, model, median, scale):
    return predict(X, model, np.median(X, axis=0), scale)


@mistake("predict", "times-scale")
def times_scale(X, model, median, scale):
    """The rows are multiplied by the scale, not divided by it.

    Do to them just what standardize did to the training rows.
    """
    return predict(X, model, median, 1 / scale)


@mistake("predict", "scaling-undone")
def scaling_undone(X, model, median, scale):
    """The rows are taken out of the scaled units, not into them.

    X is raw, and the weights expect scaled features.
    """
    used, weights = model["columns"], model["weights"]
    return (X * scale + median)[:, used] @ weights + model["b"]


@mistake("predict", "statistics-swapped")
def statistics_swapped(X, model, median, scale):
    """The scale is subtracted and the median divided by.

    Check the order of the last two arguments.
    """
    return predict(X, model, scale, median)


@mistake("predict", "missing-brackets")
def unbracketed_rows(X, model, median, scale):
    """Only the median is divided by the scale, and not the difference.

    Division binds more tightly than subtraction.
    """
    used, weights = model["columns"], model["weights"]
    return (X - median / scale)[:, used] @ weights + model["b"]


@mistake("predict", "divided-then-centred")
def divided_then_centred(X, model, median, scale):
    """The rows are divided by the scale before the median is subtracted.

    The median is in raw units.
    """
    used, weights = model["columns"], model["weights"]
    return (X / scale - median)[:, used] @ weights + model["b"]


@mistake("predict", "statistics-not-picked")
def statistics_not_picked(X, model, median, scale):
    """The listed columns are scaled with the first entries of median and scale, not with their own.

    median and scale have an entry for every column of X.
    """
    used, weights = model["columns"], model["weights"]
    return ((X[:, used] - median[: len(used)]) / scale[: len(used)]) @ weights + model["b"]


@mistake("predict", "first-columns-used")
def first_columns_used(X, model, median, scale):
    """The weights are applied to the first columns of X, not to the listed ones.

    What does model["columns"] tell you?
    """
    return predict(X, model | {"columns": np.arange(len(model["columns"]))}, median, scale)


@mistake("predict", "columns-sorted")
def sorted_columns_used(X, model, median, scale):
    """The listed columns are taken in ascending order, so they meet the wrong weights.

    A mask or a sort forgets which weight went with which column.
    """
    return predict(X, model | {"columns": np.sort(model["columns"])}, median, scale)


@mistake("predict", "columns-from-one")
def earlier_columns_used(X, model, median, scale):
    """Each weight is applied to the column before its own.

    The column numbers already count from 0.
    """
    return predict(X, model | {"columns": model["columns"] - 1}, median, scale)


@mistake("predict", "bias-left-out")
def no_bias_predicted(X, model, median, scale):
    """The predictions leave out the bias.

    What should a patient with median values get?
    """
    return predict(X, model | {"b": 0}, median, scale)


@mistake("predict", "bias-per-column")
def bias_per_column(X, model, median, scale):
    """The bias is added once for each listed column.

    It belongs outside the sum.
    """
    return predict(X, model | {"b": model["b"] * len(model["columns"])}, median, scale)


@mistake("predict", "nan-spreads")
def nan_spreads(X, model, median, scale):
    """A nan in a column that the model does not use reaches the predictions.

    Zero times nan is nan. Leave those columns out before you multiply.
    """
    w, b = initialize_params(X.shape[1], model)
    return (X - median) / scale @ w + b


@mistake("predict", "empty-model-predicts-zero")
def empty_model_predicts_zero(X, model, median, scale):
    """A model with no columns predicts 0.

    It still has a bias.
    """
    return predict(X, model, median, scale) * (len(model["columns"]) > 0)


@mistake("predict", "empty-model-gives-number")
def empty_model_gives_number(X, model, median, scale):
    """A model with no columns gives one number, not a prediction for each row.

    The result has shape (m, 1), even when its entries are all the same.
    """
    return predict(X, model, median, scale) if len(model["columns"]) else model["b"]


@mistake("predict", "column-zero-is-false")
def column_zero_unused(X, model, median, scale):
    """A model that lists only column 0 is taken for an empty one.

    any() asks whether an entry is not zero. You want to know whether there are entries.
    """
    return predict(X, model | {"weights": model["weights"] * model["columns"].any()}, median, scale)


@mistake("predict", "flat-vector")
def flat_predictions(X, model, median, scale):
    return predict(X, model, median, scale).ravel()


@mistake("predict", "integer-array")
def rows_into_integers(X, model, median, scale):
    used = model["columns"]
    Z = X[:, used]
    Z[:] = (Z - median[used]) / scale[used]
    return Z @ model["weights"] + model["b"]


@mistake("predict", "argument-changed")
def nan_overwritten(X, model, median, scale):
    X[np.isnan(X)] = 0
    return predict(X, model, median, scale)


@mistake("predict", "full-model-not-reordered")
def full_model_in_saved_order(X, model, median, scale):
    """When a model lists every column, the order of the list is ignored.

    Even a complete list may come in any order.
    """
    if len(model["columns"]) == X.shape[1]:
        model = model | {"columns": np.arange(X.shape[1])}
    return predict(X, model, median, scale)


@mistake("predict", "columns-sorted-and-no-bias")
def sorted_and_no_bias(X, model, median, scale):
    """There are two faults: the listed columns are taken in ascending order, so they meet the wrong
    weights, and the bias is left out.

    Keep the order of the list. What should a patient with median values get?
    """
    return predict(X, model | {"columns": np.sort(model["columns"]), "b": 0}, median, scale)


@mistake("predict", "not-scaled-and-no-bias")
def not_scaled_and_no_bias(X, model, median, scale):
    """There are two faults: the rows are not scaled, and the bias is left out.

    The weights were learned on scaled features, together with a bias.
    """
    return X[:, model["columns"]] @ model["weights"]


@mistake("predict", "empty-model-truncated")
def empty_model_truncated(X, model, median, scale):
    """For integer rows, a model with no columns loses the fraction of its bias.

    Does the array that holds the bias take its type from X?
    """
    y_hat = predict(X, model, median, scale)
    return y_hat if len(model["columns"]) else y_hat.astype(X.dtype)


@mistake("predict", "median-added")
def median_added(X, model, median, scale):
    """The median is added to the rows, not subtracted.

    Do to them just what standardize did to the training rows.
    """
    return predict(X, model, -median, scale)


@mistake("predict", "bias-subtracted")
def minus_bias_predicted(X, model, median, scale):
    """The bias is subtracted from the predictions.

    What should a patient with median values get?
    """
    return predict(X, model | {"b": -model["b"]}, median, scale)


@mistake("predict", "rows-not-centred")
def rows_not_centred(X, model, median, scale):
    """The rows are divided by the scale, but the median is not subtracted.

    Do to them just what standardize did to the training rows.
    """
    return predict(X, model, 0 * median, scale)


@mistake("predict", "truncated-for-integers")
def truncated_for_integers(X, model, median, scale):
    """For integer rows, the predictions lose their fractions.

    Does the result take its type from X?
    """
    return predict(X, model, median, scale).astype(X.dtype)


@mistake("predict", "scaled-rows-clipped")
def scaled_rows_clipped(X, model, median, scale):
    """Scaled values far from the median are cut off before they are weighted.

    standardize clipped nothing, so neither should predict.
    """
    used = model["columns"]
    return ((X - median) / scale)[:, used].clip(-3, 3) @ model["weights"] + model["b"]


@mistake("predict", "scale-at-least-one")
def small_scales_raised(X, model, median, scale):
    """A scale below 1 is treated as if it were 1.

    No scale is 0, so none needs a guard.
    """
    return predict(X, model, median, np.maximum(scale, 1))


@mistake("predict", "statistics-sorted")
def statistics_sorted(X, model, median, scale):
    """median and scale are picked in ascending order of column, but X in the order of the list.

    A mask or a sort forgets the order. Pick all three alike.
    """
    used, rising = model["columns"], np.sort(model["columns"])
    return (X[:, used] - median[rising]) / scale[rising] @ model["weights"] + model["b"]
