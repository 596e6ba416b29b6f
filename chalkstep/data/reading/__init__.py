"""Tables as people save them, read into numbers and text with every change noted.

    bytes -> delimited | arff | workbook -> grid -> locating -> layout -> cells -> table

docs/data.md lists the forms and the limits.
"""

import os
from pathlib import Path

from pandas import DataFrame

from chalkstep.data.reading import arff, delimited, workbook
from chalkstep.data.reading.cells import typed_table
from chalkstep.data.reading.layout import arrange
from chalkstep.data.reading.limits import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, check_bytes
from chalkstep.data.reading.model import ColumnType, Options, Reading, TableError
from chalkstep.data.reading.writing import to_csv

__all__ = [
    "MOST_BYTES",
    "MOST_COLUMNS",
    "MOST_ROWS",
    "ColumnType",
    "Options",
    "Reading",
    "TableError",
    "read_bytes",
    "read_table",
    "to_csv",
]


def read_table(path: str | os.PathLike[str]) -> DataFrame:
    """The table in a text, Excel, ARFF or Orange file. `read_bytes` also tells what it changed."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise TableError(f"The file {path} cannot be opened: {error.strerror}.") from error
    return read_bytes(content, path.name).table


def read_bytes(content: bytes, name: str, options: Options = Options()) -> Reading:  # noqa: B008
    """Read a file's content. Its format is told from the content, which `name` cannot overrule."""
    check_bytes(len(content), "The file")
    notes: list[str] = []
    encoding = separator = sheet = None
    sheets: tuple[str, ...] = ()
    if content.startswith(workbook.SIGNATURES):
        grid, sheet, sheets = workbook.read_sheet(content, options.sheet, notes)
        layout = arrange(grid, options.header, False, notes)
    else:
        text, encoding = delimited.decode(content, options.encoding, notes)
        if arff.is_arff(text):
            layout = arff.read_arff(text, notes)
        else:
            grid, separator = delimited.read_text(text, options.separator, notes)
            layout = arrange(grid, options.header, name.lower().endswith(".tab"), notes)
    table, decimal = typed_table(layout, options, separator, notes)
    if layout.label in table:
        table.attrs["label"] = layout.label
    return Reading(table, notes, encoding, separator, decimal, layout.header, sheet, sheets)
