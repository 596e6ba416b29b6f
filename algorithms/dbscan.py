"""DBSCAN: visit every point once, and let clusters spread from each point that is in a crowd.

neighbours  the points within eps of a point, itself included
core        a point with at least min_samples neighbours
border      a point that is not core, but is the neighbour of one
noise       any other point
queue       points that have joined the growing cluster and are still to be visited
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Bools, Clusterer, Floats, Ints, Step
from algorithms.distances import blocks, euclidean, first_nearest
from algorithms.inputs import as_matrix, require_number, require_one_of, require_whole
from algorithms.neighbour_search import nearest_rows

NOISE = -1
UNSEEN = -2
LEEWAY = 1 + 1e-11


class History:
    """What happened to each point and when. Entries are written once, so steps can share it."""

    def __init__(self, n: int) -> None:
        self.labels = np.full(n, NOISE)
        self.core = np.zeros(n, bool)
        self.visited_at, self.joined_at = np.full(n, n), np.full(n, n)
        self.order: list[int] = []  # Points visited so far, followed by the queue.


@dataclass(frozen=True, eq=False)
class Visit(Step):
    """The neighbours of `point` were counted. The properties give the state just afterwards."""

    number: int
    point: int
    n_neighbours: int
    kind: str  # "core", "border", or "noise" for now
    cluster: int
    starts_cluster: bool
    n_queued: int
    _history: History = field(repr=False)

    def __post_init__(self) -> None:
        """It has no arrays to protect, and there is one for every point, so it skips the search."""

    @property
    def queue(self) -> Ints:
        return np.array(self._history.order[self.number + 1 :][: self.n_queued], np.intp)

    @property
    def visited(self) -> Bools:
        return self._history.visited_at <= self.number

    @property
    def core(self) -> Bools:
        return self._history.core & self.visited

    @property
    def labels(self) -> Ints:
        """Each point's cluster so far, or else NOISE or UNSEEN."""
        outside = np.where(self.visited, NOISE, UNSEEN)
        return np.where(self._history.joined_at <= self.number, self._history.labels, outside)

    @property
    def joined(self) -> Ints:
        """The points that joined the cluster on this visit."""
        return np.flatnonzero(self._history.joined_at == self.number)

    @property
    def rescued(self) -> Ints:
        """Those of them that had been noise, and are now border points."""
        joined = self.joined
        return joined[self._history.visited_at[joined] < self.number]


@dataclass(frozen=True, eq=False)
class Finish(Step):
    """Every point has been visited. `moved` lists the points that the nearest-core rule moved."""

    labels: Ints
    core_sample_indices: Ints
    moved: Ints


def distances_from(X: Floats, point: int) -> Floats:
    """The straight line from one point to each."""
    return np.sqrt(np.square(X - X[point]).sum(axis=1))


def neighbours(X: Floats, point: int, eps: float) -> Ints:
    """The points within eps. A distance that matches eps to eleven digits counts, as by hand."""
    return (distances_from(X, point) <= eps * LEEWAY).nonzero()[0]


def is_core(n_neighbours: int, min_samples: int) -> bool:
    """The point counts as one of its own neighbours."""
    return n_neighbours >= min_samples


def join_nearest_core(X: Floats, labels: Ints, core: Bools) -> Ints:
    """A variant: each border point takes the cluster of its nearest core point."""
    labels, border = labels.copy(), np.flatnonzero((labels != NOISE) & ~core)
    for part in blocks(len(border), len(X)):
        labels[border[part]] = labels[core][first_nearest(euclidean(X[core], X[border[part]]))]
    return labels


def nearest_points(X: Floats, k: int) -> tuple[Floats, Ints]:
    """For each point, the distances to its k nearest, itself included, and which those are.

    The last distance is its k-distance: the least eps that makes it core when min_samples is k.
    """
    require_whole("min_samples", k)
    return nearest_rows(X, X, min(k, len(X)), euclidean)


def k_distances(X: ArrayLike, min_samples: int) -> Floats:
    """For each point, the least eps that makes it core: infinite if there are too few points."""
    distances, _ = nearest_points(as_matrix(X), min_samples)
    return np.where(is_core(len(distances), min_samples), distances[:, -1], np.inf)


@dataclass(eq=False)
class DBSCAN(Clusterer):
    """`border` is "first" (the first cluster to reach a border point keeps it) or "nearest"."""

    eps: float = 0.5
    _: KW_ONLY
    min_samples: int = 5
    border: str = "first"

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        require_number("eps", self.eps, 0)
        require_whole("min_samples", self.min_samples)
        require_one_of("border", self.border, ["first", "nearest"])
        X = np.asfortranarray(self._training_rows(X))
        history = History(len(X))
        yield from self._visit_all(X, history)
        first, core = history.labels, history.core
        self.labels_ = (
            join_nearest_core(X, first, core) if self.border == "nearest" else first.copy()
        )
        self.core_sample_indices_ = np.flatnonzero(core)
        moved = np.flatnonzero(self.labels_ != first)
        yield Finish(self.labels_, self.core_sample_indices_, moved)

    def _visit_all(self, X: Floats, history: History) -> Iterator[Visit]:
        labels, order, cluster = history.labels, history.order, NOISE
        unseen = (point for point in range(len(X)) if history.visited_at[point] == len(X))
        for number in range(len(X)):
            queue_is_empty = number == len(order)
            if queue_is_empty:
                order.append(next(unseen))
            point = order[number]
            near = neighbours(X, point, self.eps)
            core = is_core(len(near), self.min_samples)
            history.visited_at[point], history.core[point] = number, core
            starts = core and queue_is_empty
            cluster += starts
            if core and len(joining := near[labels[near] == NOISE]):
                labels[joining], history.joined_at[joining] = cluster, number
                order.extend(joining[history.visited_at[joining] > number].tolist())
            kind = "core" if core else "noise" if queue_is_empty else "border"
            queued = len(order) - number - 1
            yield Visit(number, point, len(near), kind, int(labels[point]), starts, queued, history)
