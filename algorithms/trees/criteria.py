"""What a tree predicts and what its splits lower, in terms of sums that a search can accumulate.

sums   a few totals that describe a node, along the first axis: for classes, each one's weight
parts  what each entry adds to the sums that a search needs
cost   weight × impurity, give or take a term that no split can change
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from algorithms.trees.impurity import entropy, gini, quotient, shares, variance, weighted_impurity
from algorithms.trees.routing import Level

IMPURITIES = {"gini": gini, "entropy": entropy}
ROUNDING = 1e-13  # Values this close to their mean, relative to its size, count as equal.


class Summary(NamedTuple):
    sums: Floats
    impurity: Floats
    parts: Floats


class Criterion(ABC):
    @abstractmethod
    def summarise(self, level: Level) -> Summary: ...

    @abstractmethod
    def value(self, sums: Floats) -> Floats:
        """What a leaf with these sums predicts."""

    @abstractmethod
    def cost(self, sums: Floats) -> Floats: ...

    @abstractmethod
    def impurity(self, sums: Floats) -> Floats:
        """From sums of `full_parts`."""

    def full_parts(self, level: Level) -> Floats:
        """`parts`, and anything more that impurity needs but the search can do without."""
        return self.summarise(level).parts

    def plain_sums(self, sums: Floats, of_node: Floats) -> Floats:
        """Sums of `full_parts` from within one node, in the terms of that node's own sums."""
        return sums

    def weight(self, sums: Floats) -> Floats:
        return sums[0]

    def gain(self, saving: Floats, weight: Floats | float) -> Floats:
        """The fall in impurity, given the fall in cost and the weight of the node."""
        return saving / weight

    def after(self, sizes: Floats, impurities: Floats) -> Floats:
        """The branches' impurities as one number, to set against their parent's."""
        return weighted_impurity(sizes, impurities)

    def orderings(self, sums: Floats) -> Floats:
        """Keys to sort categories by, so that a good subset is a run from one end."""
        return quotient(sums[1:2], sums[0])


@dataclass(frozen=True, eq=False)
class Classes(Criterion):
    """Sums are the weights of the classes, and a leaf predicts their shares."""

    y: Ints
    labels: tuple[object, ...]
    measure: Callable[[ArrayLike], Floats]

    def summarise(self, level: Level) -> Summary:
        y, k = self.y[level.rows], len(self.labels)
        counts = np.bincount(y * level.n_nodes + level.nodes, level.weights, k * level.n_nodes)
        sums = counts.reshape(k, -1).astype(float)
        return Summary(sums, self.measure(sums), (y == np.arange(k)[:, None]) * level.weights)

    def value(self, sums: Floats) -> Floats:
        return shares(sums)

    def cost(self, sums: Floats) -> Floats:
        return self.weight(sums) * self.measure(sums)

    def impurity(self, sums: Floats) -> Floats:
        return self.measure(sums)

    def weight(self, sums: Floats) -> Floats:
        return sums.sum(axis=0)

    def orderings(self, sums: Floats) -> Floats:
        """The share of each class, or of the ten largest."""
        return shares(sums)[np.argsort(-sums.sum(axis=1), kind="stable")[:10]]


@dataclass(frozen=True, eq=False)
class Variance(Criterion):
    """Sums are (Σw, Σwy), and a leaf predicts the mean.

    Parts measure y from its node's mean, so that a large offset costs no precision.
    """

    y: Floats

    def summarise(self, level: Level) -> Summary:
        y, w = self.y[level.rows], level.weights
        weight, total = level.total(w), level.total(w * y)
        mean = total / weight
        deviation = y - mean[level.nodes]
        parts = np.array([w, w * deviation])
        spread = level.total(parts[1] * deviation) / weight
        spread[spread <= (ROUNDING * mean) ** 2] = 0
        return Summary(np.array([weight, total]), spread, parts)

    def value(self, sums: Floats) -> Floats:
        return sums[1] / sums[0]

    def cost(self, sums: Floats) -> Floats:
        """Σwy² - (Σwy)² / Σw, without the first term, which is the same for every split."""
        return quotient(-(sums[1] ** 2), sums[0])

    def impurity(self, sums: Floats) -> Floats:
        return variance(*sums)

    def full_parts(self, level: Level) -> Floats:
        w, deviations = self.summarise(level).parts
        return np.array([w, deviations, deviations**2 / w])

    def plain_sums(self, sums: Floats, of_node: Floats) -> Floats:
        return np.array([sums[0], sums[1] + sums[0] * of_node[1] / of_node[0]])
