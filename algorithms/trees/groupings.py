"""Every way in which a binary tree can part a feature's categories at one node.

present  the distinct category codes in the node, in order, with NaN last
chosen   a column for each grouping: True for the categories that go left
"""

from typing import NamedTuple

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.categories import TRY_ALL_UP_TO, every_subset, two_groups
from algorithms.trees.routing import Level, Split
from algorithms.trees.tables import tidy_gain
from algorithms.trees.tree import Tree


class Groupings(NamedTuple):
    """In the order that the search tries them. Sums and impurities are groupings × 2 sides."""

    feature: int
    present: Floats
    n_rows: Ints
    chosen: Bools
    sums: Floats
    impurities: Floats
    after: Floats
    gain: Floats
    allowed: Bools

    def split(self, i: int) -> Split:
        return Split(
            self.feature, np.inf, *two_groups(self.present, self.n_rows, self.chosen[:, i])
        )


def groupings(tree: Tree, node: int, feature: int) -> Groupings | None:
    """None if each category gets a branch, or if there are too many to try every subset."""
    data, criterion, rules = tree.task
    level = Level.single(*tree.rows_at(node))
    codes = data.values[feature, level.rows]
    present, place, n_rows = np.unique(codes, return_inverse=True, return_counts=True)
    if rules.multiway or not 2 <= len(present) <= TRY_ALL_UP_TO:
        return None
    chosen, (_, before, parts) = every_subset(len(present)), criterion.summarise(level)
    sides = np.stack([chosen, ~chosen], axis=1)
    each = np.array([np.bincount(place, part) for part in criterion.full_parts(level)], float)
    sums = np.tensordot(each, sides, 1)
    sizes, impurities = criterion.weight(sums), criterion.impurity(sums)
    saving = criterion.cost(each.sum(axis=1)) - criterion.cost(sums).sum(axis=0)
    return Groupings(
        feature,
        present,
        n_rows,
        chosen,
        criterion.plain_sums(sums, tree.sums[node]).T,
        impurities.T,
        criterion.after(sizes, impurities),
        tidy_gain(criterion.gain(saving, tree.weight[node]), rules.slack(level, before, parts)),
        np.tensordot(n_rows, sides, 1).min(axis=0) >= rules.min_samples_leaf,
    )
