"""The leading apostrophe that tells a spreadsheet, and this reader, that a cell is only text."""

import pandas as pd

_FORMULA = r"'*\s*[=+\-@＝＋－＠]"
_IN_SINGLE_QUOTES = "'[^'].*'"


def guarded(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(_FORMULA), "'" + cells)


def unguarded(cells: pd.Series) -> pd.Series:
    guards = cells.str.match("'" + _FORMULA)
    return cells.mask(guards, cells.str.slice(1)) if guards.any() else cells


def is_verbatim(cells: pd.Series) -> bool:
    """Whether every cell has the apostrophe, so that nothing in the column is to be interpreted."""
    if cells.empty or cells.iloc[0][:1] != "'":
        return False
    return cells.str.startswith("'").all() and not cells.str.fullmatch(_IN_SINGLE_QUOTES).all()
