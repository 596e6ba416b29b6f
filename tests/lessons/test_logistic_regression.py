"""The numbers on the logistic regression page."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model, metrics
from sklearn.preprocessing import PolynomialFeatures

from algorithms.log_loss import loss_landscape, mean_loss, with_ones
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.logistic_regression import LESSON
from tests.lessons.frames import example, formulas_of, frames_of, number, tables_of, text_of


def numbers(text):
    return [number(found) for found in re.findall(r"−?\d+(?:\.\d+)?", text.replace("− ", "−"))]


def own(x, y):
    return OwnTable("t", pd.DataFrame({"x": x, "y": y}))


def title(frame):
    return frame.view.panels[0].title


def test_hours_studied():
    last = frames_of(LESSON, example(LESSON, "Hours studied"))[-1]
    assert title(last) == "z = 1.5046 × hours − 4.0777"
    curve = next(t for t in last.view.panels[0].traces if len(t["x"]) > 100)
    chances = np.interp([1, 2, 3, 4, 5], curve["x"], curve["y"])
    assert chances.round(2).tolist() == [0.07, 0.26, 0.61, 0.87, 0.97]


@pytest.mark.parametrize("copies", [1, 50])
def test_one_step_does_not_depend_on_the_number_of_copies(copies):
    table = own([1, 2, 3, 4] * copies, [0, 1, 0, 1] * copies)
    frames = frames_of(LESSON, "data=own&label=y&rate=0.1&test=0", table)
    assert title(frames[1]) == "z = 0.025 × x + 0"


@pytest.mark.parametrize("scale", ["auto", "none", "minmax"])
def test_coefficients_are_in_the_users_units(scale):
    table = own([100, 200, 300, 400], [0, 1, 0, 1])
    last = frames_of(LESSON, f"data=own&label=y&solver=newton&scale={scale}", table)[-1]
    assert title(last) == "z = 0.009082 × x − 2.2705"


def test_the_table_leads_to_the_next_weights():
    frames = frames_of(LESSON, "data=maximal-margin&start=0.5,-0.5,1&rate=0.3&l2=on&C=1")
    main, others = tables_of(frames[0])
    rows, weights = [*main[:3], *others], np.array([0.5, -0.5, 1])
    X = np.array([[number(row["x₁"]), number(row["x₂"]), 1] for row in rows])
    y, p = np.array([number(row["y"]) for row in rows]), 1 / (1 + np.exp(-X @ weights))
    assert [number(row["p"]) for row in rows] == pytest.approx(p, abs=6e-4)
    assert number(main[-2]["Loss"]) == pytest.approx(metrics.log_loss(y, p), abs=6e-4)
    gradient = (p - y) @ X / 7 + weights * [1, 1, 0] / 7
    shown = [number(main[-1][name]) for name in ("(p−y)x₁", "(p−y)x₂", "p−y")]
    assert shown == pytest.approx(gradient, abs=6e-4)
    after = numbers(re.sub(r"X\d", "", title(frames[1])))
    assert after == pytest.approx(weights - 0.3 * gradient, abs=6e-5)


def test_the_contours_are_of_the_loss_that_is_minimised():
    rng = np.random.default_rng(0)
    X, Y, tries = (
        with_ones(rng.normal(size=(9, 2))),
        rng.integers(0, 2, (9, 1)),
        rng.normal(size=(5, 3)),
    )
    each = [mean_loss(X, Y, weights[None], 0.3) for weights in tries]
    assert loss_landscape(X, Y, tries, 0.3) == pytest.approx(each)


def test_each_rate_is_named_for_what_it_does():
    last = frames_of(LESSON, example(LESSON, "Crawl, converge, diverge"))[-1]
    assert [row["State"] for row in tables_of(last)[0]] == ["crawls", "converges", "diverges"]
    assert "limit of 200" in frames_of(LESSON, "rate=0.001")[-1].caption


def test_rates_that_end_alike_are_named_together():
    caption = frames_of(LESSON, "timeline=rates&data=penguins")[-1].caption
    assert "each of rate 0.03, rate 1.5 and rate 3 crawls" in caption


def test_advice_to_standardise_is_only_for_unscaled_features():
    assert "standardise" not in frames_of(LESSON, "data=penguins")[-1].caption
    assert "standardise" in frames_of(LESSON, "data=penguins&scale=none")[-1].caption


def test_a_loss_with_a_penalty_is_not_called_the_mean():
    frame = frames_of(LESSON, "l2=on&C=0.01")[0]
    mean, total = (number(row["Loss"]) for row in tables_of(frame)[0][-2:])
    assert total == pytest.approx(mean + 8 / (2 * 0.01 * 210), abs=0.001)
    assert numbers(frame.caption.split("penalised loss is")[1])[0] == pytest.approx(
        total, abs=0.001
    )


def test_newton_owns_up_to_halving_the_weights():
    frames = frames_of(LESSON, "data=hours-studied&solver=newton&start=5000,5000")
    assert "halves the weights" in frames[1].caption and "2500" in title(frames[1])


def test_newton_needs_a_handful_of_updates():
    last = frames_of(LESSON, example(LESSON, "Descent is not the only way"))[-1]
    descent, newton = tables_of(last)[0]
    assert int(newton["Updates"]) <= 6 and int(descent["Updates"]) > 100
    assert descent["Loss"] == newton["Loss"] == "0.4015"


def test_weights_grow_for_ever_until_they_are_penalised():
    link = example(LESSON, "Weights that grow for ever")
    frames = frames_of(LESSON, link)
    lengths = [np.hypot(*numbers(re.sub(r"X\d", "", title(frame)))[:2]) for frame in frames]
    assert np.all(np.diff(lengths) > 0) and "grow for ever" in frames[-1].caption
    assert "converged" in frames_of(LESSON, link + "&l2=on")[-1].caption


def test_thresholds_against_scikit_learn():
    link = example(LESSON, "A spam filter at 70%")
    data, frames = set_up(LESSON, parse_query(link)).data, frames_of(LESSON, link)
    model = linear_model.LogisticRegression(alpha=0, tol=1e-10)
    p = model.fit(data.X[data.train], data.y[data.train]).predict_proba(data.X[data.test])[:, 1]
    y, found = data.y[data.test], []
    for step, threshold in [(24, 0.5), (int(parse_query(link)["step"]), 0.7)]:
        found.append([number(line.split("=")[-1]) for line in formulas_of(frames[step])[:2]])
        expected = (
            metrics.precision_score(y, p >= threshold),
            metrics.recall_score(y, p >= threshold),
        )
        assert found[-1] == pytest.approx(expected, abs=6e-4)
    assert found[1][0] > found[0][0] and found[1][1] < found[0][1]
    assert f"area of {metrics.roc_auc_score(y, p):.3g}" in text_of(frames[0])


def test_a_polynomial_in_the_users_units_gives_the_same_scores():
    link = "timeline=l2&data=moons&n=100&degree=3&scale=minmax"
    data, rows = set_up(LESSON, parse_query(link)).data, tables_of(frames_of(LESSON, link)[8])[0]
    terms = PolynomialFeatures(3).fit_transform
    model = linear_model.LogisticRegression(alpha=0.1, tol=1e-10, max_iter=1000)
    model.fit(terms(data.Z[data.train])[:, 1:], data.y[data.train])
    yours = terms(data.X) @ [number(row["Weight, your units"]) for row in rows]
    assert yours == pytest.approx(model.decision_function(terms(data.Z)[:, 1:]), abs=0.005)


def test_a_high_degree_overfits():
    frames = frames_of(LESSON, example(LESSON, "Bend until it overfits"))
    cubic, eighth = ([int(n) for n in re.findall(r"(\d+) of", frames[i].caption)] for i in (2, 7))
    assert eighth[0] < cubic[0] and eighth[1] > cubic[1]


def test_hours_studied_settles_at_the_default_rate():
    last = frames_of(LESSON, "data=hours-studied")[-1]
    assert "diverged" not in last.caption and "0.4015" in last.caption
