"""Agglomerative clustering: start with every point alone, and keep merging the nearest clusters.

cluster   points are clusters 0 to n - 1, and merge number m (from 0) makes cluster n + m
children  a row for each merge, with the two clusters that it joined
height    the distance between two clusters when they merged
linkage   what that distance means. Each is a Lance-Williams rule: when a and b merge, it finds
          their distance to every other cluster c from the three distances ac, bc and ab and
          the sizes of the clusters, without going back to the points
"""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Clusterer, Floats, Ints, Step
from algorithms.distances import blocks, euclidean
from algorithms.inputs import require_number, require_one_of, require_whole
from algorithms.numbering import by_first_appearance

MOST_ROWS = 7_000  # The table of distances takes 8 n² bytes: about 400 MB at this size.


@dataclass(frozen=True, eq=False)
class Merge(Step):
    """The two nearest clusters, `pair`, became `cluster`, which leaves `remaining`."""

    pair: tuple[int, int]
    sizes: tuple[int, int]
    cluster: int
    height: float
    remaining: int

    def __post_init__(self) -> None:
        """There are no arrays here to protect."""


@dataclass(frozen=True, eq=False)
class Cut(Step):
    """The whole tree, with the height of each merge in `distances`, and where it was cut."""

    children: Ints
    distances: Floats
    labels: Ints
    n_clusters: int


def single(ac: Floats, bc: Floats, ab: float, a: float, b: float, c: Floats) -> Floats:
    """The nearest two points, one from each cluster."""
    return np.minimum(ac, bc)


def complete(ac: Floats, bc: Floats, ab: float, a: float, b: float, c: Floats) -> Floats:
    """The farthest two points, one from each cluster."""
    return np.maximum(ac, bc)


def average(ac: Floats, bc: Floats, ab: float, a: float, b: float, c: Floats) -> Floats:
    """The mean over all pairs of points, one from each cluster."""
    return (a * ac + b * bc) / (a + b)


