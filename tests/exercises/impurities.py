"""Impurities of labelled rows, worked out apart from the library."""

import numpy as np
from scipy.special import entr


def shares(y):
    return np.unique(y, return_counts=True)[1] / len(y)


def bits(y):
    return entr(shares(y)).sum() / np.log(2)


def gini(y):
    return 1 - np.sum(shares(y) ** 2)


def weighted(measure, branches, y):
    return sum(np.mean(branches == one) * measure(y[branches == one]) for one in set(branches))


def least(values):
    """The keys that tie for the lowest value."""
    return [key for key, value in values.items() if value < min(values.values()) + 1e-9]
