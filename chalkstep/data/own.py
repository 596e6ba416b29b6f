"""A visitor's table, and the text in which their browser keeps it."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import orjson
import pandas as pd
from cachetools import LRUCache, cachedmethod

from chalkstep.data.columns import FEW_ROWS, FEW_VALUES, Proposal, is_target, propose
from chalkstep.data.dataset import Dataset, Recipe, class_names, numeric_columns, prepare

MOST_CELLS = 100_000  # A table up to this size can be edited, and outlives a reload.


@dataclass(frozen=True, eq=False)
class OwnTable:
    """It lives in their session and nowhere else. Any change makes a new one."""

    name: str
    table: pd.DataFrame  # Its index is each row's number, from 0, which outlasts edits.
    notes: tuple[str, ...] = ()
    chosen: Proposal | None = None  # The label and the columns left out, once they are settled.
    plotted: tuple[str, ...] = ()  # The features to plot first.
    extents: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # Axes held still.
    before: pd.DataFrame | None = None  # The table before its points were edited in a lesson.
    _targets: dict[Any, bool] = field(default_factory=dict, init=False)
    _classes: dict[Any, list[str]] = field(default_factory=dict, init=False)
    _datasets: LRUCache[Any, Dataset] = field(default_factory=lambda: LRUCache(2), init=False)

    @cached_property
    def id(self) -> str:
        """Not made from the cells, so that two visitors never share anything cached."""
        return secrets.token_hex(16)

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

    @cachedmethod(lambda self: self._datasets)
    def prepared(self, recipe: Recipe) -> Dataset:
        return replace(prepare(self.table, recipe, self.before), extents=self.extents)

    @cached_property
    def keepsake(self) -> str:
        """All of it as JSON, or nothing if it is too large to keep."""
        return orjson.dumps(_written(self)).decode() if self.editable else ""


def from_keepsake(text: str) -> OwnTable | None:
    """None if the text is damaged."""
    try:
        return _read(orjson.loads(text))
    except (ValueError, TypeError, LookupError, AttributeError):
        return None


def _written(own: OwnTable) -> dict[str, Any]:
    return {
        "name": own.name,
        "table": _cells(own.table),
        "notes": own.notes,
        "chosen": asdict(own.proposal),
        "settled": own.chosen is not None,
        "plotted": own.plotted,
        "extents": own.extents,
        "before": None if own.before is None else _cells(own.before),
    }


def _read(kept: dict[str, Any]) -> OwnTable:
    table, chosen = _table(*kept["table"]), Proposal(**kept["chosen"])
    table.attrs["label"] = chosen.label
    return OwnTable(
        kept["name"],
        table,
        tuple(kept["notes"]),
        chosen if kept["settled"] else None,
        tuple(kept["plotted"]),
        {name: (low, high) for name, (low, high) in kept["extents"].items()},
        kept["before"] and _table(*kept["before"]),
    )


def _cells(table: pd.DataFrame) -> list[Any]:
    columns = [[name, cells.dtype.kind, cells.tolist()] for name, cells in table.items()]
    return [table.index.tolist(), columns]


def _table(rows: list[int], columns: list[Any]) -> pd.DataFrame:
    index, types = pd.Index(rows, dtype="int64"), {"i": "int64", "f": "float64", "O": "str"}
    return pd.DataFrame(
        {name: pd.Series(cells, index, types[kind]) for name, kind, cells in columns}
    )
