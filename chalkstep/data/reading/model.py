"""What goes into the reader and what comes out, and the wording that its messages share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

ColumnType = Literal["number", "text"]


class TableError(ValueError):
    """The file cannot be read as a table. The message says where and why, in plain text."""


@dataclass(frozen=True)
class Options:
    """The user's corrections. Whatever is left at its default is worked out from the file."""

    encoding: str | None = None
    separator: str | None = None  # One character; a space stands for any run of spaces.
    decimal: str | None = None  # "." or ","
    header: int | Literal["auto"] | None = "auto"  # A line, from 1; None if there is no header.
    sheet: str | None = None
    types: tuple[tuple[str, ColumnType], ...] = ()  # Pairs of a column's name and its type.


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, what was done to get it, and each choice in the form that `Options` takes."""

    table: pd.DataFrame
    notes: list[str]
    encoding: str | None  # None for a workbook.
    separator: str | None  # None for a workbook or an ARFF file.
    decimal: str
    header: int | None
    sheet: str | None
    sheets: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Layout:
    """Named columns of cells that are still text, each indexed by its line in the file."""

    columns: dict[str, pd.Series]
    header: int | None
    types: dict[str, ColumnType] = field(default_factory=dict)  # As the file declares them.
    label: str | None = None


def quoted(value: str) -> str:
    return f"“{value[:40]}…”" if len(value) > 41 else f"“{value}”"


def listed(items: Sequence[Any], most: int = 5) -> str:
    """As in "1, 2 and 3", or "1, 2, 3, 4, 5 and 20 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def note_skipped(lines: Any, reason: str, notes: list[str]) -> None:
    if len(lines):
        subject = f"Line {lines[0]} was" if len(lines) == 1 else f"Lines {listed(lines)} were"
        notes.append(f"{subject} left out ({reason}).")
