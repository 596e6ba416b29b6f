"""Three dimensions, in a view that the user can turn. assets/player/scene.js draws it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from chalkstep.figures import style
from chalkstep.figures.charts import labels, line
from chalkstep.figures.panels import Panel, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import num, point

_CORNERS = np.array(list(product([0, 1], repeat=3)))
_EDGES = np.array([(a, b) for a, b in combinations(_CORNERS, 2) if np.abs(a - b).sum() == 1])


@dataclass(frozen=True)
class Scene(Panel):
    """Traces of `charts` with a `z` as well, painted in order, so the lowest should come first.

    `box` holds the low and high ends of x, y and z.
    """

    traces: Sequence[Trace]
    box: Sequence[Sequence[float]]
    _: KW_ONLY
    legend: Sequence[style.Key] = ()


class Room:
    """A plane of data as the floor, with heights from `bottom` to `top` above it."""

    def __init__(self, plane: Plane, bottom: float, top: float, height_name: str) -> None:
        self.plane, top = plane, top if top > bottom else bottom + 1
        self.low, self.high = np.append(plane.low, bottom), np.append(plane.high, top)
        names = [*(plane.data.numeric[column] for column in plane.data.axes), height_name]
        floor = self._at([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 0]])
        spots: Any = [[0.5, -0.1, 0], [1.1, 0.5, 0], [0, 0, 1.07], [0, 0, 1], [0, 0, 0]]
        words = self._at(spots)
        floor[:, 2] = words[:2, 2] = 0
        texts = [*names, num(top, 1), num(bottom, 1)]
        sides = ["middle center"] * 3 + ["middle right"] * 2
        self.frame = self.lines([floor, self._at([[0, 0, 0], [0, 0, 1]])], style.MUTED, 1)
        self.names = labels(words[:, 0], words[:, 1], texts, position=sides) | {"z": words[:, 2]}

    def scene(self, traces: Sequence[Trace], **more: Any) -> Scene:
        return Scene(
            [self.frame, *traces, self.names], np.transpose([self.low, self.high]).tolist(), **more
        )

    def lines(self, pieces: Sequence[Floats] | Floats, *look: Any, **more: Any) -> Trace:
        """Separate lines, each a list of places, as one trace. The rest goes to `charts.line`."""
        places = np.vstack([np.empty((0, 3)), *(np.vstack([p, [np.nan] * 3]) for p in pieces)])
        return line(*self.plane.rounded(places[:, :2]), *look, **more) | {
            "z": self._rounded(places[:, 2])
        }

    def mesh(
        self, floor: Floats, heights: Floats, colour: str, name: str, width: float = 0.7
    ) -> Trace:
        """A net over a grid of places, which glides from frame to frame. NaN leaves a hole."""
        knots = np.dstack([floor, heights])
        return self.lines([*knots, *knots.swapaxes(0, 1)], colour, width, meta={"glide": name})

    def floor_grid(self, n: int) -> Floats:
        """n by n places, in the user's units."""
        return np.dstack(np.meshgrid(*np.linspace(self.low[:2], self.high[:2], n).T))

    def points(self, rows: Ints, group: int, heights: Floats) -> Trace:
        """These rows of one class, which glide from frame to frame. `heights` is for all rows."""
        plane, data = self.plane, self.plane.data
        rows = np.intersect1d(rows, plane.shown)
        marks = plane.marks(rows, style.colour(group), style.symbol(group))
        tips = [f"Row {data.rows[i]}: {point([*plane.xy[i], heights[i]])}" for i in rows]
        return marks | {
            "z": self._rounded(heights[rows]),
            "hovertext": tips,
            "meta": {"glide": f"class {group}"},
        }

    def cut(self, normal: Floats, bias: float) -> Floats:
        """The outline of the plane normal·place + bias = 0 within the room."""
        ends = self._at(_EDGES)
        a, b = (ends @ normal + bias).T
        crossed = (a > 0) != (b > 0)
        if not crossed.any():
            return np.empty((0, 3))
        corners = (
            ends[crossed, 0]
            + (a[crossed] / (a - b)[crossed])[:, None] * np.diff(ends[crossed], axis=1)[:, 0]
        )
        # Seen along the axis that it faces most squarely, its corners go round their middle.
        size = self.high - self.low
        flat = np.delete((corners - corners.mean(axis=0)) / size, np.abs(normal * size).argmax(), 1)
        order = np.argsort(np.arctan2(*flat.T))
        return corners[[*order, order[0]]]

    def _at(self, shares: ArrayLike) -> Floats:
        return self.low + np.asarray(shares) * (self.high - self.low)

    def _rounded(self, heights: Floats) -> Floats:
        return heights.round(3 - int(np.floor(np.log10(self.high[2] - self.low[2]))))
