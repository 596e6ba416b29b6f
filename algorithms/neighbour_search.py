"""Find each query's k nearest rows without measuring every distance. The answer is still exact.

Draw a box round a group of queries, and measure from each row to the box's farthest corner. If d is
the k-th smallest of those distances, every query has k rows within d. So a row more than d from the
box is of no use to any of them. Halving the group again and again leaves few rows to measure.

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
    distances, nearest = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    for which, rows in shortlists(queries, X, k, metric):
        distances[which], nearest[which] = measure(queries.take(which, axis=0), X, rows, k, metric)
    return distances, nearest


def measure(queries: Floats, X: Floats, rows: Ints, k: int, metric: Metric) -> tuple[Floats, Ints]:
    """`nearest_rows`, among just these rows."""
    distances = metric(queries, X.take(rows, axis=0))
    nearest = nearest_first(distances)[:, :k]
    cells = nearest + len(rows) * np.arange(len(queries))[:, None]
    return distances.take(cells), rows.take(nearest)


def shortlists(queries: Floats, X: Floats, k: int, metric: Metric) -> Iterator[tuple[Ints, Ints]]:
    """Group by group: which queries, and the rows that could be among their k nearest."""
    by_feature = np.ascontiguousarray(queries.T)
    scattered = np.count_nonzero(np.ptp(by_feature, axis=1)) > FEW_FEATURES
    if metric is euclidean and scattered and len(X) > GROUP * k:
        return by_estimating(queries, X, k)
    return by_halving(by_feature, X, k, metric)


def by_halving(
    by_feature: Floats, X: Floats, k: int, metric: Metric
) -> Iterator[tuple[Ints, Ints]]:
    """Groups of queries that lie close together, each with the rows within its reach."""
    groups = [(np.arange(by_feature.shape[1]), np.arange(len(X)))]
    while groups:
        which, rows = groups.pop()
        group = by_feature.take(which, axis=1)
        low, high = group.min(axis=1), group.max(axis=1)
        rows = rows[within_reach(low, high, X.take(rows, axis=0), k, metric)]
        if len(which) <= FEW_QUERIES or len(which) * len(rows) <= FEW_PAIRS:
            yield which, rows
        else:
            widest, half = group[(high - low).argmax()], len(which) // 2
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


def within_reach(low: Floats, high: Floats, X: Floats, k: int, metric: Metric) -> Ints:
    """The rows of X that could be among the k nearest to some query in the box."""
    below, above = low - X, X - high
    to_box, to_corner = np.maximum(np.maximum(below, above), 0), np.minimum(below, above)
    least, most = metric(np.zeros((1, len(low))), np.vstack([to_box, to_corner])).reshape(2, -1)
    return np.flatnonzero(least <= np.partition(most, k - 1)[k - 1] * (1 + 1e-9))
