"""Single trees against scikit-learn, J48 and brute force, and their tables against themselves."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import tree as reference

from algorithms.trees import impurity
from algorithms.trees.c45 import C45Classifier
from algorithms.trees.cart import DecisionTreeClassifier, DecisionTreeRegressor
from algorithms.trees.error_pruning import Collapse, Weigh
from algorithms.trees.id3 import ID3Classifier
from algorithms.trees.regions import paint
from algorithms.trees.routing import LEFT, RIGHT
from algorithms.trees.steps import Score
from algorithms.trees.tables import split_table, thresholds
from benchmarks.library import j48

J48_RESULTS = json.loads(Path(__file__).with_name("j48_results.json").read_text())


def random_rows(seed, n=200, d=4, gaps=0.0):
    """Values that single precision holds exactly, and uneven weights, which make ties rare.

    The weights add up without rounding, which would make scikit-learn split pure nodes.
    """
    rng = np.random.default_rng(seed)
    X = rng.integers(-400, 400, (n, d)) / 128
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, -1] / 4 + rng.normal(0, 0.4, n)
    X[rng.random(X.shape) < gaps] = np.nan
    return X, y, rng.integers(2**15, 2**17, n) / 2**16


def mixed_rows(seed):
    X, y, _ = random_rows(seed, n=70, gaps=0.1)
    cells = X.round().astype(object)
    cells[:, 0] = [None if np.isnan(x) else f"v{x // 1.5}" for x in X[:, 0]]
    return cells, np.digitize(y, [-0.5, 0.5])


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (DecisionTreeRegressor, {}),
        (DecisionTreeRegressor, {"min_samples_leaf": 7}),
        (DecisionTreeRegressor, {"min_samples_split": 15, "ccp_alpha": 0.01}),
        (DecisionTreeClassifier, {"max_depth": 3}),
        (DecisionTreeClassifier, {"criterion": "entropy", "min_samples_leaf": 6}),
        (DecisionTreeClassifier, {"class_weight": {0: 3}, "min_impurity_decrease": 0.01}),
        (DecisionTreeClassifier, {"class_weight": "balanced", "max_depth": 3, "ccp_alpha": 0.02}),
    ],
)
def test_cart_is_scikit_learns(kind, settings, seed, gaps):
    X, y, w = random_rows(seed, gaps=gaps)
    classes = kind is DecisionTreeClassifier
    y, answer = (np.digitize(y, [-0.5, 0.5]), "predict_proba") if classes else (y, "predict")
    ours = kind(**settings).fit(X, y, w)
    theirs = getattr(reference, kind.__name__)(**settings, random_state=0).fit(X, y, w)
    assert_allclose(getattr(ours, answer)(X), getattr(theirs, answer)(X), atol=1e-9)
    assert (ours.get_n_leaves(), ours.get_depth()) == (theirs.get_n_leaves(), theirs.get_depth())
    path, expected = (m.cost_complexity_pruning_path(X, y, w) for m in (ours, theirs))
    assert_allclose(path.ccp_alphas, expected.ccp_alphas, atol=1e-9)
    assert_allclose(path.impurities, expected.impurities, atol=1e-9)


@pytest.mark.parametrize("gaps", [0, 0.15])
def test_new_rows_and_importances_are_scikit_learns(gaps):
    (X, y, w), new = random_rows(0, n=600, gaps=gaps), random_rows(1, gaps=0.2)[0]
    ours = DecisionTreeRegressor(min_samples_leaf=15).fit(X, y, w)
    theirs = reference.DecisionTreeRegressor(min_samples_leaf=15, random_state=0).fit(X, y, w)
    assert_allclose(ours.predict(new), theirs.predict(new))
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@pytest.mark.parametrize("case", J48_RESULTS, ids=range(len(J48_RESULTS)))
def test_c45_is_j48(case):
    assert j48.agrees(case)


def test_the_j48_results_cover_every_kind_of_pruning():
    seen = set()
    for case in J48_RESULTS:
        model, X = j48.fitted(case)
        for step in model.steps(X, [row.split(",")[-1] for row in case["rows"]]):
            if isinstance(step, Collapse | Weigh):
                seen.add(getattr(step, "outcome", "collapse"))
    assert seen == {"collapse", "keep", "leaf", "raise"}


@pytest.mark.parametrize(("n_categories", "n_classes"), [(6, 4), (11, 2)])
def test_subsets_are_the_best_of_all(n_categories, n_classes):
    rng = np.random.default_rng(0)
    codes, y = rng.integers(0, n_categories, 150), rng.integers(0, n_classes, 150)
    tree = DecisionTreeClassifier(max_depth=1).fit(codes.astype(str)[:, None], y).tree_
    gains = []
    for sides in itertools.product([0, 1], repeat=n_categories):
        counts = np.zeros((n_classes, 2))
        np.add.at(counts, (y, np.array(sides)[codes]), 1)
        gains.append(impurity.gain(tree.impurity[0], counts.sum(axis=0), impurity.gini(counts)))
    assert_allclose([tree.gain[0], split_table(tree, 0).best.working.gain], max(gains))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(min_samples_leaf=2),
        DecisionTreeRegressor(),
        ID3Classifier(class_weight="balanced"),
        C45Classifier(),
        C45Classifier(plain=True),
    ],
    ids=["cart", "regression", "id3", "c45", "plain"],
)
def test_tables_explain_what_was_grown(model, seed):
    scores = [step for step in model.steps(*mixed_rows(seed)) if isinstance(step, Score)]
    assert len(scores) > 4
    for step in scores:
        tree, node, table = step.tree, step.node, step.table()
        assert_allclose(step.weights.sum(), tree.weight[node])
        assert (table.best and table.best.working.split) == tree.split(node)
        if table.best:
            assert_allclose(table.best.working.gain, tree.gain[node], atol=1e-12)
        for row in table.candidates:
            if work := row.working:
                assert_allclose(work.gain, work.known * (work.before - work.after), atol=1e-12)
            if work and not work.split.groups and row.verdict != "small_branch":
                both = [thresholds(tree, node, row.feature, side) for side in (RIGHT, LEFT)]
                assert any(
                    np.allclose(cuts.sums[at], work.sums) and np.isclose(cuts.after[at], work.after)
                    for cuts in both
                    for at in np.flatnonzero(cuts.threshold == work.split.threshold)
                )


def test_a_cut_tree_is_the_shallower_tree():
    X, y = mixed_rows(0)
    cut = DecisionTreeClassifier().fit(X, y).tree_.cut_at(3)
    grown = DecisionTreeClassifier(max_depth=3).fit(X, y).tree_
    assert [cut.split(node) for node in cut.nodes()] == [grown.split(n) for n in grown.nodes()]
    assert_allclose(cut.predict(X), grown.predict(X))
    assert_allclose(cut.importances(), grown.importances())


@pytest.mark.parametrize("model", [DecisionTreeRegressor(), C45Classifier()], ids=["cart", "c45"])
def test_painted_boxes_are_the_predictions(model):
    X, y, _ = random_rows(0, d=2, gaps=0.1)
    tree = model.fit(X.round(), y.round()).tree_
    xs, ys = np.arange(-4, 4, 0.5), np.arange(-3, 3, 0.25)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    assert_allclose(paint(tree, xs, ys).ravel(), tree.predict(points).ravel())
