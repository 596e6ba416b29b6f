"""A grid cut into named columns, less the rows that are not data."""

import re
import unicodedata

import numpy as np
import pandas as pd

from algorithms.base import Ints
from chalkstep.data.reading.delimited import COMMENT
from chalkstep.data.reading.grid import Grid
from chalkstep.data.reading.guards import is_verbatim, unguarded
from chalkstep.data.reading.header import (
    Below,
    Row,
    declared_type,
    is_orange_types,
    is_roles,
    split_prefixes,
)
from chalkstep.data.reading.limits import check_rows
from chalkstep.data.reading.locating import locate
from chalkstep.data.reading.model import (
    ColumnType,
    Layout,
    TableError,
    counted,
    note_skipped,
    quoted,
)
from chalkstep.data.reading.numbers import is_number, is_word, written_numbers

MOST_BROKEN = 0.25  # Past this share of broken rows, the file was not understood.

_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?", re.IGNORECASE)


def arrange(grid: Grid, header: int | str | None, orange: bool, notes: list[str]) -> Layout:
    top, named, width = locate(grid, header)
    note_skipped(grid.lines[:top], "text above the table", notes)
    note_skipped(grid.empty_lines[grid.empty_lines > grid.lines[top]], "empty", notes)
    rows = np.arange(top + named, len(grid.lines))
    if not len(rows):
        raise TableError(f"Line {grid.lines[top]} names the columns, but no rows follow it.")

    names, types, roles = [""] * width, [""] * width, [""] * width
    if named:
        width = max(width, grid.used[top]) if (grid.counts[rows] >= grid.used[top]).any() else width
        names = _header_cells(grid, top, rows, width)
        rows, types, roles = _below_declarations(grid, rows, width, orange, notes)
        if orange and not any(types):
            roles, types, names = split_prefixes(names)
    elif header is not None:
        notes.append(f"Line {grid.lines[top]} looks like data, so the columns were given names.")
    columns = grid.columns(whole_rows(grid, rows, width, notes), width)
    columns = _without_totals(_without_repeats(columns, names, notes), notes)
    if columns[0].empty:
        raise TableError(f"Line {grid.lines[top]} names the columns, but no rows follow it.")
    check_rows(len(columns[0]))

    kept = [j for j in range(width) if names[j] or (columns[j] != "").any()]
    if len(kept) < width or grid.counts[top:].max(where=grid.fits(width)[top:], initial=0) > width:
        notes.append("A column with no name and no values was left out.")
    final = distinct_names([names[j] for j in kept], notes if named else [])
    place = dict(zip(final, kept, strict=True))
    declared: dict[str, ColumnType] = {
        name: kind for name, j in place.items() if (kind := declared_type(types[j]))
    }
    label = next((name for name, j in place.items() if {"class", "c"} & {*roles[j].split()}), None)
    line = int(grid.lines[top]) if named else None
    return Layout({name: columns[j] for name, j in place.items()}, line, declared, label)


def whole_rows(grid: Grid, rows: Ints, width: int, notes: list[str]) -> Ints:
    """The rows that have one value a column. A few others are left out; many are an error."""
    fits = grid.fits(width)[rows]
    odd = rows[~fits]
    firsts = grid.cells.take(grid.starts[odd]).tolist()
    remark = np.array([bool(COMMENT.match(first)) for first in firsts], bool)
    note_skipped(grid.lines[odd[remark]], "a comment", notes)
    broken = odd[~remark]
    causes = [
        f"Line {grid.lines[row]} has {counted(grid.counts[row], 'value')}, but the table has "
        f"{counted(width, 'column')}"
        for row in broken[:3]
    ]
    if not causes and not fits.any():
        raise TableError(f"The table has no rows: from line {grid.lines[rows[0]]}, all is comment.")
    if len(broken) > max(1, MOST_BROKEN * len(rows)) or not fits.any():
        raise TableError(
            f"{causes[0]}. With {counted(len(broken), 'row')} like it, check the separator, "
            "and put quotes round any value that contains it."
        )
    notes += [f"{cause}, so it was left out." for cause in causes]
    note_skipped(grid.lines[broken[3:]], "the wrong number of values", notes)
    return rows[fits]


