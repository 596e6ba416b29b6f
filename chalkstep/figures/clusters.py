"""Clusters on the plane (points, cells, centres and their trails), and charts of their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, counting_axis, dots, line
from chalkstep.figures.geometry import cells
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import exact

LOOKS = len(style.COLOURS)  # With more clusters than this, colours and shapes come round again.


class ClusterPlane(Plane):
    """Every row unless `thin`, on equal scales. With one feature, the points lie along a band.

    That band is from -0.2 to 0.2 on an upright axis with no meaning, unless `above` names a
    quantity, and its greatest value, to be drawn over the band.
    """

    def __init__(
        self,
        data: Dataset,
        *,
        include: Any = (),
        above: tuple[str, float] | None = None,
        thin: bool = False,
    ) -> None:
        super().__init__(data, equal=True, include=include)
        self.shown = self.shown if thin else data.train
        if self.flat:
            name, top = above or ("", 1)
            heights = np.random.default_rng(0).uniform(-0.2, 0.2, len(data.X)) * (len(data.X) > 20)
            self.xy[:, 1] = top * (0.25 * heights - 0.08) if above else heights
            if above:
                self.low[1], self.high[1] = -0.16 * top, top
            self.upright = axis(name, self.low[1], self.high[1], showgrid=False, mirror=True)
            self.upright["tickvals"] = [0, *round_steps(top, 8)] if above else []

    def figure(self, traces: Sequence[Trace], **more: Any) -> Figure:
        figure = super().figure(traces, **more)
        if self.flat:
            return replace(figure, layout={**figure.layout, "yaxis": self.upright})
        return figure

    def marks(self, rows: Ints, *args: Any, **look: Any) -> Trace:
        trace = super().marks(rows, *args, **look)
        if self.flat:
            trace["hovertext"] = [self._tips[row] for row in trace["customdata"].tolist()]
        return trace

    @cached_property
    def _tips(self) -> dict[int, str]:
        """By row number. They leave out the height, which means nothing."""
        pairs = zip(self.data.rows.tolist(), self.rounded(self.xy)[0].tolist(), strict=True)
        return {row: f"Row {row} ({exact(x)})" for row, x in pairs}

    def notes(self, *, painted: bool = False) -> list[str]:
        spread = self.flat and len(self.xy) > 20
        band = ["Points are spread upwards only to tell them apart."] * spread
        return [*super().notes(painted=painted), *band]


def round_steps(top: float, most: int = 40) -> list[float]:
    """About `most` round numbers or fewer, evenly spaced from just above 0 to just past `top`."""
    unit = 10.0 ** np.floor(np.log10(top / most))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10, 20) if unit * size * most >= top)
    return [float(f"{step * i:.6g}") for i in range(1, int(top / step + 1e-9) + 2)]


def cluster_key(cluster: int) -> style.Key:
    return style.key(cluster, str(cluster + 1))


def cluster_legend(k: int) -> list[style.Key]:
    return [style.key(c, f"cluster {c + 1}" if k <= 6 else str(c + 1)) for c in range(k)]


def cluster_points(plane: Plane, labels: Ints, kind: str = "", **look: Any) -> list[Trace]:
    """The rows whose label is 0 or more, each in its cluster's mark. `look` goes to `marks`."""
    looks, distinct = np.where(labels < 0, -1, labels % LOOKS), labels.max() < LOOKS
    return [
        plane.marks(
            np.flatnonzero(looks == c),
            style.colour(c),
            style.symbol(c),
            ", ".join([f"cluster {c + 1}"] * int(distinct) + [kind] * bool(kind)),
            **look,
        )
        for c in np.unique(looks[looks >= 0]).tolist()
    ]


def cell_traces(plane: Plane, centres: Floats) -> list[Trace]:
    """None unless the model has just the two plotted features: other borders would mislead."""
    if centres.shape[1] != 2 or plane.flat:
        return []
    corners = plane.data.scaler.apply(np.array([plane.low, plane.high]))
    traces = []
    for c, outline in enumerate(cells(centres, *corners)):
        tint = style.see_through(style.colour(c), 0.13)
        traces.append(
            plane.paths([plane.place(outline)], style.FAINT, 1, fill="toself", fillcolor=tint)
        )
    return traces


def centre_places(plane: Plane, centres: Floats) -> Floats:
    """With one feature, centres sit at height 0."""
    places = plane.place(centres)
    return np.column_stack([places, np.zeros(len(places))]) if plane.flat else places


def centre_marks(plane: Plane, centres: Floats, label: str = "Centre") -> Trace:
    clusters = range(len(centres))
    return dots(
        *plane.rounded(centre_places(plane, centres)),
        [style.colour(c) for c in clusters],
        19,
        [style.symbol(c) for c in clusters],
        edge=style.INK,
        edge_width=2.5,
        customdata=[f"centre{c}" for c in clusters],
        meta={"glide": "centres", "label": label},
    )


def trails(plane: Plane, history: Sequence[Floats]) -> Trace:
    """`history` holds all the centres, at each time so far."""
    return plane.paths(plane.place(np.array(history)).swapaxes(0, 1), style.INK, 1.5)


def score_chart(
    x: Any, y: Any, x_axis: dict[str, Any], y_axis: dict[str, Any], **more: Any
) -> Figure:
    return chart([line(x, y, style.TEST), dots(x, y, style.TEST, 7)], x_axis, y_axis, **more)


def against_k(by_k: Mapping[int, float], last: int, y_axis: dict[str, Any]) -> Figure:
    """Mark a frame's place with `replace(..., cursor=k)`."""
    return score_chart(list(by_k), list(by_k.values()), counting_axis("k", 1, last), y_axis)
