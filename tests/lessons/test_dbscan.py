import re
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

from chalkstep.lessons.dbscan import LESSON
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.clustering import names_shown, size_and_memory, true_classes
from tests.lessons.frames import example, frames_of, number, tables_of


def clusters_shown(frame):
    return np.array([name.split(",")[0] for name in names_shown(frame)])


def test_four_points_by_hand():
    frames = frames_of(LESSON, example(LESSON, "Four points by hand"))
    border, core = "cluster 1, border", "cluster 1, core"
    assert list(names_shown(frames[0])) == ["noise", *["not reached"] * 3]
    assert list(names_shown(frames[1])) == [border, core, "cluster 1, in the queue", "not reached"]
    assert "Noise turns into border at row 1." in frames[1].caption
    assert list(names_shown(frames[-1])) == [border, core, border, "noise"]


def test_a_border_point_need_not_join_its_nearest_core_point():
    link = example(LESSON, "A disputed border point")
    frames = frames_of(LESSON, link)
    visit = next(frame for frame in frames if frame.caption.startswith("Row 5 has"))
    assert tables_of(visit)[0][1]["Row"] == "6"
    assert list(names_shown(frames[-1])[4:6]) == ["cluster 1, border", "cluster 2, core"]
    assert "Row 5 (ringed) joined the first" in frames[-1].caption
    assert names_shown(frames_of(LESSON, link + "&border=nearest")[-1])[4] == "cluster 2, border"


def test_the_default_run_shows_every_kind_of_visit_and_ends_as_scikit_learn_does():
    setup, frames = set_up(LESSON, {}), frames_of(LESSON)
    X, eps = setup.data.X, setup.link.values["eps"]
    for frame in frames[:-1]:
        row, counted = map(int, re.match(r"Row (\d+) has (\d+)", frame.caption).groups())
        distances = np.sort(np.linalg.norm(X - X[row - 1], axis=1))
        assert counted == np.sum(distances <= eps + 1e-9)
        near, _, (tally,) = tables_of(frame)
        assert_allclose([number(r["Distance"]) for r in near], distances[: len(near)], atol=1e-3)
        kinds = [
            name.split(", ")[-1].replace("in the queue", "queued") for name in names_shown(frame)
        ]
        assert tally == {kind: str(kinds.count(kind)) for kind in tally}
    for words in ("It starts", "It is noise", "It is a border", "Noise turns into border"):
        assert any(words in frame.caption for frame in frames)
    theirs = DBSCAN(eps + 1e-9).fit_predict(X)
    assert list(clusters_shown(frames[-1])) == [
        f"cluster {c + 1}" if c >= 0 else "noise" for c in theirs
    ]
    assert adjusted_rand_score(true_classes(LESSON, ""), theirs) > 0.8


@pytest.mark.parametrize("timeline", ["eps", "minpts"])
def test_core_points_are_those_under_the_k_distance_line(timeline):
    search = NearestNeighbors().fit(X := set_up(LESSON, {}).data.X)
    for frame in frames_of(LESSON, f"timeline={timeline}")[::4]:
        eps, k = re.match(r"With eps = (\S+) and minPts = (\d+)", frame.caption).groups()
        least, plot = search.kneighbors(X, int(k))[0][:, -1], frame.view.panels[1].panels[0]
        assert_allclose(plot.traces[0]["y"], np.sort(least), rtol=1e-3, atol=1e-7)
        core = [name.endswith("core") for name in names_shown(frame)]
        assert core == list(least <= float(eps) + 1e-9) and plot.cursor == sum(core) + 0.5


def test_spirals_are_followed():
    link = example(LESSON, "Any shape")
    shown = clusters_shown(frames_of(LESSON, link)[-1])
    assert adjusted_rand_score(true_classes(LESSON, link), shown) == 1


def test_moons_go_from_crumbs_to_two_to_one():
    link = example(LESSON, "A sensitive eps")
    frames, truth = frames_of(LESSON, link), true_classes(LESSON, link)
    counts = [int(re.search(r"(\d+) cluster", frame.caption)[1]) for frame in frames]
    assert max(counts) > 10 and counts[-1] == 1
    assert max(adjusted_rand_score(truth, clusters_shown(frame)) for frame in frames) > 0.95


def test_no_eps_suits_uneven_density():
    link = example(LESSON, "Uneven density")
    truth = true_classes(LESSON, link)
    for frame in frames_of(LESSON, link):
        shown = clusters_shown(frame)
        homes = [Counter(shown[truth == name]).most_common(1)[0] for name in "ABC"]
        whole = homes[0][0].startswith("cluster") and homes[0][1] > 0.75 * np.sum(truth == "A")
        assert not whole or len({home for home, _ in homes}) < 3


def test_two_thousand_points_fit_the_budget():
    size, memory = size_and_memory(LESSON, "n=2000&data=uniform&eps=0.07")
    assert size < 1e6 and memory < 100e6


def test_a_distance_is_never_rounded_onto_the_wrong_side_of_eps():
    link = "data=wave&extra=0;0.0125;0.01251;0.01249&alone=on&eps=0.0125&minpts=3"
    frame = frames_of(LESSON, link)[0]
    assert "3 points within 0.0125," in frame.caption
    assert [row["Distance"] for row in tables_of(frame)[0]] == ["0", "0.012", "0.0125", "0.013"]
    frame = frames_of(LESSON, "data=wave&extra=0;0.2604&alone=on&eps=0.26")[0]
    assert tables_of(frame)[0][1]["Distance"] == "0.2604"


def test_the_button_says_when_visits_are_skipped():
    frames = frames_of(LESSON)[:-1]
    gaps = np.diff([int(frame.label.split()[1]) for frame in frames], prepend=0)
    assert gaps.max() > 1
    assert [frame.move.startswith("Skip") for frame in frames] == list(gaps > 1)
