"""The gradient boosting questions, against scikit-learn."""

from itertools import product

import numpy as np
from pytest import approx
from scipy.special import expit, logit, softmax
from sklearn.ensemble import GradientBoostingRegressor

from tests.exercises.ensembles import after, answers_of, meets, rows_of, shown_for
from tests.exercises.seeds import questions
from tests.lessons.ensembles import column, numbers_in
from tests.lessons.frames import formulas_of, number, tables_of

PAGE = "gradient-boosting"


def first_leaf(question, y, part):
    """From the stated split, since a tied one could fall another way in the library."""
    left = question.table.x.to_numpy() <= after("x ≤", question.given[0])
    among, p = left == left[int(after("row", part.ask.prompt)) - 1], y.mean()
    return (y[among] - p).sum() / (among.sum() * p * (1 - p))


def test_two_rounds_are_scikit_learns():
    for question in questions(PAGE, "two-rounds"):
        X, y = rows_of(question)
        model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1).fit(X, y)
        before, expected = model.init_.predict(X), []
        for [stump], now in zip(model.estimators_, model.staged_predict(X), strict=True):
            split, leaves = f"x ≤ {stump.tree_.threshold[0]}", stump.tree_.value[1:, 0, 0]
            expected += [approx(y - before), [split], approx(leaves), approx(now)]
            before = now
        assert answers_of(question) == [*expected[:-2], expected[-1]]


def test_the_printed_trees_add_up_to_the_prediction():
    for question in questions(PAGE, "add-up"):
        given, stumps = question.given
        row = question.table.iloc[int(after("row", question.parts[0].ask.prompt)) - 1]
        leaves = [
            number(true if row[test[:2]] <= after("≤", test) else false)
            for _, test, true, false in (line.cells for line in stumps.rows)
        ]
        F = after("starts from", given) + after("rate of", given) * sum(leaves)
        for part, value in zip(question.parts, [F, row.y - F], strict=True):
            assert part.ask.answer.value == approx(value, abs=1e-3)
            assert part.ask.answer.mark([f"{value:.4f}"]).status == "right"


def test_a_newton_step():
    for question in questions(PAGE, "newton"):
        y, rate = rows_of(question)[1], after("rate of", question.given[0])
        start, leaf = logit(y.mean()), first_leaf(question, y, question.parts[1])
        assert answers_of(question) == approx([start, leaf, expit(start + rate * leaf)])


def test_three_classes():
    for question in questions(PAGE, "three-classes"):
        prompt = question.parts[1].ask.prompt
        name, (_, row, *scores) = prompt[-2], numbers_in(prompt)
        y = (rows_of(question)[1] == name).astype(int)
        leaf, residual = answers_of(question)
        assert leaf == approx(2 / 3 * first_leaf(question, y, question.parts[0]))
        chance = softmax(scores)["ABC".index(name)]
        assert residual == approx(y[int(row) - 1] - chance, abs=4e-4)


def test_a_classifiers_splits_are_judged_by_variance():
    assert "variance=0.210" in formulas_of(shown_for(PAGE, "gini"))[0]


def test_stumps_at_a_small_rate_overfit():
    training, _, test = tables_of(shown_for(PAGE, "small-and-slow"))[0]
    assert training["In round"] == "1000" and float(test["Loss now"]) > 1.2 * float(test["Lowest"])


def test_a_fourth_power_moves_thresholds_and_no_row():
    frame = shown_for(PAGE, "stretch")
    assert "power 4 moved 0 training rows" in frame.caption
    assert any(row["Before"].split()[-1] != row["After"].split()[-1] for row in tables_of(frame)[0])


def test_each_class_has_a_tree():
    assert "grows 3 trees" in shown_for(PAGE, "tree-a-class").caption


def test_a_leaf_exceeds_every_residual():
    [table] = tables_of(shown_for(PAGE, "beyond-residuals"))
    assert set(np.abs(column(table, "Residual r"))) == {0.5} and max(column(table, "Leaf")) == 2


def test_a_lower_rate_can_do_worse():
    low, higher = (shown_for(PAGE, "lower-rate", more) for more in ("", "&step=3"))
    assert (low.label, higher.label) == ("rate 0.01", "rate 0.1")
    assert after("training and", low.caption) > 2 * after("training and", higher.caption)


def test_few_settings_meet_the_challenge():
    grid = list(product([0.1, 0.3, 0.7, 1], [1, 2, 4, 6]))
    assert [(r, d) for r, d in grid if meets(PAGE, rate=r, depth=d)] == [(0.7, 4)]
