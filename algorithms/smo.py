"""Sequential minimal optimisation: solve the dual of a support vector machine two rows at a time.

y          each row's side: -1 or +1
α          each row's multiplier, from 0 to C. The support vectors are the rows with α > 0
β          y α. The βs add up to 0, so one can rise only if another falls
K          the kernel
f(x)       the decision value, Σ β K(row, x) + b
residuals  y - Σ β K: for each row, the b that would put it exactly on its margin
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from algorithms.base import Bools, Floats
from algorithms.kernels import Kernel

CACHED_CELLS = 20_000_000  # Rows of the kernel table are computed when needed; this many are kept.
FEW_ROWS = 300  # With no more than this, it is quicker to compute the whole table at once.
THINNEST = 1e-6  # A hard margin thinner than this share of the data's spread counts as none.
LEAP_EVERY = 100
MOST_LEAPING = 200


def curvatures(K_i: Floats, diagonal: Floats, i: int) -> Floats:
    """K(i, i) + K(j, j) - 2 K(i, j): the squared distance from row i to each row j, once mapped."""
    return diagonal[i] + diagonal - 2 * K_i


def best_partner(gaps: Floats, curvature: Floats) -> int:
    """Second-order selection: the row j with which the dual gains most, gap² / (2 curvature)."""
    return int((gaps * np.abs(gaps) / curvature).argmax())


def rooms(alphas: Floats, y: Floats, C: float) -> tuple[Floats, Floats]:
    """How far each β can rise, and how far it can fall, before its α reaches 0 or C."""
    return np.where(y > 0, C - alphas, alphas), np.where(y > 0, alphas, C - alphas)


def pair_step(gap: float, curvature: float, room_to_rise: float, room_to_fall: float) -> float:
    """How much β passes from j to i: to the top of the parabola, unless a bound comes first."""
    return min(gap / curvature, room_to_rise, room_to_fall)


def levelling_change(K: Floats, residuals: Floats) -> Floats:
    """The changes to the βs that add up to 0, and leave every residual equal to the same b.

    The changes and b are found together. K alone often has no inverse: the tiny ridge stands in for
    one, but two separate answers would each be huge, and their difference mostly rounding error.
    """
    n, unit = len(K), max(K.max(), 1e-100)
    equations = np.ones((n + 1, n + 1))
    equations[:n, :n], equations[n, n] = K / unit + 1e-13 * np.eye(n), 0
    return np.linalg.solve(equations, np.append(residuals, 0))[:n] / unit


def best_together(K: Floats, residuals: Floats, betas: Floats, low: Floats, high: Floats) -> Floats:
    """Head for the βs that make these rows' residuals equal. A β that meets a bound stays there."""
    betas, moving = betas.copy(), np.arange(len(betas))
    while len(moving) > 1:
        change = levelling_change(K[moving][:, moving], residuals[moving])
        bounds = np.where(change > 0, high[moving], low[moving])
        room = np.divide(bounds - betas[moving], change, np.ones(len(moving)), where=change != 0)
        first, share = room.argmin(), min(1, room.min())
        betas[moving] += share * change
        if share == 1:
            break
        residuals = residuals - share * change @ K[moving]
        betas[moving[first]], moving = bounds[first], np.delete(moving, first)
    return betas.clip(low, high)


def slacks(y: Floats, decisions: Floats) -> Floats:
    """ξ = max(0, 1 - y f(x)): how far each row falls short of its margin."""
    return np.maximum(0, 1 - y * decisions)


def dual_objective(alphas: Floats, squared_norm: float) -> float:
    """Σ α - ½ |w|², which every step raises."""
    return float(alphas.sum() - squared_norm / 2)


def primal_objective(y: Floats, decisions: Floats, squared_norm: float, C: float) -> float:
    """½ |w|² + C Σ ξ, which is never below the dual, and meets it at the answer.

    A hard margin allows no slack: w is scaled until there is none, if the sides are right at all.
    """
    if np.isfinite(C):
        return float(squared_norm / 2 + C * slacks(y, decisions).sum())
    closest = float(np.min(y * decisions))
    return squared_norm / 2 / closest / closest if closest > 0 else np.inf


def half_width(squared_norm: float) -> float:
    """1 / |w|: from the boundary to either edge of the margin."""
    return squared_norm**-0.5 if squared_norm > 0 else np.inf


def line_through(p: Floats, q: Floats) -> tuple[Floats, float]:
    """w and b of the line w·x + b = 0 through two points in the plane."""
    w = np.array([p[1] - q[1], q[0] - p[0]])
    return w, float(-w @ p)


def line_margins(X: Floats, y: Floats, w: Floats, b: float) -> Floats:
    """y (w·x + b) / |w|: each row's distance from any line, negative on the wrong side."""
    if not np.any(w):
        raise ValueError("A line needs at least one weight that is not zero.")
    return y * (X @ w + b) / np.linalg.norm(w)


