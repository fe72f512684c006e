"""Small steps that the wrong versions of several functions take."""

import numpy as np


def ones_first(Z):
    return np.hstack([np.ones((len(Z), 1)), Z])


def without_intercept(theta):
    return np.vstack([[0], theta[1:]])


def by_feature(X, degree):
    return (X[:, :, None] ** np.arange(1, degree + 1)).reshape(len(X), -1)


def spread_of(X):
    sigma = X.std(axis=0)
    return np.where(sigma == 0, 1.0, sigma)
