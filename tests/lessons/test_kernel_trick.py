"""The numbers on the kernel trick page."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn import svm
from sklearn.metrics.pairwise import pairwise_kernels

from chalkstep.lessons.kernel_trick import LESSON
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import example, formulas_of, frames_of, number, tables_of


def data_of(link):
    return set_up(LESSON, parse_query(link)).data


def places(frame, wanted):
    trace = next(trace for trace in frame.view.panels[0].traces if wanted(trace))
    return np.column_stack([trace["x"], trace["y"], trace["z"]])


def named(name):
    return lambda trace: trace.get("meta", {}).get("glide") == name


@pytest.mark.parametrize(
    ("title", "combine", "separable"),
    [("Lift the rings", np.sum, True), ("Not any third feature will do", np.prod, False)],
)
def test_only_one_map_separates_the_rings(title, combine, separable):
    link = example(LESSON, title)
    data, frames = data_of(link), frames_of(LESSON, link)
    lifted = np.column_stack([data.X, combine(data.X**2, axis=1), np.ones(len(data.X))])
    constraints = (1 - 2 * data.y)[:, None] * lifted, -np.ones(len(lifted))
    assert linprog(np.zeros(4), *constraints, bounds=(None, None)).success == separable
    assert ("No plane separates" in frames[2].caption) != separable
    assert places(frames[1], named("class 1")) == pytest.approx(lifted[data.y == 1, :3], abs=0.001)
    assert not places(frames[-1], named("class 1"))[:, 2].any()


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_plane_and_the_cut_are_where_the_score_is_zero(scale):
    data, frames = data_of(f"scale={scale}"), frames_of(LESSON, f"scale={scale}")
    lifted = np.column_stack([data.Z, np.sum(data.Z**2, axis=1)])
    model = svm.SVC(C=1e6, kernel="linear", tol=1e-6).fit(lifted, data.y)
    for wanted in (named("cut"), lambda trace: "fill" in trace):
        drawn = places(frames[3], wanted)[:-1]
        scores = model.decision_function(
            np.column_stack([data.scaler.apply(drawn[:, :2]), drawn[:, 2]])
        )
        assert len(drawn) > 3 and np.abs(scores).max() < 0.01


def test_a_plane_that_misses_the_sheet_leaves_no_boundary():
    link = "data=penguins&positive=Chinstrap&x=flipper_length_mm&y=body_mass_g"
    *_, traced, fallen = frames_of(LESSON, link)
    assert "no cut" in traced.caption
    assert "Every place in view is called not Chinstrap, with 68 of 342" in fallen.caption


def test_a_kernel_by_hand():
    last = frames_of(LESSON, example(LESSON, "A kernel by hand"))[-1]
    rows = tables_of(last)[0]
    assert [row["Product"] for row in rows] == ["1", "4", "4", "4", "8", "4", "25"]
    assert [row["Feature"] for row in rows[:6]] == ["1", "√2 x₁", "√2 x₂", "x₁²", "√2 x₁x₂", "x₂²"]
    assert formulas_of(last)[-1] == "=25"


@pytest.mark.parametrize(
    ("kernel", "settings"),
    [("linear", {}), ("poly", {"degree": 5, "gamma": 1, "coef0": 1}), ("rbf", {"gamma": 0.5})],
)
def test_both_ways_give_scikit_learns_kernel(kernel, settings):
    link = f"timeline=pair&kernel={kernel}&degree=5&gamma=0.5&terms=9&pair=0.7,-1.2;-0.4,-0.9"
    last = frames_of(LESSON, link)[-1]
    expected = pairwise_kernels([[0.7, -1.2]], [[-0.4, -0.9]], kernel, **settings)[0, 0]
    assert number(tables_of(last)[0][-1]["Product"]) == pytest.approx(expected, abs=1e-4)
    assert number(formulas_of(last)[-1][1:]) == pytest.approx(expected, abs=1e-4)


def test_the_endless_map_closes_in():
    link = example(LESSON, "An endless map")
    lasts = [frames_of(LESSON, f"{link}&terms={terms}")[-1] for terms in range(2, 10)]
    sums = [number(tables_of(last)[0][-1]["Product"]) for last in lasts]
    assert np.all(np.diff(sums) > 0) and sums[-1] == pytest.approx(0.7788, abs=1e-4)


def test_the_bumps_add_up_to_scikit_learns_surface():
    link = example(LESSON, "Bump by bump") + "&query=0.9,0.6"
    data, frames = data_of(link), frames_of(LESSON, link)
    model = svm.SVC(gamma=1, tol=1e-6).fit(data.X, data.y)
    assert np.ptp(places(frames[0], named("below"))[:29, 2]) == 0
    knots = places(frames[-1], named("below"))
    knots = knots[~np.isnan(knots[:, 2])]
    assert knots[:, 2] == pytest.approx(model.decision_function(knots[:, :2]), abs=0.01)
    at_query = number(tables_of(frames[-1])[0][-1]["f so far"])
    assert at_query == pytest.approx(model.decision_function([[0.9, 0.6]])[0], abs=0.005)
    assert np.hypot(*knots[knots[:, 2] > 0, :2].T).max() < 1.6
