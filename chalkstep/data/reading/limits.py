"""How large a table may be. Each check is made before the work that it guards."""

from chalkstep.data.reading.model import TableError

MOST_BYTES = 50 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 500
MOST_LINES = 1_100_000  # Empty ones included: a spreadsheet may export all its 1,048,576 rows.
LONGEST_LINE = 1_000_000
MOST_SHEET_CELLS = 10_000_000  # Empty ones included: calamine holds a sheet's whole rectangle.


def check_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise TableError(
            f"{what} is larger than the limit of {MOST_BYTES // 2**20} MB. "
            "Save fewer rows or columns as CSV, and try again."
        )


def check_rows(rows: int, what: str = "The table") -> None:
    if rows > MOST_ROWS:
        raise TableError(f"{what} has more than the limit of {MOST_ROWS:,} rows. Use a sample.")


def check_columns(columns: int, what: str) -> None:
    if columns > MOST_COLUMNS:
        raise TableError(
            f"{what} has more than the limit of {MOST_COLUMNS} columns. Keep those that you need."
        )
