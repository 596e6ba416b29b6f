"""The exercises on logistic regression, worked again from what each question prints."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit
from sklearn import metrics

from chalkstep.exercises.topics.logistic_regression import CHALLENGE, TOPIC
from chalkstep.lessons.logistic_regression.model import RATES
from tests.exercises.linear import after, answers, features, is_met, is_right, line_in, numbers
from tests.exercises.reading import claim_frame, claim_frames
from tests.exercises.seeds import questions
from tests.lessons.frames import formulas_of, number, tables_of


def mean_loss(weights, X, y):
    return -log_expit((2 * y - 1) * (X @ weights[:-1] + weights[-1])).mean()


def test_score_to_loss():
    for question in questions(TOPIC.path, "loss"):
        weights, y = line_in(question.given[0].split("z = ")[1]), question.table["y"].to_numpy()
        z = features(question) @ weights[:2] + weights[2]
        chance, loss, mean = question.parts
        assert answers(chance) == pytest.approx([z[0], expit(z[0])])
        assert answers(mean) == pytest.approx([metrics.log_loss(y, expit(z))])
        rounded = -np.log(np.abs(1 - y - expit(z).round(3)))
        assert is_right(loss, rounded[0]) and is_right(mean, rounded.mean())


def test_one_update():
    for question in questions(TOPIC.path, "update"):
        start, (slope, moved) = np.array(numbers(question.given[0])[:2]), question.parts
        X, y = question.table[["x"]].to_numpy(), question.table["y"].to_numpy()
        gradient, rate = approx_fprime(start, mean_loss, 1e-8, X, y), numbers(moved.ask.prompt)[0]
        assert answers(slope) == pytest.approx(gradient, abs=1e-5)
        assert answers(moved) == pytest.approx(start - rate * gradient, abs=1e-5)
        errors = expit(X[:, 0] * start[0] + start[1]).round(3) - y
        rounded = np.round([errors @ X[:, 0] / 4, errors.mean()], 3)
        assert is_right(slope, *rounded) and is_right(moved, *(start - rate * rounded))


def test_the_penalty():
    def penalised(weights, X, y, C):
        return mean_loss(weights, X, y) + weights[:2] @ weights[:2] / (2 * C * len(y))

    for question in questions(TOPIC.path, "penalty"):
        printed, (loss, slope) = np.array(numbers(question.given[0])), question.parts
        weights, C = printed[:3], printed[-1]
        problem = features(question), question.table["y"].to_numpy(), C
        assert answers(loss) == pytest.approx([penalised(weights, *problem)])
        assert answers(slope) == pytest.approx(
            approx_fprime(weights, penalised, 1e-8, *problem), abs=1e-5
        )
        assert is_right(loss, printed[3] + weights[:2] @ weights[:2] / (10 * C))
        assert is_right(slope, *(printed[4:7] + weights * [1, 1, 0] / (5 * C)))


def test_precision_and_recall():
    for question in questions(TOPIC.path, "threshold"):
        y, called = question.table["y"], question.table["p"] >= after("≥", question.given[0])
        _, fp, fn, tp = metrics.confusion_matrix(y.to_numpy(), called.to_numpy()).ravel()
        assert answers(question.parts[0]) == [tp, fp, fn]
        assert answers(question.parts[1]) == pytest.approx([tp / called.sum(), tp / y.sum()])


def test_newton_is_another_way():
    descent, newton = tables_of(claim_frame(TOPIC.path, "only-descent"))[0]
    assert int(newton["Updates"]) <= 6 and int(descent["Updates"]) > 100
    assert descent["Loss"] == newton["Loss"]


def test_weights_settle_on_separable_rows_only_with_a_penalty():
    frames = claim_frames(TOPIC.path, "always-converge")
    lengths = [np.hypot(*numbers(frame.view.panels[0].title)[:2]) for frame in frames]
    assert np.all(np.diff(lengths) > 0) and "grow for ever" in frames[-1].caption
    assert "It converged" in claim_frame(TOPIC.path, "penalty-settles").caption


def test_twice_the_rate_diverges():
    states = {
        row["Solver"]: row["State"] for row in tables_of(claim_frame(TOPIC.path, "faster-rate"))[0]
    }
    assert (states["rate 1.5"], states["rate 3"]) == ("converges", "diverges")


def test_recall_only_falls():
    frames = claim_frames(TOPIC.path, "recall-falls")
    recalls = [number(formulas_of(frame)[1].split("=")[-1]) for frame in frames]
    assert np.all(np.diff(recalls) <= 0) and recalls[-1] < recalls[0] / 2


def test_zero_weights_cost_ln_2():
    assert f"{np.log(2):.4f}" in claim_frame(TOPIC.path, "same-start").caption


def test_quick_descent_needs_scaling_and_a_good_rate():
    scalings = ["none", "standard", "minmax"]
    met = [
        (scale, rate)
        for scale in scalings
        for rate in RATES
        if is_met(CHALLENGE, scale=scale, rate=rate)
    ]
    assert ("standard", 5) in met and len(met) < 5
    assert all(scale != "none" for scale, _ in met)
