"""The lasso's reference against scikit-learn, and its rule for folds against the docstring."""

import importlib
from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler

from tests.lessons.solved import reference, table

FEATURES, SCORES = table("diabetes.csv")
TABLES = {
    "diabetes": FEATURES,
    "integers": np.array([[2104, 3], [1600, 3], [2400, 4], [852, 2]]),
    "no spread": np.column_stack([np.full(7, 0.1), [0, 0, 0, 5, 0, 0, 0], np.arange(7.0) ** 2]),
    "one row": FEATURES[:1],
}


@pytest.fixture(scope="module")
def lasso():
    return reference("05_lasso")


@pytest.mark.parametrize("name", TABLES)
def test_standardize_is_the_robust_scaler(lasso, name):
    scaler = RobustScaler().fit(TABLES[name])
    Z, median, scale = lasso.standardize(TABLES[name])
    assert_allclose(Z, scaler.transform(TABLES[name]), atol=1e-12)
    assert_allclose(median, scaler.center_)
    assert_allclose(scale, scaler.scale_)


@pytest.mark.parametrize(("lam", "kept"), [(50, 0), (20, 2), (5, 4), (1, 7)])
def test_training_and_prediction_agree_with_scikit_learn(lasso, lam, kept):
    oracle = make_pipeline(RobustScaler(), Lasso(alpha=lam, tol=1e-14, max_iter=100_000))
    oracle.fit(FEATURES, SCORES.ravel())
    Z, median, scale = lasso.standardize(FEATURES)
    w, b, history = lasso.train(Z, SCORES, *lasso.initialize_params(10), lam, 0.5, 800)

    assert_allclose(w.ravel(), oracle[-1].coef_, atol=1e-7)
    assert_array_equal(w.ravel() == 0, oracle[-1].coef_ == 0)
    assert np.count_nonzero(w) == kept
    assert np.diff(history).max() < 1e-9

    columns = np.flatnonzero(w)[::-1]
    model = {"columns": columns, "weights": w[columns], "b": b}
    measured = np.where(w.T != 0, FEATURES, np.nan)
    assert_allclose(lasso.predict(measured, model, median, scale).ravel(), oracle.predict(FEATURES))
    assert_array_equal(lasso.initialize_params(10, model)[0], w)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(seed=st.integers(0, 999), lam=st.floats(0.01, 2))
def test_training_ends_where_the_optimality_conditions_hold(lasso, seed, lam):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60, 5))
    y = X @ random.normal(size=(5, 1)) + random.normal(3, size=(60, 1))
    w, b, _ = lasso.train(X, y, random.normal(size=(5, 1)), 0.0, lam, 0.4, 300)

    misses = y - X @ w - b
    pulls = X.T @ misses / 60
    assert misses.mean() == pytest.approx(0, abs=1e-9)
    assert_allclose(pulls[w != 0], lam * np.sign(w[w != 0]), atol=1e-9)
    assert np.all(abs(pulls[w == 0]) <= lam)


def test_an_orthonormal_design_shrinks_each_least_squares_weight_by_lam(lasso):
    X = np.array(list(product([-1.0, 1.0], repeat=3)))
    y = X @ [[3], [-0.5], [-2]] + 7
    w, b, _ = lasso.train(X, y, np.ones((3, 1)), 0.0, 1.0, 0.5, 60)
    assert_allclose(w, [[2], [0], [-1]])
    assert b == pytest.approx(7)


def is_stratified(y, fold, k):
    """The docstring, word for word: some sorted line has no two rows of a group in one fold."""
    lines = (line for line in permutations(range(len(y))) if list(y[list(line)]) == sorted(y))
    groups = range(0, len(y), k)
    return any(
        all(len({fold[row] for row in line[i : i + k]}) == len(line[i : i + k]) for i in groups)
        for line in lines
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(data=st.data(), k=st.integers(2, 3), y=st.lists(st.integers(0, 3), min_size=3, max_size=6))
def test_the_rule_for_strata_is_the_docstring_even_with_ties(data, k, y):
    rules = importlib.import_module("solutions.05_lasso.rules")
    y = np.array(y)
    fold = np.array(data.draw(st.permutations([row % k for row in range(len(y))])))
    read = SimpleNamespace(validation=[np.flatnonzero(fold == i) for i in range(k)])
    assert rules.spread_evenly(read, y) == is_stratified(y, fold, k)


def test_stratified_folds_of_the_patients_have_nearly_equal_mean_scores(lasso):
    held = [validation for _, validation in lasso.k_fold(SCORES, 5, 0)]
    assert sorted(np.concatenate(held)) == list(range(442))
    assert np.ptp([SCORES[rows].mean() for rows in held]) < 3
