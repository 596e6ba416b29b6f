"""Gradient boosting: each tree is an ordinary regression tree, fitted to the residuals.

r  a row's residual
h  its Hessian: 1 for regression, p(1 - p) for classes
K  the number of classes
"""

from dataclasses import dataclass

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.inputs import require_number, require_one_of, require_whole
from algorithms.trees.boosting import (
    _BoostedClassifier,
    _BoostedRegressor,
    _Boosting,
    has_stalled,
)
from algorithms.trees.builder import grow_tree
from algorithms.trees.criteria import Criterion, Summary, Variance
from algorithms.trees.features import Features
from algorithms.trees.impurity import shares
from algorithms.trees.model import as_generator, size_rules
from algorithms.trees.routing import Level
from algorithms.trees.rules import Task
from algorithms.trees.tree import Tree


def newton_step(total_residual: Floats, total_hessian: Floats, n_classes: int) -> Floats:
    """Σr / Σh, times Friedman's (K - 1) / K if K > 2. Rows that are all certain do not move."""
    factor = (n_classes - 1) / n_classes if n_classes > 2 else 1
    return factor * total_residual / np.where(total_hessian > 1e-150, total_hessian, np.inf)


@dataclass(frozen=True, eq=False)
class NewtonLeaves(Variance):
    """Splits lower the variance of the residuals, but leaves take a Newton step: (Σw, Σr, Σh)."""

    hessians: Floats
    n_classes: int

    def summarise(self, level: Level) -> Summary:
        sums, spread, parts = super().summarise(level)
        curvature = level.total(level.weights * self.hessians[level.rows])
        return Summary(np.concatenate([sums, curvature[None]]), spread, parts)

    def value(self, sums: Floats) -> Floats:
        return newton_step(sums[1], sums[2], self.n_classes)


@dataclass(eq=False, kw_only=True)
class _GradientBoosting(_Boosting):
    """With `n_iter_no_change`, some rows are held out, and it stops when their loss stalls."""

    max_depth: int | None = 3
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    n_iter_no_change: int | None = None
    validation_fraction: float = 0.1
    tol: float = 1e-4
    random_state: int | None = None

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all the squared error that the trees' splits removed."""
        return shares(np.sum([tree.savings() for tree in self._all_trees()], axis=0))

    def _grow(
        self, data: Features, residuals: Floats, hessians: Floats, weights: Floats
    ) -> tuple[Tree, Ints]:
        return grow_tree(Task(data, self._criterion(residuals, hessians), self._rules), weights)

    def _criterion(self, residuals: Floats, hessians: Floats) -> Criterion:
        return Variance(residuals)

    def _check_settings(self, data: Features) -> None:
        super()._check_settings(data)
        self._rules = size_rules(self.max_depth, self.min_samples_split, self.min_samples_leaf)
        require_number("validation_fraction", self.validation_fraction, 0.01, 0.99)
        require_number("tol", self.tol, 0)
        if self.n_iter_no_change is not None:
            require_whole("n_iter_no_change", self.n_iter_no_change)

    def _hold_out(self, Y: Floats) -> Bools:
        """A share of each group, drawn at random, but never all of it."""
        held_out = super()._hold_out(Y)
        if self.n_iter_no_change:
            rng = as_generator(self.random_state)
            for rows in self._groups(Y):
                count = min(int(np.ceil(self.validation_fraction * len(rows))), len(rows) - 1)
                held_out[rng.choice(rows, count, replace=False)] = True
            if not held_out.any():
                raise ValueError("There are too few rows to hold any out for early stopping.")
        return held_out

    def _groups(self, Y: Floats) -> list[Ints]:
        return [np.arange(len(Y))]

    def _why_stop(self, n_rounds: int, loss: float, held_out_losses: list[float]) -> str | None:
        patience = self.n_iter_no_change
        # For two classes, scikit-learn holds tol against the deviance: twice the log loss.
        tol = self.tol / 2 if len(getattr(self, "classes_", ())) == 2 else self.tol
        stalled = patience and has_stalled(held_out_losses, patience, tol)
        return "no_change" if stalled else super()._why_stop(n_rounds, loss, held_out_losses)


@dataclass(eq=False, kw_only=True)
class GradientBoostingRegressor(_GradientBoosting, _BoostedRegressor):
    """With squared error every Hessian is 1, so the Newton step is the mean residual."""


@dataclass(eq=False, kw_only=True)
class GradientBoostingClassifier(_GradientBoosting, _BoostedClassifier):
    """`leaves` is "newton", or "mean" for the plain mean of the residuals."""

    leaves: str = "newton"

    def _criterion(self, residuals: Floats, hessians: Floats) -> Criterion:
        if self.leaves == "mean":
            return Variance(residuals)
        return NewtonLeaves(residuals, hessians, len(self.classes_))

    def _check_settings(self, data: Features) -> None:
        super()._check_settings(data)
        require_one_of("leaves", self.leaves, ["newton", "mean"])

    def _groups(self, Y: Floats) -> list[Ints]:
        members = np.hstack([1 - Y, Y]) if Y.shape[1] == 1 else Y
        return [np.flatnonzero(column) for column in members.T]
