"""One suite for every estimator in `algorithms`. A new one is found and checked by itself."""

import dataclasses
import importlib
import inspect
import pkgutil

import numpy as np
import pandas as pd
import pytest

import algorithms
from algorithms.base import Classifier, Clusterer, Estimator, NotFittedError, Regressor, Step

# Settings that suit the small data below, given to each estimator that has them.
SETTINGS = {"random_state": 0, "n_clusters": 2, "n_components": 2, "n_estimators": 12, "eps": 2.0}


def all_estimators():
    found = {}
    for module in pkgutil.walk_packages(algorithms.__path__, "algorithms."):
        for name, kind in inspect.getmembers(importlib.import_module(module.name), inspect.isclass):
            concrete = kind.__module__ != "algorithms.base" and not inspect.isabstract(kind)
            if concrete and issubclass(kind, Classifier | Regressor | Clusterer) and name[0] != "_":
                found[name] = kind
    return found


ESTIMATORS = all_estimators()


def each(role=Estimator):
    kinds = {name: kind for name, kind in ESTIMATORS.items() if issubclass(kind, role)}
    return pytest.mark.parametrize("kind", kinds.values(), ids=kinds)


def make(kind):
    names = {field.name for field in dataclasses.fields(kind)}
    settings = {name: value for name, value in SETTINGS.items() if name in names}
    if "estimator" in names:
        settings["estimator"] = ESTIMATORS["LogisticRegression"]()
    return kind(**settings)


def two_groups():
    """Two groups so far apart that every method must tell them apart."""
    y = np.arange(40) % 2
    return np.random.default_rng(0).normal(0, 0.5, (40, 2)).round(2) + 8.0 * y[:, None], y


def answers(kind, X, y):
    model = make(kind)
    return model.fit_predict(X) if isinstance(model, Clusterer) else model.fit(X, y).predict(X)


def assert_finds_groups(kind, X, y):
    found = answers(kind, X, y)
    if issubclass(kind, Classifier):
        assert list(found) == list(y)
    elif issubclass(kind, Regressor):
        assert np.abs(found - y).max() < 0.2
    else:
        assert list(found == found[0]) == list(y == y[0])
        assert len(set(found)) == 2


def answers_or_refusal(kind, X, y):
    """The answers, or None after a refusal that is ours and a whole sentence, not NumPy's."""
    try:
        return answers(kind, X, y)
    except ValueError as error:
        assert str(error).endswith(".") and len(str(error).split()) > 4
        return None


@each()
def test_is_a_public_name(kind):
    assert getattr(algorithms, kind.__name__) is kind and kind.__name__ in algorithms.__all__


@each()
def test_last_step_is_the_fitted_model(kind):
    X, y = two_groups()
    last, fitted = list(make(kind).steps(X, y))[-1], make(kind).fit(X, y)
    learned = [name for name in vars(last) if hasattr(fitted, name + "_")]
    assert learned, "the last step should carry what fit learns, under the same names"
    for name in learned:
        np.testing.assert_equal(plain(getattr(last, name)), plain(getattr(fitted, name + "_")))


def plain(value):
    """Nested models and nodes as lists and dicts, which can be compared."""
    if dataclasses.is_dataclass(value):
        return {name: plain(part) for name, part in vars(value).items() if name[0] != "_"}
    if isinstance(value, list | tuple):
        return [plain(part) for part in value]
    return value.copy() if isinstance(value, np.ndarray) else value


@each()
def test_steps_never_change_once_yielded(kind):
    kept = [(step, plain(step)) for step in make(kind).steps(*two_groups())]
    for step, as_yielded in kept:
        assert isinstance(step, Step)
        np.testing.assert_equal(plain(step), as_yielded)


@each()
def test_same_seed_same_result_even_when_refitted(kind):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(60, 3)), rng.integers(0, 2, 60)
    model = make(kind).fit(*two_groups()).fit(X, y)
    again = model.labels_ if isinstance(model, Clusterer) else model.predict(X)
    np.testing.assert_array_equal(again, answers(kind, X, y))


