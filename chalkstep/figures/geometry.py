"""Exact outlines, as lists of corners."""

import numpy as np

from algorithms.base import Floats


def ball(centre: Floats, radius: float, p: float) -> Floats:
    """The places at this Minkowski distance from the centre: a diamond at p = 1, a circle at 2."""
    angles = np.linspace(0, 2 * np.pi, 97)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return centre + radius * directions / np.linalg.norm(directions, p, axis=1, keepdims=True)


def cells(centres: Floats, low: Floats, high: Floats) -> list[Floats]:
    """For each centre, the part of the box from `low` to `high` that is nearest to it."""
    box = np.array([low, [high[0], low[1]], high, [low[0], high[1]]])
    outlines = []
    for i, centre in enumerate(centres):
        corners = box
        for j, other in enumerate(centres):
            if (other != centre).any():
                corners = clip(corners, (centre + other) / 2, other - centre)
            elif j < i:
                corners = box[:0]
        outlines.append(np.vstack([corners, corners[:1]]))
    return outlines


def clip(corners: Floats, through: Floats, outward: Floats) -> Floats:
    """What is left of a convex shape once all beyond a line is cut off."""
    beyond = (corners - through) @ outward
    kept = []
    for i in range(len(corners)):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            share = beyond[i - 1] / (beyond[i - 1] - beyond[i])
            kept.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
        if beyond[i] <= 0:
            kept.append(corners[i])
    return np.reshape(kept, (-1, 2))
