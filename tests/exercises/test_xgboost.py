"""The XGBoost questions, against the real library."""

import json
from itertools import product

import numpy as np
import xgboost
from pytest import approx

from tests.exercises.ensembles import after, answers_of, meets, rows_of, shown_for
from tests.exercises.seeds import questions
from tests.lessons.ensembles import column
from tests.lessons.frames import formulas_of, tables_of

PAGE = "xgboost"


def library_tree(question, **settings):
    X, y = rows_of(question)
    settings |= {"lambda": after("λ =", question.given[0]), "base_score": y.mean(), "eta": 1}
    rows = xgboost.DMatrix(X, y, nthread=1)
    booster = xgboost.train({"tree_method": "exact", "nthread": 1, **settings}, rows, 1)
    return json.loads(booster.get_dump(with_stats=True, dump_format="json")[0])


def splits_in(node):
    below = [split for child in node.get("children", []) for split in splits_in(child)]
    return [f"x < {node['split_condition']}", *below] if "gain" in node else []


def test_a_leaf_from_gradients():
    for question in questions(PAGE, "leaf"):
        given, y, prompt = question.given[0], rows_of(question)[1], question.parts[2].ask.prompt
        p, least, alpha = (after(f"{name} =", given) for name in ("p", "min_child_weight", "α"))
        row, cut, h = int(after("row", prompt)), after("x <", prompt), p * (1 - p)
        refused = sum(min(k, len(y) - k) * h < least for k in range(1, len(y)))
        among = y[(question.table.x < cut) == (row < cut)]
        G = (p - among).sum()
        weight = -(G - np.sign(G) * alpha) / (len(among) * h + after("λ =", given))
        assert p == y.mean()
        assert answers_of(question) == [approx([p - y[row - 1], h]), refused, approx(weight)]


def test_gains_are_the_librarys():
    for question in questions(PAGE, "gain"):
        root = library_tree(question, max_depth=2)
        below = next(child for child in root["children"] if "gain" in child)
        assert answers_of(question) == [splits_in(root)[:1], approx(below["gain"], abs=1e-3)]


def test_missing_values_go_the_librarys_way():
    for question in questions(PAGE, "missing"):
        root, (right, left, [way]) = library_tree(question, max_depth=1), answers_of(question)
        assert max(left, right) == approx(root["gain"], abs=1e-3)
        assert root["missing"] == root["yes" if way == "left" else "no"]
        x, g = question.table.x, question.table.y.mean() - question.table.y
        for part, gain, to_left in zip(question.parts, [right, left], [False, True], strict=False):
            goes = (x < after("x <", part.ask.prompt)) | (x.isna() & to_left)
            penalty = after("λ =", question.given[0])
            assert gain == approx(
                sum(s.sum() ** 2 / (len(s) + penalty) for s in (g[goes], g[~goes]))
            )


def test_pruning_leaves_the_librarys_tree():
    spared = 0
    for question in questions(PAGE, "prune"):
        [cut], leaves = answers_of(question)
        gamma = after("γ =", question.parts[0].ask.prompt)
        kept = [row.cells for row in question.given[1].rows if f"node {row.cells[0]}" not in cut]
        theirs = splits_in(library_tree(question, max_depth=3, gamma=gamma))
        assert [cells[1] for cells in kept] == theirs and leaves == len(theirs) + 1
        spared += any(float(cells[2]) < gamma for cells in kept)
    assert spared > 40


def test_seven_rows_weigh_too_little_to_split():
    frame = shown_for(PAGE, "weight-is-rows")
    assert "7 rows. It is a leaf" in frame.caption and "1.714" in formulas_of(frame)[0]


def test_a_weak_root_outlasts_gamma():
    root = tables_of(shown_for(PAGE, "gamma-cuts-all"))[0][0]
    assert float(root["Gain"]) < 10 and root[""].startswith("kept")


def test_gaps_go_whichever_way_gains_more():
    assert "will go left" in shown_for(PAGE, "fills-gaps").caption
    assert "will go right" in shown_for(PAGE, "fills-gaps", "&which=high").caption


def test_l1_silences_every_leaf():
    caption = shown_for(PAGE, "l1-zeros").caption
    assert "have 20 leaves" in caption and "with 20 exactly 0" in caption


def test_without_penalties_it_is_gradient_boosting():
    assert shown_for(PAGE, "same-as-boosting").caption.startswith("They never part")


def test_surer_rows_have_smaller_hessians():
    [table] = tables_of(shown_for(PAGE, "sure-rows"))
    p, h = (np.array(column(table, name)) for name in ("Chance p", "h"))
    assert h == approx(p * (1 - p), abs=1.1e-3) and h.min() < 0.08 and h.max() > 0.22


def test_few_settings_meet_the_challenge():
    grid = list(product([0.3, 1], [0, 2, 10]))
    assert [(r, g) for r, g in grid if meets(PAGE, rate=r, gamma=g)] == [(1, 2)]
