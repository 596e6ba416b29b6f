"""A file's rows as trimmed text, before anything is known about what they mean."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.base import Ints
from chalkstep.data.reading.limits import MOST_COLUMNS, check_columns
from chalkstep.data.reading.model import TableError

BATCH = 200_000  # Cells held as Python strings at one time.
SAMPLE = 100  # Rows that a possible header is compared with.
PADDING = " \t\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows lie end to end in `cells`, so one long row does not widen all the others."""

    cells: pd.Series
    lines: Ints  # Where each row begins in the file, from 1.
    starts: Ints  # Where it begins in `cells`.
    counts: Ints  # How many cells it has.
    used: Ints  # How many it has up to the last one that is filled.
    empty_lines: Ints  # Those between the first row and the last.

    def row(self, index: int) -> list[str]:
        start = self.starts[index]
        return self.cells.iloc[start : start + self.counts[index]].tolist()

    def fits(self, width: int) -> NDArray[np.bool_]:
        """Which rows have this many cells, not counting empty ones past them."""
        return (self.used <= width) & (self.counts >= width)

    def sample(self, rows: Ints, width: int) -> list[list[str]]:
        return [self.row(row)[:width] for row in rows[self.fits(width)[rows]][:SAMPLE]]

    def columns(self, rows: Ints, width: int) -> list[pd.Series]:
        places = np.arange(width)[:, None] + self.starts[rows]
        cells, lines = self.cells.array.take(places.ravel()), pd.Index(self.lines[rows])
        return [pd.Series(cells[j * len(rows) : (j + 1) * len(rows)], lines) for j in range(width)]


def gather(rows: Iterable[tuple[int, list[str]]]) -> Grid:
    """A grid of the rows that hold anything, each given with its line."""
    batches, batch, shapes, empty = [], [], [], []
    for line, row in rows:
        used = len(row)
        if not "".join(row).strip(PADDING):
            empty.append(line)
            continue
        while not row[used - 1].strip(PADDING):
            used -= 1
        if used > MOST_COLUMNS:
            check_columns(used, f"Line {line}")
        shapes.append((line, len(row), used))
        batch += row
        if len(batch) > BATCH:
            batches.append(_trimmed(batch))
            batch = []
    if not shapes:
        raise TableError("There is no table to read: every line is empty.")
    cells = pd.concat([*batches, _trimmed(batch)], ignore_index=True)
    lines, counts, useds = np.array(shapes).T
    gaps = np.array(empty, int)
    gaps = gaps[(gaps > lines[0]) & (gaps < lines[-1])]
    return Grid(cells, lines, np.cumsum(counts) - counts, counts, useds, gaps)


def _trimmed(cells: list[str]) -> pd.Series:
    return pd.Series(cells, dtype="str").str.strip(PADDING)
