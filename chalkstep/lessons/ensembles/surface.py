"""Trees' answers over the plot's grid, painted leaf by leaf and added up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.base import Floats
from algorithms.trees.features import Features
from algorithms.trees.regions import boxes, paint
from algorithms.trees.routing import NOWHERE, Level, branches_taken
from algorithms.trees.tree import Tree
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.trees.leaves import typical_row

_PLANE = Features(("across", "up"), ((), ()), np.zeros((2, 1)))


class Surface:
    """The plot as a slice through all the features, with the unplotted ones held at `row`."""

    def __init__(self, plane: Plane, any_tree: Tree, numbers: Floats | None = None) -> None:
        """`numbers` holds a value for each numeric feature: by default, the typical ones."""
        self.plane, self.row = plane, typical_row(any_tree)
        numeric = [any_tree.task.data.names.index(name) for name in plane.data.numeric]
        self.axes = [numeric[axis] for axis in plane.data.axes]
        self.row[numeric] = plane.typical if numbers is None else numbers

    def of(self, tree: Tree, values: np.ndarray) -> np.ndarray:
        """A grid of `values[leaf]`."""
        return paint(self._sliced(tree), *self.plane.ticks, values)

    def leaves(self, tree: Tree) -> dict[int, Floats]:
        """The lowest and highest corner of each leaf that can be seen."""
        found = boxes(self._sliced(tree))
        corners = np.clip([[box.low, box.high] for box in found], self.plane.low, self.plane.high)
        seen = np.flatnonzero((corners[:, 0] < corners[:, 1]).all(axis=1))
        return {found[i].node: corners[i] for i in seen}

    def figure(self, answers: Floats, traces: Sequence[Trace], **more: Any) -> Figure:
        """`answers` has a grid for each class's chance, or one grid of predicted numbers."""
        if self.plane.data.task == "regress":
            return self.plane.painted(answers.ravel(), traces, **more)
        winner, top = highest(answers)
        even = 1 / max(len(answers), 2)
        image = self.plane.regions(winner, (top - even) / (1 - even))
        return self.plane.figure(traces, image=image, **more)

    def _sliced(self, tree: Tree) -> Tree:
        """The tree on the plotted features alone. Each other split sends the whole plot one way."""
        if self.axes == [0, 1] and len(self.row) == 2:
            return tree
        splits, nodes = tree.splits, np.arange(len(tree.gain))
        everywhere = Level(np.zeros_like(nodes), np.ones(len(nodes)), nodes, len(nodes))
        branch = branches_taken(self.row[:, None], everywhere, splits, tree.task.rules.strict)
        axis_of = np.full(len(self.row), -1)
        axis_of[self.axes] = range(len(self.axes))
        axis = axis_of[splits.feature]
        sliced = splits._replace(
            feature=np.maximum(axis, 0),
            threshold=np.where(axis >= 0, splits.threshold, np.where(branch, -np.inf, np.inf)),
            groups=np.empty(len(nodes), object),
            n_branches=np.where(branch == NOWHERE, 0, splits.n_branches),
        )
        return replace(tree, _task=tree.task._replace(data=_PLANE), splits=sliced)


def highest(layers: Floats) -> tuple[np.ndarray, Floats]:
    """Which layer is highest in each cell (the first, of equals), and how high."""
    top, winner = layers.max(axis=0), np.zeros(layers.shape[1:], np.int8)
    for layer in reversed(range(len(layers))):
        winner[layers[layer] >= top - 1e-12] = layer
    return winner, top


class RunningTotal:
    """The sum of the first n terms. Frames are mostly made in order, so the last sum is kept."""

    def __init__(self, term: Callable[[int], Floats], start: Floats) -> None:
        self.term, self.start = term, start
        self.count, self.total = 0, start.copy()

    def of_first(self, n: int) -> Floats:
        if n < self.count:
            self.count, self.total = 0, self.start.copy()
        for place in range(self.count, n):
            self.total += self.term(place)
        self.count = n
        return self.total.copy()
