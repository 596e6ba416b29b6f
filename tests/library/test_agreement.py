import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from algorithms.agreement import (
    adjusted_rand,
    count_overlaps,
    disagree,
    match_clusters,
    pairs_together,
)


def test_adjusted_rand_matches_scikit_learn():
    rng = np.random.default_rng(0)
    for _ in range(200):
        n = rng.integers(1, 25)
        a, b = (rng.integers(-1, rng.integers(0, 6), n) for _ in range(2))
        ours = adjusted_rand(*pairs_together(count_overlaps(a, b)))
        assert ours == pytest.approx(adjusted_rand_score(a, b))


def test_matching_undoes_any_renumbering():
    rng = np.random.default_rng(0)
    for k in range(1, 9):
        reference = rng.permutation(np.arange(40) % (k + 1) - 1)
        labels = np.append(rng.permutation(k), -1)[reference]
        assert (match_clusters(labels, reference)[labels] == reference).all()


def test_a_cluster_with_no_partner_gets_a_new_number():
    labels, reference = np.array([0, 1, 1, 2, 2, -1]), np.array([1, 1, 1, 0, 0, 0])
    assert match_clusters(labels, reference).tolist() == [2, 1, 0, -1]
    assert match_clusters(np.array([-1, -1]), np.array([0, 1])).tolist() == [-1]


def test_disagreement():
    assert disagree(np.array([[0, 1, 2], [0, 1, 1], [0, 2, 2]])).tolist() == [False, True, True]
