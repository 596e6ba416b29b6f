"""Cross-validation: deal the rows into folds, then hold out each fold while the others train.

order    the rows as they are lined up to be dealt: shuffled, perhaps, and class by class if stratified
folds    for each row, the number of its fold. So each row is held out exactly once
prepare  any work that learns from data, such as scaling, filling or choosing features. It is given
         (training X, training y, held-out X) and returns both Xs, learning only from the first
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Floats, Ints, Regressor, Step
from algorithms.inputs import as_classes, as_column, as_table, require_whole
from algorithms.stopping import Solver

Prepare = Callable[[Any, NDArray[Any], Any], tuple[Any, Any]]
Model = Classifier | Regressor


@dataclass(frozen=True, eq=False)
class Deal(Step):
    order: Ints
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

    model: Model
    predicted: NDArray[Any]
    score: float
    train_score: float | None  # On its own training rows, if that was asked for.
    fit_time: float  # Seconds.


@dataclass(frozen=True, eq=False)
class Summary(Step):
    scores: Floats
    mean: float
    std: float


def line_up(n: int, shuffled: Callable[[int], Ints]) -> Ints:
    """`shuffled(n)` gives the numbers from 0 to n - 1, in random order or in their own."""
    return shuffled(n)


def line_up_by_class(codes: Ints, shuffled: Callable[[int], Ints]) -> Ints:
    """One class after another, each shuffled within itself."""
    classes = [np.flatnonzero(codes == code) for code in dict.fromkeys(codes.tolist())]
    return np.concatenate([rows[shuffled(len(rows)).argsort()] for rows in classes])


def deal_in_blocks(order: Ints, k: int) -> Ints:
    """Cut the rows, taken in this order, into k runs. Any spare rows go to the first folds."""
    folds = np.empty_like(order)
    folds[order] = np.sort(np.arange(len(order)) % k)
    return folds


def deal_by_class(order: Ints, codes: Ints, k: int) -> Ints:
    """Cut each class into k runs. The folds take turns at the spare rows, so sizes stay even."""
    folds = np.empty_like(order)
    for code in np.unique(codes):
        places = np.flatnonzero(codes[order] == code)
        folds[order[places]] = np.sort(places % k)
    return folds


def fit_afresh(estimator: Model, X: Any, y: NDArray[Any], *, warn: bool = True) -> Model:
    """A new model with the same settings, so that nothing carries over from another fold."""
    model = replace(estimator)
    return model.solve(X, y) if isinstance(model, Solver) and not warn else model.fit(X, y)


def share_right(predicted: NDArray[Any], y: NDArray[Any]) -> float:
    """Accuracy."""
    return float(np.mean(predicted == y))


def summarise(scores: Floats) -> Summary:
    """The mean of the folds' scores, and their standard deviation (dividing by k)."""
    return Summary(scores, float(scores.mean()), float(scores.std()))


def best_setting(means: Floats) -> int:
    """The place of the highest mean score. A tie goes to the first."""
    return int(means.round(12).argmax())


def best_features(X: Floats, y: Ints, count: int) -> Ints:
    """The columns in which the means of classes 0 and 1 lie furthest apart, best first."""
    gaps = np.abs(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))
    return np.argsort(-gaps, kind="stable")[:count]


class Splitter(ABC):
    @abstractmethod
    def order(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        """The rows, lined up to be dealt."""

    @abstractmethod
    def cut(self, order: Ints, y: ArrayLike | None) -> Ints:
        """The fold of each row, once they are lined up in this order."""

    def deal(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        """The fold of each row."""
        return self.cut(self.order(X, y), y)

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

    def order(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return line_up(self._count_rows(X), self._shuffler())

    def cut(self, order: Ints, y: ArrayLike | None) -> Ints:
        return deal_in_blocks(order, self.n_splits)

    def _shuffler(self) -> Callable[[int], Ints]:
        """NumPy's older generator gives the same folds as scikit-learn for the same seed."""
        return np.random.RandomState(self.random_state).permutation if self.shuffle else np.arange

    def _count_rows(self, X: ArrayLike) -> int:
        require_whole("n_splits", self.n_splits, least=2)
        if (n := count_rows(X)) < self.n_splits:
            raise ValueError(f"{self.n_splits} folds need as many rows, and X has {n}.")
        return n


class StratifiedKFold(KFold):
    def order(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return line_up_by_class(as_classes(y, self._count_rows(X))[1], self._shuffler())

    def cut(self, order: Ints, y: ArrayLike | None) -> Ints:
        return deal_by_class(order, as_classes(y, len(order))[1], self.n_splits)


@dataclass
class LeaveOneOut(Splitter):
    def order(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return KFold(2).order(X)

    def cut(self, order: Ints, y: ArrayLike | None) -> Ints:
        return deal_in_blocks(order, len(order))


def cross_val_steps(
    estimator: Model,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: int | Splitter = 5,
    prepare: Prepare | None = None,
    return_train_score: bool = False,
    warn: bool = True,
) -> Iterator[Step]:
    """A whole number `cv` means that many folds, unshuffled, and stratified for a classifier.

    Without `warn`, it is for the caller to read each solver's `stop_`.
    """
    if not isinstance(estimator, Model):
        raise ValueError("estimator must be a classifier or a regressor from this library.")
    classifies = isinstance(estimator, Classifier)
    if not isinstance(cv, Splitter):
        cv = StratifiedKFold(cv) if classifies else KFold(cv)
    table: Any = getattr(X, "iloc", None) or as_table(X)  # A data frame keeps its columns.
    y, order = as_column(y, count_rows(X)), cv.order(X, y)
    folds = cv.cut(order, y)
    if not classifies and np.bincount(folds).min() < 2:
        raise ValueError("R² needs at least two held-out rows: use fewer folds.")
    yield Deal(order, folds)
    scores = np.zeros(folds.max() + 1)
    for fold in range(len(scores)):
        yield (held := HoldOut(folds, fold))
        train, test = held.train, held.test
        X_train, X_test = table[train], table[test]
        if prepare:
            X_train, X_test = prepare(X_train, y[train], X_test)
        began = perf_counter()
        model = fit_afresh(estimator, X_train, y[train], warn=warn)
        fit_time = perf_counter() - began
        predicted = model.predict(X_test)
        score = share_right(predicted, y[test]) if classifies else model.score(X_test, y[test])
        train_score = model.score(X_train, y[train]) if return_train_score else None
        scores[fold] = score
        yield Score(folds, fold, model, predicted, score, train_score, fit_time)
    yield summarise(scores)


def cross_val_score(
    estimator: Model,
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
