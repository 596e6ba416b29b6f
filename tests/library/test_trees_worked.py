"""Textbook figures and awkward inputs, for single trees and the tables that explain them."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from algorithms.trees import impurity
from algorithms.trees.by_hand import bare_root, with_split
from algorithms.trees.c45 import C45Classifier
from algorithms.trees.cart import DecisionTreeClassifier, DecisionTreeRegressor
from algorithms.trees.error_pruning import estimated_errors
from algorithms.trees.id3 import ID3Classifier
from algorithms.trees.routing import Split
from algorithms.trees.rules import Reason
from algorithms.trees.steps import Divide, Done, Look, Score, Stop
from algorithms.trees.tables import split_table, thresholds

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
each_classifier = pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(),
        ID3Classifier(),
        C45Classifier(plain=True),
        C45Classifier(min_cases=1, prune=False),
    ],
    ids=["cart", "id3", "plain", "c45"],
)


@pytest.fixture
def table(pytestconfig):
    def read(name):
        frame = pd.read_csv(pytestconfig.rootpath / "assets" / "tables" / f"{name}.csv")
        return frame.iloc[:, :-1], frame.iloc[:, -1]

    return read


def printed(figures):
    return approx(figures, abs=5e-4)


def outline(tree):
    """Depth first: the feature of each split, and the counts of each leaf."""
    names = tree.task.data.names
    return [
        names[tree.split(node).feature] if tree.children(node) else tree.sums[node].tolist()
        for node in tree.nodes()
    ]


def verdicts(tree, node=0):
    return [candidate.verdict for candidate in split_table(tree, node).candidates]


def test_impurity_of_coins():
    assert impurity.entropy([[1, 1, 7, 0], [1, 0, 3, 0]]) == approx([1, 0, 0.88129, 0], abs=5e-6)
    assert str(impurity.entropy([5, 0])) == "0.0"
    assert impurity.entropy([4, 4, 4]) == printed(1.585)
    assert impurity.gini([[7, 0], [3, 0]]) == approx([0.42, 0])
    assert impurity.error_rate([[7, 0], [3, 0]]) == approx([0.3, 0])


def test_children_are_weighted_by_size():
    children = impurity.entropy([[6, 3], [2, 3]])
    assert impurity.weighted_impurity([8, 6], children) == printed(0.892)
    assert impurity.gain(impurity.entropy([9, 5]), [8, 6], children) == printed(0.048)


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
def test_play_tennis(table, kind):
    model = kind().fit(*table("play-tennis"))
    rows = split_table(model.tree_, 0).candidates
    assert model.tree_.impurity[0] == printed(0.940)
    assert [row.working.gain for row in rows] == printed([0.247, 0.029, 0.152, 0.048])
    assert [row.working.split_information for row in rows] == printed([1.577, 1.557, 1, 0.985])
    assert [row.gain_ratio for row in rows] == printed([0.156, 0.019, 0.152, 0.049])
    assert rows[0].working.sums.tolist() == [[0, 4], [2, 3], [3, 2]]
    expected = ["Outlook", [0, 4], "Wind", [2, 0], [0, 3], "Humidity", [3, 0], [0, 2]]
    assert outline(model.tree_) == expected
    assert (model.get_n_leaves(), model.get_depth()) == (5, 2)
    assert split_table(model.tree_, 3).best.working.gain == printed(0.971)
    assert verdicts(model.tree_, 3)[0] == "constant"


def test_c45_asks_for_average_gain(table):
    tree = C45Classifier().fit(*table("play-tennis")).tree_
    assert split_table(tree, 0).average_gain == printed(0.119)
    assert verdicts(tree) == ["best", "below_average", "beaten", "below_average"]


def test_gain_ratio_does_not_cure_an_id_column(table):
    X, y = table("play-tennis")
    X = X.assign(Day=[f"D{day}" for day in range(14)])
    best = split_table(C45Classifier(plain=True).fit(X, y).tree_, 0).best
    assert (best.feature, best.gain_ratio) == (4, printed(0.247))
    assert verdicts(C45Classifier().fit(X, y).tree_)[4] == "small_branch"


def test_weather_with_numbers(table):
    tree = C45Classifier().fit(*table("weather")).tree_
    assert outline(tree) == ["outlook", [0, 4], "windy", [0, 3], [2, 0], "humidity", [0, 2], [3, 0]]
    assert tree.split(3).threshold == 75
    humidity = split_table(tree, 3).best
    assert (humidity.n_cuts, humidity.penalty) == (2, approx(1 / 5))
    assert verdicts(tree)[1:3] == ["no_gain", "no_gain"]
    plain = split_table(C45Classifier(plain=True).fit(*table("weather")).tree_, 0).best
    assert (plain.feature, plain.working.split.threshold) == (1, 84)
    assert plain.gain_ratio == printed(0.305)


def test_loan_default(table):
    tree = DecisionTreeClassifier().fit(*table("loan-default")).tree_
    income = thresholds(tree, 0, 2)
    assert income.after == printed([0.4, 0.375, 0.343, 0.417, 0.4, 0.3, 0.343, 0.375, 0.4])
    assert income.sums[5].tolist() == [[3, 3], [4, 0]]
    _, status, money = split_table(tree, 0).candidates
    assert (status.verdict, status.working.split.groups) == ("best", ((0, 2), (1,)))
    assert (money.verdict, money.working.split.threshold) == ("tied", 97.5)


def test_estimated_errors_of_pure_leaves():
    """Quinlan's voting example: U(0, 6) = 0.206, U(0, 9) = 0.143 and U(0, 1) = 0.750."""
    estimates = estimated_errors(np.array([[6.0, 0], [9, 0], [0, 1]]), 0.25)
    assert estimates / [6, 9, 1] == printed([0.206, 0.143, 0.750])


