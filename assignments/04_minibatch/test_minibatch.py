"""Run `pytest` in this folder to check your work. There is nothing to edit here."""

from autograder.frontends.pytest_checks import require


def test_standardize():
    require(__file__, "standardize")


def test_linear_loss():
    require(__file__, "linear_loss")


def test_initialize_params():
    require(__file__, "initialize_params")


def test_train():
    require(__file__, "train")


def test_predict():
    require(__file__, "predict")


def test_k_fold():
    require(__file__, "k_fold")
