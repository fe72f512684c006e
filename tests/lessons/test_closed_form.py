import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from solutions.shared.closed_form import least_squares
from tests.lessons.solved import NIST, needs_outside_data, nist, table


@needs_outside_data
@pytest.mark.parametrize("name", NIST)
def test_seven_certified_digits_in_any_row_order(name):
    X, y, certified = nist(name)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(y))
        assert_allclose(least_squares(X[order], y[order]), certified, rtol=1e-7)


@pytest.mark.parametrize("name", ["diabetes.csv", "ames.csv", "concrete.csv"])
def test_agrees_with_scikit_learn(name):
    X, y = table(name)
    model = LinearRegression().fit(X, y)
    assert_allclose(least_squares(X, y), np.append(model.intercept_, model.coef_), rtol=1e-8)


def test_a_constant_column_gets_zero_and_twins_share():
    x = np.array([1.0, 2, 4, 7, 11, 12, 20])
    X = np.column_stack([np.full(7, 0.1), x, x])
    assert_allclose(least_squares(X, 5 + 6 * x), [5, 0, 3, 3], rtol=1e-12)
    assert_allclose(least_squares(X[:, :1], x), [x.mean(), 0])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), st.lists(st.integers(-30, 30), min_size=1, max_size=5))
def test_units_do_not_matter(seed, powers):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(20, len(powers))), random.normal(size=20)
    units = 10.0 ** np.array(powers)
    assert_allclose(least_squares(X * units, y) * [1, *units], least_squares(X, y), atol=1e-12)
