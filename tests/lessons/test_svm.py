"""The numbers on the support vector machine page."""

import re

import numpy as np
import pytest
from sklearn import svm

from algorithms import SVC
from chalkstep.figures.margins import Surface
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.svm import LESSON
from tests.lessons.frames import example, formulas_of, frames_of, number, tables_of, text_of


def data_of(link):
    return set_up(LESSON, parse_query(link)).data


def test_the_maximal_margin_needs_more_than_two_rows():
    frames = frames_of(LESSON, example(LESSON, "More than two support vectors"))
    rows = tables_of(frames[-1])[0]
    assert "w=(−2,2)b=1" in "".join(formulas_of(frames[0])).replace(" ", "")
    assert "0.3536" in frames[1].caption
    assert [row["Row"] for row in rows if row["Margin"] == "on it"] == ["2", "3", "5", "6"]
    assert sum(number(row["α"]) > 0 for row in rows) > 2
    # Two alone would have to face each other squarely across the margin.
    X = data_of("data=maximal-margin").X
    assert all((X[red] - X[blue]).sum() != 0 for red in (1, 2) for blue in (4, 5))


def test_only_support_vectors_matter():
    idle = frames_of(LESSON, example(LESSON, "Only support vectors matter"))[-1]
    assert "changed nothing" in idle.caption
    assert {row["Row"]: row["Point"] for row in tables_of(idle)[0]}["4"] == "(1, 3)"
    vector = frames_of(LESSON, "data=maximal-margin&margin=hard&moved=1,0,0;1,2,2.5")[1]
    assert "before your move" in vector.caption and "0.4000 to each side" in vector.caption


def test_a_move_lands_where_it_was_put_when_the_axes_are_swapped():
    frame = frames_of(LESSON, "data=maximal-margin&x=X2&y=X1&moved=3,3.5,1.5;99,0,0;0.5,1,1")[-1]
    assert {row["Row"]: row["Point"] for row in tables_of(frame)[0]}["4"] == "(3.5, 1.5)"


def test_no_hard_margin_points_to_c():
    (frame,) = frames_of(LESSON, example(LESSON, "No hard margin"))
    assert "No line separates" in frame.caption and "penalty of C" in frame.caption
    assert "No line separates" in frames_of(LESSON, "timeline=line&data=xor")[-1].caption


def test_the_slack_caption_counts_the_wrong_side():
    assert "wrong side, as it does for 11 of them" in frames_of(LESSON)[-1].caption
    assert "no slack" in frames_of(LESSON, "data=maximal-margin&C=100")[-1].caption


def test_slack_against_scikit_learn():
    data, frame = data_of("C=3"), frames_of(LESSON, "C=3")[-1]
    f = svm.SVC(C=3, kernel="linear", tol=1e-6).fit(data.X, data.y).decision_function(data.X)
    slack = np.maximum(0, 1 - (2 * data.y - 1) * f)
    for row in tables_of(frame)[0]:
        assert number(row["Slack ξ"]) == pytest.approx(slack[int(row["Row"]) - 1], abs=0.005)
    drawn = next(t for t in frame.view.panels[0].traces if t.get("line", {}).get("width") == 1.6)
    ends = np.column_stack([drawn["x"], drawn["y"]])[1::3]
    reached = svm.SVC(C=3, kernel="linear").fit(data.X, data.y).decision_function(ends)
    assert np.abs(reached) == pytest.approx(np.ones(np.sum(slack > 0.001)), abs=0.01)


@pytest.mark.parametrize("line", ["1,0.75;4,3.75", "4,3.75;1,0.75"])
def test_your_line_against_the_best(line):
    caption = frames_of(LESSON, f"timeline=line&line={line}")[-1].caption
    assert "0.3536" in caption and "0.1768" in caption and "50% of the best" in caption


def test_a_line_that_errs_has_no_margin():
    assert (
        "1 row on the wrong side" in frames_of(LESSON, "timeline=line&line=0,1.5;5,1.5")[1].caption
    )


