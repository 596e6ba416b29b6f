"""The data as the user has dragged it, and a fitted machine drawn over it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.smo import primal_objective, slacks
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import dots
from chalkstep.figures.panels import Button, Buttons, Figure, Handles, Panel, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import count, num
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Points, Values

MOVED = Points("moved", "Moved rows", (), 3, 40, hidden=True, per_data=True)
SLACK_KEY = style.Key("slack", style.ACCENT)
HALF_SQUARE = r"\tfrac{1}{2} {\lVert w \rVert}^2"
ON_MARGIN = 0.001  # Ten times the solver's tolerance.


class Board:
    """Each move is a place among the drawn training rows, then where that row now stands."""

    def __init__(self, original: Dataset, values: Values, cells: int = 80) -> None:
        moves = {place: xy for place, *xy in values["moved"]}
        self.plane = plane = Plane(original, equal=True, cells=cells, include=list(moves.values()))
        drawn = np.intersect1d(original.train, plane.shown)
        moves = {int(place): xy for place, xy in moves.items() if place in range(len(drawn))}
        self.moved = drawn[list(moves)]
        # The axes and the scaling stay as they were, so that nothing else moves under the pointer.
        plane.xy[self.moved] = np.reshape(list(moves.values()), (-1, 2))
        self.data = replace(original, X=plane.xy[:, np.argsort(original.axes)])
        self.Z, self.y = self.data.Z[original.train], 2.0 * original.y[original.train] - 1

        kept = [(place, *xy) for place, xy in moves.items()][1 - MOVED.most :]
        send = {"moved": MOVED.write(kept) + ";{i},{x},{y}"}
        self.handles = [Handles(plane.xy[drawn, 0].tolist(), plane.xy[drawn, 1].tolist(), send)]
        drag = f"You have moved {count(len(moves), 'row')}." if moves else "Drag any solid point."
        self.notes = [*plane.notes(painted=False), drag]
        self.notes += ["The working and the widths are in scaled units."] * original.scaled

    def figure(self, traces: Sequence[Trace], keys: Sequence[style.Key], **more: Any) -> Figure:
        legend = [*self.plane.legend, *keys]
        return self.plane.figure(traces, legend=legend, handles=self.handles, size=1.3, **more)

    def buttons(self, *others: Button) -> list[Panel]:
        buttons = [*others, *[Button("Put the points back", {"moved": ""})] * bool(len(self.moved))]
        return [Buttons(buttons, size=0)] if buttons else []

    def script(self, lines: str, *uses: Callable[..., Any]) -> Script:
        """The lines, after one that moves the dragged rows."""
        places, there = np.searchsorted(self.data.train, self.moved), self.data.Z[self.moved]
        moves = f"X[{written(places)}] = {written(there)}  # The rows that were dragged.\n"
        return Script(moves * bool(len(places)) + lines, uses=uses)

    def support_rings(self, model: SVC) -> Trace:
        x, y = self.plane.rounded(self.plane.xy[self.data.train[model.support_]])
        return dots(x, y, style.INK, 1.7 * self.plane.point_size, "circle-open", edge_width=1)

    def slacks(self, model: SVC) -> Floats:
        """With what is only the solver's tolerance taken as none."""
        slack = slacks(self.y, model.decision_function(self.Z))
        return np.where(slack > ON_MARGIN, slack, 0)

    def objective(self, model: SVC) -> str:
        """The primal in LaTeX, with the numbers put in."""
        decisions, squared = model.decision_function(self.Z), model.squared_norms_[0]
        slack = slacks(self.y, decisions).sum()
        cost = primal_objective(self.y, decisions, squared, model.C)
        return (
            rf"{HALF_SQUARE} + C \textstyle\sum \xi = {num(squared / 2)} + "
            rf"{num(model.C)} \times {num(slack)} {sign_after(squared / 2, slack)} {num(cost)}"
        )

    def slack_lines(self, model: SVC) -> Trace:
        """From each row that falls short to its own edge of a straight margin."""
        w, slack = model.coef_[0], self.slacks(model)
        short = np.flatnonzero(slack * (w @ w > 1e-9))
        ends = self.Z[short] + np.outer((self.y * slack)[short] / (w @ w), w)
        pieces = self.plane.place(np.stack([self.Z[short], ends], axis=1))
        return self.plane.paths(pieces, style.ACCENT, 1.6 if len(short) < 60 else 0.6)
