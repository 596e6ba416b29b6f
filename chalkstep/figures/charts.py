"""Plain Plotly parts: axes, lines, dots, and a chart of them.

They are dictionaries in Plotly's schema, since building its figure objects is far slower.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.style import FAINT, GRID, INK, MUTED, PAPER
from chalkstep.figures.text import plain


def axis(title: str, low: float, high: float, *, log: Any = False, **more: Any) -> dict[str, Any]:
    """An axis that holds still. `more` goes to Plotly as it is."""
    ends = np.log10([low, high]) if log else [low, high]
    return {
        "title": {"text": plain(title), "standoff": 6, "font": {"size": 13, "color": INK}},
        "type": "log" if log else "linear",
        "range": [float(end) for end in ends],
        "tickfont": {"size": 12, "color": MUTED},
        "gridcolor": GRID,
        "linecolor": FAINT,
        "zeroline": False,
        **more,
    }


def axis_around(title: str, values: ArrayLike, **more: Any) -> dict[str, Any]:
    """An axis with room for all these values."""
    return axis(title, *padded(values), **more)


def counting_axis(title: str, first: int, last: int) -> dict[str, Any]:
    """An axis of whole numbers, with no ticks between them."""
    ticks = {"dtick": 1} if last - first < 12 else {}
    return axis(title, *padded([first, last], 0.04), showgrid=False, **ticks)


def padded(values: ArrayLike, share: float = 0.07) -> tuple[float, float]:
    numbers = np.asarray(values, float)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if numbers.size else (0.0, 0.0)
    room = share * (high - low) or max(0.5, 1e-6 * abs(low))
    return low - room, high + room


def line(
    x: ArrayLike,
    y: ArrayLike,
    colour: str = INK,
    width: float = 2,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    """A NaN among the points breaks the line, so one trace can draw many pieces."""
    style = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **more}


def dots(
    x: ArrayLike,
    y: ArrayLike,
    colour: Any = INK,
    size: Any = 8,
    symbol: Any = "circle",
    *,
    edge: str = PAPER,
    edge_width: float = 0.7,
    **more: Any,
) -> Trace:
    """Colour, size and symbol may each be one value, or one for each point."""
    outline = {"color": edge, "width": edge_width}
    marker = {"color": colour, "size": size, "symbol": symbol, "line": outline, "opacity": 1}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **more}


def labels(
    x: ArrayLike,
    y: ArrayLike,
    texts: Sequence[str],
    colour: Any = INK,
    size: int = 13,
    position: Any = "top right",
) -> Trace:
    """`position` is "top", "middle" or "bottom", then "left", "center" or "right"."""
    words = {"text": [plain(text) for text in texts], "textfont": {"size": size, "color": colour}}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "textposition": position, **words}


def haloed(words: Trace) -> Trace:
    """Labels that can be read over the marks drawn before them."""
    return words | {"meta": {"halo_colour": PAPER}}


def chart(traces: Sequence[Trace], x: dict[str, Any], y: dict[str, Any], **more: Any) -> Figure:
    """`more` holds the other fields of a Figure."""
    return Figure(traces, {"xaxis": x, "yaxis": y}, **more)
