"""Logistic regression, polynomial features and the metrics, against books and scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn import datasets, linear_model, metrics, preprocessing

from algorithms import classification_metrics as ours
from algorithms.log_loss import (
    indicators,
    loss_gradient,
    loss_hessian,
    mean_loss,
    sigmoid,
    softmax,
    with_ones,
)
from algorithms.logistic import LogisticRegression
from algorithms.polynomial import polynomial_features, polynomial_names
from algorithms.stopping import ConvergenceWarning

pytestmark = pytest.mark.filterwarnings("error::algorithms.stopping.ConvergenceWarning")

HOURS = pd.read_csv(Path(__file__).parents[2] / "assets/tables/hours-studied.csv")
STUDY = HOURS[["hours"]], HOURS["passed"]
APART = [[1], [2], [3], [4]], [0, 0, 1, 1]


def overlapping(seed, k):
    rng = np.random.default_rng(seed)
    y = np.arange(120) % k
    return rng.normal(size=(120, 3)) + 0.7 * rng.normal(size=(k, 3))[y], y


def run(data, **settings):
    return list(LogisticRegression(**settings).steps(*data))


@pytest.mark.parametrize(
    "settings", [{}, {"solver": "gd", "learning_rate": 0.5, "max_iter": 5000, "tol": 1e-8}]
)
def test_hours_studied(settings):
    model = LogisticRegression(C=np.inf, **settings).fit(*STUDY)
    assert_allclose([model.intercept_[0], model.coef_[0, 0]], [-4.0777, 1.5046], atol=5e-5)
    chances = model.predict_proba([[1], [2], [3], [4], [5]])[:, 1]
    assert list(chances.round(2)) == [0.07, 0.26, 0.61, 0.87, 0.97]


@pytest.mark.parametrize("copies", [1, 50])
def test_one_descent_step_does_not_depend_on_the_row_count(copies):
    data = [[1], [2], [3], [4]] * copies, [0, 1, 0, 1] * copies
    start, first = run(data, solver="gd", learning_rate=0.1, max_iter=1)
    assert start.loss == pytest.approx(np.log(2))
    assert_allclose(first.weights, [[0.025, 0]], atol=1e-15)


@pytest.mark.parametrize("unit", [1, 1e-12, 1e12, 1e90])
def test_coefficients_are_in_the_users_units(unit):
    X = np.array([[100.0], [200], [300], [400]]) * unit
    model = LogisticRegression(C=np.inf).fit(X, [0, 1, 0, 1])
    assert model.intercept_[0] == pytest.approx(-2.2705, abs=5e-5)
    assert model.coef_[0, 0] * unit == pytest.approx(0.009082, abs=5e-7)


@pytest.mark.parametrize("k", [2, 4])
def test_derivatives_match_finite_differences(k):
    X, y = overlapping(0, k)
    X, Y = with_ones(X), indicators(y, k)
    W = np.random.default_rng(1).normal(size=(Y.shape[1], 4))
    slope = approx_fprime(W.ravel(), lambda w: mean_loss(X, Y, w.reshape(W.shape), 0.3))
    bend = approx_fprime(W.ravel(), lambda w: loss_gradient(X, Y, w.reshape(W.shape), 0.3).ravel())
    assert_allclose(loss_gradient(X, Y, W, 0.3).ravel(), slope, atol=1e-6)
    assert_allclose(loss_hessian(X, W, 0.3), bend, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("C", [0.01, 1, np.inf])
def test_matches_scikit_learn(seed, k, C):
    X, y = overlapping(seed, k)
    model = LogisticRegression(C=C).fit(X, y)
    theirs = linear_model.LogisticRegression(alpha=1 / C, tol=1e-10, max_iter=1000).fit(X, y)
    assert_allclose(model.predict_proba(X), theirs.predict_proba(X), atol=1e-5)
    assert_allclose(model.decision_function(X), theirs.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine])
def test_raw_badly_scaled_features(load):
    X, y = load(return_X_y=True)
    model = LogisticRegression().fit(X, y)
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(X, y)
    assert_allclose(model.predict_proba(X), theirs.predict_proba(X), atol=1e-5)
    assert model.n_iter_ < 15


def test_constant_and_repeated_columns_with_no_penalty():
    X, y = overlapping(0, 3)
    wider = np.column_stack([X, X[:, 0], np.full(len(X), 0.1)])
    plain, model = (LogisticRegression(C=np.inf).fit(rows, y) for rows in (X, wider))
    assert_allclose(model.predict_proba(wider), plain.predict_proba(X), atol=1e-6)
    assert_array_equal(model.coef_[:, -1], 0)


@pytest.mark.parametrize("solver", ["newton", "gd"])
def test_steps_carry_the_loss_and_gradient_of_their_weights(solver):
    X, y = overlapping(0, 3)
    X += 5
    for step in run((X, y), solver=solver, max_iter=4):
        problem = with_ones(X), indicators(y, 3), step.weights, 1 / len(X)
        assert step.loss == pytest.approx(mean_loss(*problem))
        assert_allclose(step.gradient, loss_gradient(*problem), atol=1e-12)


@pytest.mark.parametrize("init", [[0, 0], [-9, 9], [40, 40], [-800, 3000], [1e9, 1e9]])
def test_newton_arrives_from_any_start(init):
    steps = run(STUDY, C=np.inf, init=init)
    assert_allclose(steps[0].weights, [init])
    assert_allclose(steps[-1].weights, [[1.5046, -4.0777]], atol=5e-5)
    assert np.all(np.diff([step.loss for step in steps]) < 0)


@pytest.mark.parametrize("reach", [3, 30, 1000])
def test_softmax_newton_arrives_from_any_start(reach):
    data = overlapping(0, 3)
    best = run(data, C=np.inf)[-1].loss
    for init in reach * np.random.default_rng(0).normal(size=(10, 3, 4)):
        assert LogisticRegression(C=np.inf, init=init).fit(*data).loss_ == pytest.approx(best)


@pytest.mark.parametrize(
    ("data", "settings", "stop", "words"),
    [
        (STUDY, {"max_iter": 2}, "max_iter", "iteration limit"),
        (STUDY, {"solver": "gd", "learning_rate": 0.001}, "max_iter", "iteration limit"),
        (STUDY, {"solver": "gd", "learning_rate": 5, "C": np.inf}, "diverged", "learning rate"),
        (STUDY, {"solver": "gd", "learning_rate": 1e6, "C": 1e-12}, "diverged", "learning rate"),
        (APART, {"C": np.inf}, "separable", "for ever"),
        (APART, {"C": np.inf, "solver": "gd", "learning_rate": 1}, "separable", "for ever"),
        (([[1], [2], [2], [3]], [0, 0, 1, 1]), {"C": np.inf}, "separable", "for ever"),
        (datasets.load_iris(return_X_y=True), {"C": np.inf}, "separable", "for ever"),
    ],
)
def test_trouble_is_named(data, settings, stop, words):
    *earlier, last = run(data, **settings)
    assert last.stop == stop and not any(step.stop for step in earlier)
    assert np.isfinite(last.loss)
    with pytest.warns(ConvergenceWarning, match=words):
        LogisticRegression(**settings).fit(*data)


def test_separable_weights_keep_growing_unless_penalised():
    slopes = [s.coef[0, 0] for s in run(APART, C=np.inf, solver="gd", max_iter=500)]
    assert np.all(np.diff(slopes) > 0)
    assert run(APART)[-1].stop == "converged"


def test_extreme_scores_do_not_overflow():
    assert list(sigmoid(np.array([-1e300, 0, 1e300]))) == [0, 0.5, 1]
    assert softmax(np.array([[1e300, 0, -1e300]])).tolist() == [[1, 0, 0]]
    model = LogisticRegression().fit(np.array(APART[0]) * 1e99, APART[1])
    assert_allclose(model.predict_proba([[-1e100], [1e100]]), np.eye(2), atol=1e-9)


@pytest.mark.parametrize(
    "bad", [{"C": 0}, {"solver": "sag"}, {"learning_rate": 0}, {"init": [1]}, {"max_iter": 0}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        run(APART, **bad)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="2,500 weights"):
        run((np.eye(2, 3000), [0, 1]))
    with pytest.raises(ValueError, match="60 classes"):
        run((np.eye(60), range(60)))
    with pytest.raises(ValueError, match="terms"):
        polynomial_features(np.eye(30), 8)
    with pytest.raises(ValueError, match="too large"):
        polynomial_features([[1e90]], 4)


def test_polynomial_features():
    X, _ = overlapping(0, 2)
    theirs = preprocessing.PolynomialFeatures(4, include_bias=False).fit_transform(X)
    assert_allclose(polynomial_features(X, 4), theirs)
    assert polynomial_names(["a", "b"], 2) == ["a", "b", "a²", "a × b", "b²"]


@pytest.mark.parametrize("seed", range(4))
def test_metrics_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, scores = rng.integers(0, 2, 80), rng.random(80).round(1)
    curve = ours.roc_curve(y, scores)
    assert_allclose(curve, metrics.roc_curve(y, scores, drop_intermediate=False))
    assert ours.auc(*curve[:2]) == pytest.approx(metrics.roc_auc_score(y, scores))
    for rate, found, threshold in np.transpose(curve)[1:]:
        called = ours.at_threshold(scores, threshold)
        confusion = ours.confusion_matrix(y, called)
        assert (ours.false_positive_rate(confusion), ours.recall(confusion)) == (rate, found)
        assert ours.precision(confusion) == metrics.precision_score(y, called)
        assert ours.accuracy(confusion) == metrics.accuracy_score(y, called)


@pytest.mark.parametrize("labels", [None, ["c", "a"], ["a", "z", "b", "c"]])
def test_confusion_matrix_with_text_labels(labels):
    y, predicted = np.random.default_rng(0).choice(list("abc"), (2, 50))
    theirs = metrics.confusion_matrix(y, predicted, labels=labels)
    assert_array_equal(ours.confusion_matrix(y, predicted, labels=labels), theirs)


def test_undefined_metrics():
    assert np.isnan(ours.precision(ours.confusion_matrix([0, 1], [0, 0])))
    with pytest.raises(ValueError, match="ROC"):
        ours.roc_curve([1, 1], [0.2, 0.4])
