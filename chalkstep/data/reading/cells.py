"""Columns of text become numbers or categories."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from chalkstep.data.reading import numbers
from chalkstep.data.reading.guards import is_verbatim, unguarded
from chalkstep.data.reading.model import (
    ColumnType,
    Layout,
    Options,
    TableError,
    counted,
    listed,
    quoted,
)

SAMPLE = 200  # Cells looked at to see whether a column could be numbers at all.
MOST_CATEGORIES = 5_000  # A column with more values than this is free text, and is left as it is.
MARK_NAMES = {".": "point", ",": "comma"}


def typed_table(
    layout: Layout, options: Options, separator: str | None, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """The table, and the decimal mark that it was read with."""
    if options.decimal not in (None, *MARK_NAMES):
        raise TableError("The decimal mark must be a point or a comma.")
    types = layout.types | dict(options.types)
    layout = replace(
        layout,
        columns={
            name: cells if types.get(name) == "text" else _narrowed(cells)
            for name, cells in layout.columns.items()
        },
    )
    decimal = options.decimal or _decimal_mark(layout, types, separator, notes)
    columns = {
        name: typed_column(name, cells, types.get(name), decimal, notes).array
        for name, cells in layout.columns.items()
    }
    marks = {name: _gap_marks(layout.columns[name], column) for name, column in columns.items()}
    if found := sorted(set().union(*marks.values())):
        where = listed([quoted(name) for name in marks if marks[name]])
        notes.append(f"Read as missing: {listed([quoted(mark) for mark in found])}, in {where}.")
    return pd.DataFrame(columns, copy=False), decimal


def typed_column(
    name: str, cells: pd.Series, wanted: ColumnType | None, decimal: str, notes: list[str]
) -> pd.Series:
    filled = cells[~cells.isin(numbers.MISSING)]
    if wanted != "number" and is_verbatim(filled):
        column = filled.str.slice(1)
    elif wanted == "text":
        column = unguarded(filled)
    elif (column := _numbers(name, filled, wanted == "number", decimal, notes)) is None:
        column = _one_spelling(name, unguarded(filled), notes)
    return column.reindex(cells.index)


def _narrowed(cells: pd.Series) -> pd.Series:
    """Numbers typed full-width, as ７．２５, in ordinary characters. Other text stays as it is."""
    sample = cells.iloc[:: len(cells) // SAMPLE + 1]
    wide = sample.str.contains("[０-９]").any()
    if wide and _mostly_numbers(sample.str.translate(numbers.NARROW)):
        return cells.str.translate(numbers.NARROW)
    return cells


def _gap_marks(cells: pd.Series, column: pd.api.extensions.ExtensionArray) -> set[str]:
    return set(cells[column.isna()].unique()) - {""}


def _decimal_mark(
    layout: Layout, types: dict[str, ColumnType], separator: str | None, notes: list[str]
) -> str:
    """The mark that most columns prove. A value such as 1,234 proves nothing."""
    proofs, doubts = dict.fromkeys(MARK_NAMES, 0), {}
    for name, cells in layout.columns.items():
        if types.get(name) == "text" or not _mostly_numbers(cells[~cells.isin(numbers.MISSING)]):
            continue
        marked = _bare(cells.iloc[:: len(cells) // 2000 + 1])
        marked = marked[marked.str.contains("[.,]")]
        point, comma = (marked.str.fullmatch(numbers.PATTERN[mark]) for mark in MARK_NAMES)
        proofs["."] += (point & ~comma).any()
        proofs[","] += (comma & ~point).any()
        if len(marked) and (point & comma).all():
            doubts[name] = marked.iloc[0]
    if any(proofs.values()) and separator:  # A workbook's own numbers always have a point.
        return max(proofs, key=proofs.__getitem__)
    with_comma = [name for name, value in doubts.items() if "," in value]
    decimal = "," if with_comma and separator == ";" else "."
    for name in (with_comma or (list(doubts) if separator == ";" else []))[:1]:
        value = numbers.written_numbers(pd.Series([doubts[name]], dtype="str"), decimal).iloc[0]
        notes.append(
            f"In column {quoted(name)}, {quoted(doubts[name])} could mean two things, and was "
            f"read as {value:g}. If that is wrong, set the decimal mark."
        )
    return decimal


def _mostly_numbers(filled: pd.Series) -> bool:
    sample = filled.iloc[:: len(filled) // SAMPLE + 1].tolist()
    return sum(map(numbers.is_number, sample)) > sum(map(numbers.is_word, sample))


def _bare(cells: pd.Series) -> pd.Series:
    return cells.str.replace(f"[ \xa0\u202f]?{numbers.UNIT}[ \xa0]?", "", regex=True)


def _numbers(
    name: str, filled: pd.Series, insist: bool, decimal: str, notes: list[str]
) -> pd.Series | None:
    """The column's numbers, or None if it is to stay text."""
    if filled.empty:
        return filled.astype("float64")
    if not (insist or _mostly_numbers(filled)):
        return None
    values = numbers.plain_numbers(filled) if decimal == "." else None
    if values is None:
        filled = filled[~filled.isin(numbers.NO_NUMBER)]
        signed = filled[filled.str.contains(numbers.UNIT)]
        units = set(re.findall(numbers.UNIT, "".join(signed.tolist())))
        bare = _bare(filled) if len(units) == 1 else filled
        values = numbers.written_numbers(bare, decimal)
        if len(values) < len(filled):
            other = numbers.written_numbers(bare, numbers.OTHER_MARK[decimal])
            if len(other) == len(filled):
                values, decimal = other, numbers.OTHER_MARK[decimal]
                notes.append(
                    f"Column {quoted(name)} was read with a decimal {MARK_NAMES[decimal]}."
                )
        if len(words := filled.drop(values.index)):
            _note_words(name, words, insist, notes)
            if not insist:
                return None
        if len(units) == 1:
            notes.append(f"Column {quoted(name)} was read as numbers, without its {units.pop()}.")
    return values[np.isfinite(values)]