@each()
def test_inputs_are_left_alone(kind):
    X, y = two_groups()
    assert_finds_groups(kind, X, y)
    np.testing.assert_equal((X, y), two_groups())
    assert X.flags.writeable and y.flags.writeable


@each()
@pytest.mark.parametrize("form", [np.ndarray.tolist, pd.DataFrame, np.asfortranarray])
def test_anything_array_like(kind, form):
    X, y = two_groups()
    np.testing.assert_allclose(answers(kind, form(X), pd.Series(y)), answers(kind, X, y))


@each(Classifier)
@pytest.mark.parametrize(
    "labels", [(-1, 7), (99, 100), ("yes", "no"), (True, False), (0.5, 2.5), (1, "a"), ("<=5", "$")]
)
def test_any_labels_come_back(kind, labels):
    X, y = two_groups()
    assert_finds_groups(kind, X, [labels[code] for code in y])


@each(Classifier)
def test_probabilities_follow_classes(kind):
    X, y = two_groups()
    X[:10], y[:10] = X[:10] * 0.1 + [-8, 8], 2
    model = make(kind).fit(X, np.array(["b", "c", "a"])[y])
    assert list(model.classes_) == ["a", "b", "c"]
    assert model.score(X, np.array(["b", "c", "a"])[y]) == 1
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(X)
        np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-6)
        assert list(model.classes_[chances.argmax(axis=1)]) == list(model.predict(X))


@each()
def test_one_class(kind):
    found = answers_or_refusal(kind, two_groups()[0], np.full(40, 3))
    if found is not None and not issubclass(kind, Clusterer):
        np.testing.assert_allclose(found, 3)


@each()
def test_one_row(kind):
    found = answers_or_refusal(kind, [[1.0, 2.0]], [3])
    assert found is None or list(found) in ([[0], [-1]] if issubclass(kind, Clusterer) else [[3]])


@each()
def test_twins_get_one_answer(kind):
    X, y = two_groups()
    found = answers(kind, np.vstack([X, X[:3]]), np.append(y, 1 - y[:3]))
    np.testing.assert_allclose(found[40:], found[:3])


@each()
def test_nothing_but_twins(kind):
    found = answers_or_refusal(kind, np.ones((12, 2)), [0, 1, 1] * 4)
    assert found is None or np.isfinite(found).all()
    if found is not None and not issubclass(kind, Clusterer):
        assert len(set(found)) == 1


@each()
def test_constant_column(kind):
    X, y = two_groups()
    assert_finds_groups(kind, np.column_stack([np.full(40, 5.0), X]), y)


@each()
def test_large_offset(kind):
    X, y = two_groups()
    assert_finds_groups(kind, X + 1e9, y)


@each()
def test_missing_cell_is_handled_or_named(kind):
    X, y = two_groups()
    X[0, 0] = np.nan
    try:
        found = answers(kind, X, y)
    except ValueError as error:
        assert "missing" in str(error)
    else:
        assert np.abs(found - y)[1:].max() < 0.25


@each()
@pytest.mark.parametrize(
    ("X", "cause"),
    [([[np.inf, 1]] * 9, "infinity"), ([1, 2, 3], "table"), (np.empty((0, 2)), "empty")],
)
def test_unusable_rows_are_refused(kind, X, cause):
    with pytest.raises(ValueError, match=cause):
        make(kind).fit(X, np.arange(len(X)) % 2)


@each(Classifier | Regressor)
def test_misuse_is_named(kind):
    X, y = two_groups()
    with pytest.raises(NotFittedError):
        make(kind).predict(X)
    with pytest.raises(ValueError, match="one value for each"):
        make(kind).fit(X, y[1:])
    with pytest.raises(ValueError, match="missing"):
        make(kind).fit(X, [None, *y[1:]])
    with pytest.raises(ValueError, match="columns"):
        make(kind).fit(X, y).predict(X[:, :1])
    with pytest.raises(ValueError, match="columns"):
        make(kind).fit(pd.DataFrame(X, columns=["a", "b"]), y).predict(
            pd.DataFrame(X, columns=["b", "a"])
        )
