"""Filling, encoding and editing, and the text in which a browser keeps a table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from chalkstep.data import own as own_module
from chalkstep.data.dataset import Recipe, Unsuitable, prepare
from chalkstep.data.edits import Edit, blank_drawing, edited, next_class, surface_of
from chalkstep.data.own import OwnTable, from_keepsake
from chalkstep.figures.plane import Plane

PLOTTED = Recipe("classify", "y", ("u", "v"), ("u", "v"), test_share=0.3, scaling="auto")


def mixed(n=60, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "u": rng.normal(size=n),
            "v": 50 * rng.normal(size=n),
            "w": rng.normal(size=n),
            "kind": rng.choice(list("aaabc"), n),
            "y": rng.choice(["p", "q"], n),
        }
    )
    return table.assign(w=table.w.mask(table.u > 1), kind=table.kind.mask(table.u < -1))


def change(own, recipe=PLOTTED, *args, **edit):
    return edited(own, surface_of(own.prepared(recipe)), Edit(*args, **edit), hold_split=True)


@pytest.mark.parametrize("seed", range(3))
def test_filling_and_encoding_agree_with_scikit_learn_on_training_rows(seed):
    table, features = mixed(seed=seed), ("u", "v", "w", "kind")
    recipe = Recipe("classify", "y", features, features[:2], 0.4, fill=True, encode=True)
    test = prepare(table, recipe).test
    table.loc[test[:9], ["w", "kind"]] = [1e6, "unseen"]
    data = prepare(table, recipe)
    numbers, text = table[["u", "v", "w"]], table[["kind"]].astype(object)
    numbers = SimpleImputer(strategy="median").fit(numbers.iloc[data.train]).transform(numbers)
    text = SimpleImputer(strategy="most_frequent").fit(text.iloc[data.train]).transform(text)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(text[data.train])
    np.testing.assert_allclose(data.X, np.hstack([numbers, encoder.transform(text)]))
    assert data.numeric[3:] == ["kind = a", "kind = b", "kind = c"]
    assert "training rows’ median" in data.notes[0] and "0/1 columns (kind)" in data.notes[1]


def test_encoding_keeps_gaps_for_models_that_take_them_and_is_bounded():
    table = pd.DataFrame({"a": ["n", "y", None] * 20, "b": [f"v{i % 20}" for i in range(60)]})
    data = prepare(table, Recipe("cluster", None, ("a", "b"), (), keep_gaps=True, encode=True))
    np.testing.assert_array_equal(data.table["a = y"][:3], [0, 1, np.nan])
    assert data.X.shape == (60, 13) and "12 commonest" in data.notes[1]
    wide = pd.DataFrame({f"c{i}": table.b for i in range(50)})
    with pytest.raises(Unsuitable, match="more than 500 features"):
        prepare(wide, Recipe("cluster", None, tuple(wide), (), encode=True))


@pytest.mark.parametrize("most_rows", [20_000, 40])
def test_edits_leave_the_axes_the_split_and_the_sample_alone(most_rows):
    recipe = Recipe(**vars(PLOTTED) | {"most_rows": most_rows})
    own = OwnTable("t", mixed())
    first = own.prepared(recipe)
    furthest, other = first.rows[np.argsort(first.X[:, 0])[[-1, 0]]]
    own = change(own, recipe, "erase", [furthest])
    own = change(own, recipe, "add", places=[[0, 0]], group="q")
    own = change(own, recipe, "move", [other], [[0.5, 7]])
    data = own.prepared(recipe)
    assert set(data.rows[data.test]) == set(first.rows[first.test]) - {furthest}
    assert set(data.rows[data.train]) == set(first.rows[first.train]) - {furthest} | {61}
    assert data.X[data.rows == other].tolist() == [[0.5, 7]]
    before, after = (Plane(each, equal=True).figure([]).layout for each in (first, data))
    assert before == after


def test_a_class_left_with_only_test_rows_is_trained_on():
    own = OwnTable("t", mixed())
    data = own.prepared(PLOTTED)
    row = data.rows[data.test[0]]
    data = change(own, PLOTTED, "relabel", [row], group="r").prepared(PLOTTED)
    assert data.classes == ["p", "q", "r"] and row in data.rows[data.train]


def test_an_added_point_copies_the_nearest_row_of_its_class():
    table = pd.DataFrame({"u": [0, 1, 9], "v": [0, 1, 9], "t": list("abc"), "y": [0, 1, 0]})
    own = change(OwnTable("t", table), PLOTTED, "add", places=[[1.1, 1], [8, 8]], group="0")
    assert own.table.iloc[3:].to_numpy().tolist() == [[1.1, 1, "a", 0], [8, 8, "c", 0]]
    assert own.table.dtypes["y"] == "int64" and len(table) == 3


def test_with_one_feature_height_gives_the_class_or_the_target():
    table = pd.DataFrame({"u": [1.0, 2, 3], "y": [10, 20, 10]})
    for task, height, answer in [("classify", 0.8, 20), ("regress", 12.5, 12.5)]:
        recipe = Recipe(task, "y", ("u",), ("u",))
        own = change(OwnTable("t", table), recipe, "add", places=[[2.5, height]])
        assert own.table.iloc[-1].tolist() == [2.5, answer]


def test_a_new_class_sorts_last():
    assert [next_class(c) for c in ([], ["A", "B"], ["0", "1"], ["no", "yes"])] == [
        "A",
        "C",
        "2",
        None,
    ]


def test_a_kept_table_comes_back_whole_and_a_damaged_one_not_at_all():
    own = change(OwnTable("t", mixed().assign(n=range(60))), PLOTTED, "erase", [3])
    for kept in (own, blank_drawing()):
        back = from_keepsake(kept.keepsake)
        pd.testing.assert_frame_equal(back.table, kept.table, check_index_type=False)
        assert (back.proposal, back.extents) == (kept.proposal, kept.extents)
    again = from_keepsake(own.keepsake).prepared(PLOTTED)
    np.testing.assert_array_equal(again.Z[again.test], own.prepared(PLOTTED).Z[again.test])
    for text in ("", "[]", "{}", own.keepsake[:-9], own.keepsake.replace('"f"', '"?"')):
        assert from_keepsake(text) is None


def test_a_table_is_prepared_once(monkeypatch):
    calls = []
    monkeypatch.setattr(own_module, "prepare", lambda *args: calls.append(1) or prepare(*args))
    own = OwnTable("t", mixed())
    assert own.prepared(PLOTTED) is own.prepared(Recipe(**vars(PLOTTED))) and len(calls) == 1


def test_the_column_that_costs_most_rows_is_named_first():
    gaps = {name: np.where(np.arange(9) < 1, np.nan, 1.0) for name in "abcd"}
    table = pd.DataFrame(gaps | {"e": np.where(np.arange(9) < 5, np.nan, 1.0)})
    data = prepare(table, Recipe("cluster", None, tuple(table), ("a", "b")))
    assert data.notes == ["5 rows were left out for a missing value (e and 4 more)."]


def test_a_slice_holds_text_at_its_commonest_category_even_without_a_majority():
    table = pd.DataFrame({"u": range(7), "v": range(7), "kind": list("aabbbcc")})
    plane = Plane(prepare(table, Recipe("cluster", None, tuple(table), ("u", "v"), encode=True)))
    assert plane.grid[0, 2:].tolist() == [0, 1, 0]
    assert "commonest value" in plane.notes(painted=True)[0]


def test_points_in_one_place_share_a_label():
    table = pd.DataFrame({"u": [0, 1, 0], "v": [2, 3, 2]})
    plane = Plane(prepare(table, Recipe("cluster", None, ("u", "v"), ("u", "v"))))
    assert [text.strip() for text in plane.figure([]).traces[-1]["text"]] == ["1, 3", "2"]
