"""The support vector classifier, its kernels, and the two ways to handle several classes."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn import datasets, linear_model, multiclass, svm

from algorithms.kernels import (
    add_squared_product,
    add_squared_radius,
    polynomial_kernel,
    polynomial_map,
)
from algorithms.logistic import LogisticRegression
from algorithms.one_vs_one import OneVsOneClassifier, count_votes, is_tied, votes_with_confidence
from algorithms.one_vs_rest import OneVsRestClassifier, count_claims
from algorithms.smo import half_width, line_margins, pair_step
from algorithms.stopping import ConvergenceWarning
from algorithms.svm import SVC

pytestmark = pytest.mark.filterwarnings("error::algorithms.stopping.ConvergenceWarning")

KERNELS = [
    {},
    {"gamma": 2.0},
    {"kernel": "linear"},
    {"kernel": "poly"},
    {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
]


def blobs(seed, k=2, n=60):
    return datasets.make_blobs(n, centers=k, center_box=(-2, 2), random_state=seed)


def hard_margin(X, y, kernel="linear"):
    return list(SVC(kernel=kernel, C=np.inf).steps(X, y))


def test_maximal_margin_example():
    table = pd.read_csv(Path(__file__).parents[2] / "assets/tables/maximal-margin.csv")
    X, y = table[["X1", "X2"]].to_numpy(), table["Y"]
    model = SVC(kernel="linear", C=np.inf, tol=1e-9).fit(X, y)
    w, b = model.coef_[0], model.intercept_[0]
    assert_allclose([*w, b], [-2, 2, 1], atol=1e-6)
    assert half_width(w @ w) == pytest.approx(0.3536, abs=5e-5)
    margins = line_margins(X, np.where(y == "Red", 1, -1), w, b)
    assert list(np.flatnonzero(np.isclose(margins, half_width(w @ w))) + 1) == [2, 3, 5, 6]


@pytest.mark.parametrize("settings", KERNELS)
@pytest.mark.parametrize(("seed", "C"), [(0, 0.01), (1, 1), (2, 1), (3, 10)])
def test_matches_scikit_learn_and_meets_the_kkt_conditions(settings, seed, C):
    X, y = blobs(seed)
    model = SVC(C=C, **settings).fit(X, y)
    decisions = model.decision_function(X)
    theirs = svm.SVC(C=C, tol=1e-6, **settings).fit(X, y)
    assert_allclose(decisions, theirs.decision_function(X), atol=1e-2)
    alphas, margins = np.zeros(len(X)), (2 * y - 1) * decisions
    alphas[model.support_] = model.dual_coef_[0] * (2 * y - 1)[model.support_]
    assert alphas.min() >= 0 and alphas.max() <= C and abs(model.dual_coef_.sum()) < 1e-9
    assert np.all(margins[alphas < C] > 1 - 1e-3) and np.all(margins[alphas > 0] < 1 + 1e-3)


@pytest.mark.parametrize("k", [2, 4])
def test_attributes_are_laid_out_as_in_scikit_learn(k):
    X, y = blobs(0, k)
    model, theirs = (kind(kernel="linear", tol=1e-9).fit(X, y) for kind in (SVC, svm.SVC))
    for name in ["support_", "n_support_", "dual_coef_", "coef_", "intercept_"]:
        assert_allclose(getattr(model, name), getattr(theirs, name), atol=1e-3, err_msg=name)
    grid = np.random.default_rng(0).uniform(-4, 4, (500, 2))
    assert_array_equal(model.predict(grid), theirs.predict(grid))
    assert_allclose(model.decision_function(grid), theirs.decision_function(grid), atol=1e-3)


@pytest.mark.parametrize("settings", KERNELS)
def test_steps_move_one_pair_and_close_the_gap(settings):
    X, y = blobs(1)
    X += 0.5
    model = SVC(**settings)
    *steps, last = model.steps(X, y)
    K = model.kernel_(X, X)
    for before, step in pairwise(steps):
        (i, j), betas = step.pair, before.alphas * step.y
        assert before.dual < step.dual <= step.primal + 1e-9
        assert_allclose(step.decisions, K @ (step.alphas * step.y) + step.bias, atol=1e-8)
        if step.leapt:
            continue
        assert set(np.flatnonzero(step.alphas != before.alphas)) == {i, j}
        rooms = max(step.y[i], 0) - betas[i], betas[j] - min(step.y[j], 0)
        moved = pair_step(step.residual_gap, step.curvature, *rooms)
        assert step.alphas[i] * step.y[i] == pytest.approx(betas[i] + moved)
    assert steps[-1].gap < 1e-3 * steps[0].gap
    assert_array_equal(last.dual_coef, SVC(**settings).fit(X, y).dual_coef_)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (datasets.load_breast_cancer(return_X_y=True), {"kernel": "linear"}),
        (datasets.make_moons(300, noise=0.3, random_state=0), {"C": 1e4}),
    ],
)
def test_leaps_solve_what_pairs_alone_would_zigzag_through(data, settings):
    (X, y), model = data, SVC(**settings)
    *steps, last = model.steps(X, y)
    assert last.stop == "converged" and any(step.leapt for step in steps)
    assert np.diff([step.dual for step in steps]).min() > -1e-6
    assert abs(model.dual_coef_.sum()) < 1e-8 and steps[-1].gap < 1e-4 * steps[-1].primal
    assert_allclose(model.decision_function(X), steps[-1].decisions, atol=1e-5)


@pytest.mark.parametrize(
    "half", [[[0, -3], [-2, -3], [3, 3], [2, 4]], [[1, 0], [1, 2], [-1, -3], [3, -2]]]
)
def test_a_leap_is_exact_when_the_kernel_table_has_no_inverse(half):
    X = add_squared_radius(np.vstack([half, np.negative(half)]))
    model = SVC(C=np.inf, kernel="linear", tol=1e-7, max_iter=300).fit(X, [0, 0, 1, 1] * 2)
    assert_allclose(model.coef_, [[0, 0, 2 / (X[2, 2] - X[1, 2])]], atol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("k", [2, 3])
def test_a_sweep_of_c_gives_the_very_machines_of_separate_fits(kernel, k):
    X, y = datasets.make_blobs(60, centers=k, cluster_std=3, random_state=0)
    X, penalties = X / 4, [0.01, 0.1, 1, 10, 100, 30]
    for C, swept in zip(penalties, SVC(kernel=kernel).sweep(X, y, "C", penalties), strict=True):
        alone = SVC(C=C, kernel=kernel).fit(X, y)
        assert_array_equal(swept.pair_scores(X), alone.pair_scores(X))
        assert_array_equal(swept.support_, alone.support_)


def test_a_sweep_of_c_can_pass_through_a_hard_margin():
    X, y = [[0], [1], [3]], [0, 0, 1]
    models = SVC(kernel="linear").sweep(X, y, "C", [0.1, np.inf, 9])
    assert [model.coef_.item() for model in models] == pytest.approx([0.2, 1, 1])


@pytest.mark.parametrize("C", [0.01, 0.03, 0.3])
def test_a_line_that_cannot_help_has_an_endless_margin(C):
    model = SVC(C=C, kernel="linear").fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert half_width(model.squared_norms_[0]) == np.inf


def test_only_support_vectors_matter():
    X, y = blobs(3)
    model = SVC(kernel="linear", tol=1e-9).fit(X, y)
    again = SVC(kernel="linear", tol=1e-9).fit(X[model.support_], y[model.support_])
    assert len(model.support_) < len(X)
    assert_allclose(again.coef_, model.coef_, atol=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_hard_margin_agrees_with_linear_programming_on_what_separates(seed):
    X, y = blobs(seed, n=24)
    sides = (2 * y - 1)[:, None] * np.column_stack([X, np.ones(len(X))])
    separable = linprog(np.zeros(3), -sides, -np.ones(len(X)), bounds=(None, None)).success
    *_, machine, last = hard_margin(X, y)
    assert last.stop == ("converged" if separable else "not_separable")
    assert machine.n_iter < 5000
    assert not separable or np.min(machine.y * machine.decisions) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_no_hard_margin_between_twins(kernel):
    with pytest.raises(ValueError, match="give C a finite value"):
        SVC(kernel=kernel, C=np.inf).fit([[0, 1], [2, 2], [2, 2], [3, 0]], [0, 0, 1, 1])


def test_iteration_limit_is_reported():
    assert list(SVC(max_iter=3).steps(*blobs(0)))[-1].stop == "max_iter"
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        assert list(SVC(max_iter=3).fit(*blobs(0)).n_iter_) == [3]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_far_from_the_origin(kernel):
    X, y = blobs(0)
    near, far = (SVC(kernel=kernel).fit(rows, y).decision_function(rows) for rows in (X, X + 1e9))
    assert_allclose(far, near, atol=1e-2)


@pytest.mark.parametrize(
    "bad", [{"C": -1}, {"kernel": "x"}, {"gamma": "x"}, {"degree": 99}, {"max_iter": -1}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        SVC(**bad).fit(*blobs(0))


def test_a_kernel_that_would_overflow_is_refused():
    with pytest.raises(ValueError, match="scale X"):
        SVC(kernel="poly", gamma=1, degree=9).fit([[1e60], [2e60]], [0, 1])


@pytest.mark.parametrize("settings", [(1, 1, 1), (2, 1, 1), (2, 1, 0), (4, 0.3, 2)])
def test_kernel_is_the_dot_product_of_mapped_points(settings):
    X = np.random.default_rng(0).normal(size=(8, 3))
    mapped = polynomial_map(X, *settings)
    assert_allclose(mapped @ mapped.T, polynomial_kernel(X, X, *settings), atol=1e-10)


def test_only_one_of_the_maps_separates_rings():
    X, y = datasets.make_circles(80, factor=0.4, noise=0.03, random_state=0)
    assert hard_margin(add_squared_radius(X), y)[-1].stop == "converged"
    assert hard_margin(add_squared_product(X), y)[-1].stop == "not_separable"


@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, OneVsOneClassifier])
def test_a_combination_reports_its_models_trouble(wrapper):
    X, y = datasets.load_iris(return_X_y=True)
    assert wrapper(SVC()).fit(X, y).stop_ == "converged"
    assert wrapper(SVC(max_iter=2)).solve(X, y).stop_ == "max_iter"
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        wrapper(SVC(max_iter=2)).fit(X, y)
    with pytest.raises(ValueError, match="No hard margin"):
        wrapper(SVC(C=np.inf, kernel="linear")).fit(X, y)


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, OneVsOneClassifier])
@pytest.mark.parametrize(
    ("inner", "reference"),
    [
        (LogisticRegression(), linear_model.LogisticRegression(tol=1e-10)),
        (SVC(tol=1e-7), svm.SVC(tol=1e-7)),
    ],
)
def test_several_classes_match_scikit_learn(k, wrapper, inner, reference):
    X, y = blobs(2, k)
    model = wrapper(inner).fit(X, y)
    theirs = getattr(multiclass, wrapper.__name__)(reference).fit(X, y)
    assert len(model.estimators_) == len(theirs.estimators_) and not hasattr(inner, "classes_")
    assert_array_equal(model.predict(X), theirs.predict(X))
    if k > 2:
        assert_allclose(model.decision_function(X), theirs.decision_function(X), atol=1e-4)
    assert hasattr(model, "predict_proba") == hasattr(theirs, "predict_proba")
    if hasattr(model, "predict_proba"):
        assert_allclose(model.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


def test_tied_and_unclaimed_points():
    scores = np.array([[-1, 3, -1], [-1, -1, -1]])
    assert count_votes(scores, 3).tolist() == [[1, 1, 1], [2, 1, 0]]
    assert list(is_tied(count_votes(scores, 3))) == [True, False]
    assert list(votes_with_confidence(scores, 3).argmax(axis=1)) == [2, 0]
    assert list(count_claims(scores)) == [1, 0]
