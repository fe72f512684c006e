"""Small steps that the wrong versions of several functions take."""

import numpy as np


def scaled_by(rows, mu, sigma):
    return (rows - mu) / np.where(sigma == 0, 1.0, sigma)


def cut(order, size):
    return [order[at : at + size] for at in range(0, len(order), size)]
