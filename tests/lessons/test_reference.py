import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import shuffle

from autograder import data_path
from autograder.authoring.chaining import with_ones
from solutions.shared.closed_form import least_squares
from tests.lessons.solved import OUTSIDE, needs_outside_data, reference, table

TABLES = {
    "integers": np.array([[2104, 3, 7], [1600, 3, 7], [2400, 4, 7], [852, 2, 7]]),
    "a column of 0.1": np.column_stack([np.full(7, 0.1), np.arange(7.0) ** 2]),
    "diabetes": table("diabetes.csv")[0],
}


@pytest.fixture(scope="module")
def diabetes():
    return reference("01_diabetes")


@pytest.fixture(scope="module")
def housing():
    return reference("02_housing")


@pytest.mark.parametrize("X", TABLES.values(), ids=TABLES)
def test_scaling_agrees_with_scikit_learn(X, diabetes, housing):
    constant = np.ptp(X, axis=0) == 0
    scaler = StandardScaler().fit(X)
    for lesson in (diabetes, housing):
        Z, mu, sigma = lesson.standardize(X)
        assert_allclose(Z, scaler.transform(X), atol=1e-12)
        assert_allclose([mu, sigma], [scaler.mean_, scaler.scale_])
        assert not Z[:, constant].any()
    scaler = MinMaxScaler().fit(X)
    Z, low, high = housing.min_max_scale(X)
    assert_allclose(Z, scaler.transform(X), atol=1e-12)
    assert_array_equal([low, high], [scaler.data_min_, scaler.data_max_])


def test_descent_reaches_scikit_learn(diabetes):
    X, y = table("diabetes.csv")
    Z = diabetes.standardize(X)[0]
    params = diabetes.train(Z, y, 0.2, 6000)[2]
    assert_allclose(diabetes.predict(Z, params), LinearRegression().fit(X, y).predict(X), rtol=1e-7)


def test_the_first_step_by_hand(diabetes, housing):
    X, y = np.array([[1], [2], [3]]), np.array([[3], [3], [6]])
    losses, loss, params, grads = diabetes.train(X, y, 0.1, 1)
    assert losses == [loss] == [18]
    assert_allclose([grads["dw"].item(), grads["db"]], [-18, -8])
    assert_allclose([params["w"].item(), params["b"]], [1.8, 0.8])
    theta, history = housing.train(with_ones(X), y, 0.1, 1)
    assert history == [9]
    assert_allclose(theta, [[0.4], [0.9]])


def test_the_tutorial_had_not_converged(diabetes):
    X, y = shuffle(*load_diabetes(return_X_y=True), random_state=13)

    def errors(predictions):
        squares = (predictions.ravel() - y) ** 2
        return [squares[:397].mean(), squares[397:].mean()]

    _, last_loss, params, _ = diabetes.train(X[:397], y[:397, None], 0.0005, 99_999)
    test_error = errors(diabetes.predict(X, params))[1]
    assert_allclose([last_loss, test_error], [3890.10, 4336.77], atol=0.005, rtol=0)
    best = least_squares(X[:397], y[:397])
    assert_allclose(errors(with_ones(X) @ best), [2846.48, 3021.11], atol=0.005, rtol=0)


def test_the_diabetes_table_gives_scikit_learns_form(diabetes):
    X, y = table("diabetes.csv")
    assert_allclose(diabetes.standardize(X)[0] / np.sqrt(442), load_diabetes().data, atol=1e-12)
    assert_array_equal(y.ravel(), load_diabetes().target)


def price(housing, X, y, solve):
    Z, mu, sigma = housing.standardize(X)
    theta = solve(with_ones(Z), y)
    return housing.predict(np.array([[1650, 3]]), theta, mu, sigma).item(), theta.ravel()


def test_the_price_of_a_house_in_ames(housing):
    sales = pd.read_csv(data_path("ames.csv"))
    assert (sales.dtypes == "int64").all()
    X, y = sales[["living_area", "bedrooms"]].to_numpy(), sales[["price"]].to_numpy()
    assert round(price(housing, X, y, housing.normal_equation)[0], 4) == 197044.3967
    assert round(LinearRegression().fit(X, y).predict([[1650, 3]]).item(), 4) == 197044.3967


@needs_outside_data
@pytest.mark.parametrize(
    ("first_row", "by_descent", "by_closed_form", "theta"),
    [
        (0, 292264.881887, 293081.464335, [340412.659574, 109447.796470, -6578.354854]),
        (1, 291335.591719, 292195.800951, [339119.456522, 110248.921659, -6226.226706]),
    ],
)
def test_the_price_of_a_house_in_portland(housing, first_row, by_descent, by_closed_form, theta):
    sales = np.loadtxt(OUTSIDE / "portland.csv", delimiter=",", dtype=int)[first_row:]
    X, y = sales[:, :2], sales[:, 2:]
    descended, _ = price(housing, X, y, lambda A, y: housing.train(A, y, 0.01, 500)[0])
    solved, found = price(housing, X, y, housing.normal_equation)
    expected = [by_descent, by_closed_form, *theta]
    assert_allclose([descended, solved, *found], expected, atol=1e-6, rtol=0)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(k=st.integers(2, 9), extra=st.integers(0, 30), seed=st.integers(0, 99))
def test_folds_validate_every_row_once(diabetes, housing, k, extra, seed):
    rows = np.arange(k + extra)
    for pairs in (
        diabetes.k_fold(rows[:, None], k, True, seed),
        housing.k_fold(len(rows), k, seed),
    ):
        sizes = [len(validation) for _, validation in pairs]
        assert len(pairs) == k
        assert max(sizes) - min(sizes) <= 1
        assert_array_equal(np.sort(np.concatenate([v for _, v in pairs]), axis=None), rows)
        for pair in pairs:
            assert_array_equal(np.sort(np.concatenate(pair), axis=None), rows)
