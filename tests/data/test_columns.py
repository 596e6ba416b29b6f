"""The first guess at a table's label and features."""

import numpy as np
import pandas as pd
import pytest

from chalkstep.data.columns import Proposal, is_target, propose

SIZES = np.random.default_rng(0).normal(size=60)
KINDS = ["a", "b", "c"] * 20


@pytest.mark.parametrize(
    ("columns", "label", "left_out"),
    [
        ({"x": [1, 2, 3, 4, 5], "y": list("AABBC")}, "y", {}),
        ({"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}, "y", {}),
        ({"x": [100, 200, 300, 400], "y": [-1, 7, -1, 7]}, "y", {}),
        ({"x1": [5] * 4, "x2": [1, 1, 1, 2], "y": list("AABB")}, "y", {"x1": "constant"}),
        ({"colour": ["red", "red", "blue"], "kind": list("AAB")}, "kind", {}),
        ({"colour": ["red", "green", "blue"], "kind": list("AAB")}, "kind", {}),
        ({"x": [0, 1, 2, 10]}, None, {}),
        ({"x": [0, 0, None, 9, 9], "y": [0, 1, 5, 9, 10]}, None, {}),
        ({"x1": [0, 0, 0, 4, 4], "x2": [0, 0, 0, 4, 4]}, None, {}),
        ({"x1": [1, 2], "x2": [3, 5], "class": ["A", "A"]}, "class", {}),
        ({"x1": [1], "x2": [3], "class": ["A"]}, "class", {}),
        ({"x1": [1, 2, 3], "x2": [3, 5, 4], "y": [0.5, 1.5, 4]}, "y", {}),
        ({"day": ["D1", "D2", "D3"], "x": [1, 2, 3], "go": list("yny")}, "go", {"day": "ID-like"}),
        ({"ID": [1, 2, 3], "x": [1, 2, 3], "go": list("yny")}, "go", {"ID": "ID-like"}),
        ({"n": range(60), "size": SIZES, "kind": KINDS}, "kind", {"n": "ID-like"}),
        ({"age": range(60), "kind": KINDS}, "kind", {}),
        ({"paid": SIZES.argsort(), "size": SIZES, "kind": KINDS}, "kind", {}),
        ({"kind": KINDS, "size": SIZES, "mass": SIZES}, "kind", {}),
        ({"size": SIZES, "Target": SIZES, "kind": KINDS}, "Target", {}),
        ({"rooms": SIZES, "area": SIZES, "SalePrice": SIZES}, "SalePrice", {}),
        (
            {"a": SIZES, "kind": KINDS, "note": ["x"] + [None] * 59},
            "kind",
            {"note": "nearly empty"},
        ),
        ({"age": SIZES, "height": SIZES, "sex": ["f", "m"] * 30}, "sex", {}),
    ],
)
def test_proposals(columns, label, left_out):
    assert propose(pd.DataFrame(columns)) == Proposal(label, left_out)


@pytest.mark.parametrize(
    ("values", "quantity"),
    [
        (KINDS, False),
        ([99, 100], False),
        ([0.5, 1.5, 0.5], False),
        ([0, 0, 1, 1, 2], False),
        ([3, 4, 5, 6, 7, 8] * 10, False),
        ([1.0, 2.0, 3.0, None] * 3, False),
        ([*range(12)] * 3, False),
        ([np.nan, np.nan], False),
        (SIZES, True),
        ([2, 4, 5, 9], True),
        ([1, 2, 3, 4, 5], True),
        ([10, 20, 20, 35, 50], True),
        ([*range(18, 80)] * 10, True),
    ],
)
def test_quantities_and_classes(values, quantity):
    assert is_target(pd.Series(values, name="y")) is quantity
