"""Forests and boosting against scikit-learn and XGBoost, and their steps against themselves."""

import json

import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn import ensemble, metrics

from algorithms.stopping import ConvergenceWarning
from algorithms.trees.boosting import has_stalled
from algorithms.trees.cart import DecisionTreeRegressor
from algorithms.trees.forest import RandomForestClassifier, RandomForestRegressor, mean_correlation
from algorithms.trees.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.trees.regions import paint
from algorithms.trees.routing import LEFT, RIGHT
from algorithms.trees.rules import Reason
from algorithms.trees.steps import Score, growth
from algorithms.trees.tables import split_table, thresholds
from algorithms.trees.xgboost import XGBClassifier, XGBRegressor
from algorithms.trees.xgboost_rules import before_pruning


def sample(seed, n_classes=0, n=240, d=4, gaps=0.0):
    """Values that single precision holds exactly. With no classes, y is a quantity."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-3000, 3000, (n, d)) / 1024
    y = np.cos(X[:, 0]) + X[:, 0] * X[:, 1] / 3 + rng.normal(0, 0.4, n)
    X[:, 1:][rng.random((n, d - 1)) < gaps] = np.nan
    return X, np.digitize(y, [0.3, -0.6][: n_classes - 1][::-1]) if n_classes else y


def answers(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "settings", [{}, {"learning_rate": 0.5, "max_depth": 2}, {"min_samples_leaf": 9}], ids=str
)
def test_boosting_is_scikit_learns(n_classes, settings):
    """The first round's residuals take two values, so splits often tie. Here none does."""
    X, y = sample(8, n_classes)
    kind = GradientBoostingClassifier if n_classes else GradientBoostingRegressor
    ours = kind(n_estimators=30, **settings).fit(X, y)
    theirs = getattr(ensemble, kind.__name__)(n_estimators=30, random_state=0, **settings).fit(X, y)
    assert_allclose(answers(ours, X), answers(theirs, X), atol=1e-6)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.01)
    assert_allclose(ours.staged_losses(X, y) * (2 if n_classes == 2 else 1), theirs.train_score_)
    if n_classes:
        assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-6)


@pytest.mark.parametrize(("seed", "n_classes"), [(5, 2), (1, 3), (5, 3)])
def test_boosting_parts_from_scikit_learn_only_at_a_tie(seed, n_classes):
    X, y = sample(seed, n_classes)
    ours = GradientBoostingClassifier(n_estimators=20).fit(X, y)
    theirs = ensemble.GradientBoostingClassifier(n_estimators=20, random_state=0).fit(X, y)
    pairs = zip(sum(ours.trees_, ()), theirs.estimators_.flat, strict=True)
    tree, other = next((a, b) for a, b in pairs if not np.allclose(a.predict(X), b.predict(X)))
    passes = other.decision_path(X).toarray().T
    twin = {tuple(np.flatnonzero(rows)): node for node, rows in enumerate(passes)}
    rows = {node: tuple(tree.rows_at(node)[0]) for node in tree.nodes()}
    node = tree.parent[next(node for node in rows if rows[node] not in twin)]
    other, at = other.tree_, twin[rows[node]]
    cost = other.impurity * other.n_node_samples
    saving = cost[at] - cost[other.children_left[at]] - cost[other.children_right[at]]
    assert tree.gain[node] * tree.weight[node] == approx(saving, rel=1e-9)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"reg_alpha": 0.7, "reg_lambda": 3},
        {"gamma": 0.8, "reg_lambda": 0},
        {"min_child_weight": 6, "learning_rate": 0.8, "max_depth": 3},
    ],
    ids=str,
)
def test_xgboost_is_the_librarys(n_classes, settings, gaps):
    (X, y), new = sample(2, n_classes, gaps=gaps), sample(3, gaps=0.2)[0]
    kind = XGBClassifier if n_classes else XGBRegressor
    ours = kind(n_estimators=10, **settings).fit(X, y)
    library = getattr(xgboost, kind.__name__)
    if (
        n_classes > 2
    ):  # H often equals the limit. Ours allows that, and theirs goes by its rounding.
        settings = settings | {"min_child_weight": ours.min_child_weight * (1 - 1e-6)}
    theirs = library(n_estimators=10, tree_method="exact", n_jobs=1, **settings).fit(X, y)
    assert_allclose(answers(ours, X), answers(theirs, X), atol=1e-4)
    assert_allclose(answers(ours, new), answers(theirs, new), atol=1e-4)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-4)


