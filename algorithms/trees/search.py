"""The search for splits: sort once, keep running sums, and read off the gain of every cut.

All the nodes of a level are searched together. Sorting by node and then by value lays their
entries end to end, so an array here has a row for each feature and a column for each entry.

features  which features each node may use: an array of features × nodes
cut       the gap after an entry, where a threshold could go
side      where missing values are put while the cuts are tried: LEFT or RIGHT
"""

from typing import NamedTuple, Self

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.categories import bid_of_categories
from algorithms.trees.impurity import split_information
from algorithms.trees.routing import LEFT, RIGHT, SHARED, Level, Splits
from algorithms.trees.rules import Bids, Task

BLOCK = 60_000  # Numbers in one array: features are taken a few at a time, to stay in the cache.


class Search(NamedTuple):
    """The nodes to be searched. Once sorted, a node's entries run from `starts` to `lasts`."""

    task: Task
    level: Level
    parts: Floats
    weight: Floats
    slack: Floats
    sizes: Ints
    starts: Ints
    lasts: Ints

    @classmethod
    def of(cls, task: Task, level: Level, sums: Floats, impurity: Floats, parts: Floats) -> Self:
        sizes = level.sizes()
        ends = sizes.cumsum()
        weight, slack = task.criterion.weight(sums), task.rules.slack(level, impurity, parts)
        return cls(task, level, parts, weight, slack, sizes, ends - sizes, ends - 1)

    def spread(self, per_node: np.ndarray) -> np.ndarray:
        """Each node's number, repeated for each of its entries."""
        return per_node.repeat(self.sizes, axis=-1)


class Cuts(NamedTuple):
    values: Floats  # Sorted within each node.
    left: Floats  # The sums up to and including each entry.
    right: Floats
    gain: Floats
    possible: Bools  # The next value differs.
    allowed: Bools  # And neither side is too small.


def sort_entries(search: Search, features: Ints, side: int) -> tuple[Ints, Floats]:
    """The entries in order of node, then of value, and those values."""
    data, level = search.task.data, search.level
    offset = features * data.n_rows
    cells = offset.take(level.nodes, axis=1) + level.rows
    ranks = data.ranks.take(cells)
    if side == LEFT:
        ranks[np.isnan(data.values.take(cells))] -= data.n_rows
    order = (ranks + level.nodes * (2 * data.n_rows)).argsort(axis=1)
    return order, data.values.take(search.spread(offset) + level.rows.take(order))


def running_sums(search: Search, parts: Floats) -> tuple[Floats, Floats]:
    """The sums to the left and to the right of every cut, within its own node."""
    running = parts.cumsum(axis=-1)
    after = running.take(search.lasts, axis=-1)
    before = np.zeros(after.shape)
    before[..., 1:] = after[..., :-1]
    return running - search.spread(before), search.spread(after) - running


def try_every_cut(search: Search, features: Ints, side: int) -> Cuts:
    """The gain of every threshold, on every feature, in every node."""
    data, criterion, rules = search.task
    order, values = sort_entries(search, features, side)
    parts = search.parts.take(order, axis=1)
    possible = np.empty(values.shape, bool)
    possible[:, :-1] = values[:, 1:] - values[:, :-1] > rules.min_gap
    if rules.shares_missing:
        parts *= ~np.isnan(values)
    elif data.any_gaps:
        possible[:, :-1] |= np.diff(np.isnan(values))
    possible[:, search.lasts] = False

    left, right = running_sums(search, parts)
    cost = criterion.cost(left)
    saving = search.spread(cost.take(search.lasts, axis=1)) - cost - criterion.cost(right)
    gain = criterion.gain(saving, search.spread(search.weight))
    return Cuts(values, left, right, gain, possible, possible & big_enough(search, left, right))


def big_enough(search: Search, left: Floats, right: Floats) -> Bools | bool:
    """Whether both sides of each cut have the rows and the weight that the rules ask for."""
    _, criterion, rules = search.task
    enough: Bools | bool = True
    if rules.min_samples_leaf > 1:
        n_right = search.spread(search.lasts) - np.arange(left.shape[-1])
        n_left = search.spread(search.sizes) - n_right
        enough = np.minimum(n_left, n_right) >= rules.min_samples_leaf
    if rules.min_weight:
        lighter = np.minimum(criterion.weight(left), criterion.weight(right))
        enough = enough & (lighter >= rules.least_weight(left + right) * (1 - 1e-9))
    return enough


