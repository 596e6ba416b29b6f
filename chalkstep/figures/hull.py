"""The outline of a set of points."""

import numpy as np

from algorithms.base import Floats


def hull(places: Floats) -> Floats:
    """The corners of the smallest convex shape round these places, with the first again at the end."""
    ordered = sorted(places.tolist())
    return np.array([*_side(ordered)[:-1], *_side(ordered[::-1])])


def _side(ordered: list[list[float]]) -> list[list[float]]:
    """Walk along the places, dropping any corner at which the way does not turn left."""
    corners: list[list[float]] = []
    for x, y in ordered:
        while len(corners) > 1:
            (ax, ay), (bx, by) = corners[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            corners.pop()
        corners.append([x, y])
    return corners
