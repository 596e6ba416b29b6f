"""How far apart rows are. Each function gives a table: a row for each of A, a column for each of B.

Differences are taken first, a feature at a time. The usual shortcut, a² - 2ab + b², loses every
digit when the rows lie far from the origin.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.base import Bools, Floats, Ints

CELLS = 50_000  # The size of table to work on at once: it fits in the processor's cache.


def squared_euclidean(A: Floats, B: Floats) -> Floats:
    """Σ (a - b)²"""
    total = np.zeros((len(A), len(B)))
    for gap in gaps(A, B):
        total += np.square(gap, out=gap)
    return total


def euclidean(A: Floats, B: Floats) -> Floats:
    """√Σ (a - b)²: the straight line."""
    squared = squared_euclidean(A, B)
    return np.sqrt(squared, out=squared)


def manhattan(A: Floats, B: Floats) -> Floats:
    """Σ |a - b|: along the streets."""
    total = np.zeros((len(A), len(B)))
    for gap in gaps(A, B):
        total += np.abs(gap, out=gap)
    return total


def minkowski(A: Floats, B: Floats, p: float) -> Floats:
    """(Σ |a - b|^p)^(1/p): Manhattan at p = 1, Euclidean at 2, the largest gap as p grows."""
    if p in (1, 2):
        return manhattan(A, B) if p == 1 else euclidean(A, B)
    largest = np.zeros((len(A), len(B)))
    for gap in gaps(A, B):
        np.maximum(largest, np.abs(gap), out=largest)
    unit = np.where(largest > 0, largest, 1)  # Measured in this unit, no power can overflow.
    return largest * sum((np.abs(gap) / unit) ** p for gap in gaps(A, B)) ** (1 / p)


def hamming(A: Floats, B: Floats) -> Floats:
    """The share of features in which two rows differ."""
    differing = np.zeros((len(A), len(B)))
    for gap in gaps(A, B):
        differing += gap != 0
    return differing / A.shape[1]


def gaps(A: Floats, B: Floats) -> Iterator[Floats]:
    """The table of a - b, for each feature in turn."""
    for a, b in zip(A.T, np.ascontiguousarray(B.T), strict=True):
        yield a[:, None] - b


def blocks(n: int, width: int) -> Iterator[slice]:
    """Slices of n rows, each short enough that its table of `width` columns stays small."""
    size = max(1, CELLS // width)
    return (slice(start, start + size) for start in range(0, n, size))


def nearest_first(distances: Floats) -> Ints:
    """For each row, its columns from nearest to farthest. Of two equally near, the earlier is first.

    This is np.argsort(kind="stable"), except that distances which agree to about eleven digits
    count as equal, as they would by hand: to a computer, 0.3 - 0.1 is less than 0.5 - 0.3.
    The bits of a positive float sort as the float does. So the last few are rounded away and
    replaced by the column's number, and one fast sort settles both the order and the ties.
    """
    columns = distances.shape[-1]
    spare = (1 << max(16, columns.bit_length())) - 1
    keys = np.ascontiguousarray(distances).view(np.int64) + spare // 2
    keys &= ~spare
    keys |= np.arange(columns)
    keys.sort(axis=-1)
    return keys & spare


def first_nearest(distances: Floats) -> Ints:
    """For each column, its nearest row, with ties settled as in `nearest_first`."""
    return first_true(distances <= distances.min(axis=0) * (1 + 1e-11))


def first_true(table: Bools) -> Ints:
    """`table.argmax(axis=0)` when each column has a True, but sooner: it works along the rows."""
    n = len(table)
    countdown = np.arange(n, 0, -1, dtype=np.min_scalar_type(n))
    return n - (table.T * countdown).T.max(axis=0).astype(np.intp)
