"""How much room an .xls workbook will take, found before it is opened.

Calamine lays out every sheet's whole rectangle at once, so two cells far apart cost half a gigabyte.
The file is a chain of sectors (Microsoft's compound file), which hold a stream of BIFF records.
"""

import struct
from collections.abc import Iterator

import numpy as np

_CELLS = {
    0x0006,
    0x00BD,
    0x00D6,
    0x00FD,
    0x0203,
    0x0204,
    0x0205,
    0x027E,
}  # Each opens: row, column.
_RUN_OF_CELLS, _END_OF_SHEET = 0x00BD, 0x000A
_NAMES = tuple(f"{name}\0".encode("utf-16-le") for name in ("workbook", "book"))
_SMALL_STREAM = 4096  # One shorter than this lies in 64-byte sectors, inside the first entry's.


def cells_spanned(content: bytes) -> int:
    """Over all the sheets, counting empty cells between filled ones."""
    stream, at, total = _stream(content), 0, 0
    rows: set[int] = set()
    columns: set[int] = set()
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        if kind in _CELLS:
            row, column = struct.unpack_from("<HH", stream, at + 4)
            rows.add(row)
            columns.update((column, column + (length - 12) // 6 * (kind == _RUN_OF_CELLS)))
        at += 4 + length
        if rows and (kind == _END_OF_SHEET or at + 4 > len(stream)):
            total += (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)
            rows, columns = set(), set()
    return total


def _stream(content: bytes) -> bytes:
    size = 1 << struct.unpack_from("<H", content, 30)[0]
    tables, directory, _, _, small_table, _, more, _ = struct.unpack_from("<8I", content, 44)
    sectors = _cut(content[size:], size)
    places = _numbers(content[76:512])
    while more < len(sectors) and len(places) < min(tables, len(sectors)):
        *listed, more = _numbers(sectors[more])
        places += listed
    links = _numbers(b"".join(sectors[place] for place in places[: min(tables, len(sectors))]))

    entries = _cut(b"".join(_chain(sectors, links, directory)), 128)
    entry = next(entry for entry in entries if entry.lower().startswith(_NAMES))
    start, length = struct.unpack_from("<II", entry, 116)
    if length < _SMALL_STREAM:
        holder = b"".join(_chain(sectors, links, struct.unpack_from("<I", entries[0], 116)[0]))
        sectors, links = _cut(holder, 64), _numbers(b"".join(_chain(sectors, links, small_table)))
    return b"".join(_chain(sectors, links, start))[:length]


def _chain(sectors: list[bytes], links: list[int], at: int) -> Iterator[bytes]:
    for _ in sectors:  # A damaged chain may go round in a circle.
        if at >= len(sectors):
            return
        yield sectors[at]
        at = links[at]


def _cut(content: bytes, size: int) -> list[bytes]:
    if size not in (64, 128, 512, 4096):
        raise ValueError("no compound file has sectors of this size")
    return [content[at : at + size] for at in range(0, len(content), size)]


def _numbers(content: bytes) -> list[int]:
    return np.frombuffer(content, "<u4").tolist()