def test_xgboost_tables_hold_the_librarys_gain_and_cover():
    X, y = sample(0, 2, gaps=0.2)
    tree = XGBClassifier(n_estimators=2).fit(X, y).trees_[1][0]
    library = xgboost.XGBClassifier(n_estimators=2, tree_method="exact", n_jobs=1).fit(X, y)
    root = json.loads(library.get_booster().get_dump(with_stats=True, dump_format="json")[1])
    work = split_table(tree, 0).best.working
    assert [work.gain, work.after - work.before] == approx([root["gain"]] * 2, rel=1e-5)
    assert work.sizes == approx([child["cover"] for child in root["children"]], rel=1e-5)
    both = [thresholds(tree, 0, work.split.feature, side) for side in (LEFT, RIGHT)]
    best = [cuts.gain[cuts.allowed].max() for cuts in both]
    assert best[work.split.missing] == approx(work.gain) and min(best) < work.gain


def test_gamma_prunes_from_the_leaves_up():
    """On XOR the first split gains little, but it survives while those below it do."""
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 10, 10, 1]
    kept, cut = (XGBRegressor(n_estimators=1, gamma=g).fit(X, y).trees_[0][0] for g in (5, 50))
    assert kept.gain[0] < 5 and len(kept.leaves()) == 4
    assert (cut.nodes(), cut.reason(0)) == ([0], Reason.PRUNED)
    assert_allclose(before_pruning(cut).predict(X), kept.predict(X))


def test_min_child_weight_is_a_sum_of_hessians():
    X, y = np.arange(6)[:, None], [0, 0, 0, 1, 1, 1]
    tree = XGBClassifier(n_estimators=1).fit(X, y).trees_[0][0]
    (row,) = split_table(tree, 0).candidates
    assert (tree.reason(0), row.verdict) == (Reason.SMALL_BRANCH, "small_branch")
    assert row.working.sums.tolist() == [[0.75, 1.5], [0.75, -1.5]]
    assert not thresholds(tree, 0, 0).allowed.any()


@pytest.mark.parametrize(("leaves", "value"), [("newton", 2), ("mean", 0.5)])
def test_one_round_by_hand(leaves, value):
    model = GradientBoostingClassifier(n_estimators=1, leaves=leaves)
    begin, first = model.steps([[1], [2], [3], [4]], list("aabb"))
    assert (begin.start, begin.loss) == (0, approx(np.log(2)))
    assert first.residuals[:, 0].tolist() == [-0.5, -0.5, 0.5, 0.5]
    assert first.hessians[:, 0].tolist() == [0.25] * 4
    assert first.leaf_values[:, 0].tolist() == [-value, -value, value, value]
    assert first.scores[3] == approx(0.1 * value)


@pytest.mark.parametrize(
    "model",
    [GradientBoostingClassifier(n_iter_no_change=3, random_state=0), XGBClassifier(gamma=1)],
    ids=["held out", "pruned"],
)
def test_rounds_carry_what_the_model_predicts(model):
    X, y = sample(0, 3, n=90, gaps=0.1)
    model.n_estimators = 8
    begin, *rounds = model.steps(X, y)
    for step, scores in zip(rounds, model.staged_scores(X), strict=True):
        assert_allclose(step.scores, scores)
        assert len(step.new_trees) == 3
    used = ~begin.held_out
    assert rounds[-1].loss == approx(metrics.log_loss(y[used], model.predict_proba(X[used])))


