"""When to stop, which splits are allowed, and which one wins. The defaults are CART's.

bids   the best split that each feature can offer each node: arrays of features × nodes
slack  how far apart two scores can be and still tie
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.criteria import Criterion
from algorithms.trees.features import Features
from algorithms.trees.impurity import gain_ratio
from algorithms.trees.routing import RIGHT, Level


class Reason(IntEnum):
    """Why a node is a leaf."""

    NONE = 0  # It is not, or nothing has stopped it yet.
    PURE = 1
    MAX_DEPTH = 2
    FEW_ROWS = 3  # The node is too small to split.
    NO_FEATURE = 4  # Its rows agree on every feature that it was offered.
    SMALL_BRANCH = 5  # Every split would leave a branch too small.
    NO_GAIN = 6
    EMPTY = 7  # C4.5 makes a branch even for a category that no row here has.
    PRUNED = 8


class Bids(NamedTuple):
    gain: Floats  # -inf where the feature has no allowed split.
    threshold: Floats
    missing: Ints
    groups: NDArray[Any]
    split_information: Floats  # This and n_cuts are worked out only for rules that use ratios.
    n_cuts: Floats


def midpoint(below: Floats, above: Floats) -> Floats:
    """Half-way, as on paper: between 1.7 and 1.9 it is 1.8, not 1.7999999999999998."""
    middle = (below + above) / 2
    tidy = np.rint(middle * 1e8) / 1e8
    return np.where(abs(tidy - middle) < 1e-9 * (above - below) * (abs(middle) < 1e7), tidy, middle)


@dataclass(frozen=True)
class Rules:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight: float = 0.0  # Of a branch.
    min_saving: float = 0.0  # The node's weight × the gain.
    multiway: bool = False  # A branch for each category, rather than two subsets.
    uses_ratio: bool = False

    shares_missing: ClassVar[bool] = False
    strict: ClassVar[bool] = False  # The test is x < threshold, rather than x ≤ threshold.
    min_gap: ClassVar[float] = 0.0  # Between two values, for a cut to fit.

    def stop_early(self, depth: int, n_rows: Ints, sums: Floats, impurity: Floats) -> Ints:
        """The reasons that need no search."""
        stop = np.full(len(n_rows), int(Reason.MAX_DEPTH if depth == self.max_depth else 0))
        stop[n_rows < self.min_samples_split] = int(Reason.FEW_ROWS)
        stop[impurity <= 0] = int(Reason.PURE)
        return stop

    def slack(self, level: Level, impurity: Floats, parts: Floats) -> Floats:
        return 1e-10 * impurity

    def least_weight(self, known: Floats) -> Floats | float:
        """The least that each side of a threshold may weigh, given each class's known weight."""
        return self.min_weight

    def allows_branches(self, n_rows: Ints, sizes: Floats) -> bool:
        """Whether a split with a branch for each category is allowed."""
        return bool(n_rows.min() >= self.min_samples_leaf)

    def cut_score(self, gain: Floats, split_information: Floats) -> Floats:
        """What the thresholds of one feature compete on, under rules that use ratios."""
        return gain_ratio(gain, split_information)

    def tied_cut(self, tied: Bools, starts: Ints, gaps: Bools, side: int) -> Ints:
        """Of each node's equally good cuts, the lowest."""
        places = np.where(tied, np.arange(tied.shape[1]), tied.shape[1])
        return np.minimum.reduceat(places, starts, axis=1)

    def threshold(self, below: Floats, above: Floats, data: Features, features: Ints) -> Floats:
        """The midpoint. Between the known values and the missing ones, it is infinite."""
        middle = midpoint(below, above)
        middle = np.where(middle < above, middle, below)
        if data.any_gaps:
            return np.select([np.isnan(above), np.isnan(below)], [np.inf, -np.inf], middle)
        return middle

    def default_branch(self, n_left: Ints, n_right: Ints, gaps: Bools) -> Ints:
        """Where a missing value will go if the node saw none: to the side with more rows."""
        return (n_left <= n_right) * RIGHT

    def scores(self, bids: Bids, data: Features, weight: Floats) -> Floats:
        """What the features compete on; -inf for one that may not win."""
        return gain_ratio(bids.gain, bids.split_information) if self.uses_ratio else bids.gain

    def worthwhile(self, gain: Floats, weight: Floats, slack: Floats) -> Bools:
        """A gain of zero is enough by default: XOR gains nothing until its second split."""
        return (gain + slack) * weight >= self.min_saving


class Task(NamedTuple):
    """All that is needed to grow a tree, and to explain it afterwards."""

    data: Features
    criterion: Criterion
    rules: Rules
