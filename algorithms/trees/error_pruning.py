"""C4.5's pruning: keep a split only if it is expected to make fewer errors on new rows.

n           the weight of a leaf's rows
e           the weight of those outside its largest class
confidence  the smaller it is, the gloomier the estimates, and the more is pruned
"""

from collections.abc import Generator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal

import numpy as np

from algorithms.base import Floats, Step
from algorithms.trees.c45_rules import SMALL
from algorithms.trees.routing import Level, branches_taken, send_down
from algorithms.trees.rules import Reason
from algorithms.trees.tree import Tree

MARGIN = 0.1  # The simpler tree wins even if it is expected to make this many more errors.

Outcome = Literal["keep", "leaf", "raise"]


@dataclass(frozen=True, eq=False)
class Collapse(Step):
    """The subtree at `node` got no more training rows right than a leaf, so it became one."""

    before: Tree
    tree: Tree
    node: int
    errors_as_leaf: float
    errors_of_subtree: float


@dataclass(frozen=True, eq=False)
class Weigh(Step):
    """Three estimates of errors were compared: the subtree, a leaf, and its largest branch."""

    before: Tree
    tree: Tree
    node: int
    as_subtree: float
    as_leaf: float
    as_branch: float  # If the child `largest` took the node's place, and all its rows.
    largest: int
    outcome: Outcome


def training_errors(counts: Floats) -> Floats:
    return counts.sum(axis=-1) - counts.max(axis=-1)


def upper_limit(n: Floats, e: Floats, confidence: float) -> Floats:
    """The top of a confidence interval for the number of errors (Wilson's, adding a half to e)."""
    z = NormalDist().inv_cdf(1 - confidence)
    f = np.minimum((e + 0.5) / n, 1)
    spread = z * np.sqrt(f * (1 - f) / n + z**2 / (4 * n**2))
    return np.maximum(n * (f + z**2 / (2 * n) + spread) / (1 + z**2 / n), e)


def estimated_errors(counts: Floats, confidence: float) -> Floats:
    """The upper limit. With no errors it is known exactly; up to one error, it is interpolated."""
    n, e = counts.sum(axis=-1), training_errors(counts)
    empty, n = n < SMALL, np.maximum(n, SMALL)
    with_none = n * (1 - confidence ** (1 / n))
    with_more = upper_limit(n, np.maximum(e, 1), confidence)
    return np.where(empty, 0, with_none + np.minimum(e, 1) * (with_more - with_none))


def simplest_good_enough(as_subtree: float, as_leaf: float, as_branch: float) -> Outcome:
    if as_leaf < min(as_subtree, as_branch) + MARGIN + SMALL:
        return "leaf"
    return "raise" if as_branch < as_subtree + MARGIN + SMALL else "keep"


def collapse(tree: Tree) -> Generator[Step, None, Tree]:
    """From the root down, undo the splits that correct no training error."""
    as_leaf = training_errors(tree.sums)
    as_subtree = as_leaf * (tree.splits.n_branches == 0)
    for nodes in tree.levels[:0:-1]:
        np.add.at(as_subtree, tree.parent[nodes], as_subtree[nodes])
    waiting = [0]
    while waiting:
        node = waiting.pop()
        if tree.children(node) and as_subtree[node] >= as_leaf[node] - 1e-3:
            before, tree = tree, tree.with_leaves([node], Reason.PRUNED)
            yield Collapse(before, tree, node, float(as_leaf[node]), float(as_subtree[node]))
        waiting.extend(reversed(tree.children(node)))
    return tree


def prune_by_errors(tree: Tree, confidence: float) -> Generator[Step, None, Tree]:
    """From the leaves up, weigh each split. A branch that is raised is then pruned afresh."""
    estimates = estimated_errors(tree.sums, confidence)
    waiting = [(0, Level.roots(tree.row_weights[None]), False)] if tree.children(0) else []
    while waiting:
        node, level, children_done = waiting.pop()
        if not children_done:
            waiting += [(node, level, True), *_inner_children(tree, node, level)]
            continue
        children = tree.children(node)
        sizes = tree.task.criterion.weight(tree.sums[children].T)
        largest = children[np.flatnonzero(sizes > sizes.max() - SMALL)[-1]]
        as_subtree = float(estimates[children].sum())
        as_leaf = float(estimated_errors(tree.sums[node], confidence))
        as_branch = _estimate_with_rows(tree, largest, level, confidence)
        before, outcome = tree, simplest_good_enough(as_subtree, as_leaf, as_branch)
        estimates[node] = as_leaf if outcome == "leaf" else as_subtree
        if outcome == "leaf":
            tree = tree.with_leaves([node], Reason.PRUNED)
        elif outcome == "raise":
            tree = _raised(tree, node, largest, level)
            moved = tree.nodes(node)
            estimates[moved] = estimated_errors(tree.sums[moved], confidence)
            waiting.append((node, level, False))
        yield Weigh(before, tree, node, as_subtree, as_leaf, as_branch, largest, outcome)
    return tree


def _inner_children(tree: Tree, node: int, level: Level) -> list[tuple[int, Level, bool]]:
    """The children that have splits of their own, last first, each with its rows."""
    splits = tree.splits.take(slice(node, node + 1))
    below = send_down(level, splits, branches_taken(tree.task.data.values, level, splits, False))
    return [
        (child, Level.single(below.rows[entries], below.weights[entries]), False)
        for child, entries in zip(tree.children(node), below.members(), strict=True)
        if tree.children(child)
    ][::-1]


def _estimate_with_rows(tree: Tree, top: int, level: Level, confidence: float) -> float:
    """The errors expected of the subtree at `top` if it had to take the rows of `level`."""
    data, criterion, _ = tree.task
    counts = [
        criterion.summarise(below).sums.T[tree.splits.n_branches[nodes] == 0]
        for nodes, below, _ in tree.descend(data.values, level, top, reshare=True)
    ]
    return float(estimated_errors(np.vstack(counts), confidence).sum())


def _raised(tree: Tree, node: int, child: int, level: Level) -> Tree:
    """The tree with a child's split in its parent's place, and the counts below taken afresh."""
    data, criterion, _ = tree.task
    source = np.arange(len(tree.n_rows))
    source[node] = child
    tree = replace(tree, splits=tree.splits.take(source), first_child=tree.first_child[source])
    sums, impurity, n_rows = tree.sums.copy(), tree.impurity.copy(), tree.n_rows.copy()
    for nodes, below, _ in tree.descend(data.values, level, node, reshare=True):
        found = criterion.summarise(below)
        sums[nodes], impurity[nodes], n_rows[nodes] = found.sums.T, found.impurity, below.sizes()
    outdated = (tree.stop != Reason.NONE) & (n_rows != tree.n_rows)
    stop = np.where(outdated, np.where(impurity > 0, Reason.PRUNED, Reason.PURE), tree.stop)
    return replace(tree, sums=sums, impurity=impurity, n_rows=n_rows, stop=stop)
