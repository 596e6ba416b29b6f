"""The questions on k-nearest neighbours against scikit-learn and SciPy, and the claims' examples."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler

from tests.exercises.reading import answers_of, challenge, claim_frame, claim_frames, numbers_in
from tests.exercises.seeds import questions, setup_of
from tests.lessons.frames import number, tables_of
from tests.lessons.test_knn import colours_under


def nearest(distances):
    return [f"row {i + 1}" for i in np.flatnonzero(np.isclose(distances, distances.min(), 0))]


def test_distances():
    for question in questions("knn", "distances"):
        X, query = question.table.to_numpy()[:, :3].astype(float), [numbers_in(question.given[0])]
        city, straight, cubic = (cdist(query, X, "minkowski", p=p)[0] for p in (1, 2, 3))
        *typed, pick = answers_of(question)
        assert [a.value for a in typed] == pytest.approx([straight[0], city[1], cubic[2]])
        assert pick.right == nearest(city)


def test_votes():
    for question in questions("knn", "vote"):
        *query, k = numbers_in(question.given[0])
        X, y = question.table[["x1", "x2"]].to_numpy(), question.table["class"].to_numpy()
        model = KNeighborsClassifier(int(k), algorithm="brute", metric="minkowski", p=2).fit(X, y)
        [distances], [near] = model.kneighbors([query])
        rows, plain, weighted, total = answers_of(question)
        assert rows.right == [[f"row {i + 1}" for i in sorted(near)]]
        counts = {c: np.sum(y[near] == c) for c in "ABC"}
        assert plain.right == [c for c in counts if counts[c] == max(counts.values())]
        votes = {c: np.sum((y[near] == c) / distances) for c in "ABC"}
        assert weighted.right == [max(votes, key=votes.get)]
        assert total.value == pytest.approx(max(votes.values()))


def test_means():
    for question in questions("knn", "mean"):
        X, y = question.table[["size"]].to_numpy(), question.table["price"].to_numpy()
        query = [numbers_in(question.given[0])[:1]]
        for answer, weights in zip(answers_of(question), ["uniform", "distance"], strict=True):
            model = KNeighborsRegressor(3, weights=weights, algorithm="kd_tree").fit(X, y)
            assert answer.value == pytest.approx(model.predict(query)[0])


def test_scaling():
    for question in questions("knn", "scaling"):
        X, query = question.table[["age", "pay"]].to_numpy(), [numbers_in(question.given[0])]
        scale = MinMaxScaler().fit(X).transform
        before, scaled, after = answers_of(question)
        assert before.right == nearest(cdist(query, X)[0])
        assert [box.value for box in scaled.parts] == pytest.approx(scale(query)[0])
        assert after.right == nearest(cdist(scale(query), scale(X))[0])


def test_k_is_not_the_number_of_classes():
    places = setup_of("knn?data=penguins").data.X
    frames = claim_frames("knn", "k-groups")
    assert [len(set(colours_under(frames[i].view.panels[0], places))) for i in (0, -1)] == [3, 1]


def test_the_least_training_error_is_not_the_best():
    totals = [tables_of(frame)[0][-1] for frame in claim_frames("knn", "best-k")]
    wrong = [int(total["Wrong in test"].split()[0]) for total in totals]
    assert totals[0]["Wrong in training"].startswith("0 of") and min(wrong) < wrong[0]


def test_the_claims_on_one_query():
    assert "A, B and C tie, each with 1 of 3" in claim_frame("knn", "odd-k").caption
    assert "Gentoo wins" in claim_frame("knn", "units").caption
    assert "Adelie wins" in claim_frame("knn", "units", "&scale=standard").caption
    assert "wins, with 3 of 7" in claim_frame("knn", "plurality").caption
    data = setup_of("knn?data=wave&n=60").data
    last = data.y[data.train][data.X[data.train, 0].argsort()[-5:]]
    said = re.search(r"is (\S+):", claim_frame("knn", "bounded").caption)[1]
    assert number(said) == pytest.approx(last.mean(), abs=5e-4) and data.X.max() < 20


def test_a_win_without_a_majority_can_be_found_but_is_rare():
    goal = challenge("knn", "no-majority")
    assert goal.measure(setup_of(goal.link, query="0,-1")).met
    places = np.random.default_rng(0).uniform([-3, -1.5], [2.4, 2], (20, 2))
    assert sum(goal.measure(setup_of(goal.link, query=f"{x},{y}")).met for x, y in places) < 4
