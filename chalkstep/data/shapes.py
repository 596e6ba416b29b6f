"""Made-up data. Each function takes a size, a noise level and a generator, and gives (X, y)."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from algorithms.base import Floats

Shape = tuple[Floats, NDArray[Any]]
_CORNERS = np.array([[-1.5, -0.8], [0.0, 1.1], [1.5, -0.6]])


def moons(n: int, noise: float, rng: Generator) -> Shape:
    y = np.arange(n) % 2
    arcs = _on_circle(rng.uniform(0, np.pi, n)) - [0.5, 0.25]
    return 1.5 * (arcs * (1 - 2 * y)[:, None] + rng.normal(0, noise, (n, 2))), y


def circles(n: int, noise: float, rng: Generator) -> Shape:
    y = np.arange(n) % 2
    rings = _on_circle(rng.uniform(0, 2 * np.pi, n)) * (2 - 1.25 * y)[:, None]
    return rings + rng.normal(0, noise * 0.7, (n, 2)), y


def blobs(n: int, noise: float, rng: Generator) -> Shape:
    y = np.arange(n) % 3
    return _CORNERS[y] + rng.normal(0, 0.15 + 1.6 * noise, (n, 2)), y


def two_blobs(n: int, noise: float, rng: Generator) -> Shape:
    y = np.arange(n) % 2
    return np.outer(2 * y - 1, [1.1, 0.7]) + rng.normal(0, 0.2 + 2.5 * noise, (n, 2)), y


def xor(n: int, noise: float, rng: Generator) -> Shape:
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[np.arange(n) % 4]
    return signs * rng.uniform(0.1, 2, (n, 2)) + rng.normal(0, noise, (n, 2)), np.arange(n) % 2


def spirals(n: int, noise: float, rng: Generator) -> Shape:
    y, along = np.arange(n) % 2, np.sqrt(rng.uniform(0.01, 1, n))
    arms = 2.5 * along[:, None] * _on_circle(3 * np.pi * along + np.pi * y)
    return arms + rng.normal(0, noise * 0.5, (n, 2)), y


def stretched(n: int, noise: float, rng: Generator) -> Shape:
    y = np.arange(n) % 3
    along, across = rng.normal(0, 1.2, n), 1.1 * (y - 1) + rng.normal(0, 0.04 + 0.6 * noise, n)
    return np.outer(along, [0.87, 0.5]) + np.outer(across, [-0.5, 0.87]), y


def uneven(n: int, noise: float, rng: Generator) -> Shape:
    y = np.array([0, 1, 2, 0, 0, 0, 0, 0, 0, 0])[np.arange(n) % 10]
    centres, spread = np.array([[-0.9, 0], [2, 0.6], [2, -0.6]]), np.array([0.85, 0.14, 0.14])
    return centres[y] + rng.normal(size=(n, 2)) * (spread[y] * (0.6 + 2 * noise))[:, None], y


def uniform(n: int, noise: float, rng: Generator) -> Shape:
    return rng.uniform(-2, 2, (n, 2)), np.arange(n) % 2


def wave(n: int, noise: float, rng: Generator) -> Shape:
    X = rng.uniform(0, 10, (n, 1))
    return X, 3 + 2 * np.sin(X[:, 0]) + 0.3 * X[:, 0] + rng.normal(0, 2.5 * noise, n)


def hills(n: int, noise: float, rng: Generator) -> Shape:
    X = rng.uniform(-3, 3, (n, 2))
    return X, 5 + 3 * np.sin(X[:, 0]) * np.cos(0.8 * X[:, 1]) + rng.normal(0, 2.5 * noise, n)


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
