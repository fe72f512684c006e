"""What `autograder fit` runs when it is not given a learner's functions."""

from solutions.shared.closed_form import least_squares

ASSIGNMENT = "02_housing"  # Whose solved functions and pipeline to use.
CLOSED_FORM = least_squares  # The lesson's own is only meant for well conditioned data.
