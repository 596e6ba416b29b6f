"""A Gaussian mixture, fitted by expectation-maximisation: share the points out, then refit.

k, d              the number of components, and of features
weights           π: each component's share of the points
means             μ: a row for each component
covariances       Σ: k matrices ("full"), one for all ("tied"), k rows of variances ("diag"),
                  or k variances ("spherical")
responsibilities  r: a row for each point, with its chance of having come from each component
log-likelihood    the mean of log p(x) over the points. p(x) is a density, and can exceed 1
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Bools, Clusterer, Floats, Ints, Step
from algorithms.inputs import as_matrix, require_number, require_one_of, require_whole
from algorithms.kmeans import KMeans, assign_points
from algorithms.log_loss import log_sum_exp, softmax
from algorithms.stopping import Solver

COVARIANCE_TYPES = ["full", "tied", "diag", "spherical"]


@dataclass(frozen=True, eq=False)
class Mixture(Step):
    """The parameters. A run begins with one of these, and every later step extends it."""

    weights: Floats
    means: Floats
    covariances: Floats
    covariance_type: str

    @property
    def parameters(self) -> tuple[Floats, Floats, Floats, str]:
        return self.weights, self.means, self.covariances, self.covariance_type

    @property
    def matrices(self) -> Floats:
        """A d × d covariance matrix for each component, whatever the type."""
        k, d = self.means.shape
        if self.covariance_type in ("full", "tied"):
            return np.broadcast_to(self.covariances, (k, d, d))
        return self.covariances.reshape(k, -1, 1) * np.eye(d)


@dataclass(frozen=True, eq=False)
class Expect(Mixture):
    """The points were shared among the components. The last step is one of these."""

    responsibilities: Floats
    log_likelihood: float
    n_iter: int
    stop: str | None  # "converged", "max_iter" or "collapsed" on the last step


@dataclass(frozen=True, eq=False)
class Maximise(Mixture):
    """The components were refitted to these responsibilities."""

    responsibilities: Floats
    log_likelihood: float
    n_iter: int
    floored: Bools  # The components that owe half their variance in some direction to the floor.


def log_gaussian(X: Floats, mean: Floats, matrix: Floats) -> Floats:
    """log N(x | μ, Σ) = -½ ((x - μ)ᵀ Σ⁻¹ (x - μ) + log |Σ| + d log 2π)"""
    root = np.linalg.cholesky(matrix)
    standardised = np.linalg.inv(root) @ (X - mean).T
    log_determinant = 2 * np.log(root.diagonal()).sum()
    return -(np.sum(standardised**2, axis=0) + log_determinant + len(mean) * np.log(2 * np.pi)) / 2


def log_joint(X: Floats, mixture: Mixture) -> Floats:
    """log (π N(x | μ, Σ)), for each point and component. Densities themselves would underflow."""
    parts = zip(mixture.means, mixture.matrices, strict=True)
    return np.log(mixture.weights) + np.array([log_gaussian(X, *part) for part in parts]).T


def expect(X: Floats, mixture: Mixture) -> tuple[Floats, float]:
    """The E step: r = π N / Σ π N, and the log-likelihood, which is the mean of log Σ π N."""
    joint = log_joint(X, mixture)
    return softmax(joint), float(log_sum_exp(joint).mean())


def maximise(X: Floats, r: Floats, covariance_type: str, floor: float) -> Mixture:
    """The M step: each component's share, mean and covariance, with the points weighted by r."""
    r = r + 1e-300  # A component that no point wants starts again from all of them.
    sizes = r.sum(axis=0)
    shares = (r / sizes).T
    weights, means = sizes / len(X), shares @ X
    matrices = np.array([scatter(X - m, s) for m, s in zip(means, shares, strict=True)])
    floored = matrices + floor * np.eye(X.shape[1])
    return Mixture(weights, means, restrict(floored, weights, covariance_type), covariance_type)


def scatter(offsets: Floats, shares: Floats) -> Floats:
    """Σ share × (x - μ)(x - μ)ᵀ"""
    return (offsets.T * shares) @ offsets


def restrict(matrices: Floats, weights: Floats, covariance_type: str) -> Floats:
    """The best covariances of a type: pool the matrices, keep their diagonals, or average those."""
    if covariance_type == "full":
        return matrices
    if covariance_type == "tied":
        return np.average(matrices, axis=0, weights=weights)
    variances = matrices.diagonal(axis1=1, axis2=2).copy()
    return variances if covariance_type == "diag" else variances.mean(axis=1)


def count_parameters(k: int, d: int, covariance_type: str) -> int:
    """The numbers that are free to vary: weights (which add up to 1), means and covariances."""
    triangle = d * (d + 1) // 2
    spreads = {"full": k * triangle, "tied": triangle, "diag": k * d, "spherical": k}
    return k - 1 + k * d + spreads[covariance_type]


def information_criterion(log_likelihood: float, parameters: int, n: int) -> float:
    """BIC = -2 Σ log p(x) + parameters × log n. Lower is better."""
    return float(-2 * n * log_likelihood + parameters * np.log(n))


