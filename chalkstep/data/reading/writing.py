"""A table as CSV that is safe to open in a spreadsheet, and that reads back as it was."""

import csv

import numpy as np
import pandas as pd

from chalkstep.data.reading.cells import typed_column
from chalkstep.data.reading.guards import guarded
from chalkstep.data.reading.numbers import is_word

_MISLEADING = ("'", "#", "sep=")  # As the start of a file.


def to_csv(table: pd.DataFrame) -> str:
    """Text is quoted, and gets a leading apostrophe where it would be taken for something else."""
    table = table.reset_index(drop=True)
    names = pd.Series(table.columns.map(str), dtype="str")
    columns = [column for _, column in table.items()]
    plain = all(
        is_word(name) and not name.startswith(_MISLEADING) and not (column == name).any()
        for name, column in zip(names, columns, strict=True)
    )
    safe = pd.concat(map(_safe, columns), axis=1)
    return safe.to_csv(
        header=(guarded(names) if plain else "'" + names).tolist(),
        index=False,
        quoting=csv.QUOTE_NONNUMERIC,
        na_rep="NA" if safe.isna().all(axis=1).any() else "",  # An empty row would be skipped.
        lineterminator="\n",
    )


def _safe(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "fiu":
        return column.where(np.isfinite(column))  # A spreadsheet would try to work out "-inf".
    text = column.astype("str")
    cells = guarded(text)
    survives = typed_column("", cells.fillna(""), None, ".", []).equals(text)
    return cells if survives else "'" + text
