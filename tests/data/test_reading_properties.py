"""Seeded random tables, dialects and bytes."""

import csv
import io
import random

import pandas as pd
import pytest

from chalkstep.data.columns import propose
from chalkstep.data.reading import TableError, read_bytes, to_csv

WORDS = ["red", "None", "café", "New York", "a, b", "c; d", 'say "hi"', "<=50K", "R&D", "*a*"]
AWKWARD = [*WORDS, "=1+1", "+", "-", "@a", "-5", "'=b", "'", "'c'", "7", "NA", "?", "Red", "# d"]
AWKWARD += ["two\nlines", "Total", "sep=;", "cm", "string", "1,5", "$3", "@relation x", "C#e"]


def random_table(rng, words, least_rows):
    rows = rng.randint(least_rows, 25)
    makers = [
        lambda: rng.randint(-50, 50_000),
        lambda: round(rng.uniform(-5_000, 5_000), 1) + 0.03125,
        lambda: rng.choice(words),
    ]
    columns = {}
    for place in range(rng.randint(1, 5)):
        make, gaps = rng.choice(makers), rng.choice([0, 0, 0.2])
        columns[f"{rng.choice(['size', 'âge', 'top speed'])} {place}"] = [
            None if row > 2 and rng.random() < gaps else make() for row in range(rows)
        ]
    return pd.DataFrame(columns)


def in_random_dialect(table, rng):
    separator, decimal = rng.choice(",;\t| "), rng.choice(".,")
    gap = rng.choice(["?", "NA", "#N/A", "NA" if separator == " " else ""])
    style = rng.choice(["", ","])
    marks = str.maketrans(".,", ",.") if decimal == "," else {}

    def written(cell):
        if pd.isna(cell):
            return gap
        return cell if isinstance(cell, str) else format(cell, style).translate(marks)

    rows = [list(table), *([written(cell) for cell in row] for row in table.astype(object).values)]
    if rng.random() < 0.2:
        rows.insert(rng.randint(2, len(rows)), rng.choice([[], rows[0]]))
    if rng.random() < 0.2 and separator != " ":
        rows = [[*row, ""] for row in rows]
    text, end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    text.write(rng.choice(["", "", f"sep={separator}\n", "# Saved today\n", "Survey\n\n"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", range(150))
def test_any_dialect_reads_back(seed):
    rng = random.Random(seed)
    table = random_table(rng, WORDS, least_rows=4)
    table["weight"] = [rng.randint(1, 99) + 0.25 for _ in table.index]  # Proves the decimal mark.
    pd.testing.assert_frame_equal(read_bytes(in_random_dialect(table, rng), "t.csv").table, table)


@pytest.mark.parametrize("seed", range(150))
def test_a_download_reads_back_and_holds_no_formula(seed):
    rng = random.Random(seed)
    table = random_table(rng, rng.sample(AWKWARD, 3), least_rows=1)
    if rng.random() < 0.5:
        table.columns = rng.sample([name for name in AWKWARD if "\n" not in name], table.shape[1])
    text = to_csv(table)
    pd.testing.assert_frame_equal(read_bytes(text.encode(), "t.csv").table, table)
    cells = [
        cell for row in csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC) for cell in row
    ]
    assert not [cell for cell in cells if isinstance(cell, str) and cell.startswith(tuple("=+-@"))]


def test_an_ordinary_download_is_ordinary_csv():
    table = pd.DataFrame({"x": [-1.5, None], "n": [-2, 3], "=y": ["yes", "=1+1"]})
    assert to_csv(table) == '"x","n","\'=y"\n-1.5,-2,"yes"\n"",3,"\'=1+1"\n'


@pytest.mark.parametrize("seed", range(300))
def test_any_bytes_give_a_table_or_a_message(seed):
    rng = random.Random(seed)
    pieces = [*",,;\t \n\n\n\r\"'#%?.-0123aé\0\\", "sep=", "Total", "class", "1e999", "string"]
    arff = "@relation r\n@attribute a real\n@attribute b {x}\n@data\n"
    valid = in_random_dialect(random_table(rng, AWKWARD, least_rows=1), rng)
    cut = rng.randrange(len(valid))
    content = [
        rng.randbytes(rng.randint(0, 200)),
        rng.choice([b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\xff\xfe"]) + rng.randbytes(600),
        "".join(rng.choices(pieces, k=rng.randint(1, 40))).encode(),
        (arff + "".join(rng.choices(pieces, k=12))).encode(),
        valid[:cut] + rng.randbytes(2) + valid[cut + rng.randint(0, 30) :],
    ][seed % 5]
    try:
        table = read_bytes(content, rng.choice(["t.csv", "t.tab"])).table
    except TableError as error:
        assert str(error)[0] in "TL" and str(error).endswith(".")
    else:
        assert table.size and table.columns.is_unique and isinstance(table.index, pd.RangeIndex)
        assert set(map(str, table.dtypes)) <= {"float64", "int64", "str"}
        assert propose(table).label in [None, *table]
