"""The XGBoost page's numbers, against the real library and hand calculation."""

import json
import runpy

import numpy as np
import pytest
import xgboost
from pytest import approx

from chalkstep.lessons.xgboost import LESSON
from chalkstep.lessons.xgboost.missing import blanked
from tests.lessons.ensembles import column, data_of, example_frame, figures_of, frame_at, numbers_in
from tests.lessons.frames import example, formulas_of, frames_of, tables_of


def library_trees(data, rounds=1, **more):
    kind = xgboost.XGBClassifier if data.classes else xgboost.XGBRegressor
    model = kind(n_estimators=rounds, max_depth=3, tree_method="exact", n_jobs=1, **more)
    booster = model.fit(data.X[data.train], data.y[data.train]).get_booster()
    return [json.loads(tree) for tree in booster.get_dump(with_stats=True, dump_format="json")]


def leaves_of(node):
    return (
        [node["leaf"]]
        if "leaf" in node
        else [leaf for child in node["children"] for leaf in leaves_of(child)]
    )


@pytest.mark.parametrize(
    "link",
    [
        "data=moons",
        "data=wave&alpha=2&gamma=1&weight=5&rate=0.5",
        "data=penguins&use=all&lambda=5&depth=2",
        "data=hours-studied&weight=0",
        "data=blobs",
        "data=blobs&weight=5&depth=6",
    ],
)
def test_the_lines_shown_run_and_give_the_pages_predictions(link, tmp_path, monkeypatch, capsys):
    (frame,) = frames_of(LESSON, f"timeline=library&{link}")
    for download in frame.downloads:
        (tmp_path / download.file_name).write_text(download.text, "utf-8")
    assert frame.view.panels[1].panels[0].text == frame.downloads[0].text
    monkeypatch.chdir(tmp_path)
    with xgboost.config_context(nthread=1):
        names = runpy.run_path("fit_xgboost.py")
    printed = capsys.readouterr().out.replace("[", " ").replace("]", " ").split()
    shown = [float(cell) for row in tables_of(frame)[0] for cell in list(row.values())[1:]]
    assert list(map(float, printed)) == approx(shown, abs=6e-4)

    (table,) = tables_of(frame_at(LESSON, f"{link}&step=last"))
    places = data_of(LESSON, link).train.searchsorted(np.array(column(table, "Row")) - 1)
    scores = names["model"].predict(names["X"][places], output_margin=True)
    assert column(table, "New F") == approx(scores.reshape(len(places), -1)[:, 0], abs=6e-4)


def test_twenty_students_by_hand():
    """Six passes on one side: G = -3 and H = 1.5, against 3 and 3.5. 9/2.5 + 9/4.5 = 5.6."""
    assert formulas_of(example_frame(LESSON, "Twenty students by hand"))[0].endswith("=5.6")
    (table,) = tables_of(frame_at(LESSON, "data=hours-studied&step=1"))
    assert set(column(table, "h")) == {0.25}
    assert column(table, "g") == [0.5 - y for y in column(table, "y")]


def test_a_later_tree_of_another_class_has_the_librarys_gain():
    root = library_trees(data_of(LESSON, "data=blobs"), 3, min_child_weight=0.999999)[7]
    frame = frame_at(LESSON, "timeline=tree&data=blobs&tree=3&class=B&step=0")
    assert max(column(tables_of(frame)[0], "Gain")) == approx(root["gain"], abs=1e-3)


def test_seven_rows_are_too_light_to_split():
    (frame,) = frames_of(LESSON, example(LESSON, "Weight is not a row count"))
    assert "H is under 1" in frame.caption and "1.714" in formulas_of(frame)[0]  # 7 × 0.245
    assert len(frames_of(LESSON, example(LESSON, "Weight is not a row count") + "&weight=0")) > 1


def test_gamma_spares_a_weak_root_and_leaves_the_librarys_tree():
    frame = example_frame(LESSON, "Gamma cuts from below")
    root, *others = tables_of(frame)[0]
    assert float(root["Gain"]) < 10 and root[""] == "kept, for a split below it"
    assert "cut" in [row[""] for row in others]
    (tree,) = library_trees(data_of(LESSON, example(LESSON, "Gamma cuts from below")), gamma=10)
    assert f"ends with {len(leaves_of(tree))} leaves" in frame.caption


@pytest.mark.parametrize(("which", "way"), [("low", "left"), ("high", "right")])
def test_gaps_go_the_librarys_way(which, way):
    frame = example_frame(LESSON, "Which way do gaps go?", f"&which={which}")
    root = library_trees(blanked(data_of(LESSON, "data=penguins"), 0.15, which))[2]
    assert frame.caption.startswith("Tree 1 for Gentoo, node 1,")
    assert f"will go {way} here" in frame.caption
    assert root["missing"] == root["yes" if way == "left" else "no"]
    gains = {row["Missing go"]: float(row["Gain"]) for row in tables_of(frame)[0]}
    assert gains[way] == approx(root["gain"], abs=1e-3) and gains[way] > min(gains.values())


@pytest.mark.parametrize(
    ("key", "argument"), [("lambda", "reg_lambda"), ("alpha", "reg_alpha"), ("gamma", "gamma")]
)
def test_sweeps_give_the_librarys_leaves(key, argument):
    data = data_of(LESSON, "data=wave")
    for frame in frames_of(LESSON, f"timeline={key}&data=wave&rounds=3")[::3]:
        trees = library_trees(data, 3, **{argument: numbers_in(frame.label)[0]})
        assert f"have {sum(len(leaves_of(tree)) for tree in trees)} leaves" in frame.caption
        if key != "gamma":
            assert column(tables_of(frame)[0], "Weight") == approx(
                np.divide(leaves_of(trees[0]), 0.3), abs=6e-4
            )


def test_l1_makes_leaves_exactly_zero():
    assert "with 0 exactly 0" not in example_frame(LESSON, "L1 silences leaves").caption
    last = example_frame(LESSON, "L1 silences leaves", "&step=last")
    assert "have 20 leaves" in last.caption and "with 20 exactly 0" in last.caption


def test_a_branch_sets_its_sums_apart_from_its_similarity():
    (row,) = tables_of(example_frame(LESSON, "Twenty students by hand"))[0]
    cell = row["Similarity of each branch"].replace("\u00a0", " ")
    assert cell == "G 3, H 3.5 → 2.000; G −3, H 1.5 → 3.600"


def test_leaves_beyond_every_gradient_have_colours_of_their_own():
    """Every gradient is ±0.5, and the six leaves run from −1.795 to 1.667."""
    (plot,) = figures_of(example_frame(LESSON, "Gamma cuts from below"))
    assert len({trace["fillcolor"] for trace in plot.traces if "fillcolor" in trace}) >= 4


def test_with_three_classes_h_is_the_size_of_g():
    frame = frame_at(LESSON, "data=penguins&step=4")
    rows = tables_of(frame)[0]
    assert [abs(g) for g in column(rows, "g")] == column(rows, "h")
    assert "h = |g|" in frame.caption
    assert "softmax_hessians" in [function.__name__ for function in frame.code]