@each_classifier
def test_constant_column_and_twins_that_disagree(model):
    tree = model.fit([[5, 1], [5, 1], [5, 1], [5, 2]], list("AABB")).tree_
    assert outline(tree) == ["x2", [2, 1], [0, 1]]
    assert tree.split(0).threshold == (1 if tree.task.rules.shares_missing else 1.5)
    assert model.predict_proba([[5, 1]])[0] == approx([2 / 3, 1 / 3])
    assert [tree.reason(1), tree.reason(2)] == [Reason.NO_FEATURE, Reason.PURE]


@each_classifier
def test_unseen_category_gets_the_majority(model):
    model.fit([["red"], ["red"], ["blue"]], list("AAB"))
    assert list(model.predict([["green"], ["blue"], [None]])) == list("ABA")
    assert model.tree_.path(["green"]) == [(0, 1, True)]


@each_classifier
def test_names_and_labels_are_kept_as_typed(model):
    cells = ["<=50K", "R&D", "$5-$9", "*a*"] * 2
    model.fit(pd.DataFrame({'size 6"': cells}), cells)
    assert model.tree_.task.data.names == ('size 6"',)
    assert list(model.predict(np.array(cells)[:, None])) == cells


@each_classifier
def test_a_thousand_categories(model):
    codes = np.arange(4000) % 1000
    X, y = np.char.add("c", codes.astype(str))[:, None], codes % 12
    assert model.fit(X, y).score(X, y) == 1


def test_a_thousand_levels():
    X, y = np.arange(1100)[:, None], np.arange(1100) % 2
    model = DecisionTreeClassifier().fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (1099, 1)
    assert len(model.tree_.path([1099])) == 1100
    assert model.cost_complexity_pruning_path(X, y).impurities[-1] == approx(0.5)


def test_neighbouring_floats_are_told_apart():
    X = [[1 + 2**-52], [1 + 2**-51]]
    assert list(DecisionTreeClassifier().fit(X, [0, 1]).predict(X)) == [0, 1]


@pytest.mark.parametrize(("scale", "offset"), [(1e-12, 0), (1, 1e9), (1e90, 0)])
def test_regression_ignores_the_units_of_y(scale, offset):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 2)), rng.integers(0, 9, 80)
    plain = DecisionTreeRegressor().fit(X, y).tree_
    moved = DecisionTreeRegressor().fit(X, y * scale + offset).tree_
    assert moved.splits.threshold.tolist() == plain.splits.threshold.tolist()


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (DecisionTreeClassifier(), Reason.PURE),
        (ID3Classifier(), Reason.PURE),
        (ID3Classifier(min_impurity_decrease=1e-6), Reason.NO_GAIN),
        (C45Classifier(), Reason.NO_GAIN),
        (DecisionTreeClassifier(max_depth=1), Reason.MAX_DEPTH),
        (DecisionTreeClassifier(min_samples_split=3), Reason.FEW_ROWS),
        (DecisionTreeClassifier(min_samples_leaf=2), Reason.SMALL_BRANCH),
        (DecisionTreeClassifier(ccp_alpha=0.2), Reason.PRUNED),
    ],
)
def test_each_stop_on_xor(model, reason):
    tree = model.fit(*XOR).tree_
    assert {tree.reason(leaf) for leaf in tree.leaves()} == {reason}


