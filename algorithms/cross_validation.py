"""Cross-validation: deal the rows into folds, then hold out each fold while the others train.

folds    for each row, the number of its fold. So each row is held out exactly once
prepare  any work that learns from data, such as scaling, filling or choosing features. It is given
         (training X, training y, held-out X) and returns both Xs, learning only from the first
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Floats, Ints, Regressor, Step
from algorithms.inputs import as_classes, as_column, as_table, require_whole

Prepare = Callable[[Any, NDArray[Any], Any], tuple[Any, Any]]


@dataclass(frozen=True, eq=False)
class Deal(Step):
    folds: Ints


@dataclass(frozen=True, eq=False)
class HoldOut(Step):
    folds: Ints
    fold: int

    @property
    def train(self) -> Ints:
        return np.flatnonzero(self.folds != self.fold)

    @property
    def test(self) -> Ints:
        return np.flatnonzero(self.folds == self.fold)


@dataclass(frozen=True, eq=False)
class Score(HoldOut):
    """A fresh `model` learned from `train`, and gave these answers for `test`."""

    model: Classifier | Regressor
    predicted: NDArray[Any]
    score: float


@dataclass(frozen=True, eq=False)
class Summary(Step):
    scores: Floats
    mean: float
    std: float


def deal_in_blocks(order: Ints, k: int) -> Ints:
    """Cut the rows, taken in this order, into k runs. Any spare rows go to the first folds."""
    folds = np.empty_like(order)
    folds[order] = np.sort(np.arange(len(order)) % k)
    return folds


def deal_by_class(codes: Ints, k: int, shuffled: Callable[[Ints], Ints]) -> Ints:
    """Deal each class round the folds in turn, so that every fold has its share of every class."""
    folds, dealt = np.empty_like(codes), 0
    for code in dict.fromkeys(codes.tolist()):
        rows = np.flatnonzero(codes == code)
        folds[rows] = shuffled(np.sort((dealt + np.arange(len(rows))) % k))
        dealt += len(rows)
    return folds


def summarise(scores: Floats) -> Summary:
    """The mean of the folds' scores, and their standard deviation (dividing by k)."""
    return Summary(scores, float(scores.mean()), float(scores.std()))


class Splitter(ABC):
    @abstractmethod
    def deal(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        """The fold of each row."""

    def split(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[tuple[Ints, Ints]]:
        """The training rows and the held-out rows, for each fold."""
        folds = self.deal(X, y)
        for fold in range(folds.max() + 1):
            held = HoldOut(folds, fold)
            yield held.train, held.test


@dataclass
class KFold(Splitter):
    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: int | None = None

    def deal(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return deal_in_blocks(self._shuffler()(np.arange(self._count_rows(X))), self.n_splits)

    def _shuffler(self) -> Callable[[Ints], Ints]:
        """NumPy's older generator gives the same folds as scikit-learn for the same seed."""
        return np.random.RandomState(self.random_state).permutation if self.shuffle else np.copy

    def _count_rows(self, X: ArrayLike) -> int:
        require_whole("n_splits", self.n_splits, least=2)
        if (n := count_rows(X)) < self.n_splits:
            raise ValueError(f"{self.n_splits} folds need as many rows, and X has {n}.")
        return n


class StratifiedKFold(KFold):
    def deal(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        _, codes = as_classes(y, self._count_rows(X))
        return deal_by_class(codes, self.n_splits, self._shuffler())


@dataclass
class LeaveOneOut(Splitter):
    def deal(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return KFold(max(2, count_rows(X))).deal(X)


def cross_val_steps(
    estimator: Classifier | Regressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: int | Splitter = 5,
    prepare: Prepare | None = None,
) -> Iterator[Step]:
    """A whole number `cv` means that many folds, unshuffled, and stratified for a classifier."""
    if not isinstance(estimator, Classifier | Regressor):
        raise ValueError("estimator must be a classifier or a regressor from this library.")
    classifies = isinstance(estimator, Classifier)
    if not isinstance(cv, Splitter):
        cv = StratifiedKFold(cv) if classifies else KFold(cv)
    table: Any = getattr(X, "iloc", None) or as_table(X)  # A data frame keeps its columns.
    y, folds = as_column(y, count_rows(X)), cv.deal(X, y)
    if not classifies and np.bincount(folds).min() < 2:
        raise ValueError("R² needs at least two held-out rows: use fewer folds.")
    yield Deal(folds)
    scores = np.zeros(folds.max() + 1)
    for fold in range(len(scores)):
        yield (held := HoldOut(folds, fold))
        train, test = held.train, held.test
        X_train, X_test = table[train], table[test]
        if prepare:
            X_train, X_test = prepare(X_train, y[train], X_test)
        model = replace(estimator).fit(X_train, y[train])
        predicted = model.predict(X_test)
        scores[fold] = np.mean(predicted == y[test]) if classifies else model.score(X_test, y[test])
        yield Score(folds, fold, model, predicted, float(scores[fold]))
    yield summarise(scores)


def cross_val_score(
    estimator: Classifier | Regressor,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: int | Splitter = 5,
    prepare: Prepare | None = None,
) -> Floats:
    """Each fold's score: accuracy for a classifier, R² for a regressor."""
    steps = cross_val_steps(estimator, X, y, cv=cv, prepare=prepare)
    return np.array([step.score for step in steps if isinstance(step, Score)])


def count_rows(X: Any) -> int:
    if not hasattr(X, "__len__"):
        raise ValueError("X must be a table, with a row for each example.")
    return len(X)
