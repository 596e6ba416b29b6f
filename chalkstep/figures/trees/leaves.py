"""A tree's leaves on the plane: rectangles, or a staircase when one feature predicts a number."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.trees.model import most_likely
from algorithms.trees.regions import boxes
from algorithms.trees.routing import NOWHERE, Level, branches_taken
from algorithms.trees.tree import Tree
from chalkstep.figures import style
from chalkstep.figures.charts import line
from chalkstep.figures.images import heat_image, regions_image
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.trees.picture import largest_nodes, node_colours, value_range
from chalkstep.figures.trees.words import class_codes, node_key

MOST_RECTANGLES = 150  # More leaves than this are painted as an image.
MOST_AREAS = 400


def typical_row(tree: Tree) -> Floats:
    """Each number's median and each category's commonest code, among the training rows."""
    features, row = tree.task.data, []
    for values, is_category in zip(features.values, features.is_category, strict=True):
        known = values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)
        row.append(np.bincount(known.astype(int)).argmax() if is_category else np.median(known))
    return np.array(row, float)


class LeafMap:
    """Where a tree's nodes lie on a plane. It serves any tree that is cut from that one.

    If the tree asks about features that are not plotted, the plane is a slice through `row`
    (encoded; by default a typical one), and the figure's title says so.
    """

    def __init__(self, plane: Plane, tree: Tree, row: Floats | None = None) -> None:
        self.plane, self.tree, data = plane, tree, plane.data
        self.axes = [tree.task.data.names.index(data.numeric[column]) for column in data.axes]
        self._off_plane = ~np.isin(tree.splits.feature, self.axes) & (tree.splits.n_branches > 0)
        self._through = "typical values" if row is None else "this row's values"
        self._seen = tree.depth >= 0  # The nodes that the slice cuts through.
        self._ends = np.zeros(len(self._seen), bool)  # Those where no branch has its category.
        if self._off_plane.any():
            typical = typical_row(tree)
            self._slice(typical if row is None else np.where(np.isnan(row), typical, row))
        self.corners = np.tile([*plane.low, *plane.high], (len(self._seen), 1))  # x0, y0, x1, y1
        found = boxes(tree, leaves_only=False)
        nodes = [box.node for box in found]
        for i, axis in enumerate(self.axes):
            ends = [(box.low[axis], box.high[axis]) for box in found]
            self.corners[nodes, i::2] = np.clip(ends, plane.low[i], plane.high[i])
        self._colours = np.array(node_colours(data, tree))

    def figure(
        self,
        traces: Sequence[Trace],
        tree: Tree | None = None,
        focus: int | None = None,
        **more: Any,
    ) -> Figure:
        """The leaves behind these traces, with `focus` outlined. `more` goes to the Figure."""
        tree = tree or self.tree
        leaves = self._leaves(tree)
        if self.plane.flat and self.plane.data.task == "regress":
            traces = [*traces, self._staircase(leaves)]
        elif len(leaves) > MOST_RECTANGLES:
            more["image"] = self._image(tree)
        else:
            traces = [*self._rectangles(leaves), *traces]
        if focus is not None and self._seen[focus]:
            traces = [*traces, line(*self._outlines(np.array([focus])), style.INK, 2.5)]
        if (self._off_plane & (self.tree.depth >= 0)).any():
            more["title"] = f"A slice: other features at {self._through}"
        return self.plane.figure(traces, areas=self._areas, **more)

    def borders(self, colour: str, width: float = 1) -> Trace:
        """The edges of the leaves alone, or the staircase, to lay over another picture."""
        leaves = self._leaves(self.tree)
        if self.plane.flat and self.plane.data.task == "regress":
            return self._staircase(leaves, colour, width)
        return line(*self._outlines(leaves), colour, width)

    def _slice(self, row: Floats) -> None:
        tree, count = self.tree, len(self._seen)
        everywhere = Level(np.zeros(count, np.intp), np.ones(count), np.arange(count), count)
        branch = branches_taken(row[:, None], everywhere, tree.splits, tree.task.rules.strict)
        self._ends = self._off_plane & (branch == NOWHERE)
        for nodes in tree.levels[1:]:
            above = tree.parent[nodes]
            taken = nodes == tree.first_child[above] + branch[above]
            self._seen[nodes] = self._seen[above] & (taken | ~self._off_plane[above])

    def _leaves(self, tree: Tree) -> Ints:
        answers = (tree.splits.n_branches == 0) | self._ends
        return np.flatnonzero(self._seen & (tree.depth >= 0) & answers)

    def _outlines(self, nodes: Ints) -> tuple[Floats, Floats]:
        corners = np.column_stack([self.corners[nodes], np.full(len(nodes), np.nan)])
        return self.plane.rounded(corners[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1, 4, 4]].reshape(-1, 2))

    def _rectangles(self, leaves: Ints) -> list[Trace]:
        colours, opacity = self._colours[leaves], 0.2 if class_codes(self.tree) else 0.55
        return [
            line(
                *self._outlines(leaves[colours == colour]),
                style.MUTED,
                0.7,
                fill="toself",
                fillcolor=style.see_through(colour, opacity),
            )
            for colour in np.unique(colours).tolist()
        ]

    def _staircase(self, leaves: Ints, colour: str = style.ACCENT, width: float = 2.5) -> Trace:
        leaves = leaves[np.lexsort(self.corners[leaves][:, [2, 0]].T)]
        steps = [self.corners[leaves][:, [0, 2]].ravel(), self.tree.value[leaves].repeat(2)]
        return line(*self.plane.rounded(np.column_stack(steps)), colour, width)

    def _image(self, tree: Tree) -> str:
        owner = np.arange(len(self._seen))
        for nodes in self.tree.levels[1:]:
            owner[nodes] = np.where(tree.depth[nodes] >= 0, nodes, owner[self.tree.parent[nodes]])
        if codes := class_codes(tree):
            return regions_image(np.take(codes, most_likely(self.tree.value))[owner][self._cells])
        return heat_image(self.tree.value[owner][self._cells], *value_range(self.plane.data, tree))

    @cached_property
    def _cells(self) -> Ints:
        """The whole tree's leaf in each cell of the plane's grid."""
        cells, leaves = np.zeros(self.plane.shape, np.intp), self._leaves(self.tree)
        across, up = (
            ticks.searchsorted(self.corners[leaves, i::2], "right").tolist()
            for i, ticks in enumerate(self.plane.ticks)
        )
        for leaf, columns, rows in zip(leaves, across, up, strict=True):
            cells[slice(*rows), slice(*columns)] = leaf
        return cells

    @cached_property
    def _areas(self) -> dict[str, list[float]]:
        nodes = [node for node in largest_nodes(self.tree, MOST_AREAS) if self._seen[node]]
        return {node_key(node): self.corners[node].tolist() for node in nodes}
