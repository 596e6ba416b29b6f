"""Agglomerative clustering against the textbook, SciPy and scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from sklearn import cluster, metrics

from algorithms.agglomerative import (
    LINKAGES,
    AgglomerativeClustering,
    clusters_after,
    distance_tables,
    leaf_order,
)

every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


@pytest.mark.parametrize(
    ("linkage", "heights"),
    [
        ("single", [0.110, 0.139, 0.148, 0.151, 0.222]),
        ("complete", [0.110, 0.139, 0.222, 0.342, 0.392]),
        ("average", [0.110, 0.139, 0.186, 0.263, 0.281]),
    ],
)
def test_six_points(linkage, heights):
    table = pd.read_csv(Path(__file__).parents[2] / "assets/tables/six-points.csv", index_col=0)
    assert list(AgglomerativeClustering(linkage=linkage).fit(table).distances_.round(3)) == heights


@every_linkage
@pytest.mark.parametrize("seed", range(4))
def test_merges_match_scipy(linkage, seed):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    *merges, last = AgglomerativeClustering(linkage=linkage).steps(X)
    theirs = hierarchy.linkage(X, linkage)
    assert_allclose([[*m.pair, m.height, sum(m.sizes)] for m in merges], theirs)
    assert_array_equal(leaf_order(last.children), hierarchy.leaves_list(theirs))


@every_linkage
@pytest.mark.parametrize(
    "cut", [{"n_clusters": k} for k in (1, 5, 40)] + [{"n_clusters": None, "distance_threshold": 1}]
)
def test_cuts_match_scikit_learn(linkage, cut):
    X = np.random.default_rng(0).normal(size=(40, 2))
    model = AgglomerativeClustering(linkage=linkage, **cut).fit(X)
    theirs = cluster.AgglomerativeClustering(linkage=linkage, **cut).fit(X)
    assert metrics.rand_score(model.labels_, theirs.labels_) == 1
    assert list(dict.fromkeys(model.labels_)) == list(range(theirs.n_clusters_))


@every_linkage
@pytest.mark.parametrize("seed", range(3))
def test_each_merge_takes_the_least_distance_in_the_table_even_with_ties(linkage, seed):
    X = np.random.default_rng(seed).integers(0, 5, (30, 2)) / 10
    *merges, last = AgglomerativeClustering(linkage=linkage).steps(X)
    requests = [(m, np.unique(clusters_after(last.children, m))) for m in range(len(merges))]
    tables = distance_tables(X, last.children, linkage, requests)
    for merge, (_, clusters), table in zip(merges, requests, tables, strict=True):
        a, b = np.searchsorted(clusters, merge.pair)
        assert_allclose([table[a, b], table[np.triu_indices(len(table), 1)].min()], merge.height)


def test_a_merge_exactly_at_the_cut_is_undone():
    model = AgglomerativeClustering(None, linkage="single", distance_threshold=2)
    assert list(model.fit_predict([[0], [1], [3]])) == [0, 0, 1]
    assert list(model.fit_predict([[0]])) == [0]


@pytest.mark.parametrize(
    ("settings", "n", "words"),
    [
        ({"linkage": "median"}, 5, "linkage must"),
        ({"distance_threshold": 1}, 5, "Give one of"),
        ({"n_clusters": 6}, 5, "as many rows"),
        ({}, 7001, "take a sample"),
    ],
)
def test_refusals(settings, n, words):
    with pytest.raises(ValueError, match=words):
        AgglomerativeClustering(**settings).fit(np.zeros((n, 1)))
