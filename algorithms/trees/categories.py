"""The best split on a feature of categories: a branch for each, or two subsets of them.

codes    each entry's category, or NaN
present  the distinct codes in the node, in order, with NaN last
sums     a column for each of those
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.impurity import split_information
from algorithms.trees.routing import SHARED, Groups
from algorithms.trees.rules import Task

TRY_ALL_UP_TO = 10  # Categories, which make 511 pairs of subsets.


class Bid(NamedTuple):
    """One cell of `Bids`."""

    gain: float = -np.inf
    threshold: float = np.inf
    missing: int = 0
    groups: Groups | None = None
    split_information: float = 0.0
    n_cuts: int = 0


def bid_of_categories(task: Task, feature: int, codes: Floats, parts: Floats, slack: float) -> Bid:
    present = np.unique(codes)
    place = present.searchsorted(codes)
    n_rows = np.bincount(place)
    sums = np.array([np.bincount(place, part) for part in parts], float)
    if task.rules.multiway:
        return branch_for_each(task, feature, present, n_rows, sums)
    return best_subsets(task, present, n_rows, sums, slack)


def branch_for_each(task: Task, feature: int, present: Floats, n_rows: Ints, sums: Floats) -> Bid:
    """Missing values are shared between the branches, or else take the commonest category."""
    data, criterion, rules = task
    k = np.count_nonzero(~np.isnan(present))
    sizes = criterion.weight(sums)
    weight, missing = sizes.sum(), int(sizes[:k].argmax())
    if rules.shares_missing:
        missing, names = SHARED, list(range(len(data.categories[feature])))
    else:
        sums[:, missing] += sums[:, k:].sum(axis=1)
        n_rows[missing] += n_rows[k:].sum()
        sizes, names = criterion.weight(sums[:, :k]), present[:k].astype(int).tolist()
    if k < 2 or not rules.allows_branches(n_rows[:k], sizes[:k]):
        return Bid()
    saving = criterion.cost(sums[:, :k].sum(axis=1)) - criterion.cost(sums[:, :k]).sum()
    gain, information = criterion.gain(saving, weight), split_information(sizes)
    return Bid(float(gain), np.inf, missing, tuple(zip(names)), float(information))


@cache
def every_subset(k: int) -> Bools:
    """A column for each way to part k categories in two: True for those that join the first."""
    return (2 * np.arange(2 ** (k - 1) - 1) + 1) >> np.arange(k)[:, None] & 1 == 1


def best_subsets(task: Task, present: Floats, n_rows: Ints, sums: Floats, slack: float) -> Bid:
    """CART's split, in which "missing" is one more category.

    Too many categories to try every subset are sorted by their mean, or by each class's share,
    and cut like numbers. For regression and for two classes, that still finds the best subset.
    """
    _, criterion, rules = task
    k, table = len(present), np.concatenate([sums, n_rows[None]])
    if k <= TRY_ALL_UP_TO:
        left, right = table @ every_subset(k), table @ ~every_subset(k)
    else:
        orders = criterion.orderings(sums).argsort(axis=1, kind="stable")
        running = table[:, orders].cumsum(axis=-1)
        left = running[..., :-1].reshape(len(table), -1)
        right = (running[..., -1:] - running[..., :-1]).reshape(len(table), -1)
    whole = sums.sum(axis=1)
    costs = criterion.cost(np.concatenate([whole[:, None], left[:-1], right[:-1]], axis=1))
    saving = costs[0] - costs[1:].reshape(2, -1).sum(axis=0)
    gain = criterion.gain(saving, criterion.weight(whole))
    gain[np.minimum(left[-1], right[-1]) < rules.min_samples_leaf] = -np.inf
    best = int(np.argmax(gain >= gain.max() - slack))

    if k <= TRY_ALL_UP_TO:
        chosen = every_subset(k)[:, best]
    else:
        chosen = orders[best // (k - 1)].argsort() <= best % (k - 1)
    groups, missing = two_groups(present, n_rows, chosen)
    return Bid(float(gain[best]), np.inf, missing, groups)


def two_groups(present: Floats, n_rows: Ints, chosen: Bools) -> tuple[Groups, int]:
    """Each branch's codes, and the branch for a missing value: the larger, if none was seen."""
    branch, known = chosen != chosen[0], ~np.isnan(present)
    groups = tuple(tuple(present[known & side].astype(int).tolist()) for side in (~branch, branch))
    missing = n_rows[~branch].sum() <= n_rows[branch].sum() if known.all() else branch[-1]
    return groups, int(missing)
