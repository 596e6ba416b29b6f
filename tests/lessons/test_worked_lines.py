"""Worked lines, redone from the numbers that it shows."""

import math
import re
import xml.etree.ElementTree as ET

import pytest

from chalkstep.figures.panels import Formula
from chalkstep.lessons import (
    cross_validation,
    decision_tree,
    entropy,
    gmm,
    gradient_boosting,
    kmeans,
    random_forest,
    xgboost,
)
from tests.lessons.frames import frames_of, panels_in

SIGNS = str.maketrans({"−": "-", "×": "*", "·": "*", "⋅": "*"})
SHAPES = {"mfrac": "(({})/({}))", "msup": "{}**({})"}


def as_python(node):
    parts = [as_python(child) for child in node]
    if shape := SHAPES.get(node.tag.rpartition("}")[2]):
        return shape.format(*parts)
    return "".join(parts) or (node.text or "").translate(SIGNS)


def sums_in(frame):
    """(the line, what its arithmetic gives, its sign, the result that it shows)."""
    panels = [panel for panel in panels_in(frame.view) if isinstance(panel, Formula)]
    for line in (as_python(ET.fromstring(line)) for panel in panels for line in panel.lines):
        for work, sign, result in re.findall(r"=([-+*/().\de]+)([=≈])(-?[\d.]+)(?=,|$)", line):
            yield line, eval(work, {"e": math.e}), sign, result


@pytest.mark.parametrize(
    ("page", "link"),
    [
        (entropy, "timeline=split"),
        (entropy, "timeline=threshold"),
        (decision_tree, "data=penguins"),
        (decision_tree, "timeline=prune"),
        (kmeans, "n=60"),
        (kmeans, "timeline=sweep&n=60"),
        (gmm, "data=penguins"),
        (cross_validation, "timeline=curve&n=100"),
        (random_forest, "data=wave&trees=12"),
        (random_forest, "timeline=votes&data=wave&trees=30"),
        (random_forest, "timeline=votes&leaf=20&trees=30"),
        (random_forest, "timeline=variety&data=iris&use=all&trees=5"),
        (random_forest, "timeline=importance&data=weather&trees=30"),
        (random_forest, "timeline=tree&noise=0.4"),
        (random_forest, "timeline=tree&data=wave&leaf=8"),
        (gradient_boosting, "timeline=tree&tree=2&depth=4"),
        (gradient_boosting, "rounds=20"),
        (gradient_boosting, "data=moons&rounds=20"),
        (gradient_boosting, "data=blobs&rounds=8&class=B"),
        (gradient_boosting, "timeline=tree&data=two-blobs&tree=60&depth=4&rate=1"),
        (xgboost, "rounds=12"),
        (xgboost, "data=wave&alpha=2&rounds=8"),
        (xgboost, "timeline=tree&tree=3&depth=5&weight=0&lambda=0&gamma=1"),
        (xgboost, "timeline=tree&data=wave&tree=2&alpha=0.5"),
        (xgboost, "timeline=missing&data=penguins"),
    ],
)
def test_a_line_gives_its_result_or_says_roughly(page, link):
    sums = [found for frame in frames_of(page.LESSON, link) for found in sums_in(frame)]
    assert sums
    for line, redone, sign, result in sums:
        last_place = 10.0 ** -max(len(result.partition(".")[2]), 3)
        if sign == "=":
            assert abs(redone - float(result)) <= 0.5001 * last_place, line
        else:
            assert redone == pytest.approx(float(result), rel=0.05, abs=0.005), line
