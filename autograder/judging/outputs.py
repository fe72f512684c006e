"""Taking a returned value apart into the outputs that the contract names."""

import numpy as np

from autograder.base.calls import Plain
from autograder.judging.contract import Array, Exercise, Output


def as_numbers(value: Plain) -> Array | None:
    """None where the value is not a rectangular block of real numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        # A history may mix numbers with one-element arrays.
        items = [as_numbers(item) for item in value]
        singles = [item.item() for item in items if item is not None and item.size == 1]
        return np.array(singles) if len(singles) == len(items) else None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def split(exercise: Exercise, value: Plain) -> dict[str, Plain] | None:
    """The returned tuple by name, or None where it has the wrong number of values."""
    if len(exercise.slots) == 1:
        return {exercise.slots[0]: value}
    if isinstance(value, tuple | list) and len(value) == len(exercise.slots):
        return dict(zip(exercise.slots, value, strict=True))
    return None


def pick(output: Output, slots: dict[str, Plain]) -> Plain:
    value = slots[output.inside or output.name]
    if not output.inside:
        return value
    return value.get(output.name) if isinstance(value, dict) else None


def lay_out(output: Output, array: Array) -> Array:
    """The same numbers in the standard layout of their form, where they have one."""
    if output.form == "number" and array.size == 1:
        return array.reshape(())
    if output.form == "series" and sum(length > 1 for length in array.shape) <= 1:
        return array.ravel()
    if output.form == "column" and array.ndim < 2:
        return array.reshape(-1, 1)
    return array


def unpack(exercise: Exercise, value: Plain) -> tuple[dict[str, Array], set[str]]:
    """The outputs that are numbers, by label, and the labels of columns that came back flat."""
    values, flat = {}, set()
    if slots := split(exercise, value):
        for output in exercise.returns:
            if (array := as_numbers(pick(output, slots))) is not None:
                values[output.label] = lay_out(output, array)
                if output.form == "column" and array.ndim < 2:
                    flat.add(output.label)
    return values, flat
