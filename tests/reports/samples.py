"""Synthetic results for the reports to show."""

import random
from dataclasses import replace

from autograder.base.calls import Place
from autograder.base.results import Curve, Example, Finding, FunctionResult, SubmissionResult

SOURCE = '''def train(X, y, learning_rate, epochs):
    """Run full-batch gradient descent from zeros."""
    w, b = initialize_params(X.shape[1])
    losses = []
    for _ in range(epochs):
        y_hat, loss, dw, db = linear_loss(X, y, w, b)
        w += learning_rate * dw
        losses.append(loss)
    return losses, loss, {"w": w, "b": b}, {"dw": dw, "db": db}
'''
UPHILL = FunctionResult(
    "train",
    "failed",
    10,
    40,
    findings=(
        Finding(
            "uphill",
            "Each step moves `w` up the gradient, so the loss grows.",
            "Which way does the gradient point?",
            Place("diabetes.py", 26, "        w += learning_rate * dw"),
        ),
        Finding("bias-frozen", "`b` never changes.", "A second hint."),
    ),
    example=Example(
        "takes the right first steps",
        "train(X, y, 0.1, 3)\nX = [[1., 2.],\n     [3., 5.]]",
        "loss_list = [14.5, 61.2, 270.9]",
        "loss_list = [14.5, 3.1, 0.9]",
    ),
    curve=Curve(
        tuple(14.5 * 1.2**step for step in range(40)),
        tuple(0.5 + 14 * 0.8**step for step in range(40)),
    ),
    source=SOURCE,
    place=Place("diabetes.py", 20),
    staff_note="On a hidden case it returned 31337.",
    behaviour="fingerprint-of-values",
)


def passed(name, points=30):
    return FunctionResult(name, "passed", points, points)


def wrong(name, *findings, **fields):
    return FunctionResult(
        name, "failed", 0, 30, findings=tuple(Finding(*pair) for pair in findings), **fields
    )


def submission(student, *functions, **fields):
    return SubmissionResult(student, "graded", 100, functions, file="diabetes.py", **fields)


def synthetic_class(size):
    pick = random.Random(0).choice
    losses = [
        *[passed("linear_loss")] * 4,
        wrong("linear_loss", ("gradient-halved", "`dw` and `db` are half of the derivative.")),
        wrong("linear_loss", ("raised", "NameError: name 'm' is not defined")),
        wrong("linear_loss", ("raised", "NameError: name 'n' is not defined")),
    ]
    unnamed = replace(UPHILL, findings=(), summary="The losses are wrong.")
    trains = [passed("train", 40), passed("train", 40), UPHILL, unnamed]
    predicts = [*[passed("predict")] * 4, FunctionResult("predict", "not_attempted", 0, 30)]
    graded = [
        submission(
            f"s{number}",
            pick(losses),
            pick(trains),
            pick(predicts),
            name=f"{pick(['Zoë', 'Amir', '李', 'Kwame'])} {pick(['Müller', 'Okafor', 'Silva'])}",
            written="Scaling makes the bowl round, so one step size suits every direction.",
            notes=pick([(), (), ("`train` is defined twice; the last one counts.",)]),
        )
        for number in range(1, size)
    ]
    return [SubmissionResult("s0", "unreadable", 100, message="It is a PDF."), *graded]
