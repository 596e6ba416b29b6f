"""Find each query's k nearest rows without measuring every distance. The answer is still exact.

Take a group of queries, all within r of some centre, and let d be the distance from that centre to
its k-th nearest row. Every query then has k rows within d + r, so a row more than d + 2r from the
centre is of no use to any of them. Halving the group again and again leaves few rows to measure.

With many features no group is small enough for that. Instead, |a - b|² = a² - 2ab + b² is estimated
by one matrix product, and only rows within rounding error of the k-th best are measured properly.
"""

from collections.abc import Callable, Iterator

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.distances import euclidean, nearest_first

Metric = Callable[[Floats, Floats], Floats]
FEW_QUERIES, FEW_PAIRS = 16, 60_000  # A group this small is quicker to measure than to halve.
FEW_FEATURES = 5  # Halving pays when the queries differ in no more than this many.
GROUP = 32  # Queries that are estimated together.


def nearest_rows(queries: Floats, X: Floats, k: int, metric: Metric) -> tuple[Floats, Ints]:
    """For each query, its k smallest distances in order, and the rows at those distances."""
    found = search(queries, X, k, metric)
    which, distances, nearest = (np.concatenate(part) for part in zip(*found, strict=True))
    return distances[which.argsort()], nearest[which.argsort()]


def search(
    queries: Floats, X: Floats, k: int, metric: Metric
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Group by group: which queries, their k smallest distances, and the rows at those distances."""
    by_feature = np.ascontiguousarray(queries.T)
    scattered = np.count_nonzero(np.ptp(by_feature, axis=1)) > FEW_FEATURES
    if metric is euclidean and scattered and len(X) > GROUP * k:
        shortlists = by_estimating(queries, X, k)
    else:
        shortlists = by_halving(by_feature, X, k, metric)
    for which, rows in shortlists:
        distances = metric(by_feature.take(which, axis=1).T, X.take(rows, axis=0))
        nearest = nearest_first(distances)[:, :k]
        cells = nearest + len(rows) * np.arange(len(which))[:, None]
        yield which, distances.take(cells), rows.take(nearest)


def by_halving(
    by_feature: Floats, X: Floats, k: int, metric: Metric
) -> Iterator[tuple[Ints, Ints]]:
    """Groups of queries that lie close together, each with the rows within its reach."""
    groups = [(np.arange(by_feature.shape[1]), np.arange(len(X)))]
    while groups:
        which, rows = groups.pop()
        group = by_feature.take(which, axis=1)
        rows = rows[within_reach(group.T, X.take(rows, axis=0), k, metric)]
        if len(which) <= FEW_QUERIES or len(which) * len(rows) <= FEW_PAIRS:
            yield which, rows
        else:
            widest, half = group[np.ptp(group, axis=1).argmax()], len(which) // 2
            order = which[np.argpartition(widest, half)]
            groups += [(order[:half], rows), (order[half:], rows)]


def by_estimating(queries: Floats, X: Floats, k: int) -> Iterator[tuple[Ints, Ints]]:
    """Groups of queries a, each with the rows b that b² - 2ab cannot rule out."""
    middle = X.mean(axis=0)
    A, B = queries - middle, np.ascontiguousarray((X - middle).T)
    squares = np.sum(B**2, axis=0)
    doubt = 1e-8 * (np.sum(A**2, axis=1) + squares.max())
    for which in np.split(np.arange(len(A)), range(GROUP, len(A), GROUP)):
        estimates = (-2 * A[which]) @ B
        estimates += squares
        limits = np.partition(estimates, k - 1)[:, k - 1] + doubt[which]
        yield which, np.flatnonzero((estimates <= limits[:, None]).any(axis=0))


def within_reach(group: Floats, X: Floats, k: int, metric: Metric) -> Ints:
    """The rows of X that could be among the k nearest to some query in the group."""
    centre = group.mean(axis=0, keepdims=True)
    r = metric(centre, group).max()
    from_centre = metric(centre, X)[0]
    d = np.partition(from_centre, k - 1)[k - 1]
    return np.flatnonzero(from_centre <= (d + 2 * r) * (1 + 1e-9))
