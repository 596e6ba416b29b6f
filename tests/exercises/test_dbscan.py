import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import dbscan

from chalkstep.exercises.topics.dbscan import TOPIC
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
from tests.lessons.clustering import names_shown


def fitted(question):
    """The distances, eps, and scikit-learn's core points and labels."""
    X, (eps, least) = points(question), figures_in(question.given[0])
    D = cdist(X, X)
    return D, eps, *dbscan(D, eps, min_samples=int(least), metric="precomputed")


def test_one_points_neighbours_and_kind():
    kinds = set()
    for question in questions("dbscan", "neighbours"):
        (D, eps, core, labels), (counted, kind) = fitted(question), question.parts
        row = int(figures_in(counted.ask.prompt)[0]) - 1
        assert values(counted) == [np.sum(D[row] <= eps)]
        assert kind.ask.answer.right == [
            "core" if row in core else "noise" if labels[row] < 0 else "border"
        ]
        kinds.add(kind.ask.answer.text)
    assert len(kinds) == 3


def test_core_noise_and_clusters_are_scikit_learns():
    for question in questions("dbscan", "sorting"):
        (*_, core, labels), (cores, noise, clusters) = fitted(question), question.parts
        assert rows_picked(cores) == list(core) and rows_picked(noise) == where(labels < 0)
        assert values(clusters) == [labels.max() + 1]


def test_a_disputed_point_goes_where_scikit_learn_puts_it():
    slips = set()
    for question in questions("dbscan", "disputed"):
        (*_, core, labels), (cores, starter, joins) = fitted(question), question.parts
        assert rows_picked(cores) == list(core) and starter.ask.answer.right == [core[0] + 1]
        row, host = (
            int(figures_in(text)[0]) - 1 for text in (joins.ask.prompt, joins.ask.answer.text)
        )
        assert labels[row] == labels[host] and row not in core
        slips.add(len(joins.ask.answer.slips))
    assert slips == {1, 2}  # The nearest core point is sometimes right, and sometimes a slip.


def test_the_least_eps_just_gathers_enough_points():
    for question in questions("dbscan", "k-distance"):
        X, least = points(question), int(figures_in(question.given[0])[0])
        assert_allclose(values(question.parts[0]), np.sort(cdist(X[:1], X)[0])[least - 1])
    assert "so it is core" in frame_at(question.parts[0].link, question.own).caption


def test_a_border_point_is_not_with_its_nearest_core_point():
    link, frame = claimed(TOPIC, "nearest-core")
    X = setup_of(link).data.X
    assert cdist(X[4:5], X)[0].argsort()[1] == 5
    assert list(names_shown(frame)[4:6]) == ["cluster 1, border", "cluster 2, core"]


@pytest.mark.parametrize("key", ["noise-is-final", "itself"])
def test_a_point_with_two_others_in_reach_is_core_and_rescues_noise(key):
    caption = claimed(TOPIC, key)[1].caption
    assert "Row 2 has 3 points within 1, counting itself, so it is core" in caption
    assert caption.endswith("Noise turns into border at row 1.")


def test_clusters_first_multiply_as_eps_grows():
    frames = frames_at(setup_of(claimed(TOPIC, "eps-and-clusters")[0]))
    counts = [figures_in(frame.caption)[2] for frame in frames]
    assert counts[0] == 0 and max(counts) > 10 and counts[-1] == 1


def test_core_points_stay_core_as_eps_grows():
    frames = frames_at(setup_of(claimed(TOPIC, "core-stays")[0]))
    core = np.array([np.char.endswith(names_shown(frame), "core") for frame in frames])
    assert np.all(core[1:] >= core[:-1]) and core[-1].sum() > core[0].sum()


def test_a_cluster_is_far_longer_than_eps():
    link, frame = claimed(TOPIC, "far-apart")
    setup = setup_of(link)
    members = setup.data.Z[np.char.startswith(names_shown(frame), "cluster 1,")]
    assert len(members) <= 300 and pdist(members).max() > 10 * setup.link.values["eps"]


def test_few_settings_give_two_clean_moons():
    [challenge] = TOPIC.challenges
    met = [
        (eps, least)
        for eps in (0.1, 0.2, 0.3, 0.4, 0.5)
        for least in (3, 8, 30)
        if challenge.measure(setup_of(challenge.link, eps=eps, minpts=least)).met
    ]
    assert met == [(0.3, 8)]
