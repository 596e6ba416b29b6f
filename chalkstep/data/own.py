"""A visitor's table, and the form in which their browser, a link or a lesson file keeps it."""

import math
import secrets
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import orjson
import pandas as pd
from cachetools import LRUCache, cachedmethod

from chalkstep.data.columns import FEW_ROWS, FEW_VALUES, Proposal, is_target, propose
from chalkstep.data.dataset import Dataset, Recipe, class_names, numeric_columns, prepare
from chalkstep.data.reading.limits import MOST_COLUMNS, MOST_ROWS

MOST_CELLS = 100_000  # A table up to this size can be edited, and outlives a reload.
# For each kind of column: its type in pandas, and what its cells may be in JSON.
_KINDS: dict[str, tuple[str, set[type]]] = {
    "i": ("int64", {int}),
    "f": ("float64", {float, int, str, type(None)}),  # JSON has no infinity, so that is "inf".
    "O": ("str", {str, type(None)}),
}


@dataclass(frozen=True, eq=False)
class OwnTable:
    """It lives in their session, unless they share it. Any change makes a new one."""

    name: str
    table: pd.DataFrame  # Its index is each row's number, from 0, which outlasts edits.
    notes: tuple[str, ...] = ()
    chosen: Proposal | None = None  # The label and the columns left out, once they are settled.
    plotted: tuple[str, ...] = ()  # The features to plot first.
    extents: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # Axes held still.
    before: pd.DataFrame | None = None  # The table before its points were edited in a lesson.
    private: bool = False  # Uploaded or pasted, so it is shared only on request.
    # Not made from the cells, so that only those who hold this very object share what is cached.
    id: str = field(default_factory=lambda: secrets.token_hex(16), init=False)
    _targets: dict[Any, bool] = field(default_factory=dict, init=False)
    _classes: dict[Any, list[str]] = field(default_factory=dict, init=False)
    _datasets: LRUCache[Any, Dataset] = field(default_factory=lambda: LRUCache(2), init=False)
    _preparing: threading.Condition = field(default_factory=threading.Condition, init=False)

    @cached_property
    def proposal(self) -> Proposal:
        return self.chosen or propose(self.table)

    @cached_property
    def best(self) -> list[str]:
        """The columns of numbers, those most worth plotting first."""
        numeric, left_out = numeric_columns(self.table), self.proposal.left_out
        choosy = len(self.table) > FEW_ROWS and not self.chosen
        coarse = self.table[numeric].head(1000).nunique() <= FEW_VALUES if choosy else {}
        ranked = sorted(numeric, key=lambda name: (name in left_out, coarse.get(name, False)))
        return [*self.plotted, *ranked]

    @property
    def editable(self) -> bool:
        return self.table.size <= MOST_CELLS

    @cached_property
    def gaps(self) -> pd.Series:
        """How many cells each column lacks."""
        return self.table.isna().sum()

    # A large table takes longer over each of these than a changed setting may, so they remember.
    @cachedmethod(lambda self: self._targets)
    def is_target(self, name: str) -> bool:
        return is_target(self.table[name])

    @cachedmethod(lambda self: self._classes)
    def classes(self, name: str) -> list[str]:
        return class_names(self.table[name].dropna())[1]

    @cachedmethod(lambda self: self._datasets, condition=lambda self: self._preparing)
    def prepared(self, recipe: Recipe) -> Dataset:
        return replace(prepare(self.table, recipe, self.before), extents=self.extents)

    @cached_property
    def keepsake(self) -> str:
        """All of it as JSON, or nothing if it is too large to keep."""
        return orjson.dumps(to_plain(self)).decode() if self.editable else ""

    def same_as(self, other: OwnTable | None) -> bool:
        """Tables too large to keep are taken to differ."""
        return other is not None and self.editable and self.keepsake == other.keepsake


def from_keepsake(text: str) -> OwnTable | None:
    """None if the text is damaged."""
    try:
        return from_plain(orjson.loads(text))
    except ValueError:
        return None


def to_plain(own: OwnTable) -> dict[str, Any]:
    """Ready for JSON. Stored links and lesson files hold this, so it must stay readable."""
    return {
        "name": own.name,
        "table": _cells(own.table),
        "notes": own.notes,
        "chosen": asdict(own.proposal),
        "settled": own.chosen is not None,
        "plotted": own.plotted,
        "extents": own.extents,
        "before": None if own.before is None else _cells(own.before),
        "private": own.private,
    }


def from_plain(kept: Any) -> OwnTable:
    """Anyone may have written it. Raises ValueError unless it is a table that lessons can take."""
    try:
        return _read(kept)
    except (TypeError, LookupError, AttributeError, OverflowError) as error:
        raise ValueError("not a table") from error


def _read(kept: dict[str, Any]) -> OwnTable:
    table, chosen = _table(*kept["table"]), Proposal(**kept["chosen"])
    before = None if kept["before"] is None else _table(*kept["before"])
    extents = {name: (float(low), float(high)) for name, (low, high) in kept["extents"].items()}
    _require(
        _all_of({str}, [kept["name"], *kept["notes"], *kept["plotted"], *chosen.left_out.values()])
        and chosen.label in [None, *table]
        and all(low <= high and math.isfinite(high - low) for low, high in extents.values())
        and (len(table) > 0 or {*kept["plotted"]} <= {*extents})
        and (before is None or _layout(before) == _layout(table))
    )
    table.attrs["label"] = chosen.label
    return OwnTable(
        kept["name"],
        table,
        tuple(kept["notes"]),
        chosen if kept["settled"] else None,
        tuple(kept["plotted"]),
        extents,
        before,
        bool(kept.get("private", True)),
    )


def _cells(table: pd.DataFrame) -> list[Any]:
    """The rows' numbers, or only how many if they count up from 0; then the columns."""
    counted = table.index.equals(pd.RangeIndex(len(table)))
    columns = [[name, cells.dtype.kind, _listed(cells)] for name, cells in table.items()]
    return [len(table) if counted else table.index.tolist(), columns]


def _listed(cells: pd.Series) -> list[Any]:
    if cells.dtype.kind == "f" and np.isinf(cells).any():
        return [str(cell) if math.isinf(cell) else cell for cell in cells]
    return cells.tolist()


def _table(rows: int | list[int], columns: list[Any]) -> pd.DataFrame:
    numbers = range(rows) if isinstance(rows, int) else rows
    _require(len(numbers) <= MOST_ROWS and 0 < len(columns) <= MOST_COLUMNS)
    index, series = pd.Index(numbers, dtype="int64"), {}
    _require(_all_of({int}, numbers) and index.is_unique and ((index >= 0) & (index < 2**31)).all())
    for name, kind, cells in columns:
        dtype, types = _KINDS[kind]
        _require(isinstance(name, str) and name != "" and name not in series)
        _require(isinstance(cells, list) and len(cells) == len(index) and _all_of(types, cells))
        series[name] = pd.Series(cells, index, dtype)
    return pd.DataFrame(series)


def _layout(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    return list(table), numeric_columns(table)


def _all_of(types: set[type], values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= types


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not a table")
