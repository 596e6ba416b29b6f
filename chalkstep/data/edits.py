"""Points added, moved, erased and relabelled on a plot, as changes to the table behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np
import pandas as pd

from algorithms.base import Floats
from chalkstep.data.columns import MANY_VALUES, Proposal
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.data.own import MOST_CELLS, OwnTable


@dataclass(frozen=True)
class Edit:
    tool: str  # "add", "move", "erase" or "relabel"
    rows: Sequence[int] = ()  # Their numbers, from 1.
    places: Sequence[Sequence[float]] = ()  # Each is x and y.
    group: str | None = None  # The class to give.


@dataclass(frozen=True)
class Surface:
    """What a plot's two directions stand for."""

    columns: tuple[str, ...]  # Across, then up. With only one, a point's height is its class.
    label: str  # The column of classes, if there is one.
    classes: tuple[str, ...]  # From the bottom up.
    extents: dict[str, tuple[float, float]]


def blank_drawing() -> OwnTable:
    table = pd.DataFrame({"x1": [], "x2": [], "class": pd.Series(dtype="str")})
    extents = {"x1": (0.0, 10.0), "x2": (0.0, 10.0)}
    return OwnTable(
        "My drawing", table, chosen=Proposal("class", {}), plotted=("x1", "x2"), extents=extents
    )


def surface_of(data: Dataset) -> Surface:
    values = {data.numeric[column]: data.X[:, column] for column in data.axes}
    if len(values) == 1 and data.task == "regress":
        values[data.label] = data.y
    extents = {name: (float(np.nanmin(v)), float(np.nanmax(v))) for name, v in values.items()}
    return Surface(tuple(values), data.label if data.classes else "", tuple(data.classes), extents)


def next_class(classes: Sequence[str]) -> str | None:
    """A name that sorts after all of these, so that each keeps its colour; None if there is none."""
    if not classes:
        return "A"
    last = classes[-1]
    if len(classes) >= MANY_VALUES:
        return None
    if len(last) == 1 and last in ascii_uppercase[:-1] + "012345678":
        return chr(ord(last) + 1)
    return None


def edited(own: OwnTable, surface: Surface, edit: Edit, *, hold_split: bool) -> OwnTable:
    """With `hold_split`, each row stays a training or a test row, and new rows are for training."""
    table = own.table.copy()
    rows = table.index.intersection([row - 1 for row in edit.rows])
    places = np.array(edit.places, float).reshape(-1, 2)
    before = (own.table if own.before is None else own.before) if hold_split else None
    if edit.tool == "erase":
        table = table.drop(index=rows)
    elif edit.tool == "relabel":
        table.loc[rows, surface.label] = _cell(table[surface.label], edit.group)
    elif edit.tool == "move":
        for name, value in zip(surface.columns, places[0], strict=False):
            table[name] = table[name].astype(float).mask(table.index.isin(rows), value)
    else:
        first = 1 + max([-1, *table.index, *([] if before is None else before.index)])
        new = _new_rows(table, surface, places, edit.group)
        table = pd.concat([table, new.set_axis(range(first, first + len(new)))])
    if table.size > MOST_CELLS:
        raise Unsuitable(f"Nothing was added: a table can be drawn up to {MOST_CELLS:,} cells.")
    return replace(
        own,
        table=table,
        chosen=own.proposal,
        plotted=surface.columns,
        extents=surface.extents | dict(own.extents),
        before=before,
    )


def _new_rows(
    table: pd.DataFrame, surface: Surface, places: Floats, group: str | None
) -> pd.DataFrame:
    """Cells that the plot does not show are copied from the nearest row, of its class if it can be."""
    columns = list(surface.columns)
    new = pd.DataFrame(places[:, : len(columns)], columns=columns)
    if surface.label:
        levels = places[:, 1].round().clip(0, len(surface.classes) - 1).astype(int)
        names = [group] * len(new) if group else [surface.classes[level] for level in levels]
        new[surface.label] = [_cell(table[surface.label], name) for name in names]
    others = [name for name in table if name not in new]
    if others and len(table):
        known = table[columns].to_numpy(float)
        spans = np.array([high - low or 1 for low, high in surface.extents.values()])
        labels = table[surface.label].to_numpy() if surface.label else None

        def nearest(i: int) -> int:
            offsets = np.nan_to_num((known - places[i, : len(columns)]) / spans, nan=1e3)
            stranger = 0 if labels is None else labels != new[surface.label].iloc[i]
            return int(np.argmin((offsets**2).sum(axis=1) + 1e3 * stranger))

        donors = table[others].iloc[[nearest(i) for i in range(len(new))]]
        new = new.join(donors.reset_index(drop=True))
    return new


def _cell(labels: pd.Series, name: str | None) -> object:
    return pd.to_numeric(name) if labels.dtype.kind in "fiu" else name
