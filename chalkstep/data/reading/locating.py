"""Where in a grid the table begins, below any titles, and how wide it is."""

import re
from itertools import takewhile

import numpy as np

from algorithms.base import Ints
from chalkstep.data.reading.grid import SAMPLE, Grid
from chalkstep.data.reading.header import Below, Row, is_roles
from chalkstep.data.reading.model import TableError
from chalkstep.data.reading.numbers import is_number, is_word

MOST_TITLES = 20  # Rows as wide as the table that may stand above its header.


def locate(grid: Grid, header: int | str | None) -> tuple[int, bool, int]:
    """The table's first row, whether that row names the columns, and how many there are."""
    rows = np.arange(len(grid.lines))
    if isinstance(header, int):
        if header not in grid.lines:
            raise TableError(f"Line {header} cannot be the header: there is nothing on it.")
        rows = rows[grid.lines >= header]
        return rows.item(0), True, _width(grid, rows)
    comments = sum(takewhile(bool, (_is_comment(grid.row(row)) for row in range(len(rows) - 1))))
    rows = rows[max(comments - 1, 0) :]  # The last may be a header, as NumPy writes one.
    width = _width(grid, rows)
    top, named = _find_top(grid, rows, width)
    if header is None or named:
        return top, header is not None, width
    for row in rows[rows < top].tolist():
        if _is_uneven_header(grid.row(row)):
            return row, True, width
    return top, False, width


def _width(grid: Grid, rows: Ints) -> int:
    """The usual length of a row, less any trailing separators. Lone titles have no say."""
    several = rows[grid.counts[rows] > 1]
    if len(several) and 4 * len(several) > np.count_nonzero(rows >= several[0]) > 1:
        rows = several
    votes = np.bincount(grid.counts[rows])
    tied = rows[votes[grid.counts[rows]] == votes.max()]
    return int(grid.used[rows][grid.counts[rows] == grid.counts[tied[0]]].max())


def _find_top(grid: Grid, rows: Ints, width: int) -> tuple[int, bool]:
    """The table's first row, and whether it is a header."""
    fitting = rows[grid.fits(width)[rows]]
    if width > 2:  # A spreadsheet pads a title with separators.
        titles = (
            grid.used[row] == 1 and is_word(grid.row(row)[0]) for row in fitting[:-1][:SAMPLE]
        )
        fitting = fitting[len(list(takewhile(bool, titles))) :]
    sample = grid.sample(fitting, width)
    views = [Below(row, sample[i + 1 :]) for i, row in enumerate(sample[: MOST_TITLES + 1])]
    best = 0
    for i, view in enumerate(views[1:], 1):
        after_gap = grid.lines[fitting[i]] - 1 in grid.empty_lines[:SAMPLE]
        if _outranks(view, views[best], after_gap):
            best = i
        elif _filled(view.row) == width and not view.is_header() and i > best + 2:
            break
    return int(fitting[best]), views[best].is_header()


def _is_comment(row: Row) -> bool:
    """Stricter than COMMENT, for rows that are as wide as the table: "#f00" may be a value."""
    return bool(re.match(r"[#%](\s|[#%]|$)|//|```", row[0]))


def _filled(row: Row) -> int:
    """R leaves the first name blank, so that cell counts as filled."""
    return 1 + sum(map(bool, row[1:]))


def _outranks(lower: Below, upper: Below, after_gap: bool) -> bool:
    """Whether `upper` is a title, a comment or a row of group names over the header `lower`."""
    if lower.row == upper.row or not lower.is_header() or lower.is_types() or is_roles(lower.row):
        return False
    evident = any(map(is_word, lower.over_numbers))
    if _filled(lower.row) > _filled(upper.row):
        return evident or not (upper.recurs or any(map(is_number, upper.over_numbers)))
    remark = _is_comment(upper.row)
    full = _filled(lower.row) == len(lower.row)
    return full and ((evident and after_gap) or (remark and (evident or not lower.over_numbers)))


def _is_uneven_header(row: Row) -> bool:
    """Names that do not match the rows in number, as opposed to a title or a comment."""
    if len(row) < 2 or not all(row[1:-1]) or not row[1] or (_is_comment(row) and row[0] != "#"):
        return False
    return all(map(is_word, filter(None, row)))
