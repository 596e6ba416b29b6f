"""XGBoost's tree: splits and leaves both come from the first two derivatives of the loss.

g, h   a row's gradient and Hessian
G, H   their sums over a node; H is the node's weight, or "cover"
λ, α   the L2 and L1 penalties on a leaf's weight
gamma  the gain that a split must have to survive pruning
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.criteria import Criterion, Summary
from algorithms.trees.features import Features
from algorithms.trees.impurity import quotient
from algorithms.trees.routing import LEFT, RIGHT, Level
from algorithms.trees.rules import Reason, Rules, midpoint
from algorithms.trees.tree import Tree

SMALL = 1e-6  # The least gain that the library splits for.


def softmax_hessians(residuals: Floats) -> Floats:
    """With three classes or more, the library puts |p - y| in the Hessian's place.

    Then |G| is at most H, so no leaf's weight is beyond ±1.
    """
    return np.abs(residuals)


def soft_threshold(G: Floats, reg_alpha: float) -> Floats:
    """The L1 penalty takes α off the size of G, down to zero."""
    return np.sign(G) * np.maximum(np.abs(G) - reg_alpha, 0) if reg_alpha else G


def leaf_weight(G: Floats, H: Floats, reg_lambda: float, reg_alpha: float) -> Floats:
    """-G / (H + λ): the lowest point of the parabola G w + ½ (H + λ) w²."""
    return 0.0 - quotient(soft_threshold(G, reg_alpha), H + reg_lambda)


def similarity(G: Floats, H: Floats, reg_lambda: float, reg_alpha: float) -> Floats:
    """G² / (H + λ). A split's gain is left + right - parent: the library omits the paper's ½."""
    return quotient(soft_threshold(G, reg_alpha) ** 2, H + reg_lambda)


def prune_by_gamma(tree: Tree, gamma: float) -> Tree:
    """From the leaves up, undo each split that gains less than gamma and has none below it."""
    survives = tree.splits.n_branches > 0
    weak = np.flatnonzero(survives & (tree.gain < gamma))
    for node in weak[::-1].tolist():
        survives[node] = survives[tree.children(node)].any()
    return tree.with_leaves(weak[~survives[weak]], Reason.PRUNED) if len(weak) else tree


def before_pruning(tree: Tree) -> Tree:
    """The tree as it was grown, with the splits that gamma undid."""
    undone = tree.stop == Reason.PRUNED
    splits = tree.splits._replace(n_branches=np.where(undone, 2, tree.splits.n_branches))
    return replace(tree, splits=splits, stop=np.where(undone, Reason.NONE, tree.stop))


@dataclass(frozen=True, eq=False)
class SecondOrder(Criterion):
    """Sums are (H, G), and a node's similarity score stands in for its impurity."""

    gradients: Floats
    hessians: Floats
    reg_lambda: float
    reg_alpha: float
    min_child_weight: float

    def summarise(self, level: Level) -> Summary:
        parts = np.array([self.hessians[level.rows], self.gradients[level.rows]])
        sums = np.array([level.total(part) for part in parts])
        return Summary(sums, self.impurity(sums), parts)

    def value(self, sums: Floats) -> Floats:
        """As in the library, even a root that is lighter than `min_child_weight` gets nothing."""
        weight = leaf_weight(sums[1], sums[0], self.reg_lambda, self.reg_alpha)
        return np.where(sums[0] >= self.min_child_weight * (1 - 1e-9), weight, 0)

    def impurity(self, sums: Floats) -> Floats:
        return similarity(sums[1], sums[0], self.reg_lambda, self.reg_alpha)

    def cost(self, sums: Floats) -> Floats:
        return -self.impurity(sums)

    def gain(self, saving: Floats, weight: Floats | float) -> Floats:
        return saving

    def after(self, sizes: Floats, impurities: Floats) -> Floats:
        return impurities.sum(axis=0)


@dataclass(frozen=True)
class XGBRules(Rules):
    """Ties and missing values go as they do in the library's exact method.

    It scans a feature downwards with missing values on the left. Only if the feature has any does
    it first scan upwards with them on the right. The first of equal gains is kept.
    """

    strict: ClassVar[bool] = True

    def stop_early(self, depth: int, n_rows: Ints, sums: Floats, impurity: Floats) -> Ints:
        """No node counts as pure: rows that agree simply offer no gain."""
        return super().stop_early(depth, n_rows, sums, np.ones(len(n_rows)))

    def slack(self, level: Level, impurity: Floats, parts: Floats) -> Floats:
        return 1e-12 * (impurity + level.total(parts[1] ** 2))

    def tied_cut(self, tied: Bools, starts: Ints, gaps: Bools, side: int) -> Ints:
        highest = np.maximum.reduceat(tied * np.arange(tied.shape[1]), starts, axis=1)
        if side == LEFT or not gaps.any():
            return highest
        return np.where(gaps, super().tied_cut(tied, starts, gaps, side), highest)

    def threshold(self, below: Floats, above: Floats, data: Features, features: Ints) -> Floats:
        """The midpoint. Between the known values and the missing ones, well beyond the last."""
        middle = midpoint(below, above)
        middle = np.where(middle > below, middle, above)
        if data.any_gaps:
            beyond = [below + abs(below) + SMALL, above - abs(above) - SMALL]
            return np.select([np.isnan(above), np.isnan(below)], beyond, middle)
        return middle

    def default_branch(self, n_left: Ints, n_right: Ints, gaps: Bools) -> Ints:
        return np.where(gaps, RIGHT, LEFT)

    def worthwhile(self, gain: Floats, weight: Floats, slack: Floats) -> Bools:
        return gain > SMALL + slack
