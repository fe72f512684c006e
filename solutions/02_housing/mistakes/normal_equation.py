import numpy as np

from autograder.authoring.api import mistake


@mistake("normal_equation", "inverse-missing")
def no_inverse(A, y):
    """The right-hand side is multiplied by the system's matrix, where the system should be solved.

    What undoes a multiplication by a matrix?
    """
    return A.T @ A @ A.T @ y


@mistake("normal_equation", "elementwise-inverse")
def one_over_each_entry(A, y):
    """The matrix is inverted entry by entry, which is not a matrix inverse.

    `1 / M` and `M ** -1` work on each entry alone. What does np.linalg offer?
    """
    return (1 / (A.T @ A)) @ A.T @ y


@mistake("normal_equation", "columns-fitted-separately")
def diagonal_only(A, y):
    """Each column is fitted on its own, as if the others did not exist.

    The equations are coupled. Can dividing entry by entry solve them?
    """
    return A.T @ y / (A**2).sum(axis=0).reshape(-1, 1)


@mistake("normal_equation", "columns-fitted-separately")
def one_feature_formula(A, y):
    """Each slope comes from the formula for one feature, as if the others did not exist.

    Two features that rise together would both take the credit. What solves for all at once?
    """
    centred = A[:, 1:] - A[:, 1:].mean(axis=0)
    slopes = centred.T @ y / (centred**2).sum(axis=0).reshape(-1, 1)
    return np.vstack([y.mean() - A[:, 1:].mean(axis=0) @ slopes, slopes])


@mistake("normal_equation", "features-assumed-centred")
def intercept_apart(A, y):
    """The intercept is taken to be the mean target, which holds only for centred features.

    The column of ones is a feature like any other. Can one system solve for all of theta?
    """
    return np.vstack([y.mean(), np.linalg.pinv(A[:, 1:]) @ (y - y.mean())])


@mistake("normal_equation", "ones-added-again")
def second_ones_column(A, y):
    """`theta` has one entry too many: a second column of ones was added.

    What is the first column of A?
    """
    return np.linalg.pinv(np.hstack([np.ones((len(A), 1)), A])) @ y


@mistake("normal_equation", "flat-vector")
def flat_solution(A, y):
    return np.linalg.lstsq(A, y.ravel(), rcond=None)[0]


@mistake("normal_equation", "library-shortcut")
def linear_regression(A, y):
    import sklearn.linear_model as models

    return models.LinearRegression(fit_intercept=False).fit(A, y).coef_.T
