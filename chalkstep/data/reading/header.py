"""Telling names, units and types from data, by how a row compares with those below it."""

import re
from collections import Counter
from functools import cached_property

import pandas as pd

from chalkstep.data.reading.guards import is_verbatim
from chalkstep.data.reading.model import ColumnType
from chalkstep.data.reading.numbers import MISSING, is_number, is_word

Row = list[str]

_NUMBER_TYPE = re.compile(r"c|continuous|numeric|number|real|integer|int\d*|float\d*|double", re.I)
_TEXT_TYPE = re.compile(
    r"[dst]|discrete|nominal|categorical|category|factor|string|str|text|object|time|date|"
    r"bool|boolean",
    re.I,
)
_YEAR = re.compile(r"(19|20)[0-9]{2}")
_PREFIXED = re.compile(r"(?:(?=[cmiCDST])([cmi]?)([CDST]?)#)?(.*)", re.DOTALL)
_ROLES = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S+)( +|$))*+")
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[kcmµμn]?[mgsl][²³23]?|%|°[CF]?|[$€£]|units?|years?|days?|hours?|min|h|\w+/\w+"
)


class Below:
    """The rows under a possible header, less any that repeat it."""

    def __init__(self, row: Row, rows: list[Row]) -> None:
        self.row = row
        others = [other for other in rows if other != row]
        self.columns = [[other[j] for other in others] for j in range(len(row))]
        self.repeats = len(rows) - len(others)

    @cached_property
    def over_numbers(self) -> Row:
        """The row's cells that stand over columns of numbers."""
        return [
            cell
            for cell, column in zip(self.row, self.columns, strict=True)
            if sum(map(is_number, column[-30:])) >= max(1, sum(map(is_word, column[-30:])))
        ]

    @cached_property
    def recurs(self) -> bool:
        """Whether the row's words are found again in at least half the columns of categories."""
        found = categories = 0
        for cell, column in zip(self.row, self.columns, strict=True):
            counts = Counter(value.casefold() for value in column if value not in MISSING)
            if is_word(cell) and counts and not is_number(counts.most_common(1)[0][0]):
                found += cell.casefold() in counts
                categories += cell.casefold() in counts or counts.total() > len(counts)
        return found > 0 and 2 * found >= categories

    def is_header(self) -> bool:
        words = sum(map(is_word, self.over_numbers))
        numbers = [cell for cell in self.over_numbers if is_number(cell)]
        if (words and words >= len(numbers)) or is_verbatim(pd.Series(self.row, dtype="str")):
            return True
        if self.recurs:
            return False
        if numbers:
            return words > 0 or self._counts_up(numbers)
        twins_only = self.repeats > 1 and len(set(self.columns[0])) < 2
        return any(map(is_word, self.row)) and not twins_only and not any(map(is_number, self.row))

    def _counts_up(self, numbers: Row) -> bool:
        """Names such as 0, 1, 2, as pandas gives, or a run of years, over values unlike them."""
        start, below = numbers[0], [cell for column in self.columns for cell in column[:10]]
        if start == "0":
            unlike = len(numbers) > 5 or (len(numbers) > 2 and "." in "".join(below))
        else:
            years = sum(bool(_YEAR.fullmatch(cell)) for cell in below)
            unlike = bool(_YEAR.fullmatch(start)) and len(numbers) > 1 and 2 * years < len(numbers)
        return unlike and numbers == [str(int(start) + step) for step in range(len(numbers))]

    def is_units(self) -> bool:
        if "-" in self.over_numbers and set(self.row) <= {"", "-"}:  # No column has a unit.
            return True
        words = [cell for cell in self.over_numbers if is_word(cell)]
        if not words or any(map(is_number, self.row)) or self.recurs:
            return False
        return len(words) > 1 or all(map(_UNIT.fullmatch, words))

    def is_types(self) -> bool:
        named = all(_NUMBER_TYPE.fullmatch(cell) or _TEXT_TYPE.fullmatch(cell) for cell in self.row)
        spelt_out = max(map(len, self.row)) > 1 and not self.repeats
        evident = spelt_out or any(map(is_word, self.over_numbers))
        return named and evident and len(self.row) > 1 and not self.recurs


def is_roles(row: Row) -> bool:
    """Whether this could be the third line of an Orange file, which marks the class."""
    return all(map(_ROLES.fullmatch, row))


def is_orange_types(row: Row) -> bool:
    """Orange may list a column's values in place of its type, or leave it blank."""
    return all(not cell or declared_type(cell) or _NUMBER_TYPE.fullmatch(cell) for cell in row)


def declared_type(cell: str) -> ColumnType | None:
    """Numbers need no declaring: a column of them is recognised anyway."""
    return "text" if _TEXT_TYPE.fullmatch(cell) or " " in cell else None


def split_prefixes(names: Row) -> tuple[Row, Row, Row]:
    """Orange's one-line header, as in "cD#species", gives the roles, the types and the names."""
    parts = [match.groups("") for match in map(_PREFIXED.match, names) if match]
    roles, types, names = map(list, zip(*parts, strict=True))
    return roles, types, names
