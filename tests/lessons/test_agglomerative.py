import re
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from chalkstep.figures.hull import hull
from chalkstep.lessons.agglomerative import LESSON
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.clustering import names_shown, size_and_memory, true_classes
from tests.lessons.frames import example, formulas_of, frames_of, number, tables_of


def ward(A, B):
    parts = [np.sum((X - X.mean(axis=0)) ** 2) for X in (np.vstack([A, B]), A, B)]
    return np.sqrt(2 * (parts[0] - parts[1] - parts[2]))


BY_DEFINITION = {
    "single": lambda A, B: cdist(A, B).min(),
    "complete": lambda A, B: cdist(A, B).max(),
    "average": lambda A, B: cdist(A, B).mean(),
    "ward": ward,
}
every_linkage = pytest.mark.parametrize("linkage", BY_DEFINITION)


def heights_shown(frames):
    return [number(re.search(r", at ([\d.]*\d)", frame.caption)[1]) for frame in frames[1:]]


@pytest.mark.parametrize(
    ("linkage", "heights"),
    [
        ("single", [0.110, 0.139, 0.148, 0.151, 0.222]),
        ("complete", [0.110, 0.139, 0.222, 0.342, 0.392]),
        ("average", [0.110, 0.139, 0.186, 0.263, 0.281]),
    ],
)
def test_six_points(linkage, heights):
    link = example(LESSON, "Six points by hand") + f"&linkage={linkage}"
    assert heights_shown(frames_of(LESSON, link)) == heights


@every_linkage
def test_the_matrix_holds_each_linkages_own_definition(linkage):
    X = set_up(LESSON, {}).data.X

    def points(name):
        return X[[int(row) - 1 for row in name.strip("{}").split(",")]]

    for frame in frames_of(LESSON, f"linkage={linkage}"):
        (table,) = tables_of(frame)
        for a, b in permutations(table, 2):
            expected = BY_DEFINITION[linkage](points(a["Cluster"]), points(b["Cluster"]))
            assert number(a[b["Cluster"]]) == pytest.approx(expected, abs=6e-4)


def test_the_linkages_arithmetic():
    single, average = (
        formulas_of(frames_of(LESSON, f"linkage={name}")[1]) for name in ("single", "average")
    )
    assert single == ["d=min(0.148,0.254)=0.148"]
    assert average == ["d=1×0.151+1×0.2221+1=0.186"]


@every_linkage
def test_each_worked_update_adds_up_when_the_matrix_is_sampled(linkage):
    for frame in frames_of(LESSON, f"data=uniform&n=100&linkage={linkage}")[1:-1]:
        markup = frame.view.panels[1].panels[1].lines[0]
        *given, result = map(number, re.findall(r"<mn>([^<]+)</mn>", markup))
        if linkage == "ward":
            a, c, ac, _, b, _, bc, _, _, ab, *_ = given
            worked = np.sqrt(((a + c) * ac**2 + (b + c) * bc**2 - c * ab**2) / (a + b + c))
        elif linkage == "average":
            worked = np.average(given[1:4:2], weights=given[0:4:2])
        else:
            worked = {"single": min, "complete": max}[linkage](given)
        assert result == pytest.approx(worked, abs=2e-3)


@pytest.mark.parametrize("linkage", ["average", "ward"])
def test_cuts_are_scipys(linkage):
    link = f"data=iris&use=all&scale=standard&linkage={linkage}"
    tree = hierarchy.linkage(set_up(LESSON, parse_query(link)).data.Z, linkage)
    for k, frame in enumerate(frames_of(LESSON, f"timeline=k&{link}")[:12], 1):
        assert adjusted_rand_score(hierarchy.fcluster(tree, k, "maxclust"), names_shown(frame)) == 1
    for frame in frames_of(LESSON, f"timeline=height&{link}"):
        height, undone = re.search(r"height (\S+) undoes (\d+)", frame.caption).groups()
        assert int(undone) + 1 == hierarchy.fcluster(tree, float(height), "distance").max()


@every_linkage
def test_only_single_linkage_chains_blobs_and_follows_rings(linkage):
    def score(title):
        link = example(LESSON, title) + f"&linkage={linkage}"
        truth = true_classes(LESSON, link)
        return adjusted_rand_score(truth, names_shown(frames_of(LESSON, link)[1])[: len(truth)])

    chained, rings = score("Chaining"), score("Rings")
    assert (
        (chained < 0.05 and rings == 1) if linkage == "single" else (chained == 1 and rings < 0.5)
    )


def test_single_linkage_parts_the_blobs_without_the_trail():
    link = example(LESSON, "Chaining") + "&extra="
    shown = names_shown(frames_of(LESSON, link)[1])
    assert adjusted_rand_score(true_classes(LESSON, link), shown) == 1


def test_three_blobs_end_in_two_high_merges():
    *lower, second, _ = heights_shown(frames_of(LESSON, example(LESSON, "Three blobs grow")))
    assert second > 3 * max(lower)


def test_the_dendrogram_is_far_smaller_than_the_matrix():
    run = set_up(LESSON, parse_query(example(LESSON, "What it costs"))).run()
    frame = run.frame(run.steps[-1])
    lines = [t for t in frame.view.panels[1].panels[0].traces if t["mode"] == "lines"]
    brackets = sum(np.isnan(trace["x"]).sum() for trace in lines[:-2])
    assert brackets == 999 and re.search(r"499500\sdistances.*999\smerges", formulas_of(frame)[0])


def test_outlines_are_convex_hulls():
    places = np.random.default_rng(0).integers(0, 9, (40, 2)).astype(float)
    assert_allclose(
        np.unique(hull(places), axis=0), np.unique(places[ConvexHull(places).vertices], axis=0)
    )


def test_two_thousand_points_fit_the_budget():
    size, memory = size_and_memory(LESSON, "n=2000&data=uniform")
    assert size < 1e6 and memory < 200e6


def test_heights_that_differ_only_by_rounding_error_tie():
    link = "data=wave&extra=0.2;0.3;0.4;1.4&alone=on&linkage=single"
    assert "The next merge ties" in frames_of(LESSON, link)[1].caption
    assert "merges tie at 0.1." in frames_of(LESSON, link + "&timeline=k")[2].caption
    cuts = {frame.label: frame.caption for frame in frames_of(LESSON, link + "&timeline=height")}
    assert "undoes 3 merges" in cuts["Height 0.1"]
    assert [cut for cut in cuts if "exactly at" in cuts[cut]] == ["Height 0.1", "Height 1"]


def test_the_button_says_when_merges_are_skipped():
    frames = frames_of(LESSON, "data=blobs&n=100")[1:]
    gaps = np.diff([int(frame.label.split()[1]) for frame in frames], prepend=0)
    assert gaps.max() > 1
    assert [frame.move.startswith("Skip") for frame in frames] == list(gaps > 1)


def test_wards_formula_squares_very_small_distances():
    frame = frames_of(LESSON, "data=wave&extra=0;0.00001;0.00003&alone=on&linkage=ward")[1]
    assert "(3×10−5)2" in formulas_of(frame)[0]
