"""The compare page's numbers against scikit-learn and the lessons that it reuses."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from algorithms import GaussianMixture, KMeans
from algorithms.base import Clusterer
from algorithms.kmeans import random_centres
from chalkstep.data.own import OwnTable
from chalkstep.figures.diagram import Diagram
from chalkstep.figures.panels import Figure
from chalkstep.lessons import all_lessons
from chalkstep.lessons.compare import LESSON
from chalkstep.lessons.compare.clusterers import differing
from chalkstep.lessons.judging.entrants import contenders
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from tests.lessons.frames import example, formulas_of, frames_of, panels_in, tables_of


def data_of(link):
    return set_up(LESSON, parse_query(link)).data


def opening_frame(link):
    run = set_up(LESSON, parse_query(link)).run()
    return run.frame(run.steps[run.start])


def parting(frames):
    """The one frame that is marked, or None."""
    marked = [i for i, frame in enumerate(frames) if frame.caption.startswith("They part here")]
    assert len(marked) + frames[-1].caption.startswith("They never part") == 1
    return marked[0] if marked else None


def accounts(frame):
    return [row["Its own account of this step"] for row in tables_of(frame)[0]]


def test_scores_confusions_and_disagreement_match_scikit_learn():
    link = "noise=0.3&m1=knn&m1-knn-k=7&m2=logistic&m3=knn&m3-knn-k=1"
    data, last = data_of(link), opening_frame(link)
    *confusions, agreement, scores = tables_of(last)
    folds, answers = StratifiedKFold(5, shuffle=True, random_state=0), []
    models = KNeighborsClassifier(7), LogisticRegression(), KNeighborsClassifier(1)
    for model, confusion, row in zip(models, confusions, scores, strict=True):
        pipeline = make_pipeline(StandardScaler(), model)
        theirs = cross_val_score(pipeline, data.X, data.y, cv=folds)
        names = [*(f"Fold {i}" for i in range(1, 6)), "Mean", "sd"]
        shown = [float(row[name]) for name in names]
        assert_allclose(shown, [*theirs, theirs.mean(), theirs.std()], atol=5e-4)
        answers.append(cross_val_predict(pipeline, data.X, data.y, cv=folds))
        counts = [[int(line[name]) for name in "AB"] for line in confusion]
        assert_array_equal(counts, metrics.confusion_matrix(data.y, answers[-1]))
    right = np.sum(np.equal(answers, data.y), axis=0)
    some = np.sum((right > 0) & (right < 3))
    assert [int(row["Rows"]) for row in agreement] == [sum(right == 3), some, sum(right == 0)]
    assert f"disagree on {some} of the 300" in last.caption


def test_a_model_s_time_holds_still_while_another_changes():
    first, second = (tables_of(opening_frame(f"m1=cart&m2=knn&m2-knn-k={k}"))[-1] for k in (3, 9))
    assert first[0] == second[0] and float(first[0]["ms a fit"]) > 0


def test_a_table_with_no_plot_lists_the_disputed_rows():
    *_, agreement, _, disputed = tables_of(opening_frame("data=play-tennis"))
    assert len(disputed) == int(agreement[1]["Rows"]) > 0
    assert all(set(list(row.values())[2:]) == {"Yes", "No"} for row in disputed)


def test_six_models_on_the_circles():
    scores = tables_of(opening_frame(example(LESSON, "Six models on the circles")))[-1]
    means = [float(row["Mean"]) for row in scores]
    assert abs(means.pop(2) - 0.5) < 0.06 and len(means) == 5 and min(means) > 0.98


def test_clusterers_match_scikit_learn():
    link = "timeline=clusterers&data=blobs&c1=agglomerative&c1-agglomerative-linkage=ward&c2=dbscan"
    Z, frame = data_of(link).Z, opening_frame(link)
    ward = cluster.AgglomerativeClustering(3).fit_predict(Z)
    dense = cluster.DBSCAN(0.3, min_samples=5).fit_predict(Z)
    scores, overlaps = tables_of(frame)
    for row, labels in zip(scores, [ward, dense], strict=False):
        kept = labels >= 0
        assert (int(row["Clusters"]), int(row["Noise"])) == (labels.max() + 1, sum(~kept))
        theirs = metrics.silhouette_score(Z[kept], labels[kept])
        assert float(row["Silhouette"]) == pytest.approx(theirs, abs=5e-4)
    index = float(formulas_of(frame)[-1].split("=")[-1])
    assert index == pytest.approx(metrics.adjusted_rand_score(ward, dense), abs=5e-4)
    matched = sum(int(row[row["1 ↓ 2 →"]]) for row in overlaps)
    assert f"put {300 - matched} of the 300" in frame.caption


def test_only_clusterers_that_predict_are_given_regions():
    keys = list(contenders(Clusterer))
    link = "timeline=clusterers&" + "&".join(f"c{i}={key}" for i, key in enumerate(keys, 1))
    figures = [p for p in panels_in(opening_frame(link).view) if isinstance(p, Figure)]
    painted = [key for key, figure in zip(keys, figures, strict=False) if figure.image]
    assert painted == ["kmeans", "gmm"] and len(figures) == len(keys) + 1


def test_the_silhouette_prefers_cutting_the_moons():
    link = example(LESSON, "A better silhouette, a worse answer")
    means, dense = tables_of(opening_frame(link))[0]
    assert float(means["Silhouette"]) > float(dense["Silhouette"])
    moons = cluster.DBSCAN(0.3).fit_predict(data_of(link).Z)
    assert not len(differing(moons, np.arange(300) % 2)) and dense["Clusters"] == "2"


def test_id3_and_cart_part_at_the_root_of_play_tennis():
    frames = frames_of(LESSON, example(LESSON, "Three branches or two"))
    assert parting(frames) == 1
    assert "Outlook (4, 5 and 5 rows)" in frames[1].caption
    assert "Outlook = Overcast (4 and 10 rows)" in frames[1].caption


def test_trees_that_choose_alike_part_only_if_one_is_pruned():
    trees = "timeline=trees&left=id3&right="
    assert parting(frames_of(LESSON, trees + "c45&data=play-tennis")) is None
    assert parting(frames_of(LESSON, trees + "cart&criterion=entropy")) is None
    frames = frames_of(LESSON, trees + "c45")
    assert parting(frames) == len(frames) - 1 and "(pruned)" in frames[-1].caption


@pytest.mark.parametrize(
    ("link", "left", "right"),
    [
        ("timeline=trees", "decision-tree?method=id3", "decision-tree?method=cart"),
        ("timeline=mixture", "kmeans?data=stretched&init=random", "gmm?"),
        ("timeline=boosting", "gradient-boosting?rounds=12", "xgboost?data=wave&rounds=12&depth=2"),
        ("timeline=seeds", "kmeans?init=random", "kmeans?init=random&start=1"),
    ],
)
def test_each_side_is_its_own_lesson_s_run_with_no_clicks(link, left, right):
    frames = frames_of(LESSON, link)
    for side, address in enumerate([left, right]):
        path, query = address.split("?")
        own = [frame.caption for frame in frames_of(all_lessons()[path], query)]
        told = [accounts(frame)[side] for frame in frames]
        assert (told[0], told[-1]) == (own[0], own[-1]) and set(told[:20]) <= set(own)
    for panel in panels_in(frames[1].view):
        assert not isinstance(panel, Figure) or not (panel.click or panel.handles)
        assert not isinstance(panel, Diagram) or not any(part["send"] for part in panel.parts)


def test_spherical_components_follow_k_means_for_one_round():
    link = example(LESSON, "Circles that learn their size")
    frames, Z = frames_of(LESSON, link), data_of(link).Z
    assert parting(frames) == 3
    start = random_centres(Z, 3, np.random.default_rng(0))
    means = list(KMeans(3, init=start).steps(Z))
    mixture = list(GaussianMixture(3, covariance_type="spherical", means_init=start).steps(Z))
    for frame, i in [(frames[3], 3), (frames[-1], -1)]:
        apart = np.sum(means[i].labels != mixture[i].responsibilities.argmax(axis=1))
        assert f"put {apart} of the 300 points" in frame.caption


def test_xgboost_is_boosting_until_it_is_penalised():
    link = example(LESSON, "XGBoost without its penalty")
    assert parting(frames_of(LESSON, link)) is None
    frames = frames_of(LESSON, link + "&lambda=5&depth=1")
    assert parting(frames) == 2
    plain, shrunk = map(float, re.findall(r"\d\.\d+", frames[2].caption))
    data, row = data_of(link), int(re.search(r"row (\d+)", frames[2].caption)[1])
    X, y = data.X[data.train], data.y[data.train]
    leaves = DecisionTreeRegressor(max_depth=1).fit(X, y).apply(X)
    residuals = (y - y.mean())[leaves == leaves[data.rows[data.train] == row]]
    total, n = abs(residuals.sum()), len(residuals)
    assert_allclose([plain, shrunk], [total / n, total / (n + 5)], atol=1e-4)


def test_a_late_parting_is_not_skipped():
    frames = frames_of(LESSON, "timeline=boosting&lambda=0&gamma=0.1&rounds=100&rate=0.05")
    tree = int(re.search(r"In tree (\d+)", frames[parting(frames)].caption)[1])
    assert tree > 20
    assert (
        parting(
            frames_of(LESSON, f"timeline=boosting&lambda=0&gamma=0.1&rounds={tree - 1}&rate=0.05")
        )
        is None
    )


def test_seeds():
    link = example(LESSON, "An unlucky seed")
    Z, blobs = data_of(link).Z, np.arange(300) % 3
    lucky, unlucky = (KMeans(3, init="random", random_state=s).fit_predict(Z) for s in (0, 1))
    assert not len(differing(lucky, blobs)) and len(differing(unlucky, blobs)) > 100
    assert f"put {len(differing(lucky, unlucky))} of" in frames_of(LESSON, link)[-1].caption
    assert "group every point alike" in frames_of(LESSON, link + "&other=2")[-1].caption
    assert parting(frames_of(LESSON, link + "&other=0&algorithm=gmm")) is None


@pytest.mark.parametrize(("third", "rows"), [("none", 4000), ("dbscan", 3000)])
def test_clusterers_name_their_samples(third, rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 2)) + 6 * rng.integers(2, size=(4000, 1))
    link = f"timeline=clusterers&data=own&c1-kmeans-k=2&c2=kmeans&c3={third}"
    run = set_up(
        LESSON, parse_query(link), OwnTable("many", pd.DataFrame(X, columns=["a", "b"]))
    ).run()
    frame, notes = run.frame(run.steps[0]), " ".join(run.notes)
    assert f"of the {rows:,} points" in frame.caption
    assert ("DBSCAN limits this to a random sample of 3,000" in notes) == (rows < 4000)
    assert "Silhouettes are those of a random 2,000 points" in notes
    whole = metrics.silhouette_score(X, X.sum(axis=1) > 6)
    assert float(tables_of(frame)[0][0]["Silhouette"]) == pytest.approx(whole, abs=0.01)


def test_each_confusion_table_names_its_model():
    """On a phone the tables stack below all the plots."""
    plots, tables, _ = opening_frame("timeline=classifiers").view.panels
    names = [plot.title for plot in plots.panels[:-1]]
    assert [table.title for table in tables.panels] == [*names, "Together"]
