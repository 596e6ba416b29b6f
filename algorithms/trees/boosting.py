"""The loop of all boosting: fit small trees to what is still wrong, and add a little of them.

Names are as in `losses`. A round grows a tree for each column of scores, so the arrays of a step
are rows × columns, even when there is one column.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Bools, Floats, Ints, Regressor, Step
from algorithms.inputs import as_table, as_targets, require_number, require_whole
from algorithms.log_loss import indicators, probabilities
from algorithms.stopping import Solver
from algorithms.trees.features import Features
from algorithms.trees.losses import LogLoss, Loss, SquaredError
from algorithms.trees.many import each_answer, leaves_reached
from algorithms.trees.model import _TreeClassifier, _TreeModel
from algorithms.trees.tree import Tree

DIVERGED = 1e250  # A loss beyond this would soon overflow.


@dataclass(frozen=True, eq=False)
class Begin(Step):
    """Every row starts from the same scores. Rows that are `held_out` only judge when to stop."""

    start: Floats
    Y: Floats
    held_out: Bools
    loss: float


@dataclass(frozen=True, eq=False)
class Round(Step):
    """`predictions`, `residuals` and `hessians` were worked out from the scores `before`."""

    n_estimators: int  # Rounds so far.
    before: Floats
    predictions: Floats
    residuals: Floats
    hessians: Floats
    new_trees: tuple[Tree, ...]
    leaves: Ints
    leaf_values: Floats  # Not yet multiplied by the learning rate.
    scores: Floats
    loss: float
    held_out_loss: float | None
    stop: str | None  # On the last round: "n_estimators", "no_change" or "diverged".

    @property
    def gradients(self) -> Floats:
        return 0.0 - self.residuals


def negative_gradient(Y: Floats, predictions: Floats) -> Floats:
    """The residuals: the way each score must move to lower its row's loss fastest."""
    return Y - predictions


def shrunken_step(scores: Floats, leaf_values: Floats, learning_rate: float) -> Floats:
    return scores + learning_rate * leaf_values


def has_stalled(losses: ArrayLike, patience: int, tol: float) -> bool:
    """Whether the last loss fails to beat, by `tol`, even one of the `patience` before it."""
    recent = np.asarray(losses)[-patience - 1 :]
    return len(recent) > patience and bool(recent[-1] + tol >= recent[:-1].max())


def class_chances(scores: Floats) -> Floats:
    """A probability for every class, from one score or from several."""
    p = probabilities(scores)
    return np.hstack([1 - p, p]) if p.shape[1] == 1 else p