def test_steps_tell_the_growth_in_order(table):
    steps = list(ID3Classifier().steps(*table("play-tennis")))
    assert [type(step) for step in steps[:6]] == [Look, Score, Divide, Look, Stop, Look]
    assert [len(step.so_far().nodes()) for step in steps[:8]] == [1, 1, 4, 4, 4, 4, 4, 6]
    assert steps[3].rows.tolist() == [2, 6, 11, 12]
    assert [step.so_far().reason(1) for step in steps[3:5]] == [Reason.NONE, Reason.PURE]
    assert outline(steps[-2].so_far()) == outline(steps[-1].tree)
    assert isinstance(steps[-1], Done)


def test_a_missing_value_goes_down_every_branch(table):
    """Quinlan's example: the twelfth day's outlook is unknown."""
    X, y = table("weather")
    X.loc[11, "outlook"] = None
    tree = next(C45Classifier().steps(X, y)).tree
    work = split_table(tree, 0).candidates[0].working
    assert (work.gain, work.split_information) == (printed(0.199), printed(1.809))
    assert work.gain == approx(work.known * (work.before - work.after))
    tree = with_split(bare_root(tree), 0, work.split)
    assert tree.weight[tree.children(0)] == approx([3 + 3 / 13, 5 + 5 / 13, 5 + 5 / 13])
    shares = [visit.share for visit in tree.path(X.loc[11])]
    assert shares == approx([1, 3 / 13, 5 / 13, 5 / 13])


def test_building_by_hand(table):
    X, y = table("play-tennis")
    greedy = ID3Classifier().fit(X, y).tree_
    mine = bare_root(greedy)
    mine = with_split(mine, 0, split_table(mine, 0).candidates[3].working.split)
    assert outline(mine) == ["Wind", [3, 3], [2, 6]]
    assert mine.gain[0] == printed(0.048)
    while waiting := [leaf for leaf in mine.leaves() if mine.reason(leaf) == Reason.NONE]:
        mine = with_split(mine, waiting[0], split_table(mine, waiting[0]).best.working.split)
    assert mine.predict(X).tolist() == greedy.predict(X).tolist()
    assert len(mine.leaves()) > len(greedy.leaves()) == 5


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        (Split(2, 999), "no rows"),
        (Split(0, 0.5), "needs groups"),
        (Split(1, groups=((0,), (1,))), "no branch"),
        (Split(7), "no feature"),
    ],
)
def test_useless_splits_are_refused(table, split, cause):
    with pytest.raises(ValueError, match=cause):
        with_split(DecisionTreeClassifier().fit(*table("loan-default")).tree_, 0, split)


@pytest.mark.parametrize(
    ("model", "weights", "cause"),
    [
        (ID3Classifier(max_depth=0), None, "max_depth"),
        (DecisionTreeClassifier(criterion="luck"), None, "criterion"),
        (DecisionTreeClassifier(class_weight={5: 1}), None, "class_weight"),
        (C45Classifier(confidence=0.9), None, "confidence"),
        (DecisionTreeRegressor(), [1, 1, 1, -1], "sample_weight"),
        (DecisionTreeRegressor(), [0, 0, 0, 0], "weight of zero"),
    ],
)
def test_bad_settings_are_named(model, weights, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(*XOR, weights)


def test_a_quantity_is_not_taken_for_classes():
    with pytest.raises(ValueError, match="regressor"):
        ID3Classifier().fit(np.ones((3000, 1)), np.arange(3000))


def test_a_row_on_a_decimal_midpoint_goes_left():
    model = DecisionTreeClassifier().fit([[1.7], [1.9]], ["below", "above"])
    assert (model.tree_.split(0).threshold, model.predict([[1.8]])[0]) == (1.8, "below")
