"""How mixed a node is, and how much a split helps.

counts  the weight of each class in a node; further axes hold further nodes
p       each class's share of its node
sizes   the weight of each branch of a split
"""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats


def quotient(top: Floats, bottom: Floats) -> Floats:
    """top / bottom, where 0 / 0 is 0: an empty branch adds nothing to any sum."""
    return top / (bottom + (bottom == 0))


def shares(counts: ArrayLike) -> Floats:
    """p: each count as a fraction of the total."""
    weights = np.asarray(counts, float)
    return quotient(weights, weights.sum(axis=0))


def surprise(p: Floats) -> Floats:
    """log₂(1/p) bits. What never happens is given 0, as it adds nothing to the average."""
    return 0.0 - np.log2(p + (p == 0))


def entropy(counts: ArrayLike) -> Floats:
    """The expected surprise, in bits: Σ p log₂(1/p)."""
    p = shares(counts)
    return (p * surprise(p)).sum(axis=0)


def gini(counts: ArrayLike) -> Floats:
    """The chance that two rows, drawn with replacement, differ: Σ p(1 - p) = 1 - Σ p²."""
    p = shares(counts)
    return (p * (1 - p)).sum(axis=0)


def error_rate(counts: ArrayLike) -> Floats:
    """The share of rows outside the largest class: 1 - max p."""
    p = shares(counts)
    return p.any(axis=0) - p.max(axis=0)


def variance(weight: Floats, total: Floats, total_of_squares: Floats) -> Floats:
    """The mean of the squares, less the square of the mean."""
    return np.maximum(quotient(total_of_squares, weight) - quotient(total, weight) ** 2, 0)


def weighted_impurity(sizes: ArrayLike, impurities: ArrayLike) -> Floats:
    """The branches' impurities, each counted in proportion to its size."""
    return (shares(sizes) * np.asarray(impurities)).sum(axis=0)


def gain(before: ArrayLike, sizes: ArrayLike, impurities: ArrayLike) -> Floats:
    """How far a split lowers impurity. With entropy, this is the information gain."""
    return np.maximum(np.asarray(before) - weighted_impurity(sizes, impurities), 0)


def split_information(sizes: ArrayLike) -> Floats:
    """The entropy of the branch sizes: high for many even branches, whatever their classes."""
    return entropy(sizes)


def gain_ratio(gain: Floats, split_information: Floats) -> Floats:
    """Gain for each bit that the split itself spends."""
    return quotient(gain, split_information)
