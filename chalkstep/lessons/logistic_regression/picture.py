"""Probabilities over the data: an S-curve for one feature, shaded bands for two."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.base import Floats
from algorithms.log_loss import log_odds, sigmoid
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, line
from chalkstep.figures.contours import Scores
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane

BANDS = [log_odds(p) for p in (0.7, 0.9, 0.99)]
SHADING_NOTE = "Shading deepens at 70%, 90% and 99%."


class Picture:
    def __init__(self, data: Dataset, cells: int = 70) -> None:
        self.plane = plane = Plane(data, cells=cells)
        self.layout = plane.figure([]).layout
        self.notes = plane.notes(painted=True)
        if plane.flat:
            plane.low[1], plane.high[1] = -0.06, 1.1
            chance = axis(f"P({data.label}: {data.classes[-1]})", -0.06, 1.1, mirror=True)
            self.layout = {**self.layout, "yaxis": chance}

    def chances(self, z: Floats, threshold: float = 0.5) -> list[Trace]:
        """`z` is the score of each row of the plane's grid."""
        scores = Scores(self.plane, z)
        boundary = Scores(self.plane, z - log_odds(threshold)).boundary()
        if not self.plane.flat:
            return [*scores.shading(BANDS), boundary]
        level = line(
            [self.plane.low[0], self.plane.high[0]], [threshold] * 2, style.MUTED, 1, "dot"
        )
        return [*scores.shading(BANDS), level, boundary, self.outline(z, style.TEST)]

    def outline(self, z: Floats, colour: str, dash: str = "solid") -> Trace:
        """A model as one line: its S-curve, or its boundary."""
        if not self.plane.flat:
            return Scores(self.plane, z).boundary(colour, 3, dash)
        return self.plane.paths(
            [np.column_stack([self.plane.ticks[0], sigmoid(z)])], colour, 3, dash
        )

    def scores(self, weights: Floats) -> Floats:
        return self.plane.grid @ weights[:-1] + weights[-1]

    def figure(
        self, under: Sequence[Trace], title: str, over: Sequence[Trace] = (), size: float = 1
    ) -> Figure:
        figure = self.plane.figure([*under, *self.plane.points, *over], title=title, size=size)
        return replace(figure, layout=self.layout)
