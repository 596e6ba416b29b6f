"""The ways that numbers and missing values are written."""

import re
from contextlib import suppress

import pandas as pd

# fmt: off
MISSING = frozenset({
    "", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "\\N",
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
})
# Among words these are categories, such as the class "-"; among numbers they are gaps.
NO_NUMBER = frozenset({
    "-", "--", "–", "—", ".", "..", "na", "n.a.", "inf", "-inf", "Inf", "-Inf", "Infinity",
    "-Infinity", "∞",
})
# fmt: on
UNIT = "[$€£¥₹%]"
NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # From full-width forms.
OTHER_MARK = {".": ",", ",": "."}
_GAPS = " '’\xa0\u202f\u2009"


def _pattern(decimal: str) -> str:
    group = f"[{OTHER_MARK[decimal]}{_GAPS}]"
    grouped = f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
    digits = f"(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return f"[+−-]?(?:{digits})(?:[eE][+-]?[0-9]+)?"


PATTERN = {decimal: _pattern(decimal) for decimal in OTHER_MARK}
_ANY = re.compile(rf"-?{UNIT}?\s?(?:{PATTERN['.']}|{PATTERN[',']})\s?{UNIT}?")


def is_number(cell: str) -> bool:
    return bool(_ANY.fullmatch(cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING and cell not in NO_NUMBER and not is_number(cell)


def plain_numbers(cells: pd.Series) -> pd.Series | None:
    """The cells as numbers if all are written as a program writes them, at Arrow's speed."""
    try:
        values = cells.astype("float64[pyarrow]").astype("float64")
    except ValueError:
        return None
    if (values % 1 == 0).all():
        with suppress(ValueError):
            return cells.astype("int64[pyarrow]").astype("int64")
    return values


def written_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """The numbers among the cells, given their decimal mark. Other cells are left out."""
    cells = cells[cells.str.fullmatch(PATTERN[decimal])]
    cells = cells.str.replace(f"^[+]|[{OTHER_MARK[decimal]}{_GAPS}]", "", regex=True)
    return plain_numbers(cells.str.replace(decimal, ".").str.replace("−", "-"))
