"""A large file is read in another process, to the same effect."""

import pandas as pd

from chalkstep.data import apart
from chalkstep.data.upload import Upload


def test_the_table_and_a_refusal_come_back(monkeypatch):
    files = ["рост;класс\n1,5;да\n2,5;нет\n".encode(), b" \n"]
    here = [Upload("marks.csv", content) for content in files]
    monkeypatch.setattr(apart, "LARGE", 0)
    there = [Upload("marks.csv", content) for content in files]
    pd.testing.assert_frame_equal(there[0].reading.table, here[0].reading.table)
    assert there[0].reading.table.attrs == here[0].reading.table.attrs
    assert there[1].error == here[1].error != ""
