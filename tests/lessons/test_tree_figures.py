"""The pictures that every page with a tree shares."""

import xml.etree.ElementTree as ET
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from algorithms import (
    C45Classifier,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    GradientBoostingClassifier,
    ID3Classifier,
    XGBClassifier,
)
from chalkstep.data.catalogue import SOURCES
from chalkstep.data.dataset import Recipe, numeric_columns, prepare
from chalkstep.figures.plane import Plane
from chalkstep.figures.trees.leaves import LeafMap, typical_row
from chalkstep.figures.trees.picture import MOST_NODES, TreePicture
from chalkstep.figures.trees.splits import SplitSheet
from chalkstep.figures.trees.words import rules_text


def fitted(model, table, task="classify"):
    *features, label = table.columns
    plotted = numeric_columns(table[features])[:2]
    data = prepare(table, Recipe(task, label, tuple(features), tuple(plotted), keep_gaps=True))
    return data, model.fit(data.table, data.y)


@pytest.mark.parametrize("n", [20, 300, 3000])
def test_boxes_never_overlap_and_the_diagram_is_bounded(n):
    data, model = fitted(DecisionTreeClassifier(), SOURCES["uniform"].load(n, 0, 1))
    picture = TreePicture(data, model.tree_)
    panel = picture.panel()
    assert len(panel.parts) == min(len(model.tree_.nodes()), MOST_NODES - 1)
    assert bool(picture.notes()) == (n == 3000)
    for a, b in pairwise(sorted((part["y"], part["x"], part["width"]) for part in panel.parts)):
        assert a[0] != b[0] or b[1] - a[1] >= (a[2] + b[2]) / 2 - 1e-6


def test_the_svg_file_holds_names_as_typed():
    table = pd.DataFrame({'size 6"': ["<=50K", "R&D\x01"] * 2, "y": ["<b>x</b>", "*a*"] * 2})
    data, model = fitted(ID3Classifier(), table)
    svg = ET.fromstring(TreePicture(data, model.tree_).svg())
    texts = {node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")}
    assert {'size 6"', "<=50K", "R&D ", "<b>x</b>", "*a*", "pure"} <= texts


def test_rules_of_the_weather_table():
    data, model = fitted(C45Classifier(), SOURCES["weather"].load())
    lines = rules_text(data, model.tree_).splitlines()
    assert len(lines) == 6
    assert "IF outlook = sunny AND humidity ≤ 75 THEN play = yes  # [0, 2]" in lines


def test_rectangles_are_a_labelled_slice_of_the_model():
    table = SOURCES["penguins"].load().dropna()
    table = table[[*table.columns.drop("body_mass_g"), "body_mass_g"]]
    data, model = fitted(DecisionTreeRegressor(max_depth=7), table, "regress")
    tree, plane = model.tree_, Plane(data)
    leaves = LeafMap(plane, tree)
    figure = leaves.figure([])
    assert figure.title.startswith("A slice")
    area = 0
    for leaf in tree.leaves():
        if corners := figure.areas.get(f"node{leaf}"):
            x0, y0, x1, y1 = corners
            row = typical_row(tree)
            row[leaves.axes] = (x0 + x1) / 2, (y0 + y1) / 2
            assert tree.answers(row[:, None]) == tree.value[leaf]
            area += (x1 - x0) * (y1 - y0)
    assert area == pytest.approx(np.prod(plane.high - plane.low))


@pytest.mark.parametrize("kind", [GradientBoostingClassifier, XGBClassifier])
def test_members_of_ensembles_are_drawn_too(kind):
    data, model = fitted(kind(n_estimators=2, max_depth=2), SOURCES["moons"].load(60, 0.2, 0))
    tree = model.trees_[1][0]
    assert len(TreePicture(data, tree).panel().parts) == len(tree.nodes())
    assert LeafMap(Plane(data), tree).figure([]).title == ""
    table = SplitSheet(data, tree, 0).panel()
    best = next(row for row in table.rows if row.mark == "best")
    gain = best.cells[table.columns.index("Gain")]
    assert float(gain) == pytest.approx(tree.gain[0], abs=5e-4)
    assert best.detail.panels[0].rows[-1].cells[::2] == ["Gain", gain]
