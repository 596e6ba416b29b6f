"""The silhouette: how much better each point fits its own cluster than the next best, from -1 to 1.

a  the point's mean distance to the other points of its cluster
b  its mean distance to the points of the nearest other cluster
"""

import numpy as np

from algorithms.base import Floats, Ints


def within_and_between(distances: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """a and b for each point, from the table of all distances. A point on its own has a = b."""
    member = labels[:, None] == np.unique(labels)
    sums, sizes = distances @ member.astype(float), member.sum(axis=0)
    others = member @ sizes - 1
    b = np.where(member, np.inf, sums / sizes).min(axis=1)
    return np.where(others > 0, sums[member] / np.maximum(others, 1), b), b


def silhouettes(a: Floats, b: Floats) -> Floats:
    """(b - a) / max(a, b): near 1 deep inside a cluster, near 0 on a border."""
    larger = np.maximum(a, b)
    return (b - a) / np.where(larger > 0, larger, 1)
