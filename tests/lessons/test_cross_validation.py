"""The cross-validation page's numbers against scikit-learn, and its examples' claims."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import model_selection as reference
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from algorithms.base import Classifier
from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons import all_lessons
from chalkstep.lessons.cross_validation import LESSON, leak
from chalkstep.lessons.judging.entrants import contenders
from chalkstep.lessons.judging.preparing import prepared
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.svm import model as svm
from tests.lessons.frames import example, formulas_of, frames_of, tables_of

FOLDS = reference.StratifiedKFold(5, shuffle=True, random_state=0)


def data_of(link, own=None):
    return set_up(LESSON, parse_query(link), own).data


def frame_of(link, step=-1, own=None):
    setup = set_up(LESSON, parse_query(link), own)
    assert not setup.link.problems
    run = setup.run()
    return run.frame(run.steps[step])


def column(frame, name):
    return [float(row[name]) for row in tables_of(frame)[-1]]


def decimals(text):
    return [float(number) for number in re.findall(r"\d\.\d{3}", text)]


def scaled_neighbours(k=5):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k))


@pytest.mark.parametrize(
    ("link", "folds"),
    [
        ("", FOLDS),
        ("shuffle=off&folds=4", reference.StratifiedKFold(4)),
        ("scheme=plain&folds=7&deal=3", reference.KFold(7, shuffle=True, random_state=3)),
    ],
)
def test_fold_scores_mean_and_spread(link, folds):
    link += "&data=wine&use=all"
    data, last = data_of(link), frame_of(link)
    scores = reference.cross_val_score(scaled_neighbours(), data.X, data.y, cv=folds)
    assert_allclose(column(last, "Accuracy"), scores, atol=5e-4)
    assert_allclose(decimals(last.caption)[:2], [scores.mean(), scores.std()], atol=5e-4)


@pytest.mark.parametrize("scheme", ["stratified", "plain", "loo"])
def test_each_row_is_drawn_as_held_out_exactly_once(scheme):
    held = [
        row
        for frame in frames_of(LESSON, f"data=hours-studied&scheme={scheme}")
        if frame.move.startswith("Score")
        for trace in frame.view.panels[0].traces
        if "customdata" in trace and trace["marker"]["symbol"].endswith("-open")
        for row in trace["customdata"]
    ]
    assert sorted(held) == list(range(1, 21))


def test_gaps_text_and_scale_are_learned_inside_each_fold():
    link = example(LESSON, "Fill and scale in each fold") + "&model-knn-k=25"
    data = data_of(link)
    texts = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(drop="if_binary"))
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), data.numeric), (texts, ["island", "sex"])
    )
    table = data.table.astype({"island": object, "sex": object})
    model = make_pipeline(columns, scaled_neighbours(25))
    theirs = reference.cross_validate(model, table, data.y, cv=FOLDS, return_estimator=True)
    assert_allclose(column(frame_of(link), "Accuracy"), theirs["test_score"], atol=5e-4)
    shown = [
        float(re.search(r"\d\d\.\d+", formulas_of(frame_of(link, i))[0])[0][:6]) for i in (4, 7)
    ]
    assert_allclose(shown, [fit[1][0].mean_[0] for fit in theirs["estimator"][:2]], atol=5e-4)
    assert shown[0] != shown[1]


def test_held_out_rows_do_not_change_the_preparation():
    train = pd.DataFrame({"a": [1.0, 3.0, np.nan], "b": ["u", "v", "v"]})
    ready = prepared(train, pd.DataFrame({"a": [1e6, np.nan], "b": ["new", None]}), "minmax")
    assert ready.train.tolist() == [[0, 0], [1, 1], [0.5, 1]]
    assert ready.others[1].tolist() == [0.5, 1]


def test_a_column_known_only_in_the_held_out_fold_is_explained():
    table = pd.DataFrame({"a": np.arange(20.0), "b": [1.0] + [np.nan] * 19, "y": ["p", "q"] * 10})
    with pytest.raises(Unsuitable, match="b is empty in all the training rows of a fold"):
        frame_of("data=own&label=y&x=a&y=b", own=OwnTable("sparse", table))


def test_too_much_text_to_encode_is_refused():
    wide = pd.DataFrame({f"t{i}": list("abcdefghijkl") for i in range(42)})
    with pytest.raises(Unsuitable, match="over 500 columns"):
        prepared(wide, wide, "none")


def test_every_lesson_s_classifiers_are_offered():
    offered = contenders(Classifier)
    for lesson in all_lessons().values():
        for contender in lesson.contenders if lesson.section != "Clustering" else []:
            assert any(key.startswith(contender.key) for key in offered)


@pytest.mark.parametrize("key", contenders(Classifier))
def test_every_classifier_learns_the_penguins_with_their_text_and_gaps(key):
    link = f"data=penguins&use=all&folds=2&model={key}"
    assert min(column(frame_of(link), "Accuracy")) > 0.85
    assert frame_of(link, 4).view.panels[0].image


def test_only_the_chosen_model_s_settings_are_shown():
    names = set_up(LESSON, {"model": "svm-poly"}).link.settings
    assert [name for name in names if name.startswith("model-")] == [
        "model-svm-poly-C",
        "model-svm-poly-degree",
    ]


def test_the_curve_its_choice_and_the_test_match_a_grid_search():
    link = "timeline=curve&data=breast-cancer&use=all"
    data, frames = data_of(link), frames_of(LESSON, link)
    ks = [int(frame.label.split()[-1]) for frame in frames[:-1]]
    grid = {"kneighborsclassifier__n_neighbors": ks}
    search = reference.GridSearchCV(scaled_neighbours(), grid, cv=FOLDS, return_train_score=True)
    search.fit(data.X[data.train], data.y[data.train])
    names = "mean_train_score", "mean_test_score", "std_test_score"
    theirs = np.transpose([search.cv_results_[name] for name in names])
    assert_allclose([decimals(frame.caption)[:3] for frame in frames[:-1]], theirs, atol=5e-4)
    assert f"k = {ks[search.best_index_]}," in frames[-1].caption
    tested = search.score(data.X[data.test], data.y[data.test])
    assert decimals(frames[-1].caption)[1] == pytest.approx(tested, abs=5e-4)
    for frame in frames[:-1]:
        drawn = np.concatenate([t.get("customdata", []) for t in frame.view.panels[0].traces])
        assert not np.isin(data.rows[data.test], drawn).any()


def test_values_that_cannot_be_fitted_are_skipped_and_named():
    run = set_up(LESSON, parse_query("timeline=curve&data=hours-studied")).run()
    assert any("cannot be fitted at 17, 25, 35 and 50" in note for note in run.notes)


@pytest.mark.parametrize(
    "link",
    [
        "scheme=loo&n=700",
        "timeline=curve&scheme=loo&n=800",
        "timeline=curve&scheme=loo&data=iris&model=xgboost",
        "timeline=curve&scheme=loo&data=iris&model=random-forest",
    ],
)
def test_too_many_fits_are_refused(link):
    with pytest.raises(Unsuitable, match="Use stratified folds"):
        frame_of(link)


def test_sorted_rows_need_shuffling():
    link = example(LESSON, "Forget to shuffle")
    assert column(frame_of(link), "Accuracy") == [0, 0, 0]
    assert min(column(frame_of(link + "&shuffle=on"), "Accuracy")) > 0.9


def test_leaving_out_one_day_of_tennis():
    days = tables_of(frame_of(example(LESSON, "Leave one out, by hand")))[0]
    assert (len(days), sum(day["PlayTennis"] != day["Answer"] for day in days)) == (14, 3)


def test_the_mean_of_single_rows_counts_the_wrong_ones():
    mean = formulas_of(frame_of("data=play-tennis&model=id3&scheme=loo"))
    assert mean[0] == "mean=11×1+3×0" + "14=0.786"  # The top of the fraction, then the rest.


def test_a_deep_tree_overfits():
    frames = frames_of(LESSON, example(LESSON, "Choose a tree's depth"))[:-1]
    training, held = np.transpose([decimals(frame.caption)[:2] for frame in frames])
    assert (np.diff(training) >= 0).all() and training[-1] == 1
    assert held[0] < held.max() > held[-1]
    assert "underfits" in frames[0].caption and "overfits" in frames[-1].caption


def test_the_winner_is_flattered():
    chosen, tested = decimals(frame_of(example(LESSON, "The winner is flattered")).caption)
    assert chosen == 0.6 and tested < 0.5


def test_choosing_features_first_scores_well_on_noise():
    link = example(LESSON, "Preparing first is not harmless")
    leaky, honest = column(frame_of(link), "Mean")
    assert leaky > 0.8 and honest < 0.6
    values = set_up(LESSON, parse_query(link)).link.values
    runs = [leak.experiment(leak.MODEL.entrant(values), {**values, "draw": s}) for s in range(20)]
    leaky, honest, fresh = np.mean(
        [[*(np.mean([f.score for f in fs]) for fs in (r.leaky, r.honest)), r.fresh] for r in runs],
        axis=0,
    )
    assert leaky > 0.8 and abs(honest - 0.5) < 0.06 and abs(fresh - 0.5) < 0.02


def many_rows(n=6000):
    X = np.random.default_rng(0).normal(size=(n, 2))
    labels = np.where(np.arange(n) == 77, "rare", np.where(X[:, 0] > 0.5, "high", "low"))
    return OwnTable("many", pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": labels}))


@pytest.mark.parametrize(("model", "rows"), [("logistic", 6000), ("knn", 2000)])
def test_only_a_quadratic_model_gets_a_sample(model, rows):
    run = set_up(LESSON, parse_query(f"data=own&label=kind&model={model}"), many_rows()).run()
    last = run.frame(run.steps[-1])
    assert sum(column(last, "Rows")) == rows
    assert sum(column(last, "rare")) == 1
    assert any("sample of 2,000 of 6,000 rows" in note for note in run.notes) == (rows < 6000)
    deck = last.view.panels[1].panels[0]
    assert sum(len(trace.get("customdata", [])) for trace in deck.traces) == 2000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("key", ["svm-linear", "one-vs-rest-linear", "one-vs-one-linear"])
@pytest.mark.parametrize("timeline", ["folds", "curve", "leak"])
def test_a_stop_at_the_limit_is_a_note_and_no_warning(monkeypatch, key, timeline):
    monkeypatch.setattr(svm, "PAIRS", replace(svm.PAIRS, default=2))
    link = f"timeline={timeline}&data=iris&folds=2&model={key}"
    run = set_up(LESSON, parse_query(link)).run()
    assert any("stopped at the step limit" in note for note in run.notes)
    assert ("did not converge" in run.frame(run.steps[-1]).caption) == (timeline == "curve")
