"""Clusters as an index: look for a query's nearest neighbour only in the clusters nearest to it.

This is quick, and usually right. It misses when the true neighbour lies just over a border.
"""

from algorithms.base import Floats, Ints
from algorithms.distances import euclidean, nearest_first


def nearest_clusters(query: Floats, centres: Floats, probes: int) -> Ints:
    """The clusters worth searching: those with the nearest centres."""
    return nearest_first(euclidean(query[None], centres))[0, :probes]


def nearest_among(query: Floats, X: Floats, rows: Ints) -> int:
    """Which of these rows of X is nearest."""
    return int(rows[nearest_first(euclidean(query[None], X[rows]))[0, 0]])
