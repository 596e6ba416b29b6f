import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import neighbors

from algorithms import KNeighborsClassifier, KNeighborsRegressor
from algorithms.distances import minkowski
from chalkstep.data.catalogue import SOURCES

METRICS = [{}, {"metric": "manhattan"}, {"p": 3.5}, {"metric": "euclidean"}]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn(metric, weights, seed):
    rng = np.random.default_rng(seed)
    X, k = rng.normal(size=(300, seed + 1)), int(rng.integers(1, 30))
    queries = np.vstack([X[:20], rng.normal(0, 2, (1500, seed + 1))])
    labels, targets = rng.integers(0, 4, 300), rng.normal(size=300)
    settings = {"weights": weights, **metric}
    ours = KNeighborsClassifier(k, **settings).fit(X, labels)
    theirs = neighbors.KNeighborsClassifier(k, **settings).fit(X, labels)
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries))
    np.testing.assert_allclose(ours.kneighbors(queries), theirs.kneighbors(queries))
    np.testing.assert_allclose(
        KNeighborsRegressor(k, **settings).fit(X, targets).predict(queries),
        neighbors.KNeighborsRegressor(k, **settings).fit(X, targets).predict(queries),
    )


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming"])
def test_a_grid_gets_what_measuring_every_row_would_give(metric):
    X = np.random.default_rng(0).integers(0, 60, (300, 2))
    y, grid = np.where(X.sum(axis=1) > 60, "far", "near"), np.argwhere(np.ones((70, 70))) - 5
    distances = cdist(grid, X, metric.replace("manhattan", "cityblock"))
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :3]
    model = KNeighborsClassifier(3, metric=metric).fit(X, y)
    np.testing.assert_array_equal(model.kneighbors(grid)[1], nearest)
    np.testing.assert_array_equal(model.predict(grid), np.sort(y[nearest])[:, 1])


def test_one_sort_gives_what_each_k_would_even_among_ties():
    rng = np.random.default_rng(0)
    X, y, queries = (
        rng.integers(0, 6, (200, 2)),
        rng.integers(0, 3, 200),
        rng.integers(0, 6, (900, 2)),
    )
    ks = [1, 2, 7, 50, 200]
    order = np.argsort(cdist(queries, X, "sqeuclidean"), axis=1, kind="stable")
    each = KNeighborsClassifier().fit(X, y).predict_for_each_k(queries, ks)
    for k, predicted in zip(ks, each, strict=True):
        assert list(predicted) == [np.bincount(y[rows]).argmax() for rows in order[:, :k]]


def test_six_rows_from_the_origin():
    table = SOURCES["six-neighbours"].load()
    for k, colour in [(1, "Green"), (3, "Red")]:
        model = KNeighborsClassifier(k).fit(table.iloc[:, :3], table.Y)
        measure, _, _, answer = model.query_steps([0, 0, 0])
        assert list(measure.distances.round(3)) == [3, 2, 3.162, 2.236, 1.414, 1.732]
        assert answer.prediction == model.predict([[0, 0, 0]])[0] == colour


def test_a_plurality_wins_without_a_majority():
    y = np.repeat(["d", "a", "b", "c"], [35, 15, 25, 25])
    model = KNeighborsClassifier(100).fit(np.arange(100)[:, None], y)
    assert model.predict([[99]]) == ["d"]


def test_a_tie_by_hand_is_a_tie_here():
    assert 0.3 - 0.1 < 0.5 - 0.3
    assert KNeighborsClassifier(1).fit([[0.5], [0.1]], ["first", "second"]).predict([[0.3]]) == [
        "first"
    ]


def test_hamming_on_text_with_an_unseen_value():
    table = SOURCES["play-tennis"].load()
    X = table.iloc[:, :4]
    query = pd.DataFrame([["Sunny", "Freezing", "High", "Strong"]], columns=X.columns)
    distances, _ = (
        KNeighborsClassifier(14, metric="hamming").fit(X, table.PlayTennis).kneighbors(query)
    )
    assert list(distances[0]) == sorted((X.to_numpy() != query.to_numpy()).mean(axis=1))


def test_a_high_power_does_not_overflow():
    assert minkowski(np.array([[0.0, 0.0]]), np.array([[3e50, 1e50]]), 40) == pytest.approx(3e50)


@pytest.mark.parametrize(
    "settings",
    [{"n_neighbors": 0}, {"n_neighbors": 9}, {"p": 0.5}, {"metric": "x"}, {"weights": "x"}],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=r"must be|more than the number"):
        KNeighborsClassifier(**settings).fit(np.eye(6), range(6)).predict(np.eye(6))


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("k", [1, 7])
def test_many_features_keep_exact_ties_even_far_from_the_middle(k, offset):
    rng = np.random.default_rng(0)
    X, queries = rng.integers(0, 3, (600, 8)), rng.integers(0, 3, (70, 8))
    X, queries = (rows + offset * rng.integers(0, 2, (len(rows), 1)) for rows in (X, queries))
    exact = cdist(queries, X)
    distances, nearest = KNeighborsClassifier(k).fit(X, np.zeros(600)).kneighbors(queries)
    assert np.array_equal(nearest, np.argsort(exact, axis=1, kind="stable")[:, :k])
    assert np.array_equal(distances, np.sort(exact, axis=1)[:, :k])
