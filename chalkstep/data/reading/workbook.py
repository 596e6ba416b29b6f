"""One sheet of an Excel workbook as a grid, with its size checked before it is opened."""

import io
import re
import zipfile
from typing import Any

from chalkstep.data.reading.grid import Grid, gather
from chalkstep.data.reading.limits import (
    MOST_SHEET_CELLS,
    check_bytes,
    check_columns,
    check_rows,
)
from chalkstep.data.reading.model import TableError, listed, quoted
from chalkstep.data.reading.old_workbook import cells_spanned

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")

# A cell that is only formatted closes its own tag, and takes no room.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]++)([0-9]++)["'][^<>]*+(?<!/)>""")


def read_sheet(
    content: bytes, wanted: str | None, notes: list[str]
) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name, and the names of all the sheets."""
    try:
        if content.startswith(ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(content)))
        else:
            _check_span(cells_spanned(content), "The workbook")
        sheet, names = _open(content, wanted)
        rows = sheet.to_python(skip_empty_area=True, preserve_errors=True)
    except TableError, KeyboardInterrupt:
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        raise TableError(
            "The workbook cannot be opened: it is damaged, or protected by a password."
        ) from error
    if len(names) > 1:
        others = listed([quoted(name) for name in names if name != sheet.name])
        notes.append(f"The sheet {quoted(sheet.name)} was read. The workbook also has {others}.")
    texts = ([_text(cell) for cell in row] for row in rows)
    return gather(enumerate(texts, sheet.start[0] + 1)), sheet.name, names


def _open(content: bytes, wanted: str | None) -> tuple[Any, tuple[str, ...]]:
    """The sheet that is wanted, or else the first that could hold a table."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    about.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    names = tuple(sheet.name for sheet in about)
    if wanted is not None and wanted not in names:
        raise TableError(f"The workbook has no sheet called {quoted(wanted)}.")
    fallback = None
    for name in names if wanted is None else [wanted]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            return sheet, names
        if sheet.height and fallback is None:
            fallback = sheet
    if fallback is None:
        raise TableError(f"The {f'sheet {quoted(wanted)}' if wanted else 'workbook'} is empty.")
    return fallback, names


def _check_size(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise TableError(
            "The file is an archive or a document, not an .xlsx workbook. "
            "Unpack it, or save its table as CSV or as .xlsx."
        )
    check_bytes(sum(part.file_size for part in archive.infolist()), "Once unpacked, the workbook")
    for part in archive.infolist():
        with archive.open(part) as file:
            cells = _FILLED_CELL.findall(file.read(part.file_size))
        if not cells:
            continue
        rows = [int(row) for row in {row for _, row in cells}]
        columns = [_column_number(letters) for letters in {letters for letters, _ in cells}]
        height, width = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        check_rows(height - 1, "A sheet of the workbook")
        check_columns(width, "A sheet of the workbook")
        _check_span(height * width, "A sheet of the workbook")


def _check_span(cells: int, what: str) -> None:
    if cells > MOST_SHEET_CELLS:
        raise TableError(
            f"{what} spans more than the limit of {MOST_SHEET_CELLS:,} cells. "
            "Clear any stray cells far from the table."
        )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1][:4]))


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # An error such as #DIV/0! has a value.
