"""What the wrong versions of `standardize` are built from."""

import numpy as np


def scaled_by(rows, mu, sigma):
    return (rows - mu) / np.where(sigma == 0, 1.0, sigma)
