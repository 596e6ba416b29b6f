"""The numbers on the page about several classes."""

import numpy as np
import pytest
from sklearn import ensemble, linear_model, multiclass, svm

from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.multiclass import LESSON
from tests.lessons.frames import example, frames_of, number, tables_of

BASES = {
    "logistic": linear_model.LogisticRegression(tol=1e-10),
    "linear": svm.SVC(kernel="linear", tol=1e-6),
    "rbf": svm.SVC(gamma=1, tol=1e-6),
}


def data_of(link):
    return set_up(LESSON, parse_query(link)).data


def column(frame, name, table=0):
    return [
        number(row[name])
        for row in tables_of(frame)[table]
        if row["Class" if "Class" in row else name] != "Sum"
    ]


@pytest.mark.parametrize("base", BASES)
def test_scores_against_scikit_learn(base):
    link, query = f"base={base}&n=90&query=0.4,-0.3", [[0.4, -0.3]]
    data = data_of(link)
    rest = multiclass.OneVsRestClassifier(BASES[base]).fit(data.X, data.y)
    shown = column(frames_of(LESSON, link)[-1], "Score")
    assert shown == pytest.approx(rest.decision_function(query)[0], abs=0.005)
    pairs = multiclass.OneVsOneClassifier(BASES[base]).fit(data.X, data.y)
    last = frames_of(LESSON, f"timeline=pairs&{link}")[-1]
    each = [model.decision_function(query)[0] for model in pairs.estimators_]
    assert column(last, "Score") == pytest.approx(each, abs=0.005)
    assert column(last, "Votes", 1) == pairs.decision_function(query)[0].round().tolist()


def test_the_least_negative_score_wins_an_unclaimed_place():
    *_, claims, last = frames_of(LESSON, example(LESSON, "Nobody claims the middle"))
    scores = column(last, "Score")
    assert max(scores) < 0 and "0 claims" in claims.caption
    assert f"the query is {'ABC'[np.argmax(scores)]}." in last.caption


def test_the_middle_strips_model_claims_no_row():
    link = example(LESSON, "A class in between")
    data, frame = data_of(link), frames_of(LESSON, link)[1]
    assert not BASES["logistic"].fit(data.X, data.y == 1).predict(data.X).any()
    assert "B against the rest" in frame.caption and "does not claim" in frame.caption


def test_a_three_way_tie_is_marked_and_broken():
    link = example(LESSON, "A three-way tie")
    data, (*_, votes, last) = data_of(link), frames_of(LESSON, link)
    assert column(votes, "Votes", 1) == [1, 1, 1] and "Hatched places are tied" in votes.caption
    model = multiclass.OneVsOneClassifier(BASES["linear"]).fit(data.Z, data.y)
    winner = model.predict(data.scaler.apply(np.array([[-0.4, -1.9]])))[0]
    assert f"here {data.classes[winner]}," in last.caption


def test_softmax_ends_at_scikit_learns_probabilities():
    link = example(LESSON, "Softmax on the penguins") + "&scale=standard&query=200,45"
    data, frames = data_of(link), frames_of(LESSON, link)
    assert "ln 3 = 1.0986" in frames[0].caption and "converged" in frames[-1].caption
    for frame in frames:
        powers = np.exp(column(frame, "z"))
        assert column(frame, "p") == pytest.approx(powers / powers.sum(), abs=0.001)
    query = data.scaler.apply(np.array([[200, 45]]))
    expected = BASES["logistic"].fit(data.Z, data.y).predict_proba(query)[0]
    assert column(frames[-1], "p") == pytest.approx(expected, abs=0.02)


def test_boosting_grows_a_tree_for_each_class():
    link = example(LESSON, "Boosting needs K trees") + "&query=1.5,-0.6"
    data, frames = data_of(link), frames_of(LESSON, link)
    model = ensemble.GradientBoostingClassifier(n_estimators=4, learning_rate=0.3, random_state=0)
    assert model.fit(data.X, data.y).estimators_.shape == (4, 3)
    assert "grows 3 trees" in frames[2].caption and "12 after 4 rounds" in frames[-1].caption
    assert column(frames[-1], "p") == pytest.approx(
        model.predict_proba([[1.5, -0.6]])[0], abs=0.005
    )


@pytest.mark.filterwarnings("error::algorithms.stopping.ConvergenceWarning")
def test_limits_are_reported():
    frames = frames_of(LESSON, "base=rbf&pairs=10")
    assert "its limit" in frames[0].caption and "limit for 3 models" in frames[-1].caption
    assert "limit of 20 updates" in frames_of(LESSON, "timeline=softmax&updates=20")[-1].caption


def test_two_classes_have_nothing_to_combine():
    (frame,) = frames_of(LESSON, "data=moons")
    assert "nothing to combine" in frame.caption


@pytest.mark.parametrize("data", ["iris", "wine"])
def test_the_default_rate_converges_on_features_far_from_zero(data):
    assert "converged" in frames_of(LESSON, f"timeline=softmax&data={data}")[-1].caption
