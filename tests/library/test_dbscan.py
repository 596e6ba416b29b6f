"""DBSCAN against scikit-learn, and what its steps show."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import cluster

from algorithms.dbscan import DBSCAN, NOISE, UNSEEN, k_distances
from algorithms.dbscan_sweeps import for_each_eps, for_each_min_samples


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("eps", "least"), [(0.05, 1), (0.08, 4), (0.12, 8), (2, 5), (0.01, 200)])
def test_matches_scikit_learn(seed, eps, least):
    X = np.random.default_rng(seed).random((150, 2))
    model, theirs = (kind(eps, min_samples=least).fit(X) for kind in (DBSCAN, cluster.DBSCAN))
    assert_array_equal(model.labels_, theirs.labels_)
    assert_array_equal(model.core_sample_indices_, theirs.core_sample_indices_)
    assert_array_equal(np.flatnonzero(k_distances(X, least) <= eps), model.core_sample_indices_)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("n", "decimals"), [(1, 1), (6, 1), (70, 1), (70, 9)])
def test_a_sweep_gives_what_each_fit_would_even_with_ties_and_twins(seed, n, decimals):
    X = np.random.default_rng(seed).random((n, 2)).round(decimals)
    radii, counts = [0, 0.1, 0.12, 0.15, 0.2, 0.3, np.inf], [1, 2, 4, 5, 7, 10]
    by_eps = {least: list(for_each_eps(X, radii, least)) for least in counts}
    for i, eps in enumerate(radii):
        for least, by_count in zip(counts, for_each_min_samples(X, eps, counts), strict=True):
            model = DBSCAN(eps, min_samples=least).fit(X)
            for labels, core in (by_count, by_eps[least][i]):
                assert_array_equal(labels, model.labels_)
                assert_array_equal(np.flatnonzero(core), model.core_sample_indices_)


def test_noise_turns_into_border():
    first, second, third, fourth, last = DBSCAN(1, min_samples=3).steps([[0], [1], [2], [10]])
    assert list(last.labels) == [0, 0, 0, NOISE] and list(last.core_sample_indices) == [1]
    assert [v.kind for v in (first, second, third, fourth)] == ["noise", "core", "border", "noise"]
    assert list(first.labels) == [NOISE, UNSEEN, UNSEEN, UNSEEN] and not first.core.any()
    assert second.starts_cluster and second.n_neighbours == 3
    assert (list(second.rescued), list(second.queue), list(third.queue)) == ([0], [2], [])


def test_a_kept_step_shows_what_it_showed_at_the_time():
    def state(visit):
        return [list(getattr(visit, name)) for name in ("labels", "queue", "core", "rescued")]

    steps = DBSCAN(0.13, min_samples=4).steps(np.random.default_rng(0).random((60, 2)))
    kept = [(visit, state(visit)) for _, visit in zip(range(60), steps, strict=False)]
    assert sorted(visit.point for visit, _ in kept) == list(range(60))
    for visit, then in kept:
        assert state(visit) == then
        assert set(visit.queue) == set(np.flatnonzero((visit.labels >= 0) & ~visit.visited))


def test_border_point_goes_to_the_first_cluster_or_to_the_nearest_core():
    X = np.array([0, 0.1, 0.2, 0.9, 1.8, 2.4, 3.1, 3.2, 3.3])[:, None]
    assert DBSCAN(1, min_samples=4).fit_predict(X)[4] == 0
    *_, last = DBSCAN(1, min_samples=4, border="nearest").steps(X)
    assert last.labels[4] == 1 and list(last.moved) == [4]


def test_a_point_exactly_eps_away_is_a_neighbour():
    assert list(DBSCAN(0.3, min_samples=2).fit_predict([[0.1], [0.4]])) == [0, 0]


def test_kept_steps_take_linear_memory():
    X = np.random.default_rng(0).random((2000, 2))
    tracemalloc.start()
    steps = list(DBSCAN(2).steps(X))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(steps) == 2001 and peak < 1000 * len(X)


@pytest.mark.parametrize("bad", [{"eps": -1}, {"min_samples": 0}, {"border": "last"}])
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        DBSCAN(**bad).fit([[0]])
