"""Take the same rows down many trees at once, which is much quicker than one tree after another."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.base import Bools, Floats, Ints
from algorithms.trees.routing import Level, Splits, branches_taken
from algorithms.trees.tree import Tree

BATCH = 50_000  # Trees × rows that are handled together.


def batches(n_trees: int, n_rows: int) -> Iterator[slice]:
    size = max(1, BATCH // n_rows)
    return (slice(start, start + size) for start in range(0, n_trees, size))


def leaves_reached(trees: Sequence[Tree], values: Floats, wanted: Bools) -> Ints:
    """For each tree and each row that is `wanted` of it, the node that gives the answer."""
    counts = np.array([len(tree.n_rows) for tree in trees])
    roots = counts.cumsum() - counts
    splits = Splits._make(map(np.concatenate, zip(*(tree.splits for tree in trees), strict=True)))
    first_child = np.concatenate([tree.first_child for tree in trees]) + roots.repeat(counts)
    owner, rows = wanted.nonzero()
    nodes = roots[owner]
    moving = splits.n_branches[nodes].nonzero()[0]
    while len(moving):
        level = Level(rows[moving], np.ones(len(moving)), nodes[moving], len(first_child))
        branch = branches_taken(values, level, splits, trees[0].task.rules.strict)
        child = np.where(branch >= 0, first_child[level.nodes] + branch, level.nodes)
        nodes[moving] = child
        moving = moving[(branch >= 0) & (splits.n_branches[child] > 0)]
    reached = np.zeros(wanted.shape, np.intp)
    reached[wanted] = nodes - roots[owner]
    return reached


def each_answer(trees: Sequence[Tree], values: Floats) -> Iterator[Floats]:
    """Each tree's predictions for the columns of encoded `values`."""
    n = values.shape[1]
    for batch in batches(len(trees), n):
        some = trees[batch]
        reached = leaves_reached(some, values, np.ones((len(some), n), bool))
        yield from (tree.value[nodes] for tree, nodes in zip(some, reached, strict=True))
