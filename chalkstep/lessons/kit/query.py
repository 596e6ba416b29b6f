"""A place that the user picks on the plane, by clicking, dragging or typing."""

from typing import Any

import numpy as np

from algorithms.base import Floats
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import dots
from chalkstep.figures.panels import Handles, Trace
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.settings import Points, Values


def query_setting(data: Dataset) -> Points:
    """It starts in the middle of the data."""
    middle = tuple(np.nanmedian(data.X, axis=0).tolist())
    hint = "A number for each feature, in the table's order and units. Or click the plot."
    return Points("query", "Query", (middle,), len(middle), per_data=True, help=hint)


def query_row(data: Dataset, values: Values) -> Floats:
    """In the user's units."""
    return np.array((values["query"] or query_setting(data).default)[0])


def query_mark(place: Floats, colour: str = style.PAPER) -> Trace:
    return dots(place[:1], place[1:], colour, 19, "star", edge=style.INK, edge_width=1.6)


def query_moves(plane: Plane, row: Floats, place: Floats) -> dict[str, Any]:
    """The fields of a Figure that let a click or a drag move the query."""
    send = {"query": plane.template(row)}
    return {"click": send, "handles": [Handles([place[0]], [place[1]], send)]}


QUERY_KEY = style.Key("query (click or drag)", style.INK, "star")