def test_early_stopping():
    X, y = sample(0, 2)
    model = GradientBoostingClassifier(learning_rate=0.5, n_iter_no_change=4, random_state=0)
    begin, *rounds = model.steps(X, y)
    losses = model.staged_losses(X[begin.held_out], y[begin.held_out])
    assert_allclose([step.held_out_loss for step in rounds], losses)
    assert np.bincount(y[begin.held_out]).tolist() == np.ceil(np.bincount(y) / 10).tolist()
    assert (rounds[-1].stop, model.n_estimators_) == ("no_change", len(rounds))
    assert losses[-1] + 5e-5 >= losses[-5:-1].max() and len(rounds) < 100
    assert [has_stalled([5, 3, 4, 3.5, 4][:n], 2, 0) for n in range(1, 6)] == [0, 0, 0, 0, 1]


def test_boosting_ignores_a_monotone_transform():
    X, y = sample(0)
    model = GradientBoostingRegressor(n_estimators=10)
    assert_allclose(model.fit(np.exp(X), y).predict(np.exp(X)), model.fit(X, y).predict(X))


@pytest.mark.parametrize("kind", [GradientBoostingClassifier, XGBClassifier])
def test_a_wild_learning_rate_stays_finite(kind):
    X, y = sample(0, 3, n=60)
    assert np.isfinite(kind(learning_rate=10, n_estimators=30).fit(X, y).predict_proba(X)).all()


def test_divergence_is_named():
    model = GradientBoostingRegressor(learning_rate=10, n_estimators=1000)
    with pytest.warns(ConvergenceWarning, match="diverged"):
        model.fit([[0], [1]], [0, 1])
    assert model.n_estimators_ < 1000


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_forests_score_as_scikit_learns(n_classes):
    """Test score, out-of-bag score and importances, each the mean of three forests."""
    (X, y), test = sample(0, n_classes, n=400), sample(1, n_classes, n=1000)
    kind = RandomForestClassifier if n_classes else RandomForestRegressor
    found = []
    for make in (kind, getattr(ensemble, kind.__name__)):
        models = [make(40, oob_score=True, random_state=seed).fit(X, y) for seed in range(3)]
        scores = [[m.score(*test), m.oob_score_, *m.feature_importances_] for m in models]
        found.append(np.mean(scores, axis=0))
    assert_allclose(*found, atol=0.025)


def test_each_member_is_the_tree_of_its_bootstrap_sample():
    X, y = sample(0)
    for step in RandomForestRegressor(4, max_samples=0.5, random_state=0).steps(X, y):
        drawn = step.counts > 0
        alone = DecisionTreeRegressor(max_depth=3).fit(X, y, step.counts)
        assert step.counts.sum() == 120
        assert_allclose(step.tree.cut_at(3).predict(X[drawn]), alone.predict(X[drawn]))


def test_out_of_bag_answers_and_staged_errors():
    X, y = sample(0, 3, n=60, gaps=0.1)
    X = np.where(np.arange(4) == 0, X.round().astype(str).astype(object), X)
    model = RandomForestClassifier(5, oob_score=True, random_state=0)
    steps = list(model.steps(X, y))
    each, unseen = model.tree_answers(X), np.array([step.counts == 0 for step in steps])
    assert_allclose(each, [step.tree.predict(X) for step in steps])
    judged = unseen.any(axis=0)
    expected = (each * unseen[..., None]).sum(axis=0)[judged] / unseen.sum(axis=0)[judged, None]
    assert_allclose(model.oob_decision_function_[judged], expected)
    assert np.isnan(model.oob_decision_function_[~judged]).all() and not judged.all()
    assert model.oob_score_ == approx(np.mean(expected.argmax(axis=1) == y[judged]))
    errors = [np.mean(each[:m].sum(axis=0).argmax(axis=1) != y) for m in range(1, 6)]
    assert_allclose(model.staged_errors(X, y), errors)


