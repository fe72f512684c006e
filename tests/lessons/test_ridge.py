import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from autograder.authoring.chaining import with_ones
from autograder.authoring.project import Project
from tests.lessons.solved import ROOT, reference, table


@pytest.fixture(scope="module")
def ridge():
    return reference("03_ridge")


@pytest.fixture(scope="module")
def concrete():
    X, y = table("concrete.csv")
    return X, y, np.unique(X[:, :7], axis=0, return_inverse=True)[1].ravel()


def test_the_powers_are_scikit_learns_without_the_products(ridge, concrete):
    features = PolynomialFeatures(3).fit(concrete[0])
    pure = (features.powers_ > 0).sum(axis=1) == 1
    assert_allclose(ridge.expand(concrete[0], 3), features.transform(concrete[0])[:, pure])


def test_new_rows_are_scaled_as_scikit_learn_scales_them(ridge, concrete):
    X, X_new = concrete[0][:700].copy(), concrete[0][700:]
    X[:, 2] = 0.1
    scaler = StandardScaler().fit(X)
    Z, Z_new, mu, sigma = ridge.standardize(X, X_new)
    assert_allclose(Z, scaler.transform(X), atol=1e-12)
    assert_allclose(Z_new, scaler.transform(X_new), atol=1e-12)
    assert_allclose([mu, sigma], [scaler.mean_, scaler.scale_])


@pytest.mark.parametrize("lam", [30, 300])
def test_descent_the_closed_form_and_scikit_learn_agree(lam, ridge, concrete):
    X, y, _ = concrete
    powers = ridge.expand(X, 3)
    Z, _, mu, sigma = ridge.standardize(powers[::3], powers)
    model = make_pipeline(StandardScaler(), Ridge(alpha=lam)).fit(powers[::3], y[::3].ravel())
    theirs = np.append(model[-1].intercept_, model[-1].coef_)

    start = ridge.initialize_params(25, y[::3])
    theta, history = ridge.train(with_ones(Z), y[::3], start, lam, 0.2, 1e-9, 5000)
    assert len(history) < 5000
    assert_allclose(theta.ravel(), theirs, atol=1e-7)
    assert_allclose(ridge.normal_equation(with_ones(Z), y[::3], lam).ravel(), theirs)
    assert_allclose(ridge.predict(X, theta, mu, sigma, 3).ravel(), model.predict(powers), atol=1e-5)


def test_the_scores_and_the_choice_are_those_of_a_grid_search(ridge, concrete):
    X, y, mixes = (array[::12] for array in concrete)
    X, lams = ridge.expand(X, 2), [300, 10, 30]
    folds = list(GroupKFold(3).split(X, groups=mixes))
    search = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": lams},
        cv=folds,
        scoring="neg_mean_squared_error",
    ).fit(X, y)
    best, scores = ridge.choose_lambda(X, y, folds, lams, 0.1, 1e-8, 5000)
    assert best == search.best_params_["ridge__alpha"]
    assert_allclose(scores, -search.cv_results_["mean_test_score"], rtol=1e-6)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(-5, 9), min_size=2).filter(lambda g: len(set(g)) > 1), st.data())
def test_groups_stay_together(ridge, labels, data):
    groups = np.array(labels)
    pairs = ridge.k_fold(groups, data.draw(st.integers(2, len(set(labels)))), 3)
    assert_array_equal(np.sort(np.concatenate([rows for _, rows in pairs])), range(len(groups)))
    assert np.ptp([len(set(groups[rows])) for _, rows in pairs]) <= 1
    for kept, left_out in pairs:
        assert len(kept) + len(left_out) == len(groups)
        assert not set(groups[kept]) & set(groups[left_out])


def test_the_usual_mistakes_of_penalties_and_cross_validation_are_listed():
    listed = {variant.tag.id for variant in mistakes_of(Project(ROOT).source("03_ridge"))}
    assert listed >= {
        "intercept-penalised",
        "penalty-not-in-cost",
        "penalty-factor-of-two",
        "penalty-norm-not-squared",
        "penalty-signed-weights",
        "remainder-dropped",
        "remainder-in-one-fold",
        "validation-in-training",
        "not-shuffled",
        "seed-ignored",
        "argument-changed",
        "rows-duplicated",
        "score-list-reset",
        "training-loss-as-score",
        "model-not-reset",
        "scaled-before-splitting",
    }


def mistakes_of(source):
    return [mistake for name in source.reference for mistake in source.tagged(name, "mistake")]
