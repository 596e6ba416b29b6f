"""The gradient boosting page's numbers, against scikit-learn and hand calculation."""

import numpy as np
import pytest
from pytest import approx
from sklearn import ensemble
from sklearn.metrics import log_loss, mean_squared_error

from algorithms import GradientBoostingClassifier
from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.ensembles.inputs import training
from chalkstep.lessons.gradient_boosting import LESSON
from tests.lessons.ensembles import column, data_of, example_frame, figures_of, frame_at, numbers_in
from tests.lessons.frames import example, formulas_of, frames_of, tables_of

SAME = {"learning_rate": 0.3, "max_depth": 2, "random_state": 0}


def test_a_regression_follows_scikit_learn_in_table_caption_curve_and_thumbnail():
    data, frame = data_of(LESSON, ""), frame_at(LESSON, "rounds=9&step=last")
    reference = ensemble.GradientBoostingRegressor(n_estimators=9, **SAME).fit(
        data.X[data.train], data.y[data.train]
    )
    *_, before, after = reference.staged_predict(data.X)
    (table,) = tables_of(frame)
    rows = np.array(column(table, "Row"), int) - 1
    assert column(table, "Score F") == approx(before[rows], abs=6e-4)
    assert column(table, "Residual r") == approx((data.y - before)[rows], abs=6e-4)
    assert column(table, "New F") == approx(after[rows], abs=6e-4)
    assert numbers_in(frame.caption)[2] == approx(
        mean_squared_error(data.y[data.train], after[data.train]), abs=6e-4
    )
    model, _, strip = figures_of(frame)
    curve = model.traces[-2]
    assert curve["y"] == approx(reference.predict(curve["x"][:, None]), abs=1e-3)
    heights = strip.traces[0]["y"]
    *terms, total = heights[~np.isnan(heights)].reshape(7, -1) - 20
    assert sum(terms) == approx(total, abs=0.4) and np.ptp(total) > 10


@pytest.mark.parametrize(("link", "which"), [("data=moons", 1), ("data=blobs&class=C", 2)])
def test_a_classifier_follows_scikit_learn(link, which):
    data, frame = data_of(LESSON, link), frame_at(LESSON, link + "&rounds=3&step=last")
    X, y = data.X[data.train], data.y[data.train]
    reference = ensemble.GradientBoostingClassifier(n_estimators=3, **SAME).fit(X, y)
    (table,) = tables_of(frame)
    rows = data.X[np.array(column(table, "Row"), int) - 1]
    assert column(table, "Chance p") == approx(
        list(reference.staged_predict_proba(rows))[1][:, which], abs=6e-4
    )
    assert column(table, "New F") == approx(
        reference.decision_function(rows).reshape(5, -1)[:, -1], abs=6e-4
    )
    assert numbers_in(frame.caption)[2] == approx(log_loss(y, reference.predict_proba(X)), abs=6e-4)


def test_twenty_students_by_hand():
    """The six who studied under 1.625 hours failed, or the six over 3.75 passed: ±3 / 1.5 = ±2."""
    start, slopes, tree, step = frames_of(LESSON, example(LESSON, "Twenty students by hand"))[:4]
    assert set(column(tables_of(start)[0], "Score F")) == {0}
    assert set(column(tables_of(slopes)[0], "Chance p")) == {0.5}
    assert set(column(tables_of(slopes)[0], "Residual r")) == {-0.5, 0.5}
    assert column(tables_of(tree)[0], "Leaf") == [-0.857] * 14 + [2] * 6
    assert column(tables_of(step)[0], "New F") == [-0.257] * 14 + [0.6] * 6
    plain = example_frame(LESSON, "Twenty students by hand", "&leaves=mean&step=2")
    assert column(tables_of(plain)[0], "Leaf") == [-0.214] * 14 + [0.5] * 6


def test_a_boosted_classifier_splits_by_variance():
    frame = example_frame(LESSON, "No Gini, no entropy")
    assert "variance=0.210" in formulas_of(frame)[0]  # Residuals of 0.7 three times, and -0.3.
    assert max(column(tables_of(frame)[0], "Gain")) == 0.06


def test_three_classes_grow_three_different_trees():
    frames = [
        example_frame(LESSON, "Three classes, three trees", f"&class={name}")
        for name in ("Adelie", "Chinstrap", "Gentoo")
    ]
    assert all("grows 3 trees" in frame.caption for frame in frames)
    assert len({figures_of(frame)[1].image for frame in frames}) == 3


def test_residuals_shrink_as_thumbnails_add_up():
    frames = frames_of(LESSON, example(LESSON, "A sum of thumbnails"))
    first, last = (figures_of(frames[i])[1].traces[0]["marker"]["size"].mean() for i in (1, -1))
    assert last < first / 2


def test_stumps_at_a_small_rate_overfit():
    training_, _, test = tables_of(example_frame(LESSON, "Small and slow still overfits"))[0]
    assert training_["In round"] == "1000" and int(test["In round"]) < 300
    assert float(test["Loss now"]) > 1.2 * float(test["Lowest"])


def test_the_marked_stop_is_where_early_stopping_ends():
    link = "timeline=loss&data=moons&noise=0.4&patience=5&most=100"
    model = GradientBoostingClassifier(n_iter_no_change=5, validation_fraction=0.2, tol=0, **SAME)
    model.fit(*training(data_of(LESSON, link)))
    (stop,) = [frame for frame in frames_of(LESSON, link) if "Early stopping ends" in frame.caption]
    assert model.stop_ == "no_change" and stop.label == f"round {model.n_estimators_}"
    assert formulas_of(stop)[0].endswith("stop")


def test_each_rate_gives_scikit_learns_loss():
    X, y = training(data_of(LESSON, ""))
    for frame in frames_of(LESSON, "timeline=rate&rounds=6")[::4]:
        rate = {"learning_rate": numbers_in(frame.label)[0]}
        reference = ensemble.GradientBoostingRegressor(n_estimators=6, **SAME | rate).fit(X, y)
        assert column(tables_of(frame)[0], "Loss now")[0] == approx(
            reference.train_score_[-1], abs=6e-4
        )


def test_a_stretch_moves_thresholds_but_no_row():
    frames = frames_of(LESSON, example(LESSON, "Stretch a feature"))
    assert all("moved 0 training rows" in frame.caption for frame in frames)
    assert len({tables_of(frame)[0][3]["After"] for frame in frames}) == len(frames)


def test_a_run_too_large_to_keep_is_refused():
    with pytest.raises(Unsuitable, match="444 rounds at most"):
        frames_of(LESSON, "data=blobs&n=3000&rounds=500")


def test_the_stopping_rule_shows_enough_digits_to_tell_two_losses_apart():
    frames = frames_of(LESSON, "timeline=loss&data=xor&most=50&patience=1&rate=0.01&depth=1")
    lines = [line for frame in frames for line in formulas_of(frame) if "<" in line]
    assert lines and all(numbers_in(line)[0] < numbers_in(line)[1] for line in lines)
    assert "lowest, at 0.693, before any tree" in frames[0].caption


def test_classes_named_0_and_1_do_not_read_as_the_starting_odds():
    start = frames_of(LESSON, example(LESSON, "Twenty students by hand"))[0]
    assert "same score, 0: the log-odds of class “1”." in start.caption
    assert "".join(formulas_of(start)[0].split()) == "F=lnrowswithy=1rowswithy=0=ln1010=0"
