"""Build a tree one chosen split at a time, starting from a fitted tree's `bare_root`."""

from dataclasses import replace

import numpy as np

from algorithms.trees.routing import SHARED, Level, Split, Splits, branches_taken, send_down
from algorithms.trees.rules import Reason
from algorithms.trees.tables import working
from algorithms.trees.tree import Tree


def bare_root(tree: Tree) -> Tree:
    """The same rows and rules, with no split made. Its reason is NONE unless it is pure."""
    return tree.with_leaves([0], Reason.NONE if tree.impurity[0] else Reason.PURE)


def with_split(tree: Tree, node: int, split: Split) -> Tree:
    """The tree with this split at a node, and new leaves in place of all that was below it."""
    data, criterion, rules = tree.task
    level = Level.single(*tree.rows_at(node))
    if not 0 <= split.feature < len(data.names):
        raise ValueError(f"There is no feature {split.feature}.")
    name = data.names[split.feature]
    if data.is_category[split.feature] != bool(split.groups):
        needs = "groups of categories" if data.is_category[split.feature] else "a threshold"
        raise ValueError(f"A split on {name} needs {needs}.")
    split = replace(split, missing=SHARED) if rules.shares_missing else split
    splits = Splits.only(split)
    branch = branches_taken(data.values, level, splits, rules.strict)
    below = send_down(level, splits, branch)
    if np.count_nonzero(below.sizes()) < (2 if rules.shares_missing else max(2, below.n_nodes)):
        raise ValueError(f"This split on {name} leaves a branch with no rows.")
    if not np.isin(level.rows, below.rows).all():
        raise ValueError(f"This split on {name} has no branch for some of the node's rows.")

    sums, impurity, _ = criterion.summarise(below)
    count, n_rows = below.n_nodes, below.sizes()
    stop = np.select([n_rows == 0, impurity == 0], [Reason.EMPTY, Reason.PURE], Reason.NONE)
    grown = replace(
        tree,
        splits=Splits._make(map(np.append, tree.splits, Splits.leaves(count), strict=True)),
        first_child=np.pad(tree.first_child, (0, count)),
        n_rows=np.append(tree.n_rows, n_rows),
        sums=np.vstack([tree.sums, sums.T]),
        impurity=np.append(tree.impurity, impurity),
        stop=np.append(tree.stop, stop),
        gain=np.pad(tree.gain, (0, count)),
        offered=np.pad(tree.offered, [(0, count), (0, 0)], constant_values=-1),
    )
    for column, chosen in zip(grown.splits, splits, strict=True):
        column[node] = chosen[0]
    grown.first_child[node], grown.stop[node] = len(tree.n_rows), Reason.NONE
    grown.gain[node] = working(tree, node, split).gain
    return grown
