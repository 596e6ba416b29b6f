import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.kmeans import LESSON
from tests.lessons.clustering import names_shown, true_classes
from tests.lessons.frames import example, formulas_of, frames_of, tables_of


def test_six_points_by_hand():
    frames = frames_of(LESSON, example(LESSON, "Six points by hand"))
    assert [frame.move for frame in frames[1:]] == [
        "Assign points",
        "Move centres",
        "Assign points",
    ]
    centres = [(row["X1"], row["X2"]) for row in tables_of(frames[2])[0][:2]]
    assert centres == [("0.667", "3.667"), ("5", "1")]
    assert frames[-1].caption.endswith("stops in round 2. The sum of squares is 5.333.")


@pytest.mark.parametrize(
    "title", ["A poor start", "Stretched clusters", "Uneven clusters", "Rings"]
)
def test_the_failures_really_fail(title):
    link = example(LESSON, title)
    truth = true_classes(LESSON, link)
    assert adjusted_rand_score(truth, names_shown(frames_of(LESSON, link)[-1])) < 0.5


def test_the_sweep_finds_three_blobs():
    frame, data = frames_of(LESSON, "timeline=sweep")[2], set_up(LESSON, {}).data
    score = silhouette_score(data.Z, names_shown(frame))
    assert f"silhouette is {score:.3f}, the highest of all" in frame.caption


def test_a_point_alone_in_its_cluster_scores_zero():
    assert formulas_of(frames_of(LESSON, "timeline=sweep&data=six-to-cluster")[-1]) == ["s=0"]


def test_the_index_says_whether_it_found_the_true_neighbour():
    data, verdicts = set_up(LESSON, {"timeline": "index"}).data, set()
    for query in np.random.default_rng(1).uniform(-2, 2, (60, 2)).round(3):
        frames = frames_of(LESSON, f"timeline=index&query={query[0]},{query[1]}")
        true_row = 1 + np.linalg.norm(data.X - query, axis=1).argmin()
        found = f"row {true_row}," in frames[2].caption
        assert ("missed" not in frames[3].caption) == found
        verdicts.add(found)
    assert verdicts == {True, False}


def test_a_row_with_a_gap_is_left_out_and_named():
    own = OwnTable("t", pd.DataFrame({"a": [0, 0, None, 9, 9], "b": [0, 1, 5, 9, 10]}))
    assert "1 row was left out" in set_up(LESSON, {"data": "own", "k": "2"}, own).run().notes[0]
    rows = tables_of(frames_of(LESSON, "data=own&k=2", own)[-2])[0][:2]
    assert sorted((row["a"], row["b"]) for row in rows) == [("0", "0.5"), ("9", "9.5")]


def test_too_few_distinct_points():
    own = OwnTable("t", pd.DataFrame({"a": [0, 0, 0, 4, 4], "b": [0, 0, 0, 4, 4]}))
    with pytest.raises(Unsuitable, match="only 2 distinct points"):
        frames_of(LESSON, "data=own&k=3", own)
