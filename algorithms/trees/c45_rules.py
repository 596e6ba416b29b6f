"""What C4.5 asks of a split, as Weka's J48 runs it, down to its tolerances.

known  the rows whose value of the feature is not missing
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.features import Features
from algorithms.trees.impurity import gain_ratio
from algorithms.trees.routing import Level
from algorithms.trees.rules import Bids, Reason, Rules

SMALL = 1e-6  # J48 takes numbers this close to be equal.


def cut_penalty(n_cuts: Floats, weight: Floats) -> Floats:
    """The price of picking the best of many thresholds: log₂(cuts tried) / rows."""
    return np.log2(np.maximum(n_cuts, 1)) / weight


def net_gain(bids: Bids, weight: Floats) -> Floats:
    """Gain less the penalty. A threshold that cannot pay its price is out of the running."""
    net = bids.gain - cut_penalty(bids.n_cuts, weight)
    return np.where((bids.n_cuts > 0) & (net < SMALL), -np.inf, net)


def in_average(net: Floats, data: Features) -> Bools:
    """A feature with 0.3 categories a row or more is not averaged, unless all are so."""
    few = np.array([len(names) < 0.3 * data.n_rows - SMALL for names in data.categories])
    return (net > -np.inf) & (few | ~few.any())[:, None]


def average_gain(bids: Bids, data: Features, weight: Floats) -> Floats:
    """The bar that a feature must reach; infinite if there is nothing to average."""
    net = net_gain(bids, weight)
    counted = in_average(net, data)
    average = net.sum(axis=0, where=counted) / np.maximum(counted.sum(axis=0), 1)
    return np.where(counted.any(axis=0), average, np.inf)


def eligible_gain_ratio(bids: Bids, data: Features, weight: Floats) -> Floats:
    """The gain ratio of each feature that has at least average gain, and -inf for the rest."""
    net = net_gain(bids, weight)
    ratio = gain_ratio(net, bids.split_information)
    eligible = (net >= average_gain(bids, data, weight) - 1e-3) & (ratio > SMALL)
    return np.where(eligible, ratio, -np.inf)


@dataclass(frozen=True)
class C45Rules(Rules):
    min_weight: float = 2.0
    multiway: bool = True
    uses_ratio: bool = True

    shares_missing: ClassVar[bool] = True
    min_gap: ClassVar[float] = 1e-5

    def stop_early(self, depth: int, n_rows: Ints, sums: Floats, impurity: Floats) -> Ints:
        weight = sums.sum(axis=0)
        stop = super().stop_early(depth, n_rows, sums, impurity)
        stop[weight < 2 * self.min_weight - SMALL] = Reason.FEW_ROWS
        stop[weight - sums.max(axis=0) < SMALL] = Reason.PURE
        stop[n_rows == 0] = Reason.EMPTY
        return stop

    def slack(self, level: Level, impurity: Floats, parts: Floats) -> Floats:
        return np.full(len(impurity), SMALL)

    def least_weight(self, known: Floats) -> Floats:
        """A tenth of the known rows per class, but no less than the minimum and no more than 25."""
        tenth = 0.1 * known.mean(axis=0)
        return np.where(tenth <= self.min_weight, self.min_weight, np.minimum(tenth, 25))

    def allows_branches(self, n_rows: Ints, sizes: Floats) -> bool:
        """Two branches must reach the minimum. The others may be smaller, or empty."""
        return bool(np.count_nonzero(sizes > self.min_weight - SMALL) >= 2)

    def cut_score(self, gain: Floats, split_information: Floats) -> Floats:
        return gain

    def threshold(self, below: Floats, above: Floats, data: Features, features: Ints) -> Floats:
        """The largest value in the whole training set that is not above the midpoint."""
        middle = np.minimum((below + above) / 2 + SMALL, np.nextafter(above, below))
        named = np.empty(middle.shape)
        for place, feature in enumerate(features[:, 0]):
            values = data.in_order[feature]
            named[place] = values[values.searchsorted(middle[place], side="right") - 1]
        return named

    def scores(self, bids: Bids, data: Features, weight: Floats) -> Floats:
        return eligible_gain_ratio(bids, data, weight)

    def worthwhile(self, gain: Floats, weight: Floats, slack: Floats) -> Bools:
        return gain > 0
