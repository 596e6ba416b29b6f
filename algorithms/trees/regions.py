"""The boxes into which a tree divides its space. Painting them beats predicting point by point."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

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
    grid = np.empty((len(ys), len(xs), *values.shape[1:]), values.dtype)
    place = bisect_left if tree.task.rules.strict else bisect_right
    across, up = xs.tolist(), ys.tolist()
    for node, (left, bottom), (right, top) in boxes(tree):
        rows = slice(place(up, bottom), place(up, top))
        grid[rows, place(across, left) : place(across, right)] = values[node]
    return grid
