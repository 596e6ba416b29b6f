"""Kernels, and the feature maps that they stand for: K(x, z) = φ(x)·φ(z).

Each kernel gives a table, with a row for each of A and a column for each of B.
Each map φ gives the rows of X in a space with more dimensions.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, factorial, prod

import numpy as np

from algorithms.base import Floats
from algorithms.distances import blocks, squared_euclidean
from algorithms.polynomial import polynomial_features, polynomial_terms


def linear_kernel(A: Floats, B: Floats) -> Floats:
    """x·z"""
    return A @ B.T


def polynomial_kernel(A: Floats, B: Floats, degree: int, gamma: float, coef0: float) -> Floats:
    """(γ x·z + c)^d"""
    return (gamma * linear_kernel(A, B) + coef0) ** degree


def rbf_kernel(A: Floats, B: Floats, gamma: float) -> Floats:
    """exp(-γ |x - z|²): 1 at the point itself, fading to 0 with distance."""
    return np.exp(-gamma * squared_euclidean(A, B))


def scale_gamma(X: Floats) -> float:
    """γ = 1 / (features × the variance of all the cells), which suits the spread of the data."""
    spread = X.shape[1] * float(X.var())
    return 1 / spread if spread > 1e-200 else 1.0


def add_squared_radius(X: Floats) -> Floats:
    """(x₁, x₂) → (x₁, x₂, x₁² + x₂²): the outer ring rises above the inner one."""
    return np.column_stack([X, sum(x**2 for x in X.T)])


def add_squared_product(X: Floats) -> Floats:
    """(x₁, x₂) → (x₁, x₂, x₁² x₂²): both rings stay on the floor where they cross an axis."""
    return np.column_stack([X, np.prod(X**2, axis=1)])


def polynomial_map(X: Floats, degree: int, gamma: float = 1.0, coef0: float = 1.0) -> Floats:
    """The φ of the polynomial kernel. For (x·z + 1)² it is 1, √2x₁, √2x₂, x₁², √2x₁x₂, x₂²."""
    weights = [
        comb(degree, len(term))
        * orderings(term)
        * gamma ** len(term)
        * coef0 ** (degree - len(term))
        for term in [(), *polynomial_terms(X.shape[1], degree)]
    ]
    return weighted_terms(X, degree, weights)


def rbf_map(X: Floats, gamma: float, degree: int) -> Floats:
    """The φ of the RBF kernel never ends. These are its terms up to this degree.

    K = exp(-γ|x|²) exp(-γ|z|²) exp(2γ x·z), and the last factor is Σ (2γ x·z)^k / k!.
    """
    weights = [
        (2 * gamma) ** len(term) * orderings(term) / factorial(len(term))
        for term in [(), *polynomial_terms(X.shape[1], degree)]
    ]
    return np.exp(-gamma * np.sum(X**2, axis=1))[:, None] * weighted_terms(X, degree, weights)


def weighted_terms(X: Floats, degree: int, weights: Sequence[float]) -> Floats:
    """1 and every product of the columns, each times the square root of its weight."""
    products = np.column_stack([np.ones(len(X)), polynomial_features(X, degree)])
    return products * np.sqrt(np.array(weights, float))


def orderings(term: tuple[int, ...]) -> int:
    """How often a product turns up when (x·z)^d is multiplied out."""
    return factorial(len(term)) // prod(map(factorial, Counter(term).values()))


@dataclass(frozen=True)
class Kernel:
    """One of the kernels, "linear", "poly" or "rbf", with its settings."""

    name: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, A: Floats, B: Floats) -> Floats:
        if self.name == "rbf":
            return rbf_kernel(A, B, self.gamma)
        if self.name == "poly":
            return polynomial_kernel(A, B, self.degree, self.gamma, self.coef0)
        return linear_kernel(A, B)

    def weighted_sum_on_grid(
        self, x: Floats, y: Floats, vectors: Floats, weights: Floats
    ) -> Floats:
        """`weighted_sum` with a row for each of y and a column for each of x, but far sooner."""
        if self.name == "rbf":  # A bump in the plane is a bump along x times a bump along y.
            across, up = self(x[:, None], vectors[:, :1]), self(y[:, None], vectors[:, 1:])
            return (up * weights) @ across.T
        if self.name == "linear":
            w = weights @ vectors
            return np.add.outer(w[1] * y, w[0] * x)
        degree, gamma, coef0 = self.degree, self.gamma, self.coef0
        # Each term of φ is a power of x times a power of y.
        w = weights @ polynomial_map(vectors, degree, gamma, coef0)
        across = weighted_terms(np.column_stack([x, np.ones(len(x))]), degree, [1] * len(w))
        up = polynomial_map(np.column_stack([np.ones(len(y)), y]), degree, gamma, coef0)
        return (up * w) @ across.T

    def diagonal(self, X: Floats) -> Floats:
        """K(x, x) for each row."""
        if self.name == "rbf":
            return np.ones(len(X))
        squared = np.sum(X**2, axis=1)
        return (
            (self.gamma * squared + self.coef0) ** self.degree if self.name == "poly" else squared
        )

    def weighted_sum(self, X: Floats, vectors: Floats, weights: Floats) -> Floats:
        """Σ weight × K(x, vector) for each row x of X."""
        parts = blocks(len(X), max(1, len(vectors)))
        return np.concatenate([self(X[part], vectors) @ weights for part in parts])
