"""Turn what a caller passes into arrays, or say plainly what is wrong with it."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LARGEST = 1e100  # Squares of larger numbers, and sums of those, would overflow.


def as_matrix(X: ArrayLike, *, gaps: bool = False) -> NDArray[np.float64]:
    """A new table of floats. Missing cells become NaN, and are allowed only with `gaps`."""
    cells = as_table(X)
    if cells.dtype == object:
        cells = np.where(is_missing(cells), np.nan, cells)
    try:
        rows = cells.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold numbers only ({error}).") from None
    _require_finite("X", rows[~np.isnan(rows)] if gaps else rows)
    return np.ascontiguousarray(rows)


def as_table(X: ArrayLike) -> NDArray[Any]:
    """X in two dimensions, each cell keeping its own type."""
    cells = _as_array(X)
    if cells.ndim != 2:
        raise ValueError("X must be a table: rows of equal length, such as [[1], [2], [3]].")
    if not cells.size:
        raise ValueError("X is empty: it needs at least one row and one column.")
    return cells


def as_column(y: ArrayLike | None, n: int) -> NDArray[Any]:
    """One value for each of n rows, none of them missing."""
    if y is None:
        raise ValueError("y is needed: one value for each row of X.")
    column = _as_array(y)
    if column.shape not in {(n,), (n, 1)}:
        raise ValueError(f"y must have one value for each of {n} rows, not shape {column.shape}.")
    if is_missing(column).any():
        raise ValueError("y has missing values (NaN or None): leave those rows out.")
    return column.ravel()


def as_targets(y: ArrayLike | None, n: int) -> NDArray[np.float64]:
    """A new array of the numbers that a regressor is to predict."""
    column = as_column(y, n)
    try:
        targets = column.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold numbers only ({error}).") from None
    _require_finite("y", targets)
    return targets


def as_classes(y: ArrayLike | None, n: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct labels in sorted order, and each row's place among them."""
    column = as_column(y, n)
    if column.dtype != object:
        return np.unique(column, return_inverse=True)
    labels = sorted(set(column), key=lambda v: (0, v) if isinstance(v, Real) else (1, str(v)))
    place = {label: code for code, label in enumerate(labels)}
    return np.fromiter(labels, object), np.array([place[label] for label in column], np.intp)


def is_missing(cells: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a cell is NaN, None or pandas' NA."""
    if cells.dtype != object:
        return cells != cells
    missing = [v is None or type(v).__name__ == "NAType" or v != v for v in cells.flat]
    return np.array(missing, bool).reshape(cells.shape)


def require_whole(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def require_number(name: str, value: object, low: float, high: float = np.inf) -> None:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")


def require_one_of(name: str, value: object, options: Collection[object]) -> None:
    if value not in list(options):
        raise ValueError(f"{name} must be one of {list(options)}, not {value!r}.")


def _as_array(values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError("The rows must all have the same length.") from None
    # NumPy would turn the 1 in [1, "a"] into "1".
    mixed = array.dtype.kind == "U" and not isinstance(values, np.ndarray)
    return np.array(values, dtype=object) if mixed else array


def _require_finite(name: str, values: NDArray[np.float64]) -> None:
    if np.isnan(values).any():
        raise ValueError(f"{name} has missing values (NaN): fill them in or leave those rows out.")
    if (np.abs(values) > LARGEST).any():
        raise ValueError(f"{name} holds infinity, or a number beyond ±{LARGEST:g}.")
