"""Public tables, exactly as their publishers saved them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from scipy.io import arff

from chalkstep.data import read_table
from chalkstep.data.columns import is_target, propose
from chalkstep.data.reading import read_bytes, to_csv

FOLDER = Path(__file__).parents[3] / "shared" / "real-files"
if not FOLDER.is_dir():
    pytest.skip("the public tables are not in ../shared/real-files", allow_module_level=True)
FILES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))["files"]
FIRES = "Algerian_forest_fires_dataset_UPDATE.csv"


def column(table, name):
    """The list gives a column with no name by its place, or as an empty name."""
    return table.columns[int(name[1:] or 0)] if name is not None and name[:1] in "#" else name


@pytest.mark.parametrize("expected", FILES, ids=lambda expected: expected["file"])
def test_shape_label_and_ids(expected):
    table = read_table(FOLDER / expected["file"])
    broken_rows = expected["file"] == FIRES
    assert table.shape == (expected["rows"] - broken_rows, expected["columns"])
    assert table.select_dtypes("number").shape[1] == expected["numeric_columns"]
    assert table.isna().sum().sum() == expected["missing_cells"]

    proposal = propose(table)
    assert proposal.label == column(table, expected["label"])
    assert proposal.label is None or not is_target(table[proposal.label])
    ids = [name for name, reason in proposal.left_out.items() if reason == "ID-like"]
    assert ids == [column(table, name) for name in expected["id_columns"]]
    pd.testing.assert_frame_equal(read_bytes(to_csv(table).encode(), "again.csv").table, table)


def test_two_tables_in_one_file_are_joined_and_the_broken_row_is_named():
    reading = read_bytes((FOLDER / FIRES).read_bytes(), FIRES)
    assert set(reading.table["Classes"]) == {"fire", "not fire"}
    assert any(note.startswith("Line 170 has 13 values") for note in reading.notes)
    assert propose(reading.table).left_out == {"year": "constant"}


def test_windows_accents_and_decimal_commas():
    expected = pd.read_csv(FOLDER / "Bankloan.csv", sep=";", decimal=",", encoding="cp1252")
    pd.testing.assert_frame_equal(read_table(FOLDER / "Bankloan.csv"), expected)


def test_arff_agrees_with_scipy():
    expected = pd.DataFrame(arff.loadarff(FOLDER / "labor.arff")[0])
    for name in expected.select_dtypes(object):
        expected[name] = expected[name].str.decode("ascii").replace("?", None).astype("str")
    pd.testing.assert_frame_equal(read_table(FOLDER / "labor.arff"), expected, check_dtype=False)
