"""The loss as a map over two of the weights, and as a curve over the updates."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from algorithms import LogisticRegression
from algorithms.base import Floats
from algorithms.log_loss import indicators, loss_landscape, penalty_strength, with_ones
from algorithms.logistic import Update
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, axis_around, chart, counting_axis, dots, line
from chalkstep.figures.contours import Contours
from chalkstep.figures.linear import short_names
from chalkstep.figures.panels import Across, Trace
from chalkstep.figures.text import num

GRID = 29
RINGS = 9


class Landscape:
    """One or more runs from the same start, each in its own colour."""

    def __init__(self, data: Dataset, C: float, runs: Sequence[tuple[str, list[Update]]]) -> None:
        Z, y = data.Z[data.train], data.y[data.train]
        self.X, self.Y = with_ones(Z), indicators(y, 2)
        self.penalty = penalty_strength(C, len(y))
        self.colours = [colour for colour, _ in runs]
        self.paths = [np.array([step.weights[0, :2] for step in run]) for _, run in runs]
        self.losses = [np.array([step.loss for step in run]) for _, run in runs]

        lowest = LogisticRegression(C=C).solve(Z, y)
        bottomless = lowest.stop_ == "separable"
        if bottomless:
            lowest = LogisticRegression(C=100).solve(Z, y)
        best = np.append(lowest.coef_, lowest.intercept_)
        x, y_ticks = self._ticks(best, [run[-1].stop == "converged" for _, run in runs])
        tries = np.tile(best, (GRID * GRID, 1))
        tries[:, :2] = np.stack(np.meshgrid(x, y_ticks), axis=-1).reshape(-1, 2)
        heights = loss_landscape(self.X, self.Y, tries, self.penalty).reshape(GRID, GRID)
        levels = np.quantile(heights, np.linspace(0.12, 0.95, RINGS) ** 2)
        pieces = [[*piece, [np.nan] * 2] for piece in Contours(x, y_ticks, heights).at(*levels)]
        rings = np.vstack([np.empty((0, 2)), *pieces]).astype(np.float32)
        self.ground: list[Trace] = [line(rings[:, 0], rings[:, 1], style.FAINT, 1)]
        if not bottomless:
            self.ground.append(dots(best[:1], best[1:2], style.INK, 11, "x"))

        names = [*short_names(data, "w"), "b"]
        self.map_axes = [
            axis(name, ticks[0], ticks[-1], showgrid=False, mirror=True, nticks=5)
            for name, ticks in zip(names, (x, y_ticks), strict=False)
        ]
        self.title = "Loss contours" + f", at b = {num(best[-1], 2)}" * (len(best) > 2)
        # With two features the contours show no bias, so a click starts it where they hold it.
        self.click = {"start": "{x},{y}" + f",{best[-1]:.3g}" * (len(best) > 2), "step": "0"}
        self.note = f"Click the contours to start there{'' if bottomless else '; × is lowest'}."
        self.loss_name = "penalised loss" if self.penalty else "mean loss"
        longest = max(map(len, self.losses))
        top = min(max(losses.max() for losses in self.losses), 3 * self.losses[0][0] + 1)
        self.curve_axes = [
            counting_axis("update", 0, max(longest - 1, 1)),
            axis_around("loss", [0, top], nticks=5),
        ]

    def panels(self, n_iter: int, size: float) -> Across:
        """Every run, as far as this update."""
        on_map = list(self.ground)
        on_curve: list[Trace] = []
        for colour, path, losses in [*zip(self.colours, self.paths, self.losses, strict=True)][
            ::-1
        ]:
            places = path[: n_iter + 1].T.astype(np.float32)
            curve = np.arange(len(places.T)), losses[: n_iter + 1].astype(np.float32)
            for traces, (x, y) in ((on_map, places), (on_curve, curve)):
                traces += [line(x, y, colour, 1.8), dots(x[-1:], y[-1:], colour, 14)]
            on_map.append(dots(places[0, :20], places[1, :20], colour, 6, edge_width=0))
        return Across(
            [
                chart(on_map, *self.map_axes, title=self.title, click=self.click),
                chart(on_curve, *self.curve_axes, title=self.loss_name.capitalize()),
            ],
            size=size,
        )

    def _ticks(self, best: Floats, arrive: list[bool]) -> Floats:
        """Room for zero, the best weights and the start, and some more for a path that arrives."""
        telling = 1 / np.maximum(np.sqrt(np.mean(self.X[:, :2] ** 2, axis=0)), 1e-9)
        middle, reach = 0.8 * best[:2], 1.1 * np.abs(best[:2]) + telling
        roamed = np.abs(np.vstack([middle, *compress(self.paths, arrive)]) - middle).max(axis=0)
        away = np.maximum(np.abs(self.paths[0][0] - middle), np.minimum(roamed, 2 * reach))
        reach = np.where(away > reach, 1.1 * away, reach)
        return np.linspace(middle - reach, middle + reach, GRID).T