@dataclass(eq=False)
class _Boosting(_TreeModel, Solver, ABC):
    """`trees_` has a tuple of trees for each round, and `start_` the scores before the first."""

    _: KW_ONLY
    n_estimators: int = 100
    learning_rate: float = 0.1

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        data = self._training_features(X)
        self._check_settings(data)
        loss, Y = self._loss(), self._targets(y, data.n_rows)
        held_out = self._hold_out(Y)
        used, judges = (np.flatnonzero(rows) for rows in (~held_out, held_out))
        start, weights = loss.start(Y[used]), np.where(held_out, 0.0, 1.0)
        scores = np.tile(start, (len(Y), 1))
        yield Begin(start, Y, held_out, loss.mean(scores[used], Y[used]))

        rounds, held_out_losses, stop = [], [], None
        while not stop:
            before, predictions = scores, loss.predictions(scores)
            residuals = negative_gradient(Y, predictions)
            hessians = self._hessians(predictions, residuals)
            trees, leaves, values = self._grow_round(data, residuals, hessians, weights)
            scores = shrunken_step(before, values, self.learning_rate)
            rounds.append(trees)
            mean_loss = loss.mean(scores.take(used, axis=0), Y.take(used, axis=0))
            if len(judges):
                held_out_losses.append(loss.mean(scores[judges], Y[judges]))
            if stop := self._why_stop(len(rounds), mean_loss, held_out_losses):
                self.trees_, self.start_, self.n_estimators_ = tuple(rounds), start, len(rounds)
                self.stop_, self._rate = stop, self.learning_rate
            judged = held_out_losses[-1] if held_out_losses else None
            worked_out = before, predictions, residuals, hessians
            grown = trees, leaves, values
            yield Round(len(rounds), *worked_out, *grown, scores, mean_loss, judged, stop)

    def staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        """The scores of these rows after each round."""
        answers = each_answer(self._all_trees(), values := self._new_values(X))
        scores = np.tile(self.start_, (values.shape[1], 1))
        for trees in self.trees_:
            leaf_values = np.column_stack([next(answers) for _ in trees])
            yield (scores := shrunken_step(scores, leaf_values, self._rate))

    def staged_losses(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """The mean squared error, or the mean log loss, of these rows after each round."""
        self._learned("trees_")
        Y = self._new_targets(y, len(as_table(X)))
        return np.array([self._loss().mean(scores, Y) for scores in self.staged_scores(X)])

    def _warn_of_trouble(self) -> None:
        """Using up the rounds is boosting's normal end."""
        if self.stop_ == "diverged":
            super()._warn_of_trouble()

    def _all_trees(self) -> list[Tree]:
        return [tree for trees in self._learned("trees_") for tree in trees]

    def _scores(self, X: ArrayLike) -> Floats:
        return deque(self.staged_scores(X), maxlen=1)[0]

    def _grow_round(
        self, data: Features, residuals: Floats, hessians: Floats, weights: Floats
    ) -> tuple[tuple[Tree, ...], Ints, Floats]:
        """A tree for each column, the leaf that each row falls in, and that leaf's value."""
        trees, leaves, values = [], np.empty(residuals.shape, np.intp), np.empty(residuals.shape)
        for column, (residual, hessian) in enumerate(zip(residuals.T, hessians.T, strict=True)):
            tree, leaf = self._grow(data, residual, hessian, weights)
            if len(weights) > tree.n_rows[0]:
                leaf += leaves_reached([tree], data.values, weights[None] == 0)[0]
            leaves[:, column], values[:, column] = leaf, tree.value[leaf]
            trees.append(tree)
        return tuple(trees), leaves, values

    def _check_settings(self, data: Features) -> None:
        require_whole("n_estimators", self.n_estimators)
        require_number("learning_rate", self.learning_rate, 0, 10)

    def _hold_out(self, Y: Floats) -> Bools:
        return np.zeros(len(Y), bool)

    def _hessians(self, predictions: Floats, residuals: Floats) -> Floats:
        return self._loss().hessians(predictions)

    def _why_stop(self, n_rounds: int, loss: float, held_out_losses: list[float]) -> str | None:
        if loss > DIVERGED:
            return "diverged"
        return "n_estimators" if n_rounds == self.n_estimators else None

    @abstractmethod
    def _grow(
        self, data: Features, residuals: Floats, hessians: Floats, weights: Floats
    ) -> tuple[Tree, Ints]:
        """One tree, and the leaf of each row that has weight (0 for the others)."""

    @abstractmethod
    def _loss(self) -> Loss: ...

    @abstractmethod
    def _targets(self, y: ArrayLike | None, n: int) -> Floats: ...

    @abstractmethod
    def _new_targets(self, y: ArrayLike, n: int) -> Floats: ...


class _BoostedRegressor(_Boosting, Regressor):
    def predict(self, X: ArrayLike) -> Floats:
        return self._scores(X)[:, 0]

    def _loss(self) -> Loss:
        return SquaredError()

    def _targets(self, y: ArrayLike | None, n: int) -> Floats:
        return as_targets(y, n)[:, None]

    def _new_targets(self, y: ArrayLike, n: int) -> Floats:
        return self._targets(y, n)


class _BoostedClassifier(_Boosting, _TreeClassifier):
    def decision_function(self, X: ArrayLike) -> Floats:
        """The log-odds of the second class, or a score for each of several."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        return class_chances(self._scores(X))

    def _loss(self) -> Loss:
        return LogLoss()

    def _targets(self, y: ArrayLike | None, n: int) -> Floats:
        codes = self._classes(y, n).y
        if len(self.classes_) < 2:
            raise ValueError("Boosting needs at least two classes, but y has only one.")
        return indicators(codes, len(self.classes_))

    def _new_targets(self, y: ArrayLike, n: int) -> Floats:
        codes = self._codes(y, n)
        if (codes < 0).any():
            raise ValueError("y has a class that the model never saw, so its loss is infinite.")
        return indicators(codes, len(self.classes_))
