import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.vq import kmeans2, vq
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

from chalkstep.exercises.points import in_link
from chalkstep.exercises.topics.kmeans import TOPIC
from tests.exercises.clustering import (
    claimed,
    figures_in,
    frames_at,
    points,
    rows_picked,
    values,
    where,
)
from tests.exercises.seeds import questions, setup_of
from tests.lessons.clustering import names_shown
from tests.lessons.frames import number, tables_of


@pytest.mark.parametrize("key", ["move", "run"])
def test_rounds_are_scipys(key):
    for question in questions("kmeans", key):
        X, steps = points(question), question.parts[: 2 if key == "move" else 5]
        centres = np.reshape(figures_in(question.given[0]), (2, 3))[:, 1:]
        for i, part in enumerate(steps):
            if i % 2:
                centres = kmeans2(X, centres, iter=1, minit="matrix")[0]
                assert_allclose(values(part), centres.ravel())
            else:
                labels = vq(X, centres)[0]
                assert (
                    rows_picked(part)
                    == where(labels == 0)
                    == where(vq(X, centres.round(2))[0] == 0)
                )
        if key == "move":
            assert_allclose(values(question.parts[2]), np.sum((X - centres[labels]) ** 2))
        else:
            assert rows_picked(steps[0]) != rows_picked(steps[2]) == rows_picked(steps[4])


def test_chances_go_by_the_squared_distance_to_the_nearest_centre():
    for question in questions("kmeans", "seeding"):
        X, (likeliest, chance) = points(question), question.parts
        chosen = [int(row) - 1 for row in re.findall(r"row (\d)", question.given[0])]
        squared = cdist(X, X[chosen], "sqeuclidean").min(axis=1)
        assert [row - 1 for row in likeliest.ask.answer.right] == where(squared == squared.max())
        row = int(figures_in(chance.ask.prompt)[0]) - 1
        assert_allclose(values(chance), squared[row] / squared.sum())


def test_silhouettes_are_scikit_learns():
    for question in questions("kmeans", "silhouette"):
        X, labels = points(question), np.zeros(7)
        for cluster, rows in re.findall(r"cluster (\d) is ([^;.]+)", question.given[0]):
            labels[np.array(figures_in(rows), int) - 1] = cluster
        (a, b), (s,) = map(values, question.parts)
        assert_allclose([s, (b - a) / max(a, b)], silhouette_samples(X, labels)[0], atol=1e-9)
        assert_allclose(a, cdist(X[:1], X[labels == labels[0]]).sum() / 2)


@pytest.mark.parametrize("key", ["cycles", "best"])
def test_a_bad_start_stops_far_from_the_best(key):
    link, frame = claimed(TOPIC, key)
    best = KMeans(3, n_init=3, random_state=0).fit(setup_of(link).data.Z).inertia_
    assert "k-means stops in round" in frame.caption and figures_in(frame.caption)[-1] > 5 * best


def test_later_draws_have_unequal_chances():
    _, frame = claimed(TOPIC, "plus-is-random")
    sizes = frame.view.panels[0].traces[0]["marker"]["size"]
    assert (
        number(tables_of(frame)[0][1]["Chance"]) > 2 * 100 / 300 and sizes.max() > 4 * sizes.min()
    )


def test_the_curve_only_falls():
    sums = claimed(TOPIC, "never-rises")[1].view.panels[1].panels[2].traces[0]["y"]
    assert len(sums) > 6 and np.diff(sums).max() <= 0


def test_the_border_cuts_both_rings():
    link, frame = claimed(TOPIC, "rings")
    radii, shown = np.linalg.norm(setup_of(link).data.X, axis=1), names_shown(frame)
    inner = radii < np.median(radii)
    assert len(set(shown[inner])) == len(set(shown[~inner])) == 2


def test_the_sum_falls_past_the_best_k():
    _, frame = claimed(TOPIC, "lowest-sum")
    sums = [number(row["Sum of squares"]) for row in tables_of(frame)[0]]
    assert np.diff(sums).max() < 0 and "k = 3" in frame.caption and "highest" in frame.caption


def test_kmeans_can_be_trapped_but_seldom_by_chance():
    [challenge] = TOPIC.challenges

    def score(centres):
        return challenge.measure(setup_of(challenge.link, centres=centres))

    solution = "-1.6,-0.5;-1.4,-1.1;0.8,0.2"
    last = frames_at(setup_of(challenge.link, centres=solution))[-1]
    assert score(solution).met
    assert_allclose(figures_in(score(solution).says), figures_in(last.caption)[-1], atol=0.06)
    assert not score("0,0").met and not score("").met
    starts = np.random.default_rng(0).uniform(-2, 2, (30, 3, 2)).round(2)
    assert sum(score(in_link(start)).met for start in starts) < 10


def test_a_centre_can_be_left_with_no_points():
    link, frame = claimed(TOPIC, "empty")
    assert [row["Joins"] for row in tables_of(frame)[0]] == list("111222")
    assert "A centre with no points (3) restarts" in frames_at(setup_of(link))[2].caption
