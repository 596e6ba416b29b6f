"""Excel 97 workbooks, written here record by record."""

import struct

import pytest

from chalkstep.data.reading import Options, TableError, read_bytes

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def opening(part):
    return record(0x0809, struct.pack("<HH12x", 0x0600, part))


def cell(row, column, value):
    place = struct.pack("<HHH", row, column, 0)
    if isinstance(value, str):
        return record(0x0204, place + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le"))
    return record(0x0203, place + struct.pack("<d", value))


def xls(*sheets):
    """Each sheet is a list of (row, column, value). They are named A, B and so on."""
    parts = [opening(0x10) + b"".join(cell(*c) for c in cells) + record(10) for cells in sheets]
    at, stream = 24 + 13 * len(parts), opening(5)
    for i, part in enumerate(parts):
        stream += record(0x0085, struct.pack("<IHBBB", at, 0, 1, 0, 65 + i))
        at += len(part)
    stream = (stream + record(10) + b"".join(parts)).ljust(4096, b"\0")

    def entry(name, kind, child, start, length):
        links = struct.pack("<HBBIII", 2 * len(name) + 2, kind, 1, FREE, FREE, child)
        return (
            name.encode("utf-16-le").ljust(64, b"\0") + links + struct.pack("<36xIQ", start, length)
        )

    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    head += struct.pack("<9I", 1, 1, 0, 4096, END, 0, END, 0, 0)
    chains = struct.pack("<10I", 0xFFFFFFFD, END, *range(3, 10), END)
    directory = entry("Root Entry", 5, 1, END, 0) + entry("Workbook", 2, FREE, 2, 4096)
    return (
        head.ljust(512, b"\xff") + chains.ljust(512, b"\xff") + directory.ljust(512, b"\0") + stream
    )


def table(*rows):
    return [(i, j, value) for i, row in enumerate(rows) for j, value in enumerate(row)]


def test_sheets_are_read():
    content = xls(table(["größe", "y"], [1.5, "p"], [2, "q"]), table(["a", "b"], [7, 8]))
    assert read_bytes(content, "t.xls").table.to_dict("list") == {
        "größe": [1.5, 2],
        "y": ["p", "q"],
    }
    assert read_bytes(content, "t.xls", Options(sheet="B")).table.to_numpy().tolist() == [[7, 8]]


def test_cells_far_apart_are_refused_even_when_spread_over_sheets():
    with pytest.raises(TableError, match="10,000,000 cells"):
        read_bytes(xls(*[[(0, 0, 1), (65_535, 60, 2)]] * 3), "t.xls")


@pytest.mark.parametrize("length", [8, 100, 512, 1100])
def test_a_workbook_cut_short_gets_a_message(length):
    with pytest.raises(TableError, match="damaged"):
        read_bytes(xls(table(["a", "b"], [7, 8]))[:length], "t.xls")