def test_more_trees_leave_the_first_alone():
    X, y = sample(0, 2)
    few, many = (RandomForestClassifier(m, random_state=0).fit(X, y) for m in (3, 9))
    assert_array_equal(few.tree_answers(X), many.tree_answers(X)[:3])


def test_a_sample_that_lacks_a_class():
    X, model = np.arange(1, 6)[:, None], RandomForestClassifier(20, random_state=0)
    lacking = [step.tree for step in model.steps(X, list("AABBC")) if not step.counts[4]]
    assert lacking[0].predict(X).shape == model.predict_proba(X).shape == (5, 3)
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_one_feature_a_tree_cannot_learn_xor():
    X = np.random.default_rng(0).uniform(-1, 1, (1300, 2))
    y = X[:, 0] * X[:, 1] > 0
    scores = [
        RandomForestClassifier(40, max_features=1, features_per=per, random_state=0)
        .fit(X[:300], y[:300])
        .score(X[300:], y[300:])
        for per in ("tree", "split")
    ]
    assert scores == approx([0.5, 0.97], abs=0.04)


def test_a_split_draws_until_a_feature_varies():
    X, y = sample(0, 2, d=2)
    X = np.hstack([np.ones((len(X), 6)), X])
    model = RandomForestClassifier(3, max_features=1, bootstrap=False, random_state=0).fit(X, y)
    assert (model.tree_answers(X).argmax(axis=2) == y).all()


def test_fewer_features_make_trees_less_alike():
    errors = np.random.default_rng(0).normal(size=(5, 30))
    assert mean_correlation(errors) == approx(np.corrcoef(errors)[np.triu_indices(5, 1)].mean())
    one, every = (
        RandomForestRegressor(15, max_features=k, random_state=0).fit(*sample(0)) for k in (1, 4)
    )
    assert one.tree_correlation(*sample(1)) < every.tree_correlation(*sample(1))


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(2, max_features=1, random_state=0),
        RandomForestRegressor(2, max_features=1, features_per="tree", random_state=0),
        GradientBoostingClassifier(n_estimators=3),
        XGBClassifier(n_estimators=3, reg_alpha=0.2, min_child_weight=0.5),
    ],
    ids=lambda model: type(model).__name__,
)
def test_any_member_opens_like_a_single_tree(model):
    X, y = sample(0, 2, n=60, d=2, gaps=0.1)
    last = list(model.steps(X.round(), y))[-1]
    tree = last.tree if hasattr(last, "tree") else last.new_trees[0]
    scores = [step for step in growth(tree) if isinstance(step, Score)]
    assert len(scores) > 2
    for step in scores:
        table = step.table()
        assert (table.best and table.best.working.split) == tree.split(step.node)
        offered = {row.feature for row in table.candidates if row.verdict != "not_offered"}
        assert offered == set(tree.offered[step.node])
        if table.best:
            assert_allclose(table.best.working.values, tree.value[tree.children(step.node)])
    axis = np.arange(-4, 4, 0.5)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    assert_allclose(paint(tree, axis, axis).ravel(), tree.predict(points).ravel())


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (RandomForestClassifier(0), "n_estimators"),
        (RandomForestClassifier(max_features=5), "max_features"),
        (RandomForestClassifier(max_features="all"), "max_features"),
        (RandomForestRegressor(max_samples=1.5), "max_samples"),
        (RandomForestRegressor(bootstrap=False, oob_score=True), "without bootstrap"),
        (RandomForestRegressor(random_state=-1), "random_state"),
        (GradientBoostingClassifier(leaves="median"), "leaves"),
        (GradientBoostingRegressor(learning_rate=-1), "learning_rate"),
        (XGBRegressor(reg_lambda=-1), "reg_lambda"),
    ],
)
def test_bad_settings_are_named(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(*sample(0, 2))
