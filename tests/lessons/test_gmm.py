import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal, norm
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from chalkstep.lessons.gmm import LESSON
from chalkstep.lessons.gmm.working import from_log
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.clustering import names_shown, numbers, true_classes
from tests.lessons.frames import example, frames_of, number, tables_of


def column(table, name):
    return [number(row[name]) for row in table if row[name]]


def gaussian(row):
    (a, b), c = numbers(row["Variance σ²"]), number(row["Covariance"])
    return multivariate_normal(numbers(row["Mean μ"]), [[a, c], [c, b]])


def test_four_points_by_hand():
    frames, x = frames_of(LESSON, example(LESSON, "Four points by hand")), np.array([1, 2, 5, 6])
    densities = norm([1, 4], np.sqrt(1.5)).pdf(x[:, None])
    r = densities / densities.sum(axis=1, keepdims=True)
    assert [row["r"] for row in tables_of(frames[0])[0]] == ["?", "?"]
    shares = tables_of(frames[1])[0]
    assert_allclose(column(shares, "Density N(x)"), densities[1], rtol=1e-3)
    assert_allclose(column(shares, "r"), [*r[1], 1], atol=1e-3)
    sums, model = tables_of(frames[2])
    means = x @ r / r.sum(axis=0)
    squares = (r * (x[:, None] - means) ** 2).sum(axis=0)
    assert_allclose(column(sums, "Σ r x"), x @ r, atol=1e-3)
    assert_allclose(column(sums, "Σ r (x − μ)²"), squares, atol=1e-3)
    assert_allclose(column(model, "π"), r.mean(axis=0), atol=1e-4)
    assert_allclose(column(model, "Variance σ²"), squares / r.sum(axis=0), atol=1e-3)
    assert column(tables_of(frames[-1])[1], "Mean μ") == [1.5, 5.5]


def test_a_clicked_point_is_worked_out_from_the_model_on_screen():
    x = set_up(LESSON, {}).data.X[6]
    frame = frames_of(LESSON, f"point={x[0] + 0.001},{x[1]}")[3]
    shares, model = tables_of(frame)
    assert "Row 7 goes" in frame.caption
    assert_allclose(column(shares, "Density N(x)"), [gaussian(c).pdf(x) for c in model], rtol=0.05)


def test_ellipses_lie_one_and_two_deviations_out_even_when_scaled():
    link = "data=penguins&scale=standard&k=1"
    X, figure = set_up(LESSON, parse_query(link)).data.X, frames_of(LESSON, link)[-1].view.panels[0]
    for reach, trace in enumerate([t for t in figure.traces if t.get("fill")], 1):
        offsets = np.column_stack([trace["x"], trace["y"]]) - X.mean(axis=0)
        squared = np.sum(offsets @ np.linalg.inv(np.cov(X.T, bias=True)) * offsets, axis=1)
        assert_allclose(np.sqrt(squared), reach, rtol=1e-2)
    assert reach == 2


def test_a_density_exceeds_one_and_its_area_is_one():
    frame = frames_of(LESSON, example(LESSON, "A density above 1"))[-1]
    total = next(t for t in frame.view.panels[0].traces if t.get("meta") == {"glide": "curve 0"})
    assert total["y"].max() > 1.2 and "a density can exceed 1" in frame.caption
    assert number(tables_of(frame)[0][-1]["π N(x)"]) > 1
    assert np.trapezoid(total["y"], total["x"]) == pytest.approx(1, abs=0.01)


def test_an_outlier_stretches_its_component():
    link = example(LESSON, "An outlier")
    wide, usual = (
        numbers(tables_of(frames_of(LESSON, each)[-1])[1][2]["Variance σ²"])
        for each in (link, link + "&extra=")
    )
    assert min(np.divide(wide, usual)) > 4


def test_the_floor_catches_a_collapse():
    link = example(LESSON, "A collapse")
    frames = frames_of(LESSON, link)
    assert "The floor holds up component 4." in frames[-2].caption
    assert numbers(tables_of(frames[-1])[1][3]["Variance σ²"]) == [1e-6, 1e-6]
    assert "would collapse" in frames_of(LESSON, link + "&floor=0")[-1].caption


@pytest.mark.parametrize(("floor", "expected"), [("1e-06", "rises"), ("1", "dips")])
def test_captions_claim_only_the_change_that_happened(floor, expected):
    text = " ".join(frame.caption for frame in frames_of(LESSON, f"floor={floor}&init=kmeans"))
    changes = re.findall(r"(rises|dips) from (\S+) to (−?\d+\.\d+)", text)
    assert expected in {word for word, *_ in changes}
    assert all((number(now) > number(was)) == (word == "rises") for word, was, now in changes)


def test_only_ellipses_that_tilt_find_the_strips():
    link = example(LESSON, "Stretched clusters")
    truth = true_classes(LESSON, link)
    scores = [adjusted_rand_score(truth, names_shown(frame)) for frame in frames_of(LESSON, link)]
    assert min(scores[:2]) > 0.95 and max(scores[2:]) < 0.5


def test_bic_is_scikit_learns_and_finds_three_blobs():
    X, frames = set_up(LESSON, {"timeline": "sweep"}).data.X, frames_of(LESSON, "timeline=sweep")
    theirs = [GaussianMixture(k, random_state=0).fit(X).bic(X) for k in (1, 3)]
    assert_allclose(column(tables_of(frames[0])[0], "BIC")[:3:2], theirs, atol=0.2)
    assert "the lowest of all" in frames[2].caption


def test_the_mixture_beats_kmeans_then_becomes_it():
    link = example(LESSON, "Against k-means")
    frames, truth = frames_of(LESSON, link), true_classes(LESSON, link)
    hard = names_shown(replace(frames[0], view=frames[0].view.panels[1]))
    assert adjusted_rand_score(truth, names_shown(frames[0])) > 0.95
    assert len(set(hard[truth == "A"])) == 3 and len(set(hard[truth != "A"])) == 2
    assert adjusted_rand_score(hard, names_shown(frames[-1])) == 1
    assert "100.0% of points" in frames[-1].caption


def test_densities_too_small_for_a_float_are_still_written():
    assert from_log(np.log(2.5) - 1000 * np.log(10)) == "2.5e−1000"


def test_a_bic_won_by_collapse_is_not_passed_off_as_fair():
    first, *_, last = frames_of(LESSON, "timeline=sweep&data=six-points")
    assert "floor" not in first.caption
    assert "lowest of all. The floor holds up components 1, 2, 3, 4, 5 and 6." in last.caption


def test_a_large_table_is_thinned_but_keeps_its_colours_and_its_extra_points():
    setup = set_up(LESSON, parse_query("timeline=curves&n=3000&init=kmeans&extra=3.2&point=3.2"))
    run, x = setup.run(), np.append(setup.data.X, 3.2)
    frame = run.frame(1)
    traces = [t for t in frame.view.panels[0].traces if "hovertext" in t]
    rows = np.concatenate([trace["customdata"] for trace in traces])
    assert len(rows) == 2000 and 3001 in rows and "Row 3001 goes" in frame.caption
    assert "The plot shows 2,000 of the 3,001 rows." in run.notes
    for trace, mean in zip(traces, column(tables_of(frame)[1], "Mean μ"), strict=True):
        assert len(trace["marker"]["color"]) == len(trace["x"]) == len(trace["hovertext"])
        assert x[trace["customdata"] - 1].mean() == pytest.approx(mean, abs=0.1)