def has_collapsed(mixture: Mixture) -> bool:
    """Whether some component is so thin that only rounding error is left of its width."""
    try:
        widths = np.linalg.cholesky(mixture.matrices).diagonal(axis1=1, axis2=2)
    except np.linalg.LinAlgError:
        return True
    return bool(np.any(widths < np.maximum(1e-15 * np.abs(mixture.means), 1e-50)))


@dataclass(eq=False)
class GaussianMixture(Solver, Clusterer):
    """Starts from k-means unless given `means_init`. `reg_covar` is added to every variance."""

    n_components: int = 1
    _: KW_ONLY
    covariance_type: str = "full"
    tol: float = 1e-3
    reg_covar: float = 1e-6
    max_iter: int = 100
    weights_init: ArrayLike | None = None
    means_init: ArrayLike | None = None
    precisions_init: ArrayLike | None = None
    random_state: int | None = None

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Mixture]:
        X = self._training_rows(X)
        self._check_settings(len(X))
        mixture = self._start(X)
        yield mixture
        r, likelihood = expect(X, mixture)
        gain, n_iter, stop = np.inf, 0, ""
        while not stop:
            yield Expect(*mixture.parameters, r, likelihood, n_iter, stop=None)
            refitted = maximise(X, r, self.covariance_type, self.reg_covar)
            if has_collapsed(refitted):
                stop = "collapsed"
                break
            mixture, n_iter = refitted, n_iter + 1
            next_r, reached = expect(X, mixture)
            floored = np.linalg.eigvalsh(mixture.matrices)[:, 0] <= 2 * self.reg_covar
            yield Maximise(*mixture.parameters, r, reached, n_iter, floored)
            if abs(gain) < self.tol:
                stop = "converged"
            elif n_iter == self.max_iter:
                stop = "max_iter"
            r, gain, likelihood = next_r, reached - likelihood, reached

        self._mixture, self.labels_ = mixture, r.argmax(axis=1)
        self.weights_, self.means_ = mixture.weights, mixture.means
        self.covariances_ = mixture.covariances
        self.n_iter_, self.stop_, self.converged_ = n_iter, stop, stop == "converged"
        yield Expect(*mixture.parameters, r, likelihood, n_iter, stop)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return expect(self._new_rows(X), self._mixture)[0]

    def predict(self, X: ArrayLike) -> Ints:
        return self.predict_proba(X).argmax(axis=1)

    def score_samples(self, X: ArrayLike) -> Floats:
        """log p(x) for each row."""
        return log_sum_exp(log_joint(self._new_rows(X), self._mixture))

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        scores, (k, d) = self.score_samples(X), self.means_.shape
        parameters = count_parameters(k, d, self._mixture.covariance_type)
        return information_criterion(scores.mean(), parameters, len(scores))

    def _start(self, X: Floats) -> Mixture:
        k, d, kind = self.n_components, X.shape[1], self.covariance_type
        if self.means_init is None:
            labels = KMeans(k, random_state=self.random_state).fit_predict(X)
            guess = maximise(X, np.eye(k)[labels], kind, self.reg_covar)
            weights, means, covariances = guess.weights, guess.means, guess.covariances
        else:
            weights, means = np.full(k, 1 / k), given("means_init", self.means_init, (k, d))
            pooled = scatter(X - means[assign_points(X, means)], np.full(len(X), 1 / len(X)))
            matrices = np.tile(pooled + self.reg_covar * np.eye(d), (k, 1, 1))
            covariances = restrict(matrices, weights, kind)
        if self.weights_init is not None:
            weights = given("weights_init", self.weights_init, (k,))
            if weights.min() <= 0 or not np.isclose(weights.sum(), 1):
                raise ValueError("weights_init must be positive numbers that add up to 1.")
        if self.precisions_init is not None:
            precisions = given("precisions_init", self.precisions_init, covariances.shape)
            inverse = Mixture(weights, np.zeros((k, d)), precisions, kind)
            if has_collapsed(inverse) or not np.allclose(inverse.matrices, inverse.matrices.mT):
                raise ValueError("precisions_init must be symmetric and positive definite.")
            covariances = restrict(np.linalg.inv(inverse.matrices).astype(float), weights, kind)
        start = Mixture(weights, means, covariances, kind)
        if has_collapsed(start):
            raise ValueError("A component starts with no width: raise reg_covar or scale X.")
        return start

    def _check_settings(self, n: int) -> None:
        require_whole("n_components", self.n_components)
        require_one_of("covariance_type", self.covariance_type, COVARIANCE_TYPES)
        require_number("tol", self.tol, 0)
        require_number("reg_covar", self.reg_covar, 0, 1e100)
        require_whole("max_iter", self.max_iter)
        if n < self.n_components:
            raise ValueError(f"{self.n_components} components need as many rows, and X has {n}.")


def given(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """A starting value, as a new array of the shape that it must have."""
    if np.shape(values) != shape:
        raise ValueError(f"{name} must have shape {shape}, not {np.shape(values)}.")
    return as_matrix(np.reshape(values, (1, -1))).reshape(shape)
