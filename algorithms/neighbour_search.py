"""Find each query's k nearest rows without measuring every distance. The answer is still exact.

Take a group of queries, all within r of some centre, and let d be the distance from that centre to
its k-th nearest row. Every query then has k rows within d + r, so a row more than d + 2r from the
centre is of no use to any of them. Halving the group again and again leaves few rows to measure.
"""

from collections.abc import Callable, Iterator

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.distances import nearest_first

Metric = Callable[[Floats, Floats], Floats]
FEW_QUERIES, FEW_PAIRS = 16, 30_000  # A group this small is quicker to measure than to halve.


def search(
    queries: Floats, X: Floats, k: int, metric: Metric
) -> Iterator[tuple[Ints, Floats, Ints]]:
    """Group by group: which queries, their k smallest distances, and the rows at those distances."""
    groups = [(np.arange(len(queries)), np.arange(len(X)))]
    by_feature = np.ascontiguousarray(queries.T)
    while groups:
        which, rows = groups.pop()
        group = by_feature.take(which, axis=1)
        rows = rows[within_reach(group.T, X[rows], k, metric)]
        if len(which) <= FEW_QUERIES or len(which) * len(rows) <= FEW_PAIRS:
            distances = metric(group.T, X[rows])
            nearest = nearest_first(distances)[:, :k]
            yield which, np.take_along_axis(distances, nearest, axis=1), rows[nearest]
        else:
            widest, half = group[np.ptp(group, axis=1).argmax()], len(which) // 2
            order = which[np.argpartition(widest, half)]
            groups += [(order[:half], rows), (order[half:], rows)]


def within_reach(group: Floats, X: Floats, k: int, metric: Metric) -> Ints:
    """The rows of X that could be among the k nearest to some query in the group."""
    centre = group.mean(axis=0, keepdims=True)
    r = metric(centre, group).max()
    from_centre = metric(centre, X)[0]
    d = np.partition(from_centre, k - 1)[k - 1]
    return np.flatnonzero(from_centre <= (d + 2 * r) * (1 + 1e-9))