def ward(ac: Floats, bc: Floats, ab: float, a: float, b: float, c: Floats) -> Floats:
    """√(2 × the rise in the within-cluster sum of squares that the merge would cause)"""
    return np.sqrt(((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c))


LINKAGES = {"single": single, "complete": complete, "average": average, "ward": ward}


class Table:
    """The distances between clusters. A merged cluster takes over the row of one of its parts."""

    def __init__(self, X: Floats, linkage: str) -> None:
        self.rule, self.sizes = LINKAGES[linkage], np.ones(len(X))
        self.distances = np.empty((len(X), len(X)))
        for part in blocks(len(X), len(X)):
            self.distances[part] = euclidean(X[part], X)
        np.fill_diagonal(self.distances, np.inf)
        self.gone = np.zeros(len(X))  # Infinite for a row that is no longer in use.

    def row(self, a: int) -> Floats:
        return self.distances[a] + self.gone

    def merge(self, a: int, b: int) -> None:
        """Row b becomes the merged cluster, and row a goes out of use."""
        D, sizes = self.distances, self.sizes
        merged = self.rule(self.row(a), self.row(b), D.item(a, b), sizes[a], sizes[b], sizes)
        merged[b] = self.gone[a] = np.inf
        D[b] = D[:, b] = merged
        sizes[b] += sizes[a]


def find_merges(table: Table) -> list[tuple[float, int, int]]:
    """Every merge as (height, row, row), lowest first, by the nearest-neighbour chain.

    Walk from a cluster to its nearest, and on, until two are each other's nearest. No other merge
    can come between those two, so they can merge now. That takes n² time, where searching the
    whole table before each merge would take n³.
    """
    n = len(table.sizes)
    merges: list[tuple[float, int, int]] = []
    chain: list[int] = []
    heights = [0.0] * n
    while len(merges) < n - 1:
        if not chain:
            chain.append(int(table.gone.argmin()))
        row = table.row(chain[-1])
        nearest = int(row.argmin())
        if len(chain) == 1 or row.item(nearest) < row.item(chain[-2]):
            chain.append(nearest)
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        # Rounding must not put a merge below the ones that it builds on.
        heights[b] = max(row.item(nearest), heights[a], heights[b])
        merges.append((heights[b], a, b))
        table.merge(a, b)
    return sorted(merges, key=lambda merge: merge[0])


def clusters_after(children: Ints, n_merges: int) -> Ints:
    """The cluster that each point is in after the first so many merges."""
    n = len(children) + 1
    top = np.arange(n + n_merges)
    top[children[:n_merges]] = np.arange(n, n + n_merges)[:, None]
    while not np.array_equal(top, higher := top[top]):
        top = higher
    return top[:n]


def cut_tree(children: Ints, k: int) -> Ints:
    """Undo the last k - 1 merges. The k clusters are numbered in order of their first points."""
    return by_first_appearance(clusters_after(children, len(children) + 1 - k))


def clusters_at(heights: Floats, threshold: float) -> int:
    """How many clusters a cut at this height leaves. A merge exactly at the cut is undone."""
    return int(np.sum(heights >= threshold)) + 1


def leaf_order(children: Ints) -> Ints:
    """The points from left to right in a dendrogram whose branches do not cross."""
    n = len(children) + 1
    order, pending = [], [2 * n - 2]
    while pending:
        cluster = pending.pop()
        if cluster < n:
            order.append(cluster)
        else:
            pending.extend(children[cluster - n, ::-1])
    return np.array(order, np.intp)


def distance_tables(
    X: Floats, children: Ints, linkage: str, requests: Iterable[tuple[int, Ints]]
) -> Iterator[Floats]:
    """Replay the merges. Each request is a number of merges done (never fewer than the last
    request's) and some clusters that stand then, and gets the distances between those.
    """
    table, rows = Table(X, linkage), list(range(len(X)))
    for done, clusters in requests:
        for left, right in children[len(rows) - len(X) : done].tolist():
            a, b = sorted([rows[left], rows[right]])
            table.merge(a, b)
            rows.append(b)
        wanted = [rows[cluster] for cluster in clusters]
        distances = table.distances[wanted][:, wanted]
        np.fill_diagonal(distances, 0)
        yield distances


@dataclass(eq=False)
class AgglomerativeClustering(Clusterer):
    """Cut into `n_clusters`, or set that to None and cut at the height `distance_threshold`."""

    n_clusters: int | None = 2
    _: KW_ONLY
    linkage: str = "ward"
    distance_threshold: float | None = None

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        X = self._training_rows(X)
        n = len(X)
        self._check_settings(n)
        clusters, sizes = list(range(n)), [1] * n
        children, heights = np.zeros((n - 1, 2), np.intp), np.zeros(n - 1)
        for m, (height, a, b) in enumerate(find_merges(Table(X, self.linkage))):
            left, right = sorted([clusters[a], clusters[b]])
            children[m], heights[m], clusters[b] = (left, right), height, n + m
            sizes.append(sizes[left] + sizes[right])
            yield Merge((left, right), (sizes[left], sizes[right]), n + m, height, n - m - 1)

        self.children_, self.distances_ = children, heights
        self.n_clusters_ = self.n_clusters or clusters_at(heights, self.distance_threshold or 0)
        self.labels_ = cut_tree(children, self.n_clusters_)
        yield Cut(children, heights, self.labels_, self.n_clusters_)

    def _check_settings(self, n: int) -> None:
        require_one_of("linkage", self.linkage, LINKAGES)
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                "Give one of n_clusters and distance_threshold, and None for the other."
            )
        if self.n_clusters is None:
            require_number("distance_threshold", self.distance_threshold, 0)
        else:
            require_whole("n_clusters", self.n_clusters)
            if self.n_clusters > n:
                raise ValueError(f"{self.n_clusters} clusters need as many rows, and X has {n}.")
        if n > MOST_ROWS:
            raise ValueError(
                f"X has {n:,} rows, and the table of distances holds {MOST_ROWS:,}: take a sample."
            )
