"""The one builder: stop or search, split, send the rows down, and repeat with the children.

The textbook recursion visits one node at a time. No node's split depends on its cousins, so this
loop takes a whole level at once, even a level of many trees, and reaches the same trees.

weights  a row for each tree to be grown, a column for each example; 0 leaves an example out
owner    for each node of a level, the tree that it belongs to
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.trees.routing import Level, Splits, branches_taken, send_down
from algorithms.trees.rules import Bids, Reason, Task
from algorithms.trees.search import Search, choose_splits, collect_bids, varies
from algorithms.trees.tree import Tree

Offer = Callable[[Search, Ints], Ints]  # Given the nodes and their owners, the features to try.


class Grown(NamedTuple):
    """What became of the nodes of one level."""

    owner: Ints
    n_rows: Ints
    sums: Floats
    impurity: Floats
    stop: Ints


class Searched(NamedTuple):
    """The nodes of a level that were searched, numbered through all the levels."""

    nodes: Ints
    offered: Ints
    gain: Floats
    splits: Splits


def offer_everything(search: Search, owner: Ints) -> Ints:
    return np.arange(len(search.task.data.names))[:, None].repeat(len(owner), axis=1)


def grow_levels(
    task: Task, weights: Floats, offer: Offer
) -> Iterator[tuple[Level, Grown, Searched | None]]:
    data, criterion, rules = task
    level, owner, done = Level.roots(weights), np.arange(len(weights)), 0
    for depth in count():
        sums, impurity, parts = criterion.summarise(level)
        n_rows = level.sizes()
        stop = rules.stop_early(depth, n_rows, sums, impurity)
        reached, grown = level, Grown(owner, n_rows, sums.T, impurity, stop)
        nodes = (stop == 0).nonzero()[0]
        if not len(nodes):
            yield reached, grown, None
            return
        if len(nodes) < len(stop):
            level, entries = level.keep(stop == 0)
            sums, impurity, owner = sums[:, nodes], impurity[nodes], owner[nodes]
            parts = parts.take(entries, axis=1)

        search = Search.of(task, level, sums, impurity, parts)
        features = offer(search, owner)
        bids = collect_bids(search, features)
        splits, gain = choose_splits(search, features, bids)
        if not splits.n_branches.all():
            stop[nodes] = np.where(splits.n_branches, 0, why_no_split(search, features, bids))
        yield reached, grown, Searched(done + nodes, features.T, gain, splits)

        level = send_down(level, splits, branches_taken(data.values, level, splits, rules.strict))
        owner, done = owner.repeat(splits.n_branches), done + len(stop)
        if not level.n_nodes:
            return


def why_no_split(search: Search, features: Ints, bids: Bids) -> Ints:
    allowed, possible = (bids.gain > -np.inf).any(axis=0), varies(search, features).any(axis=0)
    return np.select([allowed, possible], [Reason.NO_GAIN, Reason.SMALL_BRANCH], Reason.NO_FEATURE)


def grow_trees(task: Task, weights: Floats, offer: Offer = offer_everything) -> list[Tree]:
    """A tree for each row of `weights`."""
    levels = [(grown, searched) for _, grown, searched in grow_levels(task, weights, offer)]
    return _assemble(task, weights, levels)


def grow_tree(task: Task, weights: Floats) -> tuple[Tree, Ints]:
    """One tree, and the leaf in which each of its rows ended."""
    levels, leaf, done = [], np.zeros(len(weights), np.intp), 0
    for level, grown, searched in grow_levels(task, weights[None], offer_everything):
        levels.append((grown, searched))
        leaf[level.rows], done = done + level.nodes, done + level.n_nodes
    return _assemble(task, weights[None], levels)[0], leaf


def _assemble(
    task: Task, weights: Floats, levels: list[tuple[Grown, Searched | None]]
) -> list[Tree]:
    """Join the levels end to end, and deal the nodes out to their trees."""
    owner, *columns = map(np.concatenate, zip(*(grown for grown, _ in levels), strict=True))
    searches = [searched for _, searched in levels if searched]
    splits, gain = Splits.leaves(len(owner)), np.zeros(len(owner))
    offered = np.full((len(owner), searches[0].offered.shape[1] if searches else 0), -1, np.int32)
    for searched in searches:
        offered[searched.nodes], gain[searched.nodes] = searched.offered, searched.gain
        for column, found in zip(splits, searched.splits, strict=True):
            column[searched.nodes] = found

    trees, order, start = [], owner.argsort(kind="stable"), 0
    for own_weights, end in zip(weights, np.bincount(owner).cumsum().tolist(), strict=True):
        nodes, start = order[start:end] if len(weights) > 1 else slice(None), end
        own = splits.take(nodes)
        first_child = own.n_branches.cumsum() - own.n_branches + 1
        facts = (column[nodes] for column in (*columns, gain, offered))
        trees.append(Tree(task, own_weights, own, first_child, *facts))
    return trees