def distinct_names(names: Row, notes: list[str]) -> Row:
    given = pd.Series(names, dtype="str")
    given = given.str.slice(1) if is_verbatim(given) else unguarded(given)
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in given]
    result: Row = []
    changes = []
    for place, name in enumerate(names, 1):
        new = stem = name or f"column {place}"
        copy = 1
        while new in result or (new != name and new in names):
            copy += 1
            new = f"{stem} ({copy})"
        if new != name:
            was = (
                f"Column {place} repeats the name {quoted(name)}"
                if name
                else f"Column {place} has no name"
            )
            changes.append(f"{was}, and is now called {quoted(new)}.")
        result.append(new)
    notes += changes[:3]
    if changes[3:]:
        notes.append(f"The same was done for {counted(len(changes) - 3, 'more column')}.")
    return result


def _header_cells(grid: Grid, top: int, rows: Ints, width: int) -> Row:
    names = grid.row(top)
    if names[0] in ("#", "%") and grid.used[top] == width + 1:
        names = names[1:]
    elif len(names) == width - 1 and _has_row_names(grid, rows):
        names = ["", *names]
    if len(names) < width or any(names[width:]):
        line = grid.lines[rows[np.argmax(grid.fits(width)[rows])]]
        raise TableError(
            f"Line {grid.lines[top]} has {counted(grid.used[top], 'name')}, but line {line} has "
            f"{counted(width, 'value')}. Check the separator, or choose the header line."
        )
    return [re.sub("^# (?!of )", "", names[0]), *names[1:width]]


def _has_row_names(grid: Grid, rows: Ints) -> bool:
    """R's write.table gives each row a name or its number, and that column no header."""
    firsts = grid.cells.take(grid.starts[rows])
    counting = firsts.iloc[:2].tolist() in (["0", "1"], ["1", "2"])
    return firsts.is_unique and (counting or is_word(firsts.iloc[0]))


def _below_declarations(
    grid: Grid, rows: Ints, width: int, orange: bool, notes: list[str]
) -> tuple[Ints, Row, Row]:
    """The rows under any line of units, types or roles, and then the types and the roles."""
    blank = [""] * width
    first, second = (
        (grid.row(rows[i]) + blank)[:width] if i < len(rows) - 1 else blank for i in (0, 1)
    )
    if first is blank:
        return rows, blank, blank
    view = Below(first, grid.sample(rows[1:], width))
    has_roles = any(second) and is_roles(second)
    if view.is_types() or (orange and has_roles and is_orange_types(first)):
        note_skipped(grid.lines[rows[: 1 + has_roles]], "column types or roles", notes)
        return rows[1 + has_roles :], first, second if has_roles else blank
    if re.fullmatch("(:?---+:?)++", "".join(first)) and not view.recurs:
        note_skipped(grid.lines[rows[:1]], "a rule under the header", notes)
        return rows[1:], blank, blank
    if view.is_units():
        note_skipped(grid.lines[rows[:1]], "units", notes)
        return rows[1:], blank, blank
    return rows, blank, blank


def _without_repeats(columns: list[pd.Series], names: Row, notes: list[str]) -> list[pd.Series]:
    """Drop each repeat of the header, and a title that stands alone just above one."""
    if not any(names) or is_verbatim(pd.Series(names)):
        return columns
    repeat = np.ones(len(columns[0]), bool)
    for name, column in zip(names, columns, strict=True):
        repeat &= (column == name).to_numpy()
        if not repeat.any():
            return columns
    title = np.append(repeat[1:], False) & (len(columns) > 2)
    for column in columns[1:]:
        title &= (column == "").to_numpy()
    note_skipped(columns[0].index[title], "a title", notes)
    note_skipped(columns[0].index[repeat], "a repeat of the header", notes)
    return [column[~(repeat | title)] for column in columns]


def _without_totals(columns: list[pd.Series], notes: list[str]) -> list[pd.Series]:
    """Drop a last row that is called a total and does hold the sum of a column."""
    if len(columns[0]) < 3 or not any(_TOTAL.fullmatch(column.iloc[-1]) for column in columns):
        return columns
    for column in columns:
        for decimal in ".," if is_number(column.iloc[-1]) else "":
            values = written_numbers(column, decimal)
            if len(values) > 2 and np.isclose(values.iloc[:-1].sum(), values.iloc[-1], rtol=1e-3):
                note_skipped(column.index[-1:], "totals", notes)
                return [column.iloc[:-1] for column in columns]
    return columns
