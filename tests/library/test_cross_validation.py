"""Folds and scores against scikit-learn, and the leak that preparing inside each fold prevents."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, linear_model, model_selection

from algorithms.base import Regressor
from algorithms.cross_validation import (
    Deal,
    HoldOut,
    KFold,
    LeaveOneOut,
    Score,
    StratifiedKFold,
    Summary,
    cross_val_score,
    cross_val_steps,
)
from algorithms.logistic import LogisticRegression

X, y = datasets.load_iris(return_X_y=True)


@pytest.mark.parametrize("kind", [KFold, StratifiedKFold])
@pytest.mark.parametrize("k", [2, 5, 7])
@pytest.mark.parametrize("seed", [None, 0, 1])
def test_folds_match_scikit_learn(kind, k, seed):
    labels = np.random.default_rng(k).choice(list("abc"), 83, p=[0.2, 0.5, 0.3])
    settings = {"n_splits": k, "shuffle": seed is not None, "random_state": seed}
    theirs = getattr(model_selection, kind.__name__)(**settings)
    np.testing.assert_equal(*(list(cv.split(X[:83], labels)) for cv in (kind(**settings), theirs)))


@pytest.mark.parametrize("cv", [KFold(7), StratifiedKFold(9, shuffle=True), LeaveOneOut()])
def test_each_row_is_held_out_exactly_once(cv):
    splits = list(cv.split(X[:53], y[:53]))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(53))
    assert np.ptp([len(test) for _, test in splits]) <= 1
    assert all(sorted([*train, *test]) == list(range(53)) for train, test in splits)


@pytest.mark.parametrize("form", [np.ndarray.tolist, lambda X: pd.DataFrame(X, range(150, 0, -1))])
def test_scores_match_scikit_learn(form):
    theirs = model_selection.cross_val_score(linear_model.LogisticRegression(max_iter=999), X, y)
    assert_allclose(cross_val_score(LogisticRegression(), form(X), y), theirs)


def test_steps():
    model = LogisticRegression(C=0.1)
    steps = list(cross_val_steps(model, X, y, cv=3))
    assert [type(step) for step in steps] == [Deal, *[HoldOut, Score] * 3, Summary]
    scores = [step.model.score(X[step.test], y[step.test]) for step in steps[2::2]]
    assert_array_equal(steps[-1].scores, scores)
    assert (steps[-1].mean, steps[-1].std) == (np.mean(scores), np.std(scores))
    assert steps[2].model.C == 0.1 and not hasattr(model, "coef_")


def test_choosing_features_before_the_split_scores_well_on_noise():
    def best_ten(train, labels, test):
        gaps = train[labels == 1].mean(axis=0) - train[labels == 0].mean(axis=0)
        chosen = np.abs(gaps).argsort()[-10:]
        return train[:, chosen], test[:, chosen]

    model, labels, leaked, honest = LogisticRegression(), np.arange(60) % 2, [], []
    for noise in np.random.default_rng(0).normal(size=(8, 60, 2000)):
        leaked.append(cross_val_score(model, best_ten(noise, labels, noise)[0], labels))
        honest.append(cross_val_score(model, noise, labels, prepare=best_ten))
    assert np.mean(leaked) > 0.8 and abs(np.mean(honest) - 0.5) < 0.1


@pytest.mark.parametrize(
    ("model", "cv", "words"),
    [
        (LogisticRegression(), 1, "2 or more"),
        (LogisticRegression(), 151, "as many rows"),
        (Regressor(), LeaveOneOut(), "two held-out rows"),
        (LogisticRegression, 5, "estimator must"),
    ],
)
def test_refusals(model, cv, words):
    with pytest.raises(ValueError, match=words):
        cross_val_score(model, X, y, cv=cv)


@pytest.mark.parametrize("kind", [KFold, StratifiedKFold])
def test_folds_are_runs_of_the_order_that_is_shown(kind):
    cv = kind(4, shuffle=True, random_state=1)
    deal = next(cross_val_steps(LogisticRegression(), X, y, cv=cv))
    assert sorted(deal.order) == list(range(len(y))) != list(deal.order)
    groups = y[deal.order] if kind is StratifiedKFold else np.zeros(len(y))
    for group in np.unique(groups):
        assert (np.diff(deal.folds[deal.order][groups == group]) >= 0).all()
