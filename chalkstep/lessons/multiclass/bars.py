"""A number for each class, as bars."""

import numpy as np

from algorithms.base import Floats
from chalkstep.figures import style
from chalkstep.figures.charts import axis, axis_around, chart, line
from chalkstep.figures.panels import Figure
from chalkstep.figures.text import plain


def class_bars(classes: list[str], heights: Floats, name: str, reach: Floats) -> Figure:
    """A bar for each of the first classes. The axis has room for all of `reach`."""
    ends = -0.6, len(classes) - 0.4
    bars = [
        line(
            c + np.array([-0.3, -0.3, 0.3, 0.3]),
            [0, height, height, 0],
            width=0,
            fill="toself",
            fillcolor=style.colour(c),
        )
        for c, height in enumerate(heights)
    ]
    names = [plain(label) for label in classes]
    x = axis("", *ends, showgrid=False, tickvals=list(range(len(names))), ticktext=names)
    return chart([*bars, line(ends, [0, 0], style.INK, 1)], x, axis_around(name, [0, *reach]))
