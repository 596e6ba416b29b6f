"""The support vector classifier: the widest margin, with a penalty C for each unit of slack.

The symbols and the solver are in smo.py. With more than two classes, there is one machine for
each pair of classes, and they vote.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Floats, Ints, Step
from algorithms.binary_models import several_classes
from algorithms.inputs import require_number, require_one_of, require_whole
from algorithms.kernels import Kernel, scale_gamma
from algorithms.one_vs_one import class_pairs, count_votes, votes_with_confidence
from algorithms.polynomial import require_degree
from algorithms.smo import Dual, dual_objective, primal_objective
from algorithms.stopping import Solver


@dataclass(frozen=True, eq=False)
class Optimise(Step):
    """One machine after `n_iter` pairs have moved. Its arrays have an entry for each of `rows`."""

    sides: tuple[int, int]  # The places in `classes_` of the classes with y = -1 and y = +1.
    rows: Ints
    y: Floats
    pair: tuple[int, int] | None  # β rose at the first and fell at the second; None at the start.
    residual_gap: float  # With `curvature`, what `pair_step` was given.
    curvature: float
    leapt: bool  # Whether all the free αs then moved together, as they may every 100 pairs.
    alphas: Floats
    bias: float
    decisions: Floats
    squared_norm: float
    primal: float
    dual: float
    violation: float  # The largest residual gap that is left. Below `tol`, the machine is solved.
    n_iter: int
    stop: str | None  # "converged", "max_iter" or "not_separable" on this machine's last step

    @property
    def gap(self) -> float:
        """The duality gap."""
        return max(0.0, self.primal - self.dual)


@dataclass(frozen=True, eq=False)
class Solved(Step):
    """The fitted model. `stop` is "converged" only if every machine converged."""

    support: Ints
    dual_coef: Floats
    intercept: Floats
    n_iter: Ints
    stop: str


@dataclass(eq=False)
class SVC(Solver, Classifier):
    """`kernel` is "linear", "poly" or "rbf". C = np.inf asks for a hard margin."""

    _: KW_ONLY
    C: float = 1.0
    kernel: str = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-4
    max_iter: int = 200_000

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        return self._run(X, y, watched=True)

    def solve(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """The same run as `steps`, without stopping to describe each pair."""
        next(self._run(X, y, watched=False))
        return self

    def sweep(self, X: ArrayLike, y: ArrayLike, name: str, values: Sequence[Any]) -> Iterator[Self]:
        """A solved copy for each value of one setting.

        Starting from the last one's αs would be quicker, but can end at other support vectors.
        """
        for value in values:
            yield replace(self, **{name: value}).solve(X, y)

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if self.solve(X, y).stop_ == "not_separable":
            raise ValueError(
                "No boundary of this kernel separates the classes by a measurable margin: "
                "give C a finite value."
            )
        self._warn_of_trouble()
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for two classes. For more, each class's votes, nudged by its confidence."""
        scores = self.pair_scores(X)
        k = len(self.classes_)
        return scores[:, 0] if k == 2 else votes_with_confidence(scores, k)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with most votes. A tie goes to the earlier class."""
        votes = count_votes(self.pair_scores(X), len(self.classes_))
        return self.classes_[votes.argmax(axis=1)]

    def pair_scores(self, X: ArrayLike) -> Floats:
        """f(x) of each machine, positive for the later class of its pair."""
        rows, vectors = self._new_rows(X) - self._origin, self.support_vectors_ - self._origin
        return self.kernel_.weighted_sum(rows, vectors, self._betas.T) + self._biases

    @property
    def coef_(self) -> Floats:
        """w = Σ β x, for each machine."""
        if self.kernel_.name != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._sign * self._betas @ (self.support_vectors_ - self._origin)

    def _run(self, X: ArrayLike, y: ArrayLike | None, *, watched: bool) -> Iterator[Step]:
        X = self._training_rows(X)
        self.classes_, codes = several_classes(y, len(X))
        self._choose_kernel(X)
        moved, pairs = X - self._origin, class_pairs(len(self.classes_))
        betas, biases, ends = np.zeros((len(pairs), len(X))), np.zeros(len(pairs)), []
        for machine, sides in enumerate(pairs):
            rows = np.flatnonzero((codes == sides[0]) | (codes == sides[1]))
            points = moved[rows]
            dual = Dual(points, np.where(codes[rows] == sides[1], 1.0, -1.0), self.kernel_, self.C)
            for move in dual.solve(self.tol, self.max_iter):
                if watched:
                    yield self._describe(dual, move, sides, rows, points)
            betas[machine, rows], biases[machine] = dual.betas, dual.bias()
            ends.append((dual.n_iter, dual.stop, dual.squared_norm()))

        self._keep(X, codes, betas, biases)
        counts, stops, squared_norms = zip(*ends, strict=True)
        self.n_iter_, self.squared_norms_ = np.array(counts), np.array(squared_norms)
        self.stop_ = next(s for s in ("not_separable", "max_iter", "converged") if s in stops)
        yield Solved(self.support_, self.dual_coef_, self.intercept_, self.n_iter_, self.stop_)

    def _describe(
        self,
        dual: Dual,
        move: tuple[int, int, float, float] | None,
        sides: tuple[int, int],
        rows: Ints,
        points: Floats,
    ) -> Optimise:
        alphas, bias, squared_norm = np.abs(dual.betas), dual.bias(), dual.squared_norm()
        decisions = dual.y - dual.residuals + bias
        return Optimise(
            sides=sides,
            rows=rows,
            y=dual.y,
            pair=move[:2] if move else None,
            residual_gap=move[2] if move else 0.0,
            curvature=move[3] if move else 0.0,
            leapt=dual.leapt,
            alphas=alphas,
            bias=bias - float(dual.betas @ points @ self._origin),
            decisions=decisions,
            squared_norm=squared_norm,
            primal=primal_objective(dual.y, decisions, squared_norm, self.C),
            dual=dual_objective(alphas, squared_norm),
            violation=max(0.0, dual.violation),
            n_iter=dual.n_iter,
            stop=dual.stop,
        )

    def _keep(self, X: Floats, codes: Ints, betas: Floats, biases: Floats) -> None:
        """Keep only the support vectors, laid out and signed as scikit-learn has them."""
        k = len(self.classes_)
        support = np.flatnonzero(betas.any(axis=0))
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.support_vectors_, owner = X[self.support_], codes[self.support_]
        self.n_support_ = np.bincount(owner, minlength=k)
        self._betas, self._biases, self._sign = betas[:, self.support_], biases, 1 if k == 2 else -1
        self.intercept_ = self._sign * (biases - betas @ (X - self._origin) @ self._origin)
        self.dual_coef_ = np.zeros((k - 1, len(support)))
        for (a, b), signed in zip(class_pairs(k), self._sign * self._betas, strict=True):
            self.dual_coef_[b - 1, owner == a] = signed[owner == a]
            self.dual_coef_[a, owner == b] = signed[owner == b]

    def _choose_kernel(self, X: Floats) -> None:
        require_number("C", self.C, 1e-12)
        require_one_of("kernel", self.kernel, ["linear", "poly", "rbf"])
        require_degree(self.degree)
        require_number("coef0", self.coef0, 0, 1e12)
        require_number("tol", self.tol, 1e-12, 1)
        require_whole("max_iter", self.max_iter)
        if isinstance(self.gamma, str):
            require_one_of("gamma", self.gamma, ["scale", "auto"])
            gamma = scale_gamma(X) if self.gamma == "scale" else 1 / X.shape[1]
        else:
            require_number("gamma", self.gamma, 0, 1e12)
            gamma = float(self.gamma)
        self.kernel_ = Kernel(self.kernel, gamma, self.degree, self.coef0)
        # A line is the same line wherever the origin is. From the middle, no digits are lost.
        self._origin = X.mean(axis=0) if self.kernel == "linear" else np.zeros(X.shape[1])
        with np.errstate(over="ignore"):
            if self.kernel_.diagonal(X - self._origin).max() > 1e100:
                raise ValueError("The kernel's values are too large to work with: scale X first.")
