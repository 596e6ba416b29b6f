"""Weka's ARFF: a list of attributes, then comma-separated rows."""

import re

import numpy as np

from chalkstep.data.reading.delimited import records, split_lines
from chalkstep.data.reading.grid import gather
from chalkstep.data.reading.layout import distinct_names, whole_rows
from chalkstep.data.reading.limits import check_columns
from chalkstep.data.reading.model import ColumnType, Layout, TableError

_ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]++))\s*"""
    r"(\{|string|date|numeric|real|integer)",
    re.IGNORECASE,
)


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str, notes: list[str]) -> Layout:
    data = re.search(r"\n[ \t]*@data\b.*", text, re.IGNORECASE)
    if not data:
        raise TableError("The ARFF file has no @data line, so it has no rows.")
    head = split_lines(text[: data.end()], headers=0)
    names, kinds = _attributes(head)
    names = distinct_names(names, notes)
    body = text[data.end() :]
    lines = [""] * (len(head) - 1) + [_row(line) for line in split_lines(body, headers=0)]
    for number, line in enumerate(lines, 1):
        if line.startswith("{"):
            raise TableError(f"Line {number} is a sparse ARFF row. Save the file with full rows.")
    if not any(lines):
        raise TableError("The ARFF file has no rows after its @data line.")
    first = next(filter(None, lines))
    separator = "," if "," in first or len(names) == 1 else " "
    quote = '"' if body.count('"') > body.count("'") else "'"
    grid = gather(records(lines, separator, notes, quote, escape="\\"))
    rows = whole_rows(grid, np.arange(len(grid.lines)), len(names), notes)
    columns = dict(zip(names, grid.columns(rows, len(names)), strict=True))
    return Layout(columns, None, dict(zip(names, kinds, strict=True)))


def _attributes(head: list[str]) -> tuple[list[str], list[ColumnType]]:
    names: list[str] = []
    kinds: list[ColumnType] = []
    for number, line in enumerate(map(str.strip, head), 1):
        if not line.lower().startswith("@attribute"):
            continue
        if not (match := _ATTRIBUTE.match(line)):
            raise TableError(
                f"Line {number} does not declare a numeric, nominal, string or date attribute."
            )
        names.append(re.sub(r"\\(.)", r"\1", match[1] or match[2] or match[3] or ""))
        kinds.append("number" if match[4].lower() in ("numeric", "real", "integer") else "text")
        check_columns(len(names), "The ARFF file")
    if not names:
        raise TableError("The ARFF file has no @attribute lines, so it has no columns.")
    return names, kinds


def _row(line: str) -> str:
    line = line.strip()
    return "" if line.startswith("%") else line
