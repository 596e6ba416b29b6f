"""The questions on cross-validation against scikit-learn, and the claims' examples."""

import re

import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from chalkstep.data.own import OwnTable
from tests.exercises.reading import answers_of, challenge, claim_frame, claim_link, numbers_in
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.frames import tables_of

PATH = "cross-validation"


def scores(question, splitter, *, library):
    x, y = question.table["x"].to_numpy(), question.table["class"].to_numpy(str)
    if library:
        return cross_val_score(KNeighborsClassifier(1), x[:, None], y, cv=splitter)
    return np.array(
        [
            np.mean(y[train][abs(x[train] - x[test, None]).argmin(axis=1)] == y[test])
            for train, test in splitter.split(x)
        ]
    )


def test_three_folds():
    for seed, question in enumerate(questions(PATH, "folds")):
        expected = scores(question, KFold(3), library=seed < 10)
        assert [a.value for a in answers_of(question)] == pytest.approx(
            [*expected, expected.mean()]
        )


def test_leave_one_out():
    for seed, question in enumerate(questions(PATH, "leave-one-out")):
        expected = scores(question, LeaveOneOut(), library=seed < 10)
        wrong, accuracy = answers_of(question)
        assert wrong.right == [[f"row {i + 1}" for i in np.flatnonzero(expected == 0)]]
        assert accuracy.value == pytest.approx(expected.mean())


def test_scaling():
    for question in questions(PATH, "scaling"):
        held = [int(row) - 1 for row in numbers_in(question.given[0])]
        scaler = StandardScaler().fit(np.delete(question.table[["x"]].to_numpy(), held, axis=0))
        assert [a.value for a in answers_of(question)] == pytest.approx(
            [*scaler.mean_, *scaler.scale_]
        )


def test_choosing():
    for seed, question in enumerate(questions(PATH, "choose")):
        rows = {
            f"k = {row.cells[0]}": np.array(row.cells[2:], float) for row in question.given[1].rows
        }
        top = max(held.mean() for held in rows.values())
        pick, summary = answers_of(question)
        assert pick.right == [k for k, held in rows.items() if np.isclose(held.mean(), top)]
        assert [box.value for box in summary.parts] == pytest.approx(
            [top, rows[pick.right[0]].std()]
        )
        if seed < 5:
            shown = tables_of(frame_at(question.parts[0].link))[0]
            assert [f"k = {r['Neighbours k']}" for r in shown if r[""] == "best"] == pick.right[:1]


def test_the_claims_examples():
    fresh, leaky = map(float, re.findall(r"0\.\d+", claim_frame(PATH, "prepare-first").caption))
    assert leaky > 0.8 and abs(fresh - 0.5) < 0.05
    assert "mean accuracy is 0.000" in claim_frame(PATH, "any-order").caption
    chosen, tested = map(float, re.findall(r"0\.\d+", claim_frame(PATH, "winner").caption))
    assert tested < chosen == 0.6


def test_leaving_one_out_is_the_same_in_any_order():
    assert "3 of the 14 got a wrong" in claim_frame(PATH, "no-luck").caption
    link = claim_link(PATH, "no-luck")
    data = setup_of(link).data
    table = data.table.assign(play=np.take(data.classes, data.y)).sample(frac=1, random_state=0)
    own = OwnTable("Shuffled", table.reset_index(drop=True))
    assert "3 of the 14 got a wrong" in frame_at(f"{link}&data=own&label=play", own).caption


def test_few_rows_and_many_features_fool_most():
    goal = challenge(PATH, "fooled")
    assert goal.measure(setup_of(goal.link, features=5000, keep=20, rows=20)).met
    for changes in [{"features": 5000}, {"keep": 20}, {"rows": 20}]:
        assert not goal.measure(setup_of(goal.link, **changes)).met
