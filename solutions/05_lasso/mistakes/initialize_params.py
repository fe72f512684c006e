import numpy as np

from autograder.authoring.api import mistake

from ..lesson import initialize_params


@mistake("initialize_params", "model-ignored")
def model_ignored(dims, model=None):
    """`w` is all zeros even when a model is given, so the start is never warm.

    Each saved weight should go back into its column. If you assign through w[rows][...], you write
    into a copy.
    """
    return np.zeros((dims, 1)), initialize_params(dims, model)[1]


@mistake("initialize_params", "bias-not-carried")
def bias_not_carried(dims, model=None):
    """`b` is 0 even when a model is given.

    The bias is part of the saved model too.
    """
    return initialize_params(dims, model)[0], 0.0


@mistake("initialize_params", "empty-model-loses-bias")
def empty_model_loses_bias(dims, model=None):
    """A model with no columns loses its bias.

    Such a model still predicts something. It is not the same as no model.
    """
    return initialize_params(dims, model if model and len(model["columns"]) else None)


@mistake("initialize_params", "column-zero-is-false")
def column_zero_is_false(dims, model=None):
    """A model that lists only column 0 is taken for an empty one.

    any() asks whether an entry is not zero. You want to know whether there are entries.
    """
    w, b = initialize_params(dims, model)
    return w * bool(model and model["columns"].any()), b


@mistake("initialize_params", "weights-at-the-front")
def weights_at_the_front(dims, model=None):
    """The saved weights fill the first rows of `w`, whichever columns they belong to.

    What does model["columns"] tell you?
    """
    return initialize_params(dims, model and model | {"columns": np.arange(len(model["columns"]))})


@mistake("initialize_params", "columns-sorted")
def columns_sorted(dims, model=None):
    """The saved weights go to the listed columns in ascending order, not in the order of the list.

    A mask or a sort forgets which weight went with which column.
    """
    return initialize_params(dims, model and model | {"columns": np.sort(model["columns"])})


@mistake("initialize_params", "columns-from-one")
def columns_from_one(dims, model=None):
    """Each saved weight lands one row too early.

    The column numbers already count from 0.
    """
    return initialize_params(dims, model and model | {"columns": model["columns"] - 1})


@mistake("initialize_params", "weights-not-expanded")
def weights_not_expanded(dims, model=None):
    """`w` holds only the saved weights, without the zeros between them.

    train needs a weight for every column.
    """
    return (model["weights"], model["b"]) if model else initialize_params(dims)


@mistake("initialize_params", "sized-by-the-model")
def sized_by_the_model(dims, model=None):
    """`w` ends at the last column that the model lists.

    Which argument says how many features there are?
    """
    listed = model and len(model["columns"])
    return initialize_params(model["columns"].max() + 1 if listed else dims, model)


@mistake("initialize_params", "not-zeros")
def not_zeros(dims, model=None):
    """Weights that have no saved value do not start at 0.

    The docstring gives them all the same start.
    """
    w, b = initialize_params(dims, model)
    return np.where(w == 0, 1.0, w), b


@mistake("initialize_params", "not-zeros")
def random_cold_start(dims, model=None):
    return initialize_params(dims, model) if model else (0.01 * np.random.randn(dims, 1), 0.0)


@mistake("initialize_params", "cold-bias-not-zero")
def cold_bias_not_zero(dims, model=None):
    """With no model, `b` does not start at 0.

    The docstring gives the cold start of both w and b.
    """
    w, b = initialize_params(dims, model)
    return w, b if model else 1.0


@mistake("initialize_params", "flat-vector")
def flat_start(dims, model=None):
    w, b = initialize_params(dims, model)
    return w.ravel(), b


@mistake("initialize_params", "integer-array")
def start_of_integers(dims, model=None):
    w = np.zeros((dims, 1), dtype=int)
    if model is None:
        return w, 0
    w[model["columns"]] = model["weights"]
    return w, model["b"]


@mistake("initialize_params", "argument-changed")
def model_emptied(dims, model=None):
    w, b = initialize_params(dims, model)
    if model:
        model.pop("b")
    return w, b


@mistake("initialize_params", "full-model-not-reordered")
def full_model_not_reordered(dims, model=None):
    """When a model lists every column, its weights are returned in their saved order.

    Even a complete list may come in any order.
    """
    if model and len(model["columns"]) == dims:
        return model["weights"], model["b"]
    return initialize_params(dims, model)
