"""The boxes into which a tree divides its space. Painting them beats predicting point by point."""

from typing import Literal, NamedTuple

import numpy as np

from algorithms.base import Floats
from algorithms.trees.tree import Tree


class Box(NamedTuple):
    """The bounds of a node on each feature. They are infinite where no split has set them."""

    node: int
    low: list[float]
    high: list[float]


def boxes(tree: Tree, *, leaves_only: bool = True) -> list[Box]:
    """A box for each leaf, or for each node, parents first. Categories set no bounds."""
    feature, threshold, groups, _, n_branches = (column.tolist() for column in tree.splits)
    first_child, count = tree.first_child.tolist(), len(tree.task.data.names)
    found = [Box(0, [-np.inf] * count, [np.inf] * count)]
    for node, low, high in found:
        if groups[node]:
            found.extend(Box(child, low, high) for child in tree.children(node))
        elif n_branches[node]:
            axis, left_high, right_low = feature[node], high.copy(), low.copy()
            left_high[axis] = min(high[axis], threshold[node])
            right_low[axis] = max(low[axis], threshold[node])
            child = first_child[node]
            found += Box(child, low, left_high), Box(child + 1, right_low, high)
    return [box for box in found if not (leaves_only and n_branches[box.node])]


def paint(tree: Tree, xs: Floats, ys: Floats, values: np.ndarray | None = None) -> np.ndarray:
    """A grid of ys × xs, both ascending, holding `values[leaf]`: by default, predictions."""
    if len(tree.task.data.names) != 2 or tree.task.data.any_category:
        raise ValueError("Only a tree on two numeric features can be painted on a grid.")
    values = tree.value if values is None else values
    if values.ndim > 1:
        return values.take(paint(tree, xs, ys, np.arange(len(values))), axis=0)
    splits, first_child = tree.splits, tree.first_child.tolist()
    side: Literal["left", "right"] = "left" if tree.task.rules.strict else "right"
    across, up = (axis.searchsorted(splits.threshold, side).tolist() for axis in (xs, ys))
    axis_of = np.where(splits.n_branches, splits.feature, -1).tolist()
    grid, colours = np.empty((len(ys), len(xs)), values.dtype), values.tolist()
    windows = [(0, grid, 0, 0)]  # A node, its part of the grid, and where that part begins.
    for node, window, x, y in windows:
        child, axis = first_child[node], axis_of[node]
        if axis < 0 or not window.size:
            window.fill(colours[node])
        elif axis == 0:
            cut = across[node] - x if across[node] > x else 0
            windows += (child, window[:, :cut], x, y), (child + 1, window[:, cut:], x + cut, y)
        else:
            cut = up[node] - y if up[node] > y else 0
            windows += (child, window[:cut], x, y), (child + 1, window[cut:], x, y + cut)
    return grid
