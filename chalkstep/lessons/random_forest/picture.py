"""A forest, or one of its trees, on the plot."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.trees.tree import Tree
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import num, percent
from chalkstep.lessons.ensembles.surface import RunningTotal, Surface

BAG_KEYS = [
    style.Key("larger if drawn more", style.MUTED, "circle"),
    style.Key("out of bag", style.MUTED, "circle-open"),
]


class ForestPicture:
    def __init__(self, plane: Plane, trees: Sequence[Tree], numbers: Floats | None = None) -> None:
        """`numbers` says where to slice through any features that are not plotted."""
        self.trees, self.surface = trees, Surface(plane, trees[0], numbers)
        self.classes = len(plane.data.classes)
        self._total = RunningTotal(self._answers, np.zeros_like(self._answers(0))).of_first

    def of_first(self, n: int, traces: Sequence[Trace], **more: Any) -> Figure:
        return self._figure(self._total(n) / n, traces, **more)

    def of_tree(self, number: int, traces: Sequence[Trace], **more: Any) -> Figure:
        return self._figure(self._answers(number - 1), traces, **more)

    def _answers(self, place: int) -> Floats:
        """A grid for each class but the first, whose share is what is left; or one of numbers."""
        tree = self.trees[place]
        if self.classes > 2:
            leaves = self.surface.of(tree, np.arange(len(tree.value)))
            return tree.value.T[1:].take(leaves, axis=1)
        return self.surface.of(tree, tree.value[:, -1] if self.classes else tree.value)[None]

    def _figure(self, answers: Floats, traces: Sequence[Trace], **more: Any) -> Figure:
        if self.classes > 1:
            answers = np.concatenate([1 - answers.sum(axis=0, keepdims=True), answers])
        return self.surface.figure(answers, traces, **more)


def bag_marks(plane: Plane, counts: Ints) -> list[Trace]:
    """The training rows: a mark's area is in proportion to its draws, and hollow for none."""
    train, sizes = plane.data.train, np.zeros(len(plane.data.y))
    sizes[train] = 0.9 * plane.point_size * np.sqrt(counts)
    return [
        *plane.labelled(train[counts > 0], size=sizes),
        *plane.labelled(train[counts == 0], hollow=True, size=0.8 * plane.point_size),
    ]


def error_text(data: Dataset, error: float | None) -> str:
    if error is None or np.isnan(error):
        return "–"
    return num(error) if data.task == "regress" else percent(error)