class Dual:
    """One two-class problem, and how far its solution has come."""

    def __init__(self, X: Floats, y: Floats, kernel: Kernel, C: float) -> None:
        columns = np.asfortranarray(X)
        self.X, self.y, self.kernel, self.hard = X, y, kernel, not np.isfinite(C)
        self.low, self.high = np.where(y > 0, 0.0, -C), np.where(y > 0, C, 0.0)
        self.betas, self.residuals = np.zeros(len(y)), y.copy()
        self.mark_bounds()
        self.n_iter, self.leapt = 0, False
        self.stop: str | None = None

        diagonal = kernel.diagonal(X)
        least = 1e-14 * max(diagonal.max(), 1e-100)  # Twins have no curvature to divide by.
        cached = lru_cache(maxsize=max(2, CACHED_CELLS // (2 * len(y))))
        at_once = len(y) if len(y) <= FEW_ROWS else 1
        block = lru_cache(maxsize=1)(lambda b: kernel(X[b * at_once : (b + 1) * at_once], columns))
        self.K = K = cached(lambda i: block(i // at_once)[i % at_once])
        self.curvature = cached(lambda i: np.maximum(curvatures(K(i), diagonal, i), least))

    def solve(self, tol: float, max_iter: int) -> Iterator[tuple[int, int, float, float] | None]:
        """Yield None at the start, then (i, j, gap, curvature) after each pair has moved."""
        move = None
        while True:
            rising = self.residuals + self.cannot_rise
            i = int(rising.argmax())
            gaps = rising[i] - (self.residuals + self.cannot_fall)
            self.violation = float(gaps[gaps.argmax()])
            if self.violation < tol:
                self.stop = "converged"
            elif self.hard and self.n_iter and self.no_margin_left():
                self.stop = "not_separable"
            elif self.n_iter == max_iter:
                self.stop = "max_iter"
            yield move
            if self.stop:
                return
            curvature = self.curvature(i)
            j = best_partner(gaps, curvature)
            move = i, j, float(gaps[j]), float(curvature[j])
            self.move_pair(*move)
            self.n_iter += 1
            self.leapt = self.n_iter % LEAP_EVERY == 0 and self.leap()

    def move_pair(self, i: int, j: int, gap: float, curvature: float) -> None:
        """Raise β at i and lower it at j by the same amount, and bring the residuals up to date."""
        betas, high, low = self.betas, self.high.item(i), self.low.item(j)
        to_rise, to_fall = high - betas.item(i), betas.item(j) - low
        step = pair_step(gap, curvature, to_rise, to_fall)
        full, empty = step >= to_rise * (1 - 1e-12), step >= to_fall * (1 - 1e-12)
        betas[i] = high if full else betas[i] + step
        betas[j] = low if empty else betas[j] - step
        self.cannot_rise[i], self.cannot_fall[i] = -np.inf if full else 0, 0
        self.cannot_rise[j], self.cannot_fall[j] = 0, np.inf if empty else 0
        self.residuals -= step * (self.K(i) - self.K(j))

    def leap(self) -> bool:
        """Move all the free rows at once, if they are few enough, and say whether they moved.

        With a large C or badly scaled features, pairs alone zigzag for millions of steps.
        """
        rows = np.flatnonzero(self.free())
        if not 2 < len(rows) <= MOST_LEAPING:
            return False
        K = np.array([self.K(i) for i in rows.tolist()])
        before = self.betas[rows]
        self.betas[rows] = best_together(
            K[:, rows], self.residuals[rows], before, self.low[rows], self.high[rows]
        )
        self.residuals -= (self.betas[rows] - before) @ K
        self.mark_bounds()
        return True

    def free(self) -> Bools:
        """The rows with 0 < α < C."""
        return (self.low < self.betas) & (self.betas < self.high)

    def mark_bounds(self) -> None:
        """Added to the residuals, these rule out the rows whose β is at a bound."""
        self.cannot_rise = np.where(self.betas < self.high, 0, -np.inf)
        self.cannot_fall = np.where(self.betas > self.low, 0, np.inf)

    def no_margin_left(self) -> bool:
        """No hard margin has a half-width above |w| / Σα, whatever the αs are."""
        thinnest = THINNEST * np.sqrt(self.curvature(0).max())
        return bool(np.sqrt(self.squared_norm()) <= thinnest * (self.betas @ self.y))

    def squared_norm(self) -> float:
        """|w|² = Σ Σ β β K, or 0 if that is lost in the rounding of the residuals."""
        squared = float(self.betas @ (self.y - self.residuals))
        return squared if squared > 1e-15 * (self.betas @ self.y) else 0.0

    def bias(self) -> float:
        """Free rows lie on the margin and fix b. Without any, take the middle of its range."""
        if (free := self.free()).any():
            return float(self.residuals[free].mean())
        lowest = np.max(self.residuals + self.cannot_rise)
        return float(lowest + np.min(self.residuals + self.cannot_fall)) / 2