def test_each_smo_step_can_be_redone_by_hand():
    frames = frames_of(LESSON, example(LESSON, "SMO by hand"))
    X = data_of("data=maximal-margin").X
    for frame in frames[1:]:
        i, j = ({k: number(v) for k, v in row.items() if k} for row in tables_of(frame)[0])
        curvature = np.sum((X[int(i["Row"]) - 1] - X[int(j["Row"]) - 1]) ** 2)
        room_i = 10 - i["α before"] if i["y"] > 0 else i["α before"]
        room_j = j["α before"] if j["y"] > 0 else 10 - j["α before"]
        t = min((i["E = y − f(x)"] - j["E = y − f(x)"]) / curvature, room_i, room_j)
        assert i["α after"] == pytest.approx(i["α before"] + i["y"] * t, abs=3e-4)
        assert j["α after"] == pytest.approx(j["α before"] - j["y"] * t, abs=3e-4)
    assert "Duality gap: 4 − 4 ≈ 0.000" in text_of(frames[-1])


def test_a_long_run_is_thinned_and_owns_up_to_a_leap():
    frames = frames_of(LESSON, "timeline=smo&data=moons&n=120&noise=0.4&kernel=rbf&C=1000")
    assert len(frames) < 70 and "converged" in frames[-1].caption
    leap = next(f for f in frames if f.label == "Pair 100")
    assert "moved together" in leap.caption
    i, j = (
        number(row["y"]) * (number(row["α after"]) - number(row["α before"]))
        for row in tables_of(leap)[0]
    )
    t = number(re.split("[=≈]", formulas_of(leap)[-1])[-1])
    assert (i, j) == pytest.approx((t, -t), abs=2e-4)


@pytest.mark.parametrize("timeline", ["margin", "smo", "C", "gamma", "degree"])
def test_the_limit_is_reported(timeline):
    assert "limit of 10 pairs" in frames_of(LESSON, f"timeline={timeline}&pairs=10")[-1].caption


def test_a_larger_c_allows_fewer_violations():
    frames = frames_of(LESSON, example(LESSON, "A larger C allows less"))
    widths, _, violations, _ = np.transpose(
        [[number(row[""]) for row in tables_of(f)[0]] for f in frames]
    )
    assert np.all(np.diff(widths) <= 0) and np.all(np.diff(violations) <= 0)
    assert violations[-1] < violations[0] / 5


def test_too_large_a_gamma_overfits():
    frames = frames_of(LESSON, example(LESSON, "Too large a γ"))
    fair, last = ([int(n) for n in re.findall(r"(\d+) of", frames[i].caption)] for i in (5, -1))
    assert last[0] == 0 and last[1] > 2 * fair[1]


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_drawn_surface_is_scikit_learns(kernel):
    data = data_of("data=moons&n=80&scale=minmax")
    plane, settings = Plane(data, cells=12), {"kernel": kernel, "gamma": 2, "coef0": 1}
    expected = svm.SVC(**settings).fit(data.Z, data.y).decision_function(plane.grid)
    heights = Surface.of(SVC(**settings).fit(data.Z, data.y)).heights(plane)
    assert heights == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "table", ["data=iris", "data=xor&n=100", "data=two-blobs", "data=maximal-margin", "pairs=100"]
)
def test_the_sweep_of_c_shows_the_other_views_numbers(table):
    for frame in frames_of(LESSON, f"timeline=C&{table}&test=0"):
        facts = {row["This machine"]: row[""] for row in tables_of(frame)[0]}
        link = f"{table}&C={frame.label.removeprefix('C = ')}"
        *_, vectors, slack = frames_of(LESSON, link)
        assert f"The {facts['Support vectors']} rows with α" in vectors.caption
        assert formulas_of(frame)[-1] in formulas_of(slack)
        run = set_up(LESSON, parse_query(f"timeline=smo&{link}")).run()
        if table != "data=maximal-margin":  # There, SMO stops sooner, while its steps are legible.
            assert run.frame(run.steps[-1]).label == f"Pair {facts['Pairs that SMO moved']}"


def test_a_sweep_says_why_its_machine_is_not_the_other_views():
    for link, says in [("timeline=C", True), ("timeline=C&test=0", False)]:
        notes = set_up(LESSON, parse_query(link)).run().notes
        assert any("set Test share to 0" in note for note in notes) == says
