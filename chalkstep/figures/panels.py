"""What a frame is made of. The player has a small module to draw each kind of panel.

All text here is plain text, except inside a Plotly trace or layout: pass that through `text.plain`.

A *send* is part of a link, such as {"k": "3", "step": "0"}. The player hands it back when the user
acts, and it is checked and applied as a link would be.
A *link key* ties things together: pointing at one lights all that share a key. A data row's key is
its number.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from chalkstep.figures.style import Key
from chalkstep.figures.tex import mathml

Trace = dict[str, Any]  # In Plotly's own schema.
Send = Mapping[str, str]


@dataclass(frozen=True)
class Panel:
    """`size` is its share of the row or column that holds it; 0 takes just the room it needs."""

    _: KW_ONLY
    title: str = ""
    size: float = 1


@dataclass(frozen=True)
class Across(Panel):
    """Panels side by side. On a narrow screen they stack."""

    panels: Sequence[Panel]


@dataclass(frozen=True)
class Down(Panel):
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Handles:
    """Places on a plot that can be dragged, or only picked.

    In `send`, {i} becomes the place's position in the list, and {x} and {y} where it was put.
    """

    x: Sequence[float]
    y: Sequence[float]
    send: Send
    drag: bool = True


@dataclass(frozen=True)
class Figure(Panel):
    """A Plotly plot with fixed axes.

    A trace's `customdata` holds its points' link keys. Its `meta` may hold a `label` to show on
    pointing, a `halo_colour` to outline its text in, and `glide`, a name: traces of that name in
    successive frames are eased together.
    Keep to the traces of `charts` where you can: a figure made only of those is painted several
    times faster, and only those glide.
    """

    traces: Sequence[Trace]
    layout: Mapping[str, Any]
    _: KW_ONLY
    legend: Sequence[Key] = ()
    image: str = ""  # A data URL, stretched over the axes beneath the traces.
    cursor: float | None = None  # A vertical line at this x.
    aspect: float | None = None  # Width over height of the axes, when that must be kept.
    click: Send | None = None  # {x} and {y} become the place clicked.
    handles: Sequence[Handles] = ()
    areas: Mapping[str, Sequence[float]] = field(default_factory=dict)  # Link key: x0, y0, x1, y1.
    plane: Sequence[str] = ()  # The table's columns on the two axes, if its rows are the points.


@dataclass(frozen=True)
class Strip(Figure):
    """A figure that stays low on a narrow screen."""


@dataclass(frozen=True)
class Row:
    """`mark` is "", "best", "tie", "faint" or "total". A click sends `send`, or opens `detail`."""

    cells: Sequence[str | Key]
    _: KW_ONLY
    mark: str = ""
    links: Sequence[int | str] = ()
    send: Send | None = None
    detail: Panel | None = None


@dataclass(frozen=True)
class Table(Panel):
    columns: Sequence[str | Key]
    rows: Sequence[Row]


@dataclass(frozen=True)
class Formula(Panel):
    lines: Sequence[str]  # MathML: build it with `formula`.


@dataclass(frozen=True)
class Button:
    label: str
    send: Send


@dataclass(frozen=True)
class Buttons(Panel):
    buttons: Sequence[Button]


def formula(*latex: str, title: str = "", size: float = 1) -> Formula:
    """One line for each piece of LaTeX. Users' text goes through `tex.name` first."""
    return Formula([mathml(line) for line in latex], title=title, size=size)