def information_of_cuts(search: Search, cuts: Cuts) -> Floats:
    """Each cut's split information. Rows that are to be shared count as a third branch."""
    left, right = map(search.task.criterion.weight, (cuts.left, cuts.right))
    unknown = np.maximum(search.spread(search.weight) - left - right, 0)
    return split_information([left, right, unknown])


def best_cuts(search: Search, features: Ints, side: int) -> Bids:
    """Each feature's best threshold in each node, with missing values on the given side."""
    data, _, rules = search.task
    cuts = try_every_cut(search, features, side)
    gain = score = np.where(cuts.allowed, cuts.gain, -np.inf)
    if rules.uses_ratio:
        information = information_of_cuts(search, cuts)
        score = rules.cut_score(gain, information)
    best = np.maximum.reduceat(score, search.starts, axis=1)
    gaps = data.has_gaps[features]
    cut = rules.tied_cut(score >= search.spread(best - search.slack), search.starts, gaps, side)
    cell = cut + np.arange(0, gain.size, gain.shape[1])[:, None]

    below, above = cuts.values.take(cell), cuts.values.take(cell + 1, mode="clip")
    missing = rules.default_branch(cut - search.starts + 1, search.lasts - cut, gaps)
    if data.any_gaps and not rules.shares_missing:
        missing[np.isnan(cuts.values[:, search.starts if side == LEFT else search.lasts])] = side
    threshold = rules.threshold(below, above, data, features)
    groups = np.empty(cut.shape, object)
    bids = Bids(gain.take(cell), threshold, missing, groups, *np.zeros((2, *cut.shape)))
    if rules.uses_ratio:
        bids.split_information[:] = information.take(cell)
        bids.n_cuts[:] = np.add.reduceat(cuts.allowed, search.starts, axis=1)
    return bids


def bids_of_numbers(search: Search, features: Ints) -> Bids:
    """Missing values are tried on the right, then on the left, which must do better to win."""
    data, _, rules = search.task
    right = best_cuts(search, features, RIGHT)
    if rules.shares_missing:
        right.missing[:] = SHARED
    elif data.any_gaps and data.has_gaps[features].any():
        left = best_cuts(search, features, LEFT)
        scores = [rules.scores(bids, data, search.weight) for bids in (left, right)]
        better = scores[0] > scores[1] + search.slack
        return Bids._make(np.where(better, *pair) for pair in zip(left, right, strict=True))
    return right


def collect_bids(search: Search, features: Ints) -> Bids:
    """The best split that each feature can offer each node."""
    data, level = search.task.data, search.level
    step = max(1, BLOCK // search.parts.size)
    blocks = [
        bids_of_numbers(search, features[start : start + step])
        for start in range(0, len(features), step)
    ]
    bids = Bids._make(map(np.vstack, zip(*blocks, strict=True))) if blocks[1:] else blocks[0]
    if data.any_category:
        members = level.members()
        for place, node in np.argwhere(data.is_category[features] & varies(search, features)):
            entries, feature = members[node], features[place, node]
            codes, parts = data.values[feature, level.rows[entries]], search.parts[:, entries]
            bid = bid_of_categories(search.task, feature, codes, parts, search.slack[node])
            for column, value in zip(bids, bid, strict=True):
                column[place, node] = value
    return bids


def varies(search: Search, features: Ints) -> Bools:
    """Whether each node's rows differ at all on each feature."""
    rows = search.level.rows[search.level.nodes.argsort()]
    values = search.task.data.values[search.spread(features), rows]
    values[np.isnan(values)] = np.inf
    return np.logical_or.reduceat(
        values != search.spread(values[:, search.starts]), search.starts, 1
    )


def choose_splits(search: Search, features: Ints, bids: Bids) -> tuple[Splits, Floats]:
    """Each node's highest bid, if it is worth making, and its gain. The first feature wins ties."""
    data, _, rules = search.task
    scores = rules.scores(bids, data, search.weight)
    best = np.maximum.reduce(scores)
    cell = (scores >= best - search.slack).argmax(axis=0) * len(best) + np.arange(len(best))
    gain, groups = bids.gain.take(cell), bids.groups.take(cell)
    divides = (best > -np.inf) & rules.worthwhile(gain, search.weight, search.slack)
    n_branches = 2 * divides
    for node in groups.nonzero()[0]:
        n_branches[node] = len(groups[node]) * divides[node]
    threshold, missing = bids.threshold.take(cell), bids.missing.take(cell)
    return Splits(features.take(cell), threshold, groups, missing, n_branches), gain
