"""The questions on trees against scikit-learn and a plain ID3, and the claims' examples."""

import re

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chalkstep.lessons.decision_tree import model
from chalkstep.lessons.decision_tree.scene import Scene
from tests.exercises.impurities import bits, gini, least, weighted
from tests.exercises.reading import (
    answers_of,
    challenge,
    claim_frame,
    claim_frames,
    claim_link,
    numbers_in,
)
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.frames import number, panels_in, tables_of

PATH = "decision-tree"


def id3(columns, y, rows, choices):
    """Appends each split's tied features to `choices`, and returns a function that predicts."""
    if len(set(y[rows])) == 1:
        return lambda _: y[rows[0]]
    choices.append(least({n: weighted(bits, x[rows], y[rows]) for n, x in columns.items()}))
    name = choices[-1][0]
    x = columns[name][rows]
    below = {value: id3(columns, y, rows[x == value], choices) for value in sorted(set(x))}
    return lambda day: below[day[name]](day)


def test_id3():
    ties = 0
    for question in questions(PATH, "id3"):
        columns = {name: column.to_numpy(str) for name, column in question.table.items()}
        y, choices = columns.pop("Walk"), []
        predict = id3(columns, y, np.arange(10), choices)
        entropy, root, gain, *others, last = answers_of(question)
        assert [pick.right for pick in [root, *others]] == choices
        after = weighted(bits, columns[choices[0][0]], y)
        assert [entropy.value, gain.value] == pytest.approx([bits(y), bits(y) - after])
        assert last.right == [
            predict(dict(re.findall(r"(\w+) = (\w+)", question.parts[-1].on_paper)))
        ]
        prompts = " ".join(part.ask.prompt for part in question.parts)
        tied = [names[0] for names in choices if len(names) > 1]
        assert re.findall(r"the run follows (\w+)", prompts) == tied
        ties += len(tied)
    assert ties


def test_id3s_links_open_each_choice():
    for question in questions(PATH, "id3")[:3]:
        for part in question.parts[3:-1]:
            assert (
                f"{part.ask.answer.right[0]} has the highest"
                in frame_at(part.link, question.own).caption
            )
        last = question.parts[-1]
        assert f"predicts {last.ask.answer.text}," in frame_at(last.link, question.own).caption


def test_groupings():
    for question in questions(PATH, "grouping"):
        x, y = question.table.to_numpy(str).T
        root, pick, gain = answers_of(question)
        sides = {name: np.isin(x, name[1 : name.index("}")].split(", ")) for name in pick.options}
        after = {name: weighted(gini, side, y) for name, side in sides.items()}
        assert len(after) == 3 and pick.right == least(after)
        assert [root.value, gain.value] == pytest.approx([gini(y), gini(y) - min(after.values())])


def test_regression():
    for question in questions(PATH, "regression"):
        x, y = question.table.to_numpy().T
        model = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y)
        tree, (at, query) = model.tree_, (numbers_in(p.ask.prompt) for p in question.parts[1:])
        after = tree.impurity[1:] @ tree.n_node_samples[1:] / 6
        assert at == [tree.threshold[0]]
        assert [answer.value for answer in answers_of(question)] == pytest.approx(
            [tree.impurity[0], after, model.predict([query])[0]]
        )


def test_pruning():
    for question in questions(PATH, "pruning"):
        x, y = question.table["x"].to_numpy(), question.table["class"].to_numpy(str)
        boxes, pick = answers_of(question)
        model = DecisionTreeClassifier().fit(x[:, None], y)
        tree = model.tree_
        alphas, paths = {}, tree.decision_path(x[:, None].astype(np.float32)).toarray()
        for node in np.flatnonzero(tree.children_left > 0):
            here = paths[:, node] > 0
            leaves = 1 + np.count_nonzero(y[here][1:] != y[here][:-1])
            alphas[f"#{node + 1}"] = gini(y[here]) * here.mean() / (leaves - 1)
        assert [box.value for box in boxes.parts] == pytest.approx(list(alphas.values()))
        assert pick.right == least(alphas)
    first = model.cost_complexity_pruning_path(x[:, None], y).ccp_alphas[1]
    assert min(alphas.values()) == pytest.approx(first)


