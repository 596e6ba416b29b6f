"""CART's cost-complexity pruning: again and again, cut the split that does least for its leaves.

cost   R: a node's impurity × its share of the rows; for a subtree, the sum over its leaves
alpha  the price of a leaf, so that a tree is judged by R + alpha × leaves
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.base import Floats, Step
from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class WeakestLink(Step):
    """`node` had the lowest of `alphas` (inf for a leaf) in `before`, and is a leaf in `tree`."""

    before: Tree
    tree: Tree
    node: int
    cost_as_leaf: float
    cost_of_subtree: float
    n_leaves: int  # Of the subtree.
    alpha: float
    alphas: Floats
    cost: float  # Of the whole tree afterwards.


class PruningPath(NamedTuple):
    ccp_alphas: Floats
    impurities: Floats


def effective_alpha(cost_as_leaf: Floats, cost_of_subtree: Floats, n_leaves: Floats) -> Floats:
    """The price of a leaf at which a subtree is no better than one leaf in its place."""
    return np.maximum(cost_as_leaf - cost_of_subtree, 0) / (n_leaves - 1)


def node_costs(tree: Tree) -> Floats:
    return tree.impurity * tree.weight / tree.weight[0]


def weakest_links(tree: Tree) -> Iterator[WeakestLink]:
    """Prune all the way to the root. Of links that tie, the one nearest the root goes first."""
    as_leaf, parent = node_costs(tree), tree.parent
    inner = (tree.depth >= 0) & (tree.splits.n_branches > 0)
    below = np.column_stack([as_leaf, np.ones(len(inner))]) * ~inner[:, None]
    for nodes in tree.levels[:0:-1]:
        np.add.at(below, parent[nodes], below[nodes])
    cost, n_leaves = below.T
    while inner[0]:
        alphas = np.full(len(inner), np.inf)
        alphas[inner] = effective_alpha(as_leaf[inner], cost[inner], n_leaves[inner])
        node = int(np.argmax(alphas <= alphas.min() * (1 + 1e-10)))
        working = float(as_leaf[node]), float(cost[node]), int(n_leaves[node]), float(alphas[node])
        line = [node]
        while line[-1]:
            line.append(parent[line[-1]])
        below[line] += [as_leaf[node], 1] - below[node]
        inner[tree.nodes(node)] = False
        before, tree = tree, tree.with_leaves([node], Reason.PRUNED)
        yield WeakestLink(before, tree, node, *working, alphas, float(cost[0]))


def pruning_path(tree: Tree) -> PruningPath:
    """Each alpha at which the tree shrinks, from 0, and the tree's cost from there on."""
    whole = (0.0, node_costs(tree)[tree.leaves()].sum())
    links = [(link.alpha, link.cost) for link in weakest_links(tree)]
    return PruningPath(*np.array([whole, *links]).T)
