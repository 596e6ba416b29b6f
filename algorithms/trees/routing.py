"""Splits, and how rows travel down them, a whole level of nodes at a time.

level   some nodes, numbered from 0, and the rows that are in them
entry   one row in one node, with a weight; a row that is shared between branches has several
branch  the number of a child among its siblings; for a threshold, 0 is below and 1 above
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Bools, Floats, Ints

LEFT, RIGHT = 0, 1
SHARED = -1  # A row with a missing value goes down every branch, with a part of its weight.
NOWHERE = -2  # No branch has the row's category, so it stays where it is.

Groups = tuple[tuple[int, ...], ...]  # The category codes that go down each branch.


@dataclass(frozen=True)
class Split:
    """A question about one feature: a `threshold` for a number, or `groups` of categories."""

    feature: int
    threshold: float = np.inf
    groups: Groups | None = None
    missing: int = RIGHT  # The branch that a missing value takes, or SHARED.

    @property
    def n_branches(self) -> int:
        return len(self.groups) if self.groups else 2


class Splits(NamedTuple):
    """A Split for each of many nodes, as arrays. A leaf has no branches."""

    feature: Ints
    threshold: Floats
    groups: NDArray[Any]
    missing: Ints
    n_branches: Ints

    @classmethod
    def leaves(cls, count: int) -> Self:
        feature, missing, n_branches = np.zeros((3, count), np.intp)
        return cls(feature, np.zeros(count), np.empty(count, object), missing, n_branches)

    @classmethod
    def only(cls, split: Split) -> Self:
        splits = cls.leaves(1)
        for name, column in zip(cls._fields, splits, strict=True):
            column[0] = getattr(split, name)
        return splits

    def at(self, node: int) -> Split:
        feature, threshold = int(self.feature[node]), float(self.threshold[node])
        return Split(feature, threshold, self.groups[node], int(self.missing[node]))

    def take(self, nodes: Ints | slice) -> Splits:
        return Splits._make(column[nodes] for column in self)


class Level(NamedTuple):
    """For each entry: its row, its weight and its node."""

    rows: Ints
    weights: Floats
    nodes: Ints
    n_nodes: int

    @classmethod
    def roots(cls, weights: Floats) -> Self:
        """A node for each row of `weights`, holding the examples that weigh something in it."""
        nodes, rows = weights.nonzero()
        return cls(rows, weights[nodes, rows], nodes, len(weights))

    @classmethod
    def single(cls, rows: Ints, weights: Floats) -> Self:
        return cls(rows, weights, np.zeros(len(rows), np.intp), 1)

    def total(self, amounts: Floats | Bools) -> Floats:
        """The sum, in each node, of an amount for each entry."""
        return np.bincount(self.nodes, amounts, self.n_nodes).astype(float, copy=False)

    def sizes(self) -> Ints:
        return np.bincount(self.nodes, minlength=self.n_nodes)

    def members(self) -> list[Ints]:
        """The entries of each node."""
        return np.split(self.nodes.argsort(kind="stable"), self.sizes().cumsum()[:-1])

    def keep(self, wanted: Bools) -> tuple[Level, Ints]:
        """The wanted nodes alone, numbered afresh, and which entries are theirs."""
        entries, number = wanted[self.nodes].nonzero()[0], wanted.cumsum()
        nodes = number[self.nodes[entries]] - 1
        return Level(self.rows[entries], self.weights[entries], nodes, int(number[-1])), entries


def runs(starts: Ints, lengths: Ints) -> Ints:
    """start, start + 1, ... for each start and length, end to end."""
    return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)


def branches_taken(values: Floats, level: Level, splits: Splits, strict: bool) -> Ints:
    """Each entry's answer to its node's question: x ≤ threshold, or x < threshold if `strict`."""
    x = values[splits.feature[level.nodes], level.rows]
    threshold = splits.threshold[level.nodes]
    branch = (x >= threshold if strict else x > threshold).astype(np.intp)
    for node, entries in _category_nodes(level, splits):
        branch_of = {code: b for b, group in enumerate(splits.groups[node]) for code in group}
        branch[entries] = [branch_of.get(code, NOWHERE) for code in x[entries].tolist()]
    gaps = np.isnan(x).nonzero()[0]
    if len(gaps):
        branch[gaps] = splits.missing[level.nodes[gaps]]
    return branch


def send_down(level: Level, splits: Splits, branch: Ints, sizes: Floats | None = None) -> Level:
    """The next level: every node's children, in order. Rows in a leaf go no further.

    A shared row is divided in proportion to `sizes`, the children's weights: by default, the
    weights of the rows that are not shared.
    """
    ends = splits.n_branches.cumsum()
    first = ends - splits.n_branches
    child = first[level.nodes] + branch
    if splits.n_branches.all() and branch.min(initial=0) >= 0:
        return Level(level.rows, level.weights, child, int(ends[-1]))

    moving = splits.n_branches[level.nodes] > 0
    whole, shared = moving & (branch >= 0), moving & (branch == SHARED)
    below = Level(level.rows[whole], level.weights[whole], child[whole], int(ends[-1]))
    if not shared.any():
        return below
    sizes = below.total(below.weights) if sizes is None else sizes
    parent = np.arange(level.n_nodes).repeat(splits.n_branches)
    used = sizes.nonzero()[0]
    fraction = sizes[used] / np.bincount(parent, sizes)[parent[used]]
    n_used = np.bincount(parent[used], minlength=level.n_nodes)
    copies = n_used[level.nodes[shared]]
    place = runs((n_used.cumsum() - n_used)[level.nodes[shared]], copies)
    return Level(
        np.append(below.rows, level.rows[shared].repeat(copies)),
        np.append(below.weights, level.weights[shared].repeat(copies) * fraction[place]),
        np.append(below.nodes, used[place]),
        below.n_nodes,
    )


def _category_nodes(level: Level, splits: Splits) -> Iterator[tuple[int, Ints]]:
    """Each node that asks about a category and has entries, with those entries."""
    if np.count_nonzero(splits.groups):
        entries = splits.groups.astype(bool)[level.nodes].nonzero()[0]
        entries = entries[level.nodes[entries].argsort()]
        nodes, starts = np.unique(level.nodes[entries], return_index=True)
        yield from zip(nodes.tolist(), np.split(entries, starts)[1:], strict=True)
