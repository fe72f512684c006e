"""Calls that gave no value."""

import re

from autograder.base.calls import Failure
from autograder.base.results import Finding

# A pattern for the exception's text, the cause that it shows, and a hint.
EXCEPTIONS = [
    (r"NotImplementedError", "unfinished", "Is a `raise NotImplementedError` left to remove?"),
    (
        r"(Name|UnboundLocal)Error",
        "undefined-name",
        "Is the name spelled as where it is defined, and set before this line runs?",
    ),
    (r"(ModuleNotFound|Import)Error", "missing-module", "The exercises need only numpy."),
    (
        r".*Cannot cast ufunc",
        "integer-array",
        "An array of integers cannot take a fractional result in place. What type is this one?",
    ),
    (
        r"ValueError.*(matmul|broadcast|not aligned|dimension|reshape|with a sequence)",
        "shape-mismatch",
        "Print the shape of each array on that line. Which sizes must agree?",
    ),
    (
        r"ValueError.*values to unpack",
        "wrong-unpacking",
        "How many values are on the right of the `=`, and how many names on the left?",
    ),
    (
        r"ValueError.*truth value",
        "array-as-condition",
        "`if` needs one yes or no, but this comparison gives one for every entry.",
    ),
    (
        r"TypeError.*(0-dimensional|size-1|length-1) arrays",
        "array-as-number",
        "That value is still an array. What is its shape?",
    ),
    (
        r"IndexError.*(only integers|must be of integer)",
        "not-an-index",
        "Print the value between the square brackets. Is it a whole number?",
    ),
    (r"(Index|Axis)Error", "index-out-of-range", "Which sizes and axes does that array have?"),
    (r"KeyError", "missing-key", "Which keys does the docstring give that dict?"),
    (r"ZeroDivisionError", "division-by-zero", "For which inputs is the divisor zero?"),
    (
        r"TypeError.*NoneType|AttributeError.*NoneType",
        "none-used",
        "Something on that line is `None`. Does it come from a call that works in place?",
    ),
    (r"(Type|Attribute)Error", "wrong-kind-of-value", "Print the type of each value on that line."),
]

# On a hidden call, even the wording of a failure could carry the inputs, so ours is used instead.
HIDDEN = {
    "time-limit": "It ran out of time on a hidden input.",
    "memory-limit": "It ran out of memory on a hidden input.",
    "output-limit": "It printed too much on a hidden input.",
    "recursion": "It called itself too deeply on a hidden input.",
}


def explain_failure(failure: Failure, secret: bool) -> Finding:
    if secret and failure.kind in HIDDEN:
        return Finding(failure.kind, HIDDEN[failure.kind])
    if secret:
        return Finding("exception", "It stopped with an error on a hidden input.")
    if failure.kind != "raised":
        return Finding(failure.kind, failure.text, place=failure.place)
    text = f"It stopped with {failure.text}"
    for pattern, id, hint in EXCEPTIONS:
        if re.match(pattern, failure.text):
            return Finding(id, text, hint, failure.place)
    return Finding("exception", text, place=failure.place)
