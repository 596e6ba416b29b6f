"""The rows as a deck of marks: in the table's order, lined up, then cut into folds."""

import math

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.cross_validation import Deal
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, labels, line
from chalkstep.figures.panels import Figure, Trace
from chalkstep.lessons.judging.trial import MOST_FOLDS

MOST_MARKS = 2000
FEW_FOLDS = 5  # With more, the table of folds takes some of the room.
WIDTH, HEIGHT = 400, 140  # Roughly, in pixels: they decide how large a mark can be.


class Deck:
    """Each fold has a lane of one line or more. With too many folds for that, there are no lanes."""

    def __init__(self, data: Dataset, deal: Deal) -> None:
        self.data, self.stride = data, math.ceil(len(deal.folds) / MOST_MARKS)
        self.shown = np.sort(deal.order[:: self.stride])
        self.folds, n, order = deal.folds[self.shown], len(self.shown), self._marks_of(deal.order)
        self.k = int(deal.folds.max()) + 1
        self.lanes = self.k if self.k <= MOST_FOLDS else 1
        lane = self.folds if self.lanes > 1 else np.zeros(n, np.intp)
        sizes = np.bincount(lane)
        lines = max(1, round(math.sqrt(n * HEIGHT / WIDTH) / self.lanes))
        self.columns = math.ceil(sizes.max() / lines)
        self.depth = math.ceil(sizes.max() / self.columns) + 0.6  # Of a lane, with its margin.
        seat = np.concatenate([np.arange(size) for size in sizes])
        down = np.repeat(np.arange(self.lanes), sizes) * self.depth + seat // self.columns
        self.seats = np.column_stack([seat % self.columns, -down]).round(2)
        self.dealt = order[np.argsort(lane[order], kind="stable")]
        height = HEIGHT if self.k <= FEW_FOLDS else 0.7 * HEIGHT
        self.size = round(min(14, WIDTH / self.columns, height / (self.lanes * self.depth)), 1)
        self.axes = (
            axis("", -0.5 - 0.15 * self.columns * (self.lanes > 1) - 0.3, self.columns - 0.2, visible=False),
            axis("", 0.7 - self.lanes * self.depth, 0.9, visible=False),
        )  # fmt: skip

    def lined_up(self, order: Ints, title: str) -> Figure:
        return chart(self._marks(self._marks_of(order)), *self.axes, title=title)

    def cut(self, title: str, held: int | None = None, wrong: Ints | None = None) -> Figure:
        """`wrong` holds rows to ring."""
        traces = [] if held is None else [self._box(held)]
        if self.lanes > 1:
            middles = -np.arange(self.k) * self.depth - (self.depth - 1.6) / 2
            names = [f"fold {fold + 1}" for fold in range(self.k)]
            traces.append(labels([-0.7] * self.k, middles, names, style.MUTED, 13, "middle left"))
        traces += self._marks(self.dealt)
        if wrong is not None:
            x, y = self._places(self.dealt)[self._marks_of(wrong)].T
            traces.append(dots(x, y, style.INK, self.size + 5, "circle-open", edge_width=1.6))
        return chart(traces, *self.axes, title=title)

    def _marks_of(self, rows: Ints) -> Ints:
        """The places in `shown` of those rows that are drawn."""
        return np.searchsorted(self.shown, rows[np.isin(rows, self.shown)])

    def _places(self, order: Ints) -> Floats:
        return self.seats[order.argsort()]

    def _marks(self, order: Ints) -> list[Trace]:
        data, places, numbers = self.data, self._places(order), self.data.rows[self.shown]
        traces = []
        for c, name in enumerate(data.classes):
            rows = np.flatnonzero(data.y[self.shown] == c)
            traces.append(
                dots(
                    places[rows, 0],
                    places[rows, 1],
                    style.colour(c),
                    self.size,
                    style.symbol(c),
                    edge_width=0,
                    customdata=numbers[rows],
                    hovertext=[f"Row {row}" for row in numbers[rows]],
                    meta={"glide": f"deck{c}", "label": name},
                )
            )
        return traces

    def _box(self, fold: int) -> Trace:
        places = self._places(self.dealt)[self.folds == fold]
        (left, low), (right, high) = places.min(axis=0) - 0.6, places.max(axis=0) + 0.6
        return line(
            [left, right, right, left, left],
            [low, low, high, high, low],
            style.TEST,
            1.5,
            fill="toself",
            fillcolor=style.see_through(style.TEST, 0.15),
        )
