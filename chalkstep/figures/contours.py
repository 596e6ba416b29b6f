"""Crisp lines and bands, traced through a grid of scores."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator

from algorithms.base import Bools, Floats
from chalkstep.figures import style
from chalkstep.figures.panels import Trace
from chalkstep.figures.plane import Plane


class Contours:
    """`heights` has a row for each of `y` and a column for each of `x`."""

    def __init__(self, x: Floats, y: Floats, heights: Floats) -> None:
        self._spans = np.array([np.ptp(x), np.ptp(y)])
        self._tracer: Any = contour_generator(x, y, heights, fill_type="ChunkCombinedOffset")

    def at(self, *levels: float) -> list[Floats]:
        """The pieces of line along which the height is one of these."""
        return [self._corners(piece) for level in levels for piece in self._tracer.lines(level)]

    def between(self, low: float, high: float) -> list[Floats]:
        """Closed outlines. Holes wind the other way, so that a fill leaves them empty."""
        (places,), (starts,) = self._tracer.filled(low, high)
        if places is None:
            return []
        return [self._corners(places[start:end]) for start, end in pairwise(starts)]

    def _corners(self, places: Floats) -> Floats:
        """Without the places in the middle of a straight stretch."""
        if len(places) < 3:
            return places
        dx, dy = (np.diff(places, axis=0) / self._spans).T
        straight = np.abs(dx[1:] * dy[:-1] - dx[:-1] * dy[1:]) < 1e-6 * (
            dx[1:] * dx[:-1] + dy[1:] * dy[:-1]
        )
        return places[np.concatenate([[True], ~straight, [True]])]


class Scores(Contours):
    """A model's score for each row of `plane.grid`. Above 0 is the side of the second class."""

    def __init__(self, plane: Plane, scores: Floats) -> None:
        self.plane = plane
        # The grid stops half a cell short of the axes, so it is carried on by one cell.
        x, y, heights = (
            np.pad(values, 1, "reflect", reflect_type="odd")
            for values in (*plane.ticks, scores.reshape(plane.shape))
        )
        if plane.flat:
            y = np.linspace(plane.low[1], plane.high[1], 3)
        super().__init__(x, y, heights)

    def boundary(self, colour: str = style.INK, width: float = 2.2, dash: str = "solid") -> Trace:
        return self.plane.paths(self.at(0), colour, width, dash)

    def shading(self, cuts: Sequence[float], groups: tuple[int, int] = (0, 1)) -> list[Trace]:
        """Each side in its group's colour, deeper beyond each of the rising, positive `cuts`."""
        bands = list(pairwise([0, *cuts, np.inf]))
        return [
            self.plane.paths(
                self.between(*sorted([side * near, side * far])),
                style.FAINT,
                0,
                fill="toself",
                fillcolor=style.see_through(style.colour(group), round(opacity, 3)),
            )
            for side, group in zip((-1, 1), groups, strict=True)
            for (near, far), opacity in zip(bands, np.linspace(0.06, 0.22, len(bands)), strict=True)
        ]

    def with_margin(self) -> list[Trace]:
        """The shading, the boundary, and the edges of the margin, where the score is ±1."""
        edges = self.plane.paths(self.at(-1, 1), style.INK, 1.2, "dash")
        return [*self.shading([1]), edges, self.boundary()]


def hatching(plane: Plane, cells: Bools, colour: str = style.MUTED) -> Trace:
    """Slanting lines across these cells of `plane.grid`."""
    cells, (x, y) = cells.reshape(plane.shape), plane.ticks
    pieces = []
    for shift in range(1 - len(y), len(x), 4):
        changes = np.flatnonzero(np.diff(cells.diagonal(shift), prepend=False, append=False))
        for along in changes.reshape(-1, 2) - [0, 1]:
            pieces.append(np.column_stack([x[along + max(shift, 0)], y[along + max(-shift, 0)]]))
    return plane.paths(pieces, colour, 1)
