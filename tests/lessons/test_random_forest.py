"""The random forest page's numbers, against scikit-learn and plain counting."""

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from algorithms import RandomForestClassifier, RandomForestRegressor
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import percent
from chalkstep.lessons.ensembles.inputs import training
from chalkstep.lessons.ensembles.surface import Surface
from chalkstep.lessons.random_forest import LESSON
from tests.lessons.ensembles import (
    column,
    data_of,
    example_frame,
    figures_of,
    frame_at,
    numbers_in,
    sends_of,
)
from tests.lessons.frames import example, frames_of, tables_of


def plants_of(data, trees):
    return list(RandomForestClassifier(trees, random_state=0).steps(*training(data)))


def test_errors_are_those_of_counting_votes():
    data = data_of(LESSON, "data=blobs&noise=0.4")
    plants = plants_of(data, 9)
    votes = np.array([plant.tree.predict(data.table) for plant in plants])
    unseen = np.array([plant.counts == 0 for plant in plants])
    oob = (votes[:, data.train] * unseen[..., None]).sum(axis=0).argmax(axis=1)
    oob_error = (oob != data.y[data.train])[unseen.any(axis=0)].mean()
    test_error = (votes.sum(axis=0).argmax(axis=1) != data.y)[data.test].mean()
    caption = frame_at(LESSON, "data=blobs&noise=0.4&trees=9&step=last").caption
    assert f"{percent(oob_error)} on out-of-bag rows and {percent(test_error)} on test" in caption


def test_a_bootstrap_by_hand_shows_each_draw():
    frame = example_frame(LESSON, "A bootstrap by hand")
    counts = plants_of(data_of(LESSON, example(LESSON, "A bootstrap by hand")), 1)[0].counts
    drawn = np.zeros(14)
    for trace in figures_of(frame)[1].traces[:-1]:
        if not trace["marker"]["symbol"].endswith("-open"):
            sizes = trace["marker"]["size"]
            drawn[trace["customdata"] - 1] = (
                sizes / (11.7 if trace["marker"]["symbol"] == "circle" else 10.53)
            ) ** 2
    assert counts.sum() == 14 and drawn == approx(counts, abs=0.05)
    assert column(tables_of(frame)[0], "Rows") == np.bincount(np.minimum(counts, 3)).tolist()


def test_an_opened_tree_is_the_one_that_was_grown_and_splits_as_scikit_learn_would():
    (send,) = sends_of(frame_at(LESSON, "features=2&step=9"))
    data = data_of(LESSON, "")
    forest = RandomForestClassifier(50, max_features=2, random_state=0)
    counts = list(forest.steps(*training(data)))[6].counts
    stump = DecisionTreeClassifier(max_depth=1).fit(*training(data), sample_weight=counts).tree_
    gain = stump.impurity[0] - stump.impurity[1:] @ stump.weighted_n_node_samples[1:] / 210
    frame = frame_at(LESSON, "features=2&" + "&".join(map("=".join, send.items())))
    assert frame.caption.startswith(
        f"Tree 7, node 1, holds {(counts > 0).sum()} rows, drawn 210 times"
    )
    assert numbers_in(frame.caption)[-2:] == approx([stump.threshold[0], gain], abs=6e-4)


@pytest.mark.parametrize(
    "link",
    [
        "data=moons",
        "data=penguins&use=all",
        "data=wine&use=all&y=(none)",
        "data=iris&x=petal width (cm)&y=sepal width (cm)&use=all",
    ],
)
def test_a_painted_slice_is_what_the_tree_predicts(link):
    data = data_of(LESSON, link)
    plane = Plane(data, cells=20)
    for plant in plants_of(data, 8):
        tree = plant.tree
        surface = Surface(plane, tree)
        cells = np.tile(surface.row[:, None], len(plane.grid))
        cells[surface.axes] = plane.grid[:, data.axes].T
        assert (
            surface.of(tree, tree.value).reshape(len(plane.grid), -1) == tree.answers(cells)
        ).all()


def test_votes_add_up_to_the_forests_answer_and_are_close_only_between_the_moons():
    data = data_of(LESSON, example(LESSON, "A close vote"))
    forest = RandomForestClassifier(50, random_state=0).fit(data.X[data.train], data.y[data.train])
    query = numbers_in(example(LESSON, "A close vote").split("query=")[1].replace("-", "−"))
    shares = column(tables_of(example_frame(LESSON, "A close vote"))[0], "Share")
    assert shares == approx(forest.predict_proba([query])[0]) and max(shares) < 0.7
    inside = example_frame(LESSON, "A close vote", "&query=2,-0.7")
    assert max(column(tables_of(inside)[0], "Share")) > 0.95


def test_a_mean_of_staircases_errs_less_than_the_first():
    frames = frames_of(LESSON, example(LESSON, "Steps become a curve"))
    assert numbers_in(frames[-1].caption)[-1] < numbers_in(frames[1].caption)[-1]
    data = data_of(LESSON, "data=wave")
    forest = RandomForestRegressor(50, random_state=0).fit(data.X[data.train], data.y[data.train])
    votes = frame_at(LESSON, "timeline=votes&data=wave&query=4&step=last")
    assert column(tables_of(votes)[0], "Mean so far")[-1] == approx(
        forest.predict([[4]])[0], abs=6e-4
    )


def test_one_feature_for_each_tree_cannot_learn_xor():
    (table,) = tables_of(example_frame(LESSON, "Per tree is not per split"))
    each_split, each_tree = column(table, "The forest's test error")
    assert each_split <= 5 and 40 <= each_tree <= 60


def test_correlation_is_the_mean_over_pairs_of_trees():
    data = data_of(LESSON, "data=hills")
    forest = RandomForestRegressor(6, max_features=1, random_state=0).fit(*training(data))
    errors = forest.tree_answers(data.table.iloc[data.test]) - data.y[data.test]
    (table,) = tables_of(frame_at(LESSON, "timeline=variety&data=hills&trees=6&step=0"))
    assert column(table, "Correlation ρ")[0] == approx(
        np.corrcoef(errors)[np.triu_indices(6, 1)].mean(), abs=6e-4
    )


def test_importance_is_the_mean_of_shares_that_vary_widely():
    frames = frames_of(LESSON, example(LESSON, "Which measurements matter?") + "&trees=12")
    own = np.array([column(tables_of(frame)[0], "Its share") for frame in frames])
    assert own.sum(axis=1) == approx(1, abs=0.005) and len(set(own.argmax(axis=1))) > 3
    assert column(tables_of(frames[-1])[0], "Forest's mean") == approx(own.mean(axis=0), abs=0.001)