def candidates(frame):
    return next(
        {row["Best test"]: row for row in t} for t in tables_of(frame) if "Best test" in t[0]
    )


def test_no_threshold_raises_entropy():
    for frame in claim_frames(PATH, "raise-entropy"):
        before, after = re.search(r"from (\S+) to (\S+):", frame.caption).groups()
        assert float(after) <= float(before)


def test_zero_gain_is_no_reason_to_stop():
    assert {row["Gain"] for row in candidates(claim_frame(PATH, "zero-gain")).values()} == {"0.000"}
    assert "0 of 4 training rows" in claim_frame(PATH, "zero-gain", "&step=last").caption


def test_gain_ratio():
    assert "temperature ≤ 84 has the highest" in claim_frame(PATH, "another-formula").caption
    assert "outlook has the highest" in claim_frame(PATH, "another-formula", "&method=c45").caption
    rows = candidates(claim_frame(PATH, "balanced"))
    uneven = rows["temperature ≤ 84"]
    assert uneven[""] == "best" and 2 * float(uneven["Gain"]) < float(rows["outlook"]["Gain"])
    assert "get 13 and 1 rows" in claim_frame(PATH, "balanced", "&step=2").caption
    rows = candidates(claim_frame(PATH, "id-column"))
    assert [rows[name]["Gain ratio"] for name in ("ID", "Outlook")] == ["0.247", "0.156"]


def test_depth_and_greed():
    captions = [frame.caption for frame in claim_frames(PATH, "deeper")]
    training, test = np.transpose([list(map(int, re.findall(r"(\d+) of", c))) for c in captions])
    assert (np.diff(training) <= 0).all() and test[-1] > test.min()
    caption = claim_frame(PATH, "greedy").caption
    assert 40 < number(re.search(r"test rows \((\S+)\)", caption)[1]) < 50
    [diagram] = [p for p in panels_in(claim_frame(PATH, "twice").view) if hasattr(p, "parts")]
    assert sum(">x<" in part["svg"] for part in diagram.parts) == 3


def test_resampling_changes_the_root():
    rows = tables_of(claim_frame(PATH, "unstable"))[-1]
    assert len({row["Root test"].split(" ≤")[0] for row in rows}) > 1


def test_six_leaves_take_pruning():
    goal = challenge(PATH, "six-leaves")
    assert goal.measure(setup_of(goal.link, depth=8, alpha=0.02)).met
    assert not any(goal.measure(setup_of(goal.link, depth=depth)).met for depth in range(1, 9))


def test_the_greedy_tree_can_be_beaten_by_clicks():
    goal, sent = challenge(PATH, "beat-greedy"), {}
    for step, feature in [(0, 0), (0, 1), (-2, 1)]:
        run = setup_of(goal.link, **sent).run()
        table = next(p for p in panels_in(run.frame(run.steps[step]).view) if "choices" in p.title)
        cuts = next(p for p in panels_in(table.rows[feature].detail) if "thresholds" in p.title)
        sent = min(cuts.rows, key=lambda row: abs(number(row.cells[0][2:]))).send
        assert set(sent) <= {*goal.free, "step"}
    assert goal.measure(setup_of(goal.link, **sent)).met


def test_a_dominant_class_takes_the_leaves_until_the_classes_are_weighted():
    plain, weighed = (
        {row["True class"]: row["Wrong in training"] for row in tables_of(frame)[-1]}
        for frame in (claim_frame(PATH, "dominant", more) for more in ("", "&weights=balanced"))
    )
    assert (plain["Chinstrap"], plain["All"]) == ("48 of 48", "49 of 241")
    assert (weighed["Chinstrap"], weighed["Adelie"]) == ("0 of 48", "101 of 106")
    setup = setup_of(claim_link(PATH, "dominant"))
    tree = model.fitted(setup.data, setup.link.values, setup.data.train)
    answers = Scene(setup.data, setup.link.values, tree).answers(tree)
    assert setup.data.classes.index("Chinstrap") not in answers
