"""A table as trees see it: numbers stay numbers, categories get codes, a missing cell is NaN."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Bools, Floats, Ints
from algorithms.inputs import as_classes, as_matrix, as_table, is_missing

UNSEEN = -1  # The code of a category that no training row had.


@dataclass(frozen=True, eq=False)
class Features:
    names: tuple[str, ...]
    categories: tuple[tuple[Any, ...], ...]  # Each feature's, in order of code; () for a number.
    values: Floats  # A row for each feature, a column for each example.

    @classmethod
    def of(cls, X: ArrayLike) -> Self:
        """Text, true-or-false and pandas' category columns are categories; the rest are numbers."""
        cells = as_table(X)
        count = cells.shape[1]
        names = getattr(X, "columns", [f"x{place + 1}" for place in range(count)])
        declared = [str(kind) == "category" for kind in getattr(X, "dtypes", [None] * count)]
        categories = tuple(map(_categories, cells.T, declared, strict=True))
        return cls(tuple(map(str, names)), categories, _encode(cells, categories))

    def encode(self, X: ArrayLike) -> Floats:
        """New rows, laid out and coded like `values`."""
        cells = as_table(X)
        if cells.shape[1] != len(self.names):
            raise ValueError(f"X has {cells.shape[1]} columns; the tree has {len(self.names)}.")
        return _encode(cells, self.categories)

    @property
    def n_rows(self) -> int:
        return self.values.shape[1]

    @cached_property
    def ranks(self) -> Ints:
        """Each value's place in its feature's sorted order. Missing values come last."""
        return self.values.argsort(axis=1, kind="stable").argsort(axis=1)

    @cached_property
    def in_order(self) -> Floats:
        return np.sort(self.values, axis=1)

    @cached_property
    def is_category(self) -> Bools:
        return np.array([bool(names) for names in self.categories])

    @cached_property
    def has_gaps(self) -> Bools:
        return np.isnan(self.in_order[:, -1])

    @cached_property
    def any_category(self) -> bool:
        return bool(self.is_category.any())

    @cached_property
    def any_gaps(self) -> bool:
        return bool(self.has_gaps.any())


def _categories(column: NDArray[Any], declared: bool) -> tuple[Any, ...]:
    known = column[~is_missing(column)]
    kinds = set(map(type, known)) if known.dtype == object else {known.dtype.type}
    if not declared and all(issubclass(kind, Number) and kind is not bool for kind in kinds):
        return ()
    return tuple(as_classes(known, len(known))[0].tolist())


def _encode(cells: NDArray[Any], categories: tuple[tuple[Any, ...], ...]) -> Floats:
    values = np.empty(cells.shape[::-1])
    for feature, (column, names) in enumerate(zip(cells.T, categories, strict=True)):
        if names:
            code = {name: place for place, name in enumerate(names)}
            values[feature] = [code.get(cell, UNSEEN) for cell in column.tolist()]
            values[feature, is_missing(column)] = np.nan
        else:
            values[feature] = as_matrix(column[:, None], gaps=True)[:, 0]
    return values
