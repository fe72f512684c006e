import pytest

from autograder.base.errors import KitError
from autograder.base.naming import full_name

KNOWN = ["01_diabetes", "02_housing", "10_housing", "ridge", "03_ridge"]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Diabetes", "01_diabetes"),
        ("01", "01_diabetes"),
        ("1", "01_diabetes"),
        ("ridge", "ridge"),
        ("lasso", "lasso"),
    ],
)
def test_a_short_name_is_completed_and_any_other_is_left_alone(name, meant):
    assert full_name(name, KNOWN) == meant


def test_a_name_that_fits_two_assignments_is_not_guessed_at():
    with pytest.raises(KitError, match="02_housing, 10_housing"):
        full_name("housing", KNOWN)
