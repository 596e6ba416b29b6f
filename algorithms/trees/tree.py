"""A grown tree: arrays with an entry for each node, which never change.

node  a number; the root is 0, and a node's children are consecutive. A pruned or cut tree keeps
      the numbers of the tree that it came from, so its arrays also hold nodes that it no longer
      reaches: take nodes from `nodes`, `leaves` or `children`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from algorithms.trees.impurity import shares
from algorithms.trees.routing import NOWHERE, Level, Split, Splits, branches_taken, runs, send_down
from algorithms.trees.rules import Reason, Task


class Visit(NamedTuple):
    """A row reached `node` with this share of its weight, and perhaps got its answer there."""

    node: int
    share: float
    answers: bool


class Shape(NamedTuple):
    """The nodes that can be reached, level by level, with each one's parent and depth (or -1)."""

    levels: list[Ints]
    parent: Ints
    depth: Ints


@dataclass(frozen=True, eq=False)
class Tree:
    _task: Task = field(repr=False)
    row_weights: Floats  # Of each training row at the root.
    splits: Splits
    first_child: Ints
    n_rows: Ints
    sums: Floats  # For a classifier, the weight of each class.
    impurity: Floats
    stop: Ints
    gain: Floats
    offered: Ints  # The features that each node tried, in order; -1 if it did not search.

    @property
    def task(self) -> Task:
        return self._task

    @property
    def weight(self) -> Floats:
        return self.task.criterion.weight(self.sums.T)

    @property
    def value(self) -> Floats:
        """Each node's prediction: class shares, or a number. An empty leaf takes its parent's."""
        return self._value

    @property
    def parent(self) -> Ints:
        return self._shape.parent

    @property
    def depth(self) -> Ints:
        return self._shape.depth

    @property
    def levels(self) -> list[Ints]:
        return self._shape.levels

    def nodes(self, top: int = 0) -> list[int]:
        """`top` and all below it, depth first: the order in which the textbook grows them."""
        found, waiting = [], [top]
        while waiting:
            found.append(waiting.pop())
            waiting.extend(reversed(self.children(found[-1])))
        return found

    def leaves(self) -> Ints:
        return np.flatnonzero((self.depth >= 0) & (self.splits.n_branches == 0))

    def children(self, node: int) -> range:
        first = self.first_child.item(node)
        return range(first, first + self.splits.n_branches.item(node))

    def split(self, node: int) -> Split | None:
        return self.splits.at(node) if self.children(node) else None

    def reason(self, node: int) -> Reason:
        return Reason(self.stop[node])

    def rows_at(self, node: int) -> tuple[Ints, Floats]:
        """The training rows that reach a node, in order, and their weights there."""
        if not 0 <= node < len(self.depth) or self.depth[node] < 0:
            raise ValueError(f"This tree has no node {node}.")
        nodes, level = self._training_levels[self.depth[node]]
        here = np.flatnonzero(nodes[level.nodes] == node)
        here = here[level.rows[here].argsort()]
        return level.rows[here], level.weights[here]

    def descend(
        self, values: Floats, level: Level, top: int = 0, *, reshare: bool = False
    ) -> Iterator[tuple[Ints, Level, Ints]]:
        """Take rows down from `top`. For each level: its nodes, its entries and their branches.

        A shared row is divided as the training rows were or, with `reshare`, as these rows are.
        """
        nodes, weight = np.array([top]), self.weight
        while len(nodes):
            splits = self.splits.take(nodes)
            branch = branches_taken(values, level, splits, self.task.rules.strict)
            branch[splits.n_branches[level.nodes] == 0] = NOWHERE
            yield nodes, level, branch
            nodes = runs(self.first_child[nodes], splits.n_branches)
            level = send_down(level, splits, branch, None if reshare else weight[nodes])

    def answers(self, values: Floats) -> Floats:
        """The prediction for each column of encoded `values`."""
        n = values.shape[1]
        total = np.zeros((n, *self.value.shape[1:]))
        for nodes, level, branch in self.descend(values, Level.single(np.arange(n), np.ones(n))):
            ends = np.flatnonzero(branch == NOWHERE)
            found = self.value[nodes[level.nodes[ends]]]
            if self.task.rules.shares_missing:
                np.add.at(total, level.rows[ends], found * level.weights[ends, None])
            else:
                total[level.rows[ends]] = found
        return total

    def predict(self, X: ArrayLike) -> Floats:
        """Class shares, or a number, for each row of X."""
        return self.answers(self.task.data.encode(X))

    def path(self, row: ArrayLike) -> list[Visit]:
        """The nodes that one row passes, from the root down. C4.5 may send it several ways."""
        values = self.task.data.encode(np.array(row, object).reshape(1, -1))
        start = Level.single(np.zeros(1, np.intp), np.ones(1))
        return [
            Visit(int(node), float(share), bool(taken == NOWHERE))
            for nodes, level, branch in self.descend(values, start)
            for node, share, taken in zip(nodes[level.nodes], level.weights, branch, strict=True)
        ]

    def with_leaves(self, nodes: Sequence[int] | Ints, reason: Reason) -> Tree:
        """This tree, with all that is below the given nodes cut away."""
        n_branches, stop = self.splits.n_branches.copy(), self.stop.copy()
        n_branches[nodes], stop[nodes] = 0, reason
        return replace(self, splits=self.splits._replace(n_branches=n_branches), stop=stop)

    def cut_at(self, depth: int) -> Tree:
        """The tree that `max_depth` would have grown, before any pruning."""
        inner = (self.depth == depth) & (self.splits.n_branches > 0)
        return self.with_leaves(np.flatnonzero(inner), Reason.MAX_DEPTH)

    def total_by_feature(self, amounts: Floats) -> Floats:
        """An amount for each node, added up over the splits on each feature."""
        inner = (self.depth >= 0) & (self.splits.n_branches > 0)
        count = len(self.task.data.names)
        return np.bincount(self.splits.feature[inner], amounts[inner], count).astype(float)

    def savings(self) -> Floats:
        """For each feature, the weighted impurity that its splits remove."""
        cost, below = self.weight * self.impurity, self.depth > 0
        left = np.bincount(self.parent[below], cost[below], len(cost))
        return self.total_by_feature(np.maximum(cost - left, 0))

    def importances(self) -> Floats:
        return shares(self.savings())

    @cached_property
    def _value(self) -> Floats:
        value = self.task.criterion.value(self.sums.T).T
        if not self.n_rows.all():
            value[self.n_rows == 0] = value[self.parent[self.n_rows == 0]]
        return value

    @cached_property
    def _shape(self) -> Shape:
        levels: list[Ints] = []
        nodes = np.zeros(1, np.intp)
        parent, depth = np.full((2, len(self.n_rows)), -1)
        while len(nodes):
            depth[nodes], n_branches = len(levels), self.splits.n_branches[nodes]
            levels.append(nodes)
            nodes = runs(self.first_child[nodes], n_branches)
            parent[nodes] = levels[-1].repeat(n_branches)
        return Shape(levels, parent, depth)

    @cached_property
    def _training_levels(self) -> list[tuple[Ints, Level]]:
        root = Level.roots(self.row_weights[None])
        return [found[:2] for found in self.descend(self.task.data.values, root, reshare=True)]
