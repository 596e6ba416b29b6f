import re

import numpy as np
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from chalkstep.exercises.topics.agglomerative import TOPIC
from chalkstep.lessons.agglomerative import LESSON
from tests.exercises.clustering import (
    claimed,
    figures_in,
    frames_at,
    points,
    rows_picked,
    values,
    where,
)
from tests.exercises.seeds import frame_at, questions, setup_of
from tests.lessons.clustering import names_shown, true_classes
from tests.lessons.frames import formulas_of, number, tables_of


def method(text):
    return re.search(r"(\w+) linkage", text)[1].lower()


def test_three_linkages_by_their_definitions():
    for question in questions("agglomerative", "linkages"):
        A, B = points(question)[np.array(figures_in(question.given[0]), int) - 1].reshape(2, 2, 2)
        cross = cdist(A, B)
        expected = {"single": cross.min(), "complete": cross.max(), "average": cross.mean()}
        for part in question.parts:
            assert_allclose(values(part), expected[method(part.ask.prompt)])


def test_the_table_of_distances_waits_for_complete_linkage():
    for question in questions("agglomerative", "linkages"):
        single, complete, _ = question.parts
        farthest = max(number(row.cells[-1]) for row in single.working[0].rows)
        assert_allclose(values(complete), farthest, atol=5e-4)
        assert single.tells_next


def test_wards_height_is_scipys():
    for question in questions("agglomerative", "ward"):
        X, named = points(question), figures_in(question.given[0].partition(", and B")[0])
        A, B = X[np.array(named, int) - 1], np.delete(X, np.array(named, int) - 1)
        by_means = np.sqrt(2 * len(A) * len(B) / len(X)) * abs(A.mean() - B.mean())
        assert_allclose([by_means, linkage(X, "ward")[-1, 2]], values(question.parts[0])[0])


def test_cuts_are_scipys_of_the_merges_given():
    for question in questions("agglomerative", "cut"):
        (by_height, by_k), tree = question.parts, []
        numbered = {(row,): row - 1 for row in range(1, 8)}
        for _, joins, height in (row.cells for row in question.given[1].rows):
            parts = [numbered[tuple(figures_in(name))] for name in joins.split(" and ")]
            numbered[tuple(sorted(figures_in(joins)))] = len(numbered)
            tree.append([*parts, number(height), len(figures_in(joins))])
        (height,), (k, row) = figures_in(by_height.ask.prompt), figures_in(by_k.ask.prompt)
        assert values(by_height) == [fcluster(tree, height, "distance").max()]
        labels = fcluster(tree, k, "maxclust")
        assert rows_picked(by_k) == where(labels == labels[int(row) - 1]) and labels.max() == k


def test_a_whole_dendrogram_is_scipys_from_the_matrix_given():
    for question in questions("agglomerative", "run"):
        rows = [row.cells[1:] for row in question.given[1].rows]
        condensed = [number(row[j]) for j in range(4) for row in rows[j:]]
        tree, members = linkage(condensed, method(question.given[0])), [[i] for i in range(5)]
        for left, right, *_ in tree.astype(int):
            members.append(sorted(members[left] + members[right]))
        first, *middle, last = question.parts
        assert [rows_picked(part) for part in [first, *middle[::2]]] == members[5:-1]
        assert_allclose([values(part)[0] for part in [*middle[1::2], last]], tree[1:, 2], atol=6e-4)


def test_the_matrix_is_what_takes_the_space():
    assert re.search(r"499500\sdistances.*999\smerges", formulas_of(claimed(TOPIC, "space")[1])[0])


def test_complete_linkage_merges_the_least_entry():
    link, frame = claimed(TOPIC, "complete-merges-farthest")
    [table] = tables_of(frame)
    entries = [a[b["Cluster"]] for a in table for b in table if a is not b]
    assert f"at {min(entries, key=number)}," in frames_at(setup_of(link))[3].caption


def test_linkages_give_different_trees():
    link, frame = claimed(TOPIC, "same-tree")
    assert "row 4 and {3,6}" in frame.caption
    assert "{3,6} (2 points) and {2,5}" in frame_at(f"{link}&linkage=single").caption


def test_one_more_cluster_splits_just_one():
    link, frame = claimed(TOPIC, "nested")
    coarse, fine = names_shown(frame), names_shown(frames_at(setup_of(link))[3])
    assert (len(set(coarse)), len(set(fine)), len(set(zip(coarse, fine, strict=True)))) == (3, 4, 4)


def test_single_linkage_parts_the_rings():
    link, frame = claimed(TOPIC, "rings")
    assert (
        adjusted_rand_score(true_classes(LESSON, link.partition("?")[2]), names_shown(frame)) == 1
    )


def test_an_outlier_takes_a_cluster_to_itself():
    link, frame = claimed(TOPIC, "outlier")
    assert "2 clusters, the largest with 100 of the 101 points" in frame.caption
    assert "the largest with 50 of" in frame_at(f"{link}&extra=").caption


def test_two_well_placed_points_bridge_the_gap():
    [challenge] = TOPIC.challenges
    stones = "-0.18,-0.09;0.14,0.09"
    tries = [stones, "0,0", "0,0;1,1", f"{stones};0,0"]
    met = [challenge.measure(setup_of(challenge.link, extra=extra)).met for extra in tries]
    assert met == [True, False, False, False]