def _note_words(name: str, words: pd.Series, dropped: bool, notes: list[str]) -> None:
    cause = f"{quoted(words.iloc[0])} on line {words.index[0]} is not a number"
    if len(words) > 1:
        cause += f" ({counted(len(words), 'such cell')})"
    notes.append(
        f"Column {quoted(name)} has gaps where it had text: {cause}."
        if dropped
        else f"Column {quoted(name)} was kept as text: {cause}. "
        "Set its type to number to treat such cells as missing."
    )


def _one_spelling(name: str, filled: pd.Series, notes: list[str]) -> pd.Series:
    """Values that differ only in case, spacing or Unicode form take their commonest spelling."""
    counts = filled.value_counts(sort=False)
    if len(counts) > MOST_CATEGORIES:
        return filled
    spellings = defaultdict(list)
    for value in counts.sort_values(ascending=False, kind="stable").index.tolist():
        spellings[" ".join(unicodedata.normalize("NFKC", value).casefold().split())].append(value)
    if groups := [group for group in spellings.values() if len(group) > 1]:
        merges = [
            f"{listed(list(map(quoted, rare)))} as {quoted(usual)}" for usual, *rare in groups
        ]
        notes.append(
            f"Column {quoted(name)} spells a value in several ways. Read {listed(merges, 3)}. "
            "Set its type to text to keep them apart."
        )
    chosen = {value: _composed(group[0]) for group in spellings.values() for value in group}
    return filled if list(chosen) == list(chosen.values()) else filled.map(chosen)


def _composed(value: str) -> str:
    """The same to the eye: accents joined to their letters, and ordinary spaces."""
    return unicodedata.normalize("NFC", value).replace("\xa0", " ")
