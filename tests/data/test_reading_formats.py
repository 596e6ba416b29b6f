"""Workbooks, ARFF and Orange files, and the limits on every kind of file."""

import datetime
import io
import zipfile

import pandas as pd
import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from chalkstep.data.columns import propose
from chalkstep.data.reading import (
    MOST_BYTES,
    MOST_COLUMNS,
    MOST_ROWS,
    Options,
    TableError,
    read_bytes,
)

ARFF = """% A comment, with commas
@RELATION trips

@attribute 'top speed' NUMERIC
@attribute "who" string
@attribute été{'très bien', bad, Bad}
@attribute class {0,1}
@DATA
1.5,Ada,bad,0
% It's a comment
?, 'O\\'Neil, Bo', 'très bien', 1
3,?,Bad,1
"""


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def archive(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(f"xl/{name}.xml", content)
    return file.getvalue()


def test_a_sheet_is_read_as_it_looks():
    day = datetime.date(2024, 2, 1)
    rows = [
        [],
        [None, "Results"],
        [None, "n", "x", "ok", "day"],
        [None, 1, 1.234, True, day],
        [None, 2, "#DIV/0!", False, day],
    ]
    reading = read_bytes(saved(workbook(marks=rows)), "marks.csv")
    expected = {"n": [1, 2], "x": [1.234, None], "ok": ["TRUE", "FALSE"], "day": "2024-02-01"}
    pd.testing.assert_frame_equal(reading.table, pd.DataFrame(expected))
    assert reading.header == 3
    assert "Read as missing: “#DIV/0!”, in “x”." in reading.notes


def test_decimal_commas_typed_as_text_leave_true_numbers_alone():
    rows = [["a", "b"], [1.234, "0,5"], [2.125, "1,5"]]
    table = read_bytes(saved(workbook(mixed=rows)), "mixed.xlsx").table
    assert table.to_dict("list") == {"a": [1.234, 2.125], "b": [0.5, 1.5]}


def test_choosing_a_sheet():
    content = saved(
        workbook(blank=[], about=[["Read me"]], one=[["a", "b"], [1, 2]], two=[["c"], [3]])
    )
    reading = read_bytes(content, "book.xlsx")
    assert (reading.sheet, reading.sheets) == ("one", ("blank", "about", "one", "two"))
    assert read_bytes(content, "book.xlsx", Options(sheet="two")).table["c"].tolist() == [3]
    for sheet, message in {"blank": "“blank” is empty", "three": "no sheet called"}.items():
        with pytest.raises(TableError, match=message):
            read_bytes(content, "book.xlsx", Options(sheet=sheet))


@pytest.mark.parametrize(
    ("cell", "message"),
    [("A200002", "200,000 rows"), ("SG1", "500 columns"), ("SF199999", "10,000,000 cells")],
)
def test_a_far_cell_is_refused_unless_it_is_only_formatted(cell, message):
    book = workbook(data=[["a", "b"], [1, 2]])
    book["data"][cell].font = Font(bold=True)
    assert read_bytes(saved(book), "book.xlsx").table.shape == (1, 2)
    book["data"][cell] = 1
    with pytest.raises(TableError, match=message):
        read_bytes(saved(book), "book.xlsx")


def test_arff_keeps_its_declared_types():
    expected = {
        "top speed": [1.5, None, 3],
        "who": ["Ada", "O'Neil, Bo", None],
        "été": ["bad", "très bien", "Bad"],
        "class": ["0", "1", "1"],
    }
    pd.testing.assert_frame_equal(read_bytes(ARFF.encode(), "pasted").table, pd.DataFrame(expected))


def test_a_broken_arff_row_is_named_by_its_line():
    notes = read_bytes((ARFF + "4,Cy\n").encode(), "trips.arff").notes
    assert notes[0].startswith("Line 13 has 2 values")


@pytest.mark.parametrize(
    "head",
    [
        "kind\tx\tname\ndiscrete\tcontinuous\tstring\nclass\t\tmeta\n",
        "kind\tx\tname\n1 2\tc\ts\nclass\n",
        "cD#kind\tC#x\tmS#name\n",
    ],
)
def test_orange_declares_types_and_the_class(head):
    table = read_bytes((head + "1\t0.5\ta\n2\t?\tb\n1\t2\ta\n").encode(), "zoo.tab").table
    expected = {"kind": ["1", "2", "1"], "x": [0.5, None, 2], "name": ["a", "b", "a"]}
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected))
    assert propose(table).label == "kind"


def test_a_tab_file_need_not_be_orange():
    table = read_bytes(b"who\ttown\nAda Li\tNew York\nBo\tBath\nCy\tBath\n", "people.tab").table
    assert table["who"].tolist() == ["Ada Li", "Bo", "Cy"]


REFUSED = {
    "larger than the limit of 50 MB": lambda: b"1" * (MOST_BYTES + 1),
    "Once unpacked": lambda: archive(workbook=b" " * (MOST_BYTES + 1)),
    "200,000 rows": lambda: b"x,y\n" + b"1,2\n" * (MOST_ROWS + 1),
    "limit of 200,000": lambda: b"1,2\n" * (MOST_ROWS + 1),
    "Line 1 has more than the limit of 500 columns": lambda: (b"1," * MOST_COLUMNS + b"1\n") * 2,
    "Line 2 is longer": lambda: b"x\n" + b"1," * 600_000,
    "1,100,000 lines": lambda: b"x\n1" + b"\n" * 1_200_000,
    "not an .xlsx workbook": lambda: archive(letter=b"Dear all"),
    "damaged": lambda: saved(workbook(data=[[1]]))[:-40],
    "password": lambda: b"\xd0\xcf\x11\xe0" + bytes(600),
    "Line 13 is a sparse": lambda: (ARFF + "{0 1, 3 1}").encode(),
    "Line 5 does not declare": lambda: ARFF.replace("string", "relational").encode(),
    "all is comment": lambda: (ARFF.partition("1.5")[0] + "# none").encode(),
    "no @data line": lambda: ARFF.partition("@DATA")[0].encode(),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(message):
    with pytest.raises(TableError, match=message):
        read_bytes(REFUSED[message](), "file")


def test_a_table_exactly_at_a_limit_is_read():
    tall = b"x,y\n" + b'1,"a\nb"\n' + b"1,c\n" * (MOST_ROWS - 1) + b",\n" * 10
    assert read_bytes(tall, "tall.csv").table.shape == (MOST_ROWS, 2)
    wide = (b"1," * MOST_COLUMNS + b"\n") * 2
    assert read_bytes(wide, "wide.csv").table.shape == (2, MOST_COLUMNS)
