"""Clusters on the plane: points, cells, centres and their trails."""

from collections.abc import Sequence

import numpy as np

from algorithms import KMeans
from algorithms.base import Floats, Ints, Step
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures import style
from chalkstep.figures.charts import dots
from chalkstep.figures.geometry import cells
from chalkstep.figures.panels import Trace
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Number

MOST_K = 12
START = Number(
    "start", "Start seed", 0, 0, 9999, typed=True, help="Another seed draws other starting centres."
)


def run_steps(model: KMeans, data: Dataset) -> list[Step]:
    try:
        return list(watched(model.steps(data.Z), 60))
    except ValueError as error:
        raise Unsuitable(str(error)) from None


def cluster_key(cluster: int) -> style.Key:
    return style.key(cluster, str(cluster + 1))


def cluster_legend(k: int) -> list[style.Key]:
    return [style.key(c, f"cluster {c + 1}" if k <= 6 else str(c + 1)) for c in range(k)]


def cluster_points(plane: Plane, labels: Ints, k: int, opacity: float = 1) -> list[Trace]:
    names = [f"cluster {c + 1}" for c in range(k)]
    return plane.grouped(plane.data.train, labels, names, opacity=opacity)


def cell_traces(plane: Plane, centres: Floats) -> list[Trace]:
    """None if the model has more features than the plot, where borders would mislead."""
    if centres.shape[1] > 2:
        return []
    corners = plane.data.scaler.apply(np.array([plane.low, plane.high]))
    traces = []
    for c, outline in enumerate(cells(centres, *corners)):
        tint = style.see_through(style.colour(c), 0.13)
        traces.append(
            plane.paths([plane.place(outline)], style.FAINT, 1, fill="toself", fillcolor=tint)
        )
    return traces


def centre_marks(plane: Plane, centres: Floats) -> Trace:
    clusters = range(len(centres))
    return dots(
        *plane.rounded(plane.place(centres)),
        [style.colour(c) for c in clusters],
        19,
        [style.symbol(c) for c in clusters],
        edge=style.INK,
        edge_width=2.5,
        customdata=[f"centre{c}" for c in clusters],
        meta={"glide": "centres", "label": "Centre"},
    )


def trails(plane: Plane, history: Sequence[Floats]) -> Trace:
    """`history` holds all the centres, at each time so far."""
    return plane.paths(plane.place(np.array(history)).swapaxes(0, 1), style.INK, 1.5)
