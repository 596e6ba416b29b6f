"""The exercises on several classes, worked again from what each question prints."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sklearn.svm import SVC

from chalkstep.exercises.topics.multiclass import CHALLENGE, TOPIC
from tests.exercises.linear import after, answers, features, is_met, line_in, numbers
from tests.exercises.reading import claim_frame, claim_frames
from tests.exercises.seeds import questions
from tests.lessons.frames import number, tables_of


def printed_weights(question):
    return np.array([line_in(row.cells[1]) for row in question.given[1].rows])


def test_the_highest_score():
    claim_counts = set()
    for question in questions(TOPIC.path, "rest"):
        W, (scored, claims, winner) = printed_weights(question), question.parts
        for c, weights in enumerate(W):
            model = SVC(kernel="linear", C=10, tol=1e-8).fit(features(question), np.arange(3) == c)
            assert weights == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-4)
        scores = W @ [*numbers(scored.ask.prompt), 1]
        assert answers(scored) == pytest.approx(scores)
        assert answers(claims) == [np.sum(scores > 0)]
        assert winner.ask.answer.right == ["ABC"[scores.argmax()]]
        claim_counts.add(np.sum(scores > 0))
    assert claim_counts == {0, 1, 2}


def test_the_votes():
    ties = 0
    for question in questions(TOPIC.path, "votes"):
        (counted, winner), table = question.parts, question.given[1]
        votes, sums = dict.fromkeys("ABCD", 0), dict.fromkeys("ABCD", 0.0)
        scores = list(map(number, table.rows[0].cells[1:]))
        for name, score in zip(table.columns[1:], scores, strict=True):
            votes[name[0] if score > 0 else name[-1]] += 1
            sums[name[0]] += score
            sums[name[-1]] -= score
        assert answers(counted) == list(votes.values())
        assert winner.ask.answer.right == [max("ABCD", key=lambda c: (votes[c], sums[c]))]
        model = SVC(kernel="linear", C=3, tol=1e-8, decision_function_shape="ovo")
        model.fit(features(question), question.table["class"].to_numpy())
        query = numbers(question.given[0])[:2]
        assert scores == pytest.approx(-model.decision_function([query])[0], abs=6e-4)
        ties += max(votes.values()) < 3 and list(votes.values()).count(2) > 1
    assert 40 < ties < 180


def test_softmax():
    for question in questions(TOPIC.path, "softmax"):
        scored, chance = question.parts
        z = printed_weights(question) @ [*numbers(scored.ask.prompt), 1]
        assert answers(scored) == pytest.approx(z)
        c = "ABC".index(chance.ask.prompt.split("class ")[1][0])
        assert answers(chance) == pytest.approx([softmax(z)[c]])


def test_the_first_update():
    def loss(flat, X, own):
        return -log_softmax(X @ flat.reshape(3, 3).T, axis=1)[own].mean()

    for question in questions(TOPIC.path, "update"):
        (start, moved), labels = question.parts, question.table[["class"]].to_numpy()
        rows = np.column_stack([features(question), np.ones(len(labels))]), labels == list("ABC")
        assert answers(start) == pytest.approx([loss(np.zeros(9), *rows)])
        gradient = approx_fprime(np.zeros(9), loss, 1e-7, *rows).reshape(3, 3)
        c, rate = (
            "ABC".index(moved.ask.prompt.split("class ")[1][0]),
            after("rate of", question.given[0]),
        )
        assert answers(moved) == pytest.approx(-rate * gradient[c], abs=1e-5)


def test_the_claims():
    assert "each round grows 3 trees" in claim_frame(TOPIC.path, "boosting-unchanged").caption
    unclaimed = claim_frame(TOPIC.path, "one-claim")
    assert [row["Claims it?"] for row in tables_of(unclaimed)[0]] == ["no"] * 3
    tally = tables_of(claim_frame(TOPIC.path, "votes-tie"))[1]
    assert [row["Votes"] for row in tally] == ["1"] * 3
    for frame in claim_frames(TOPIC.path, "adds-to-one")[:4]:
        *classes, total = (number(row["p"]) for row in tables_of(frame)[0])
        assert sum(classes) == pytest.approx(1, abs=0.002) and total == 1


def test_a_tie_can_be_found_but_most_places_have_none():
    assert is_met(CHALLENGE, query="-0.4,-1.9")
    places = product([-2, 0, 2], repeat=2)
    assert sum(is_met(CHALLENGE, query=f"{x},{y}") for x, y in places) <= 1
