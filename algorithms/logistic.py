"""Logistic regression: lower the mean log loss by gradient descent, or by Newton's method.

The symbols, and the loss with its derivatives, are in log_loss.py.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Floats, Step
from algorithms.binary_models import several_classes
from algorithms.inputs import as_matrix, require_number, require_one_of, require_whole
from algorithms.log_loss import (
    indicators,
    linear_scores,
    loss_gradient,
    loss_hessian,
    mean_loss,
    penalty_strength,
    separates,
    sigmoid,
    softmax,
    with_ones,
)
from algorithms.stopping import Solver

RUNAWAY = 1e12  # Gradient descent has diverged once a weight passes this.
NEGLIGIBLE = 1e-14  # Newton's method ends when it expects the loss to fall by less than this.
MOST_NEWTON_WEIGHTS = 2_500  # The Hessian has a row and a column for each weight.


@dataclass(frozen=True, eq=False)
class Update(Step):
    """The weights after `n_iter` updates, and the loss and gradient there, in the units of X."""

    weights: Floats
    loss: float
    gradient: Floats
    n_iter: int
    rate: float  # The learning rate, or the share of the Newton step, that led here; 0 at first.
    stop: str | None  # "converged", "max_iter", "diverged" or "separable" on the last step

    @property
    def coef(self) -> Floats:
        return self.weights[:, :-1]

    @property
    def intercept(self) -> Floats:
        return self.weights[:, -1]


def descend(W: Floats, gradient: Floats, learning_rate: float) -> Floats:
    """w ← w - rate × gradient"""
    return W - learning_rate * gradient


def newton_direction(gradient: Floats, hessian: Floats) -> Floats:
    """H⁻¹ g: the way to the bottom of the bowl that best matches the loss here.

    Each weight is measured in a unit that makes its own curvature 1, so the scale of a feature
    does not matter. A trace of extra curvature settles directions in which the loss is flat.
    """
    unit = np.sqrt(np.maximum(hessian.diagonal(), 1e-200))
    bowl = hessian / unit / unit[:, None] + 1e-12 * np.eye(len(unit))
    direction = (np.linalg.solve(bowl, gradient.ravel() / unit) / unit).reshape(gradient.shape)
    # Adding the same weights to every class changes no probability, so leave that part out.
    return direction - direction.mean(axis=0) if len(direction) > 1 else direction


def safe_share(
    X: Floats, Y: Floats, W: Floats, penalty: float, loss: float, direction: Floats
) -> float:
    """The first of 1, ½, ¼, ... of the step that lowers the loss, or 0 if none does."""
    shares = (0.5**halvings for halvings in range(60))
    with np.errstate(over="ignore", invalid="ignore"):  # A trial that overflows is simply no lower.
        return next((s for s in shares if mean_loss(X, Y, W - s * direction, penalty) < loss), 0.0)


def moved_origin(W: Floats, origin: Floats) -> Floats:
    """The same model, for features that are measured from `origin`."""
    return np.column_stack([W[:, :-1], W[:, -1] + W[:, :-1] @ origin])


def overshoots(losses: list[float]) -> bool:
    """Whether the loss is above where it began, or rose in one of the last ten updates."""
    return bool(losses[-1] > losses[0] + 1e-9 or np.any(np.diff(losses[-11:]) > 1e-9))


@dataclass(eq=False)
class LogisticRegression(Solver, Classifier):
    """`solver` is "newton" or "gd". C = np.inf means no penalty. `init` is the first W."""

    _: KW_ONLY
    C: float = 1.0
    solver: str = "newton"
    learning_rate: float = 0.1
    init: ArrayLike | None = None
    max_iter: int = 100
    tol: float = 1e-4

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Update]:
        self._check_settings()
        X = with_ones(self._training_rows(X))
        self.classes_, codes = several_classes(y, len(X))
        Y = indicators(codes, len(self.classes_))
        solve = self._newton if self.solver == "newton" else self._gradient_descent
        start = self._start((Y.shape[1], X.shape[1]))
        for step in solve(X, Y, start, penalty_strength(self.C, len(X))):
            if step.stop:
                self.coef_, self.intercept_ = step.coef.copy(), step.intercept.copy()
                self.loss_, self.n_iter_, self.stop_ = step.loss, step.n_iter, step.stop
            yield step

    def decision_function(self, X: ArrayLike) -> Floats:
        z = self._scores(X)
        return z[:, 0] if z.shape[1] == 1 else z

    def predict_proba(self, X: ArrayLike) -> Floats:
        z = self._scores(X)
        return sigmoid(np.hstack([-z, z])) if z.shape[1] == 1 else softmax(z)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        z = self._scores(X)
        return self.classes_[(z[:, 0] > 0).astype(int) if z.shape[1] == 1 else z.argmax(axis=1)]

    def _gradient_descent(
        self, X: Floats, Y: Floats, W: Floats, penalty: float
    ) -> Iterator[Update]:
        losses, stop = [], None
        for n_iter in count():
            losses.append(mean_loss(X, Y, W, penalty))
            gradient = loss_gradient(X, Y, W, penalty)
            if np.abs(W).max() > RUNAWAY:
                stop = "diverged"
            elif np.abs(gradient).max() <= self.tol:
                stop = "converged"
            elif n_iter == self.max_iter:
                stop = "diverged" if overshoots(losses) else "max_iter"
            if stop and not penalty and separates(linear_scores(X, W), Y):
                stop = "separable"
            yield Update(W, losses[-1], gradient, n_iter, self.learning_rate if n_iter else 0, stop)
            if stop:
                return
            W = descend(W, gradient, self.learning_rate)

    def _newton(self, raw: Floats, Y: Floats, W: Floats, penalty: float) -> Iterator[Update]:
        # Newton takes the same path wherever the origin is. From the middle, no digits are lost.
        middle = np.median(raw[:, :-1], axis=0)
        shift = np.append(middle, 0)
        X, W = raw - shift, moved_origin(W, middle)
        rate, hoped_before, stop = 0.0, np.inf, None
        for n_iter in count():
            loss, gradient = mean_loss(X, Y, W, penalty), loss_gradient(X, Y, W, penalty)
            direction = newton_direction(gradient, loss_hessian(X, W, penalty))
            hoped = float(np.sum(gradient * direction)) / 2
            share = safe_share(X, Y, W, penalty, loss, direction) if hoped > NEGLIGIBLE else 0.0
            if not share and hoped > 1e-8:
                # Far from the data every p is 0 or 1 and there is no bowl: head back towards zero.
                direction, share = W, 0.5
            if not share:
                # Near a true minimum the steps shrink very fast. If they do not, there is none.
                drifting = hoped > hoped_before / 100 and np.abs(X @ direction.T).max() > 0.01
                stop = "separable" if drifting and not penalty else "converged"
            elif n_iter == self.max_iter:
                stop = "max_iter"
            if stop and not penalty and separates(linear_scores(X, W), Y):
                stop = "separable"
            shown = gradient + gradient[:, -1:] * shift
            yield Update(moved_origin(W, -middle), loss, shown, n_iter, rate, stop)
            if stop:
                return
            W, rate, hoped_before = descend(W, direction, share), share, hoped

    def _scores(self, X: ArrayLike) -> Floats:
        return self._new_rows(X) @ self.coef_.T + self.intercept_

    def _start(self, shape: tuple[int, int]) -> Floats:
        if self.solver == "newton" and shape[0] * shape[1] > MOST_NEWTON_WEIGHTS:
            raise ValueError(
                f"Newton's method handles up to {MOST_NEWTON_WEIGHTS:,} weights, and this model "
                f'has {shape[0] * shape[1]:,}: use fewer features, or solver="gd".'
            )
        if self.init is None:
            return np.zeros(shape)
        W = as_matrix(np.atleast_2d(self.init))
        if W.shape != shape or np.abs(W).max() > RUNAWAY:
            raise ValueError(
                f"init must have shape {shape}, with a weight for each feature and then the bias, "
                f"none beyond ±{RUNAWAY:g}."
            )
        return W

    def _check_settings(self) -> None:
        require_number("C", self.C, 1e-12)
        require_one_of("solver", self.solver, ["newton", "gd"])
        require_number("learning_rate", self.learning_rate, 1e-12, 1e6)
        require_whole("max_iter", self.max_iter)
        require_number("tol", self.tol, 0)
