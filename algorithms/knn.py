"""k-nearest neighbours: remember the rows, and answer each query from the k most like it.

k        how many neighbours are asked
query    the row that needs an answer
weights  how much say each neighbour has
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from algorithms.base import Classifier, Estimator, Floats, Ints, Regressor, Step
from algorithms.distances import euclidean, first_true, hamming, manhattan, minkowski, nearest_first
from algorithms.inputs import (
    as_classes,
    as_table,
    as_targets,
    is_missing,
    require_number,
    require_one_of,
    require_whole,
)
from algorithms.neighbour_search import Metric, measure, nearest_rows, shortlists

METRICS = {"euclidean": euclidean, "manhattan": manhattan, "hamming": hamming}


@dataclass(frozen=True, eq=False)
class Remember(Step):
    """All the training there is. The cost comes later, with each query."""

    n_samples_fit: int


@dataclass(frozen=True, eq=False)
class Measure(Step):
    distances: Floats


@dataclass(frozen=True, eq=False)
class Sort(Step):
    order: Ints


@dataclass(frozen=True, eq=False)
class Take(Step):
    nearest: Ints


@dataclass(frozen=True, eq=False)
class Answer(Step):
    weights: Floats
    prediction: Any


def k_nearest(order: Ints, k: int) -> Ints:
    """The first k rows of the sorted list. The others have no say."""
    return order[:k]


def neighbour_weights(distances: Floats, weights: str) -> Floats:
    """1 each, or 1 / distance. Rows at distance 0 then share all the say."""
    if weights == "uniform":
        return np.ones_like(distances)
    exact = distances == 0
    return np.where(exact[..., :1], exact, 1 / np.where(exact, 1, distances))


def tally(labels: Ints, weights: Floats, n_classes: int) -> Floats:
    """Each class's votes after one neighbour, after two, and so on to the last."""
    votes = weights * np.equal.outer(np.arange(n_classes), labels)
    return np.cumsum(votes, axis=-1, out=votes)


def plurality(votes: Floats) -> Ints:
    """The class with most votes, majority or not. A tie goes to the first in sorted order."""
    return first_true(votes >= votes.max(axis=0) * (1 - 1e-11))


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Σ weight · value / Σ weight after one neighbour, after two, and so on to the last."""
    return np.cumsum(weights * values, axis=-1) / np.cumsum(weights, axis=-1)


@dataclass(eq=False)
class _Neighbours(Estimator):
    """With `metric="hamming"` the cells may be text, since they are only compared."""

    n_neighbors: int = 5
    _: KW_ONLY
    weights: str = "uniform"
    metric: str = "minkowski"
    p: float = 2

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        require_whole("n_neighbors", self.n_neighbors)
        require_one_of("weights", self.weights, ["uniform", "distance"])
        require_one_of("metric", self.metric, ["minkowski", *METRICS])
        require_number("p", self.p, 1)
        if self.metric == "hamming":
            self._codes = {cell: code for code, cell in enumerate(set(as_table(X).flat))}
        self._X = self._training_rows(self._coded(X))
        self._note_columns(X, self._X.shape[1])
        self._y, self._answer_type = self._read_answers(y, len(self._X))
        self.n_samples_fit_ = len(self._X)
        yield Remember(self.n_samples_fit_)

    def query_steps(self, query: ArrayLike) -> Iterator[Step]:
        """How one row gets its answer: measure, sort, take k, and let them decide."""
        row = self._queries(np.array([query], dtype=object), self.n_neighbors)
        distances = self._distances(row, self._X)[0]
        yield Measure(distances)
        order = nearest_first(distances)
        yield Sort(order)
        nearest = k_nearest(order, self.n_neighbors)
        yield Take(nearest)
        weights = neighbour_weights(distances[nearest], self.weights)
        yield Answer(weights, self._decide(nearest, weights, [-1])[0])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.predict_for_each_k(X, [self.n_neighbors])[0]

    def predict_for_each_k(self, X: ArrayLike, ks: Sequence[int]) -> NDArray[Any]:
        """A row of predictions for each k. One sort of the neighbours serves them all."""
        queries, lasts = self._queries(X, max(ks)), [k - 1 for k in ks]
        predictions = np.empty((len(queries), len(ks)), self._answer_type)
        for which, rows in shortlists(queries, self._X, max(ks), self._distances):
            # Where all the rows within reach agree, one query speaks for its whole group.
            asked = queries.take(which if np.ptp(self._y[rows]) else which[:1], axis=0)
            distances, nearest = measure(asked, self._X, rows, max(ks), self._distances)
            weights = neighbour_weights(distances, self.weights)
            predictions[which] = self._decide(nearest, weights, lasts)
        return predictions.T

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, Ints]:
        """For each query, the distances to its k nearest training rows, and those rows' numbers."""
        queries = self._queries(X, self.n_neighbors)
        return nearest_rows(queries, self._X, self.n_neighbors, self._distances)

    @property
    def _distances(self) -> Metric:
        return METRICS.get(self.metric, euclidean if self.p == 2 else partial(minkowski, p=self.p))

    def _queries(self, X: ArrayLike, k: int) -> Floats:
        self._check_columns(X, as_table(X).shape[1])
        if k > len(self._X):
            raise ValueError(f"k is {k}, more than the number of training rows, {len(self._X)}.")
        return self._new_rows(self._coded(X))

    def _coded(self, X: ArrayLike) -> ArrayLike:
        """For Hamming distance, a number for each distinct value, and -1 for one never seen."""
        if self.metric != "hamming":
            return X
        cells = as_table(X)
        codes = [[self._codes.get(cell, -1) for cell in row] for row in cells]
        return np.where(is_missing(cells), np.nan, codes)

    def _read_answers(self, y: ArrayLike | None, n: int) -> tuple[NDArray[Any], DTypeLike]:
        """y as numbers, and the type of a prediction."""
        raise NotImplementedError

    def _decide(self, nearest: Ints, weights: Floats, lasts: list[int]) -> NDArray[Any]:
        """The answer from the neighbours up to each place in `lasts`."""
        raise NotImplementedError


class KNeighborsClassifier(_Neighbours, Classifier):
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote."""
        distances, nearest = self.kneighbors(X)
        weights = neighbour_weights(distances, self.weights)
        votes = tally(self._y[nearest], weights, len(self.classes_))[..., -1]
        return (votes / votes.sum(axis=0)).T

    def _read_answers(self, y: ArrayLike | None, n: int) -> tuple[NDArray[Any], DTypeLike]:
        self.classes_, codes = as_classes(y, n)
        return codes, self.classes_.dtype

    def _decide(self, nearest: Ints, weights: Floats, lasts: list[int]) -> NDArray[Any]:
        votes = tally(self._y.take(nearest), weights, len(self.classes_))
        return self.classes_.take(plurality(votes.take(lasts, axis=-1)))


class KNeighborsRegressor(_Neighbours, Regressor):
    def _read_answers(self, y: ArrayLike | None, n: int) -> tuple[NDArray[Any], DTypeLike]:
        return as_targets(y, n), float

    def _decide(self, nearest: Ints, weights: Floats, lasts: list[int]) -> Floats:
        return weighted_mean(self._y[nearest], weights)[..., lasts]
