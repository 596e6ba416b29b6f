"""The numbers on the decision-tree page, against the textbooks and scikit-learn."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import algorithms as ours
from algorithms.trees import tables
from algorithms.trees.groupings import groupings
from chalkstep.data.columns import Proposal
from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.figures.diagram import Diagram
from chalkstep.lessons.decision_tree import LESSON
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import example, formulas_of, frames_of, panels_in, tables_of, text_of


def table_with(frame, column):
    return next(table for table in tables_of(frame) if table and column in table[0])


def candidates(frame):
    return {row["Best test"]: row for row in table_with(frame, "Best test")}


def file_of(frame, label):
    return next(download.text for download in frame.downloads if download.label == label)


def data_of(link):
    return set_up(LESSON, parse_query(link)).data


def own(**columns):
    return OwnTable("mine", pd.DataFrame(columns))


def test_play_tennis():
    frames = frames_of(LESSON, example(LESSON, "Play tennis by hand"))
    assert "entropy is 0.940" in frames[0].caption
    rows = candidates(frames[1])
    assert {
        name: [r["Gain"], r["Split info"], r["Gain ratio"], r[""]] for name, r in rows.items()
    } == {
        "Outlook": ["0.247", "1.577", "0.156", "best"],
        "Temperature": ["0.029", "1.557", "0.019", ""],
        "Humidity": ["0.152", "1.000", "0.152", ""],
        "Wind": ["0.048", "0.985", "0.049", ""],
    }
    assert "(4/14) × 0.000 + (5/14) × 0.971 + (5/14) × 0.971" in text_of(frames[1])
    assert any("Humidity has the highest gain, 0.971" in frame.caption for frame in frames)
    assert "5 leaves (pure: 5)" in frames[-1].caption
    saved = pd.read_csv(io.StringIO(file_of(frames[1], "CSV")))
    assert saved["Gain"].round(3).tolist() == [0.247, 0.029, 0.152, 0.048]


def test_plain_gain_ratio_takes_an_uneven_split_that_c45_refuses():
    plain = frames_of(LESSON, example(LESSON, "C4.5 is not just gain ratio"))
    assert "temperature ≤ 84 has the highest gain ratio, 0.305" in plain[1].caption
    assert "13 and 1 rows" in plain[2].caption
    c45 = frames_of(LESSON, "data=weather&method=c45")
    assert candidates(c45[1])["outlook"][""] == "best"
    assert "outlook = sunny AND humidity ≤ 75" in file_of(c45[-1], "Rules")


def test_an_id_column_beats_outlook_on_gain_ratio():
    rows = candidates(frames_of(LESSON, example(LESSON, "An ID column fools gain ratio"))[1])
    assert [rows["ID"]["Gain ratio"], rows["ID"][""]] == ["0.247", "best"]
    assert rows["Outlook"]["Gain ratio"] == "0.156"


def test_loan_default_ties_and_lists_its_thresholds():
    frame = frames_of(LESSON, example(LESSON, "CART meets a tie"))[1]
    rows = [(row["Weighted"], row[""]) for row in candidates(frame).values()]
    assert rows == [("0.343", ""), ("0.300", "best"), ("0.300", "tie")]
    weighted = [float(row["Weighted"]) for row in table_with(frame, "Threshold")]
    assert weighted == [0.4, 0.375, 0.343, 0.417, 0.4, 0.3, 0.343, 0.375, 0.4]


def test_stopping_at_small_gain_fails_on_xor():
    link = example(LESSON, "Stopping early fails on XOR")
    frames = frames_of(LESSON, link)
    assert pd.read_csv(io.StringIO(file_of(frames[1], "CSV")))["Gain"].tolist() == [0, 0]
    assert re.search(r"1 leaf .*\(50.0%\)", frames[-1].caption)
    assert "gets 0 of 4" in frames_of(LESSON, link + "&min_gain=0")[-1].caption


def test_every_grouping_of_marital_status_is_listed_and_can_be_chosen():
    link = "timeline=build&data=loan-default&method=cart"
    ways = table_with(frames_of(LESSON, link)[0], "Grouping")
    assert [(row["Grouping"], row["Weighted"]) for row in ways] == [
        ("Divorced", "0.400"),
        ("Divorced, Married", "0.367"),
        ("Divorced, Single", "0.300"),
    ]
    rules = file_of(frames_of(LESSON, link + "&splits=1,2,2")[-1], "Rules")
    assert "IF MaritalStatus in {Divorced, Married} THEN" in rules


@pytest.mark.parametrize("kind", [ours.DecisionTreeClassifier, ours.DecisionTreeRegressor])
def test_groupings_agree_with_each_split_worked_alone(kind):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"kind": rng.choice(list("uvwx"), 60)}).mask(rng.random((60, 1)) < 0.2)
    tree = kind(max_depth=1).fit(table, rng.integers(0, 3, 60)).tree_
    ways = groupings(tree, 0, 0)
    assert len(ways.gain) == 15 and ways.split(ways.gain.argmax()) == tree.split(0)
    for i in range(15):
        work = tables.working(tree, 0, ways.split(i))
        assert (ways.gain[i], ways.after[i]) == pytest.approx((work.gain, work.after))
        assert ways.sums[i] == pytest.approx(work.sums)


def test_the_least_gain_is_set_against_gain_times_share():
    frames = frames_of(LESSON, "data=play-tennis&method=cart&min_gain=0.1")
    frame = next(frame for frame in frames if frame.caption.startswith("No split gains"))
    assert "more than 0.120" in frame.caption and "514·0.120=0.043<0.1" in text_of(frame)


def test_c45_shows_what_it_averages():
    assert "(0.247 + 0.048) / 2 | 0.147" in text_of(frames_of(LESSON, "data=weather&method=c45")[1])


def test_a_traced_row_is_told_of_a_tie():
    frame = frames_of(LESSON, "data=xor-table&timeline=trace&depth=1")[-1]
    assert "A, the first of the classes that tie" in frame.caption


def test_twins_that_disagree():
    table = own(x1=[5, 5, 5, 5], x2=[1, 1, 1, 2], y=list("AABB"))
    captions = " ".join(frame.caption for frame in frames_of(LESSON, "data=own&label=y", table))
    assert "on x2 ≤ 1.5" in captions
    assert (
        "no feature left on which its rows differ, so it becomes a leaf. It predicts A, with 2 of 3"
        in captions
    )


def test_every_threshold_can_be_listed():
    short, full = (frames_of(LESSON, f"depth=1&{link}")[1] for link in ("", "listed=1,0"))
    data = data_of("")
    assert len(table_with(short, "Threshold")) <= 30
    assert len(table_with(full, "Threshold")) == len(np.unique(data.X[data.train, 0])) - 1


def test_depth_sweep_matches_scikit_learn_and_overfits():
    link = example(LESSON, "A staircase for a curve")
    data, frames = data_of(link), frames_of(LESSON, link)
    errors = np.array([re.findall(r"([\d.e−]+) on the", frame.caption) for frame in frames])
    training, test = np.char.replace(errors, "−", "-").astype(float).T
    X, y = data.X[data.train], data.y[data.train]
    for depth in (1, 3, 5):
        fitted = DecisionTreeRegressor(max_depth=depth).fit(X, y).predict(X)
        assert training[depth] == pytest.approx(np.mean((fitted - y) ** 2), abs=5e-4)
    assert (np.diff(training) <= 0).all() and test[-1] > 1.2 * test.min()


def test_weakest_links_follow_scikit_learns_path():
    link = "timeline=prune&data=wave&n=30"
    data = data_of(link)
    path = DecisionTreeRegressor().cost_complexity_pruning_path(
        data.X[data.train], data.y[data.train]
    )
    alphas = [table_with(frame, "α")[0]["α"] for frame in frames_of(LESSON, link)[1::2]]
    shown = [float(alpha.replace("−", "-")) for alpha in alphas]
    assert shown == pytest.approx(path.ccp_alphas[1:], rel=5e-3)


def test_c45_pruning_ends_at_the_tree_that_grow_shows():
    link = "data=moons&noise=0.5&method=c45&depth=30"
    pruning, growing = frames_of(LESSON, link + "&timeline=prune"), frames_of(LESSON, link)
    assert file_of(pruning[-1], "Rules") == file_of(growing[-1], "Rules")
    assert file_of(pruning[-1], "Rules") != file_of(pruning[0], "Rules")


@pytest.mark.parametrize(
    ("row", "method", "ending"),
    [
        ("%231", "id3", "predicts No, the commonest class at node #7. Its true class is No."),
        ("Rain,Hot,High,Weak", "id3", "predicts Yes, the commonest class at node #5."),
        ("Foggy,Hot,High,Weak", "id3", "predicts Yes, the commonest class at node #1."),
        ("?,Hot,High,Strong", "c45", "the 3 leaves that it reached, the tree predicts No."),
    ],
)
def test_tracing_a_row(row, method, ending):
    frames = frames_of(LESSON, f"timeline=trace&data=play-tennis&method={method}&row={row}")
    assert frames[-1].caption.endswith(ending)


@pytest.mark.parametrize("row", ["1", "1,2,3", "a,b", "#0", "@300", "inf,1", "1\n2,3"])
def test_a_bad_row_gets_a_message(row):
    assert "2 values" in set_up(LESSON, {"timeline": "trace", "row": row}).link.problems["row"]


def test_resamples_change_the_tree():
    frames = frames_of(LESSON, "timeline=resample")
    assert len({file_of(frame, "Rules") for frame in frames}) == len(frames)
    assert len({table_with(frame, "Root test")[-1]["Root test"] for frame in frames}) > 3


def test_building_by_hand():
    link = "timeline=build&data=play-tennis&splits="
    same = frames_of(LESSON, link + "1,1,0;3,4,0;6,3,0")
    assert file_of(same[-1], "Rules") == file_of(frames_of(LESSON, "data=play-tennis")[-1], "Rules")
    yours, greedy = table_with(frames_of(LESSON, link + "1,2,0")[-1], "Tree")
    assert (yours["Training error"], greedy["Training error"]) == ("35.7%", "0.0%")
    by_threshold = frames_of(LESSON, "timeline=build&data=loan-default&splits=1,3,2")
    assert "IF AnnualIncome ≤ 72.5" in file_of(by_threshold[-1], "Rules")


@pytest.mark.parametrize("splits", ["9,1,0", "1,9,0", "1,1,5", "-1,1,0", "1,1,0;2,1,0"])
def test_a_split_that_does_not_fit_is_left_out(splits):
    texts = {"timeline": "build", "data": "play-tennis", "splits": splits}
    assert any("does not fit" in note for note in set_up(LESSON, texts).run().notes)


def test_a_huge_tree_is_thinned_and_each_step_shows_its_node():
    link = "data=uniform&n=3000&depth=30"
    run = set_up(LESSON, parse_query(link)).run()
    assert len(run.steps) < 340 and any("The steps stop at" in note for note in run.notes)
    for step in run.steps[:-1:40]:
        (diagram,) = (p for p in panels_in(run.frame(step).view) if isinstance(p, Diagram))
        part = next(part for part in diagram.parts if part["key"] == diagram.focus)
        assert run.steps[int(part["send"]["step"])].node == step.node


def test_the_cart_contender_is_scikit_learns_tree():
    cart, data = LESSON.contenders[0], data_of("data=iris")
    model = cart.build({setting.name: setting.default for setting in cart.settings})
    theirs = DecisionTreeClassifier(max_depth=4, random_state=0).fit(data.X, data.y)
    assert (model.fit(data.X, data.y).predict(data.X) == theirs.predict(data.X)).all()


@pytest.mark.parametrize("method", ["cart", "id3", "c45"])
@pytest.mark.parametrize("timeline", [timeline.key for timeline in LESSON.timelines])
def test_every_frame_of_a_messy_table_is_sound(timeline, method):
    rng = np.random.default_rng(4)
    table = pd.DataFrame(
        {
            "a": rng.integers(0, 9, 70).astype(float),
            "kind": rng.choice(["u", "v, w", "x", "z"], 70),
            "flag": rng.choice(["on", "off"], 70),
        }
    ).mask(rng.random((70, 3)) < 0.15)
    mine = own(**table, y=rng.choice(["p", "q", "r"], 70, p=[0.5, 0.4, 0.1]))
    link = f"data=own&label=y&timeline={timeline}&method={method}&weights=balanced&row=?,?,on"
    for frame in frames_of(LESSON, link, mine):
        assert not re.search(r"\b(nan|inf|None)\b", text_of(frame) + file_of(frame, "Rules"))
        for diagram in (p for p in panels_in(frame.view) if isinstance(p, Diagram)):
            assert diagram.focus in ["", *(part["key"] for part in diagram.parts)]


@pytest.mark.parametrize("timeline", ["grow", "trace"])
def test_a_single_text_column_with_a_gap(timeline):
    table = own(colour=["red", "red", None, "blue"], y=list("AABB"))
    frame = frames_of(LESSON, f"data=own&label=y&timeline={timeline}", table)[-1]
    assert [row["colour"] for row in table_with(frame, "Row")] == ["red", "red", "missing", "blue"]


def test_the_split_tables_csv_holds_no_formula_for_a_spreadsheet():
    table = pd.DataFrame({"=1+1": list("aabb"), "@same": list("cccc"), "y": list("ppqq")})
    own = OwnTable("t", table, chosen=Proposal("y", {}))
    saved = pd.read_csv(io.StringIO(file_of(frames_of(LESSON, "data=own", own)[1], "CSV")))
    assert saved["Feature"].tolist() == ["'=1+1", "'@same"]
    assert saved["Test"][0].startswith("'=") and saved["Gain"].tolist()[0] == 1
    assert saved["Gain"].isna()[1]


def test_a_resample_that_misses_a_columns_only_text_gets_a_message():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "note": ["a", None, None, None], "y": list("ppqq")})
    own = OwnTable("t", table, chosen=Proposal("y", {}))
    with pytest.raises(Unsuitable, match="note is empty"):
        set_up(LESSON, {"timeline": "resample", "data": "own"}, own).run()


def test_a_subtree_that_corrects_nothing_saves_exactly_0():
    frame = frames_of(LESSON, "timeline=prune&method=c45&noise=0.4")[1]
    assert formulas_of(frame)[0].endswith("=12−12=0")
