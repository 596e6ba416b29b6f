import numpy as np
import pytest
from sklearn import cluster, metrics, preprocessing

from algorithms import KMeans
from algorithms.distances import euclidean
from algorithms.kmeans import Draw
from algorithms.scaling import Scaler
from algorithms.silhouette import silhouettes, within_and_between
from chalkstep.data.catalogue import SOURCES


def test_six_points_by_hand():
    model = KMeans(2, init=[[2.667, 3], [3, 1.667]]).fit(SOURCES["six-to-cluster"].load())
    assert model.cluster_centers_.round(3).tolist() == [[0.667, 3.667], [5, 1]]
    assert round(model.inertia_, 3) == 5.333


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("max_iter", [2, 300])
def test_agrees_with_scikit_learn_from_the_same_start(seed, max_iter):
    X = np.random.default_rng(seed).normal(size=(200, 1 + seed % 4))
    settings = {"n_clusters": 2 + seed % 5, "init": X[: 2 + seed % 5], "max_iter": max_iter}
    ours, theirs = KMeans(**settings).fit(X), cluster.KMeans(**settings, tol=0).fit(X)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert (ours.inertia_, ours.n_iter_) == (pytest.approx(theirs.inertia_), theirs.n_iter_)


@pytest.mark.parametrize("seed", range(20))
def test_it_always_stops_and_the_sum_never_rises(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (40, 2))  # Full of ties and twins; far-off starts leave clusters empty.
    steps = list(KMeans(6, init=rng.normal(2, 6, (6, 2))).steps(X))[1:]
    assert np.diff([step.inertia for step in steps]).max() <= 1e-9
    assert steps[-1].stop == "converged"
    assert len(set(steps[-1].labels)) == 6


def test_plus_plus_draws_by_squared_distance():
    X = np.array([[0.0], [1.0], [3.0]])
    runs = [
        [s for s in KMeans(2, random_state=i).steps(X) if isinstance(s, Draw)] for i in range(900)
    ]
    seconds = [second for first, second in runs if first.row == 0]
    assert list(seconds[0].chances) == [0, 0.1, 0.9]
    assert np.mean([second.row == 2 for second in seconds]) == pytest.approx(0.9, abs=0.05)


def test_random_starts_are_distinct_points():
    X = [[0, 0]] * 50 + [[4, 4], [9, 9]]
    start = next(KMeans(3, init="random", random_state=0).steps(X))
    assert sorted(start.centres.tolist()) == [[0, 0], [4, 4], [9, 9]]


def test_too_few_distinct_points():
    with pytest.raises(ValueError, match="only 2 distinct points"):
        KMeans(3).fit([[0, 0]] * 3 + [[4, 4]] * 2)


def test_silhouette_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(80, 3)), np.append(rng.integers(0, 3, 79), 7)
    ours = silhouettes(*within_and_between(euclidean(X, X), labels))
    np.testing.assert_allclose(ours, metrics.silhouette_samples(X, labels), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "reference"),
    [("standard", preprocessing.StandardScaler), ("minmax", preprocessing.MinMaxScaler)],
)
def test_scaling_agrees_with_scikit_learn(method, reference):
    X = np.column_stack([np.random.default_rng(0).normal(50, 9, 30), np.full(30, 0.1)])
    scaler = Scaler.learn(X[:20], method)
    np.testing.assert_allclose(scaler.apply(X), reference().fit(X[:20]).transform(X), atol=1e-12)
    np.testing.assert_allclose(scaler.undo(scaler.apply(X)), X)
