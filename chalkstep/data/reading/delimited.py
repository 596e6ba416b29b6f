"""Bytes to text, and text to rows at whichever separator fits it best."""

import _csv
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from charset_normalizer import from_bytes

from chalkstep.data.reading.grid import Grid, gather
from chalkstep.data.reading.header import Below
from chalkstep.data.reading.limits import (
    LONGEST_LINE,
    MOST_COLUMNS,
    MOST_LINES,
    MOST_ROWS,
    check_rows,
)
from chalkstep.data.reading.model import TableError, listed, note_skipped, quoted
from chalkstep.data.reading.numbers import is_number

# The first that fits is taken: left to rank all code pages, the detector misreads short tables.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SEPARATORS = "\t;,| "  # The earlier one wins a tie.
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)|%|//|```")
SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 50_000

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]|\0[^\0\s,;\"]")
_NOT_A_TABLE = re.compile(r'\s*+(\[\s*+)?\{\s*+"|\s*+<(!doctype|html|table|\?xml)', re.IGNORECASE)
_NAMES_THEN_ROWS = re.compile(r"\n*+(?:[^\d\n]|(?<=\w)\d)++\n.+\n.")
_RECORD = re.compile(r'[^\s,;](?:[^"\n]++|(?<![^\s,;|"])"[^"]*+"|")*+')


def decode(content: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """The text, with one kind of line end, and the encoding that it was read in."""
    if encoding is None:
        matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=10)
        if not matches:
            raise TableError(
                "The file is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
                "If it is text, choose its encoding."
            )
        encoding = min((match.encoding for match in matches), key=ENCODINGS.index).replace("_", "-")
        if encoding == "cp1252":
            notes.append("The text was read as Windows-1252. If it looks wrong, set the encoding.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TableError(f"Line {line} is not {encoding} text. Choose another encoding.") from error
    except (LookupError, ValueError) as error:
        raise TableError(f"{quoted(encoding)} is not a known text encoding.") from error
    if len(_CONTROL.findall(text[:2000])) > len(text[:2000]) / 50:
        raise TableError(
            "The file holds binary data, or UTF-16 with no byte-order mark. "
            "Save it as CSV or as .xlsx, or choose its encoding."
        )
    if _NOT_A_TABLE.match(text):
        raise TableError("The file is JSON, XML or a web page, not a table. Save it as CSV.")
    return text.strip("\ufeff\x1a").replace("\r\n", "\n").replace("\r", "\n"), encoding


def read_text(text: str, separator: str | None, notes: list[str]) -> tuple[Grid, str]:
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise TableError("The separator must be one character, and not a quote or a line end.")
    if stated := re.match(r'"?sep=([^"\n])"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        note_skipped([1], "a hint at the separator", notes)
        text, separator = text[stated.end() :], separator or stated[1]
    sample = _sample(text)
    separator = separator or _best_separator(sample)
    lines = split_lines(text, headers=_opens_with_header(sample, separator))
    return gather(records(lines, separator, notes)), separator


def split_lines(text: str, headers: int) -> list[str]:
    """The text's lines, once it is clear that they are within the limits."""
    ends = text.count("\n")
    if ends >= MOST_ROWS:
        rows = sum(1 for _ in islice(_RECORD.finditer(text), MOST_ROWS + headers + 1))
        check_rows(rows - headers)
    if ends > MOST_LINES:
        raise TableError(f"The file has more than the limit of {MOST_LINES:,} lines.")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > LONGEST_LINE:
        raise TableError(
            f"Line {lines.index(longest) + 1} is longer than the limit of {LONGEST_LINE:,} "
            f"characters. A table has one row a line, with {MOST_COLUMNS} columns at most."
        )
    return lines


def records(
    lines: list[str], separator: str, notes: list[str], quote: str = '"', escape: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it begins on."""
    reader = _reader(lines, separator, quote, escape)
    line, long_rows = 1, []
    unclosed = "Line {} opens a quote that is not closed, or has a value too long to read."
    try:
        for row in reader:
            if reader.line_num > line:
                if reader.line_num > len(lines):
                    raise TableError(unclosed.format(line))
                long_rows.append(line)
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(unclosed.format(line)) from error
    if long_rows:
        notes.append(
            f"A quoted value runs over several lines from line {listed(long_rows)}, "
            "and was kept as one cell."
        )


def _reader(
    lines: list[str], separator: str, quote: str = '"', escape: str | None = None
) -> _csv.Reader:
    """An empty line is added at the end: only a quote left open can swallow it."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    ended = (line + "\n" for line in chain(lines, [""]))
    return csv.reader(
        ended, delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True
    )


def _sample(text: str) -> list[str]:
    """Opening lines to judge the dialect by, less comments and a short block of titles."""
    text = text.lstrip()[:SAMPLE_CHARACTERS]
    titles, _, rest = text.partition("\n\n")
    short = titles.count("\n") < 10 and titles.count('"') % 2 == 0
    if short and _NAMES_THEN_ROWS.match(rest):
        text = rest
    lines = [line for line in text.split("\n") if line.strip()]
    return ([line for line in lines if not COMMENT.match(line)] or lines)[:SAMPLE_LINES]


def _opens_with_header(sample: list[str], separator: str) -> bool:
    """Known early, so that a table one row too long is refused before it is parsed."""
    first, *rows = (row[:MOST_COLUMNS] for row in _reader(sample, separator))
    return Below(first, [row for row in rows if len(row) == len(first)]).is_header()


def _best_separator(lines: list[str]) -> str:
    """A table of one column gets the tab, which leaves its commas and spaces alone."""
    if len(lines) > 1 and re.fullmatch(r"[^,;\t\d]+", lines[0]) and all(map(is_number, lines[1:])):
        return "\t"
    return max(SEPARATORS, key=lambda separator: _fit(lines, separator))


def _fit(lines: list[str], separator: str) -> float:
    """High when the rows come out equally long, and no cell looks like several values."""
    rows = [row for row in _reader(lines, separator) if row]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return 0
    width, agreeing = lengths.most_common(1)[0]
    split = lengths.total() / len(rows)
    cells = [cell for row in rows if len(row) == width for cell in row][:1000]
    if separator == " ":  # A cell that still holds a space was quoted, so it is one value.
        cells = ["" if " " in cell and ',"' not in cell else cell for cell in cells]
    stronger = SEPARATORS[: SEPARATORS.index(separator)]
    unsplit = re.compile(rf'[{stronger}\t]|\d +-?\d|[,;]"')
    doubtful = sum(bool(unsplit.search(cell)) and not is_number(cell) for cell in cells)
    evenness = agreeing / len(rows)
    if separator == " ":  # Spaces are common inside values, so they need the better case.
        return evenness - doubtful / len(cells) - 0.01 if evenness > 0.6 else -1
    return (evenness + split) / 2 - doubtful / len(cells) / 2 if split > 0.3 else -1
