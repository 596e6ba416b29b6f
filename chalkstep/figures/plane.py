"""The plot of the data, on which a model's answers are painted."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Floats, Ints
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, dots, haloed, labels, line, padded
from chalkstep.figures.images import heat_image, ramp_colours, regions_image
from chalkstep.figures.panels import Figure, Trace
from chalkstep.figures.style import Key
from chalkstep.figures.text import num, plain

ASPECT = 1.25
MOST_POINTS = 2000


class Plane:
    """Two features, or one feature against the label.

    Places are in the user's units. With `equal`, a unit of the model's space is the same length
    on both axes, so that what looks near is near. `include` adds places that must be in view.
    """

    def __init__(
        self, data: Dataset, *, equal: bool = False, cells: int = 200, include: ArrayLike = ()
    ) -> None:
        self.data = data
        self.flat = len(data.axes) == 1
        self.xy = data.X[:, data.axes]
        if self.flat:
            self.xy = np.column_stack([self.xy, data.y])
        self.names = [*(data.numeric[column] for column in data.axes), data.label][:2]
        spans = map(data.extents.get, self.names, self.xy.T, strict=True)
        self.low, self.high = np.transpose([padded(values) for values in spans])
        if self.flat and data.task != "regress":
            self.low[1], self.high[1] = -0.5, max(len(data.classes), 1) - 0.5
        self.aspect = ASPECT if equal and not self.flat else None
        self._keep_aspect()
        wanted = [*enumerate(np.reshape(include, (-1, len(data.axes))).T), *enumerate(self.xy.T)]
        for i, values in wanted:
            slack = 0.01 * (self.high[i] - self.low[i])  # A drag to the very edge moves nothing.
            if np.any((values < self.low[i] - slack) | (values > self.high[i] + slack)):
                self.low[i], self.high[i] = padded([*values, self.low[i], self.high[i]])
        self._keep_aspect()
        self.shape = (1, 3 * cells) if self.flat else (cells, cells)
        drawable = np.flatnonzero(~np.isnan(self.xy).any(axis=1))
        # A row's lot goes by its number, so that editing some points leaves the others in view.
        lots = np.random.default_rng(0).random(data.rows.max() + 1)[data.rows[drawable]]
        lots -= np.isin(data.rows[drawable], data.added)
        self.shown = np.sort(drawable[np.argsort(lots)[:MOST_POINTS]])
        self.point_size = 13 if len(drawable) <= 30 else 8 if len(drawable) <= 400 else 5

    @cached_property
    def ticks(self) -> tuple[Floats, Floats]:
        """The x of each column of grid cells and the y of each row, at the cells' middles."""
        x, y = (
            low + (np.arange(n) + 0.5) * (high - low) / n
            for low, high, n in zip(self.low, self.high, self.shape[::-1], strict=True)
        )
        return x, y

    @cached_property
    def grid(self) -> Floats:
        """A row for each cell, as the model sees it. Unplotted features are `typical`."""
        rows = np.tile(self.typical, (math.prod(self.shape), 1))
        for column, values in zip(self.data.axes, np.meshgrid(*self.ticks), strict=False):
            rows[:, column] = values.ravel()
        return self.data.scaler.apply(rows)

    @cached_property
    def typical(self) -> Floats:
        """Medians, except that text takes its commonest category: its medians may all be 0."""
        medians = np.nanmedian(self.data.X[self.data.train], axis=0)
        return np.array([*map(self.data.commonest.get, self.data.numeric, medians, strict=True)])

    def place(self, Z: Floats) -> Floats:
        """Where rows of the model's space fall on the plotted features."""
        return self.data.scaler.undo(Z)[..., self.data.axes]

    def notes(self, *, painted: bool) -> list[str]:
        """What the picture leaves out. `painted` says whether it shows the model's answers."""
        notes, features = [], self.data.table.shape[1]
        if len(self.shown) < len(self.xy):
            notes.append(f"The plot shows {len(self.shown):,} of the {len(self.xy):,} rows.")
        if features > len(self.data.axes):
            shown = f"{len(self.data.axes)} of {features} features"
            has_text = self.data.commonest or features > len(self.data.numeric)
            held = "medians or commonest values" if has_text else "medians"
            notes.append(
                f"The plot is a slice at the other features’ {held}."
                if painted
                else f"The plot shows {shown}, so distances look different."
            )
        return notes

    def regions(self, groups: Ints, strength: Floats | None = None) -> str:
        """An image of one group for each row of `grid`."""
        shades = None if strength is None else strength.reshape(self.shape)
        return regions_image(groups.reshape(self.shape), shades)

    def painted(self, answers: NDArray[Any], traces: Sequence[Trace], **more: Any) -> Figure:
        """The figure with a model's answers for `grid` behind it: regions, a curve or a heat map."""
        if self.data.task != "regress":
            return self.figure(traces, image=self.regions(answers), **more)
        if self.flat:
            curve = line(
                *self.rounded(np.column_stack([self.ticks[0], answers])), style.ACCENT, 2.5
            )
            return self.figure([*traces, curve], **more)
        image = heat_image(answers.reshape(self.shape), self.data.y.min(), self.data.y.max())
        return self.figure(traces, image=image, **more)

    def figure(self, traces: Sequence[Trace], **more: Any) -> Figure:
        """`more` holds the other fields of a Figure."""
        traces = [*traces, self._row_numbers]
        usual = {"legend": self.legend, "aspect": self.aspect, "plane": self.names}
        return chart(traces, *self._axes, **{**usual, **more})

    @cached_property
    def points(self) -> list[Trace]:
        """Every row by its label: training rows solid, test rows hollow."""
        return [*self.labelled(self.data.train), *self.labelled(self.data.test, hollow=True)]

    @cached_property
    def _row_numbers(self) -> Trace:
        """Each point's number beside it, when there are few enough to work by hand."""
        rows = self.shown if len(self.shown) <= 20 else self.shown[:0]
        twins: dict[tuple[float, float], list[str]] = {}
        for x, y, row in zip(*self.rounded(self.xy[rows]), self.data.rows[rows], strict=True):
            twins.setdefault((x, y), []).append(str(row))
        gap, position = ("", "top center") if self.flat else ("\u2002 ", "top right")
        texts = [gap + ", ".join(numbers) for numbers in twins.values()]
        across, up = np.reshape(list(twins), (-1, 2)).T
        clear = {"marker": {"size": self.point_size * self.flat}}  # Keeps the text off the point.
        return haloed(labels(across, up, texts, style.MUTED, position=position)) | clear

    def labelled(self, rows: Ints, **look: Any) -> list[Trace]:
        """These rows by their labels. `look` goes to `marks`."""
        if self.data.task != "regress":
            return self.grouped(rows, self.data.y, self.data.classes or [""], **look)
        if self.flat:
            return [self.marks(rows, style.colour(0), **look)]
        y, rows = self.data.y, self._visible(rows)
        return [self.marks(rows, ramp_colours(y[rows], y.min(), y.max()), **look)]

    def grouped(self, rows: Ints, groups: Ints, names: Sequence[str], **look: Any) -> list[Trace]:
        """A trace for each name. `groups` holds a place in `names` for every row of the data."""
        return [
            self.marks(rows[groups[rows] == g], style.colour(g), style.symbol(g), name, **look)
            for g, name in enumerate(names)
        ]

    def marks(
        self,
        rows: Ints,
        colour: Any = style.MUTED,
        symbol: str = "circle",
        label: str = "",
        *,
        size: float | Floats | None = None,
        hollow: bool = False,
        opacity: float = 1,
        thin: bool = True,
    ) -> Trace:
        """These rows in one mark. An array `size` has a value for every row of the data.

        Without `thin`, they are drawn even if the plot leaves them out to stay quick.
        """
        rows = self._visible(rows) if thin else rows
        size = self.point_size if size is None else size
        size = size * (1 if symbol in ("circle", "diamond") else 0.9 if symbol == "square" else 1.2)
        return dots(
            *self.rounded(self.xy[rows]),
            colour,
            size[rows].round(1) if isinstance(size, np.ndarray) else size,
            symbol + "-open" * hollow,
            edge=style.INK if isinstance(colour, list) else style.PAPER,  # Shows up on a heat map.
            edge_width=1.5 if hollow else 0.7,
            opacity=opacity,
            customdata=self.data.rows[rows],
            meta={"label": label},
        )

    def rings(self, rows: ArrayLike, colour: str = style.INK) -> Trace:
        """A ring round each of these rows, to single them out."""
        places = self.rounded(self.xy[np.asarray(rows, np.intp)])
        return dots(*places, colour, self.point_size + 8, "circle-open", edge_width=1.6)

    def paths(self, pieces: Sequence[ArrayLike] | Floats, *look: Any, **more: Any) -> Trace:
        """Separate lines, each a list of places, as one trace. The rest goes to `charts.line`."""
        broken = [np.vstack([piece, [np.nan, np.nan]]) for piece in pieces]
        return line(*self.rounded(np.vstack([np.empty((0, 2)), *broken])[:-1]), *look, **more)

    def rounded(self, places: Floats) -> tuple[Floats, Floats]:
        """x and y, with no more digits than a pointer could ask for."""
        x, y = (
            np.round(values, 4 - math.floor(math.log10(span)))
            for values, span in zip(places.T, self.high - self.low, strict=True)
        )
        return x, y

    def template(self, row: Floats) -> str:
        """A row as link text, with its plotted features left for the player to fill in."""
        slots = dict(zip(self.data.axes, ["{x}", "{y}"], strict=False))
        return ",".join(slots.get(i, f"{value:.12g}") for i, value in enumerate(row))

    @cached_property
    def legend(self) -> list[Key]:
        data = self.data
        keys = [style.key(group, name) for group, name in enumerate(data.classes)]
        if data.task == "regress" and not self.flat:
            low, high = data.y.min(), data.y.max()
            names = [f"{data.label} {num(low, 1)}", num((low + high) / 2, 1), num(high, 1)]
            keys = [Key(*pair, "circle") for pair in zip(names, style.RAMP[::2], strict=True)]
        return [*keys, Key("test row", style.MUTED, "circle-open")] if len(data.test) else keys

    @cached_property
    def _axes(self) -> list[dict[str, Any]]:
        data, names = self.data, self.names
        x, y = (
            axis(names[i], self.low[i], self.high[i], showgrid=False, mirror=True) for i in (0, 1)
        )
        if self.flat and data.task != "regress":
            ticks = [plain(name) for name in data.classes]
            y |= {"tickvals": list(range(len(ticks))), "ticktext": ticks, "tickangle": -90}
        return [x, y]

    def _keep_aspect(self) -> None:
        if self.aspect:
            shape = self.data.scaler.unit[self.data.axes] * [self.aspect, 1]
            half = shape * np.max((self.high - self.low) / shape) / 2
            middle = (self.low + self.high) / 2
            self.low, self.high = middle - half, middle + half

    def _visible(self, rows: Ints) -> Ints:
        return rows if len(self.shown) == len(self.xy) else rows[np.isin(rows, self.shown)]
