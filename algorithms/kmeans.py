"""k-means: choose k centres, then assign points and move centres in turn until nothing changes.

k        the number of clusters
centres  a row for each cluster
labels   for each point, the number of its centre
inertia  the within-cluster sum of squares: Σ |point - its centre|²
"""

from collections.abc import Generator, Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Clusterer, Floats, Ints, Step
from algorithms.distances import first_nearest, squared_euclidean
from algorithms.inputs import as_matrix, require_one_of, require_whole


@dataclass(frozen=True, eq=False)
class Draw(Step):
    """k-means++ drew `row` as the newest of `centres`, when the points had these chances."""

    centres: Floats
    row: int
    chances: Floats


@dataclass(frozen=True, eq=False)
class Start(Step):
    centres: Floats


@dataclass(frozen=True, eq=False)
class Assign(Step):
    """Each point joined its nearest centre. The last step is one of these, and says why it is."""

    centres: Floats
    labels: Ints
    inertia: float
    n_iter: int
    changed: int
    stop: str | None  # "converged" or "max_iter" on the last step


@dataclass(frozen=True, eq=False)
class Move(Step):
    """Each centre went to the mean of its points, or to a far point if it had none."""

    centres: Floats
    labels: Ints
    inertia: float
    n_iter: int


def draw_chances(X: Floats, centres: Floats) -> Floats:
    """k-means++: a point's chance grows with its squared distance to the nearest centre so far."""
    if len(centres) == 0:
        return np.full(len(X), 1 / len(X))
    squared = squared_euclidean(centres, X).min(axis=0)
    return squared / squared.sum()


def random_centres(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k different points, wherever they happen to lie."""
    shuffled = rng.permutation(X)
    _, first_seen = np.unique(shuffled, axis=0, return_index=True)
    return shuffled[np.sort(first_seen)[:k]]


def assign_points(X: Floats, centres: Floats) -> Ints:
    """The number of each point's nearest centre. A tie goes to the lower number."""
    return first_nearest(squared_euclidean(centres, X))


def move_centres(X: Floats, labels: Ints, k: int) -> Floats:
    """The mean of each cluster. A centre with no points restarts at the worst-served point."""
    members = labels == np.arange(k)[:, None]
    sizes = np.bincount(labels, minlength=k)
    centres = members @ X / np.maximum(sizes, 1)[:, None]
    placed = sizes > 0
    for empty in np.flatnonzero(~placed):
        centres[empty] = X[squared_euclidean(centres[placed], X).min(axis=0).argmax()]
        placed[empty] = True
    return centres


def sum_of_squares(X: Floats, centres: Floats, labels: Ints) -> float:
    """What k-means lowers. No step can raise it, which is why the loop always ends."""
    gaps = centres.take(labels, axis=0)
    gaps -= X
    return float(np.vdot(gaps, gaps))


@dataclass(eq=False)
class KMeans(Clusterer):
    """`init` is "k-means++", "random" or the centres themselves."""

    n_clusters: int = 8
    _: KW_ONLY
    init: str | ArrayLike = "k-means++"
    max_iter: int = 300
    random_state: int | None = None

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        X = self._training_rows(X)
        self._check_settings(X)
        centres = yield from self._start(X)
        labels = np.full(len(X), -1)
        for n_iter in range(1, self.max_iter + 2):
            before, labels = labels, assign_points(X, centres)
            changed = int(np.sum(labels != before))
            inertia = sum_of_squares(X, centres, labels)
            if changed == 0 or n_iter > self.max_iter:
                break
            yield Assign(centres, labels, inertia, n_iter, changed, stop=None)
            centres = move_centres(X, labels, self.n_clusters)
            yield Move(centres, labels, sum_of_squares(X, centres, labels), n_iter)

        self.cluster_centers_, self.labels_, self.inertia_ = centres, labels, inertia
        self.n_iter_ = min(n_iter, self.max_iter)
        stop = "max_iter" if changed else "converged"
        yield Assign(centres, labels, inertia, self.n_iter_, changed, stop)

    def predict(self, X: ArrayLike) -> Ints:
        return assign_points(self._new_rows(X), self.cluster_centers_)

    def _start(self, X: Floats) -> Generator[Step, None, Floats]:
        rng = np.random.default_rng(self.random_state)
        if not isinstance(self.init, str):
            centres = as_matrix(self.init)
        elif self.init == "random":
            centres = random_centres(X, self.n_clusters, rng)
        else:
            centres = X[:0]
            for _ in range(self.n_clusters):
                chances = draw_chances(X, centres)
                row = int(rng.choice(len(X), p=chances))
                centres = np.vstack([centres, X[row]])
                yield Draw(centres, row, chances)
            return centres
        yield Start(centres)
        return centres

    def _check_settings(self, X: Floats) -> None:
        k = self.n_clusters
        require_whole("n_clusters", k)
        require_whole("max_iter", self.max_iter)
        if isinstance(self.init, str):
            require_one_of("init", self.init, ["k-means++", "random"])
        elif as_matrix(self.init).shape != (k, X.shape[1]):
            raise ValueError(f"init must be {k} centres of {X.shape[1]} features each.")
        if len(np.unique(X[:, 0])) < k and (distinct := len(np.unique(X, axis=0))) < k:
            points = (
                "is only 1 distinct point"
                if distinct == 1
                else f"are only {distinct} distinct points"
            )
            raise ValueError(f"There {points}, too few for {k} clusters.")
