import numpy as np
import pandas as pd
import pytest

from chalkstep.data.catalogue import SOURCES
from chalkstep.data.dataset import Recipe, numeric_columns, prepare


def table(sizes):
    y = np.repeat(list("abc"), sizes)
    return pd.DataFrame({"u": np.arange(len(y)), "v": 50.0 * np.arange(len(y)) ** 2, "y": y})


def prepared(sizes, **choices):
    return prepare(table(sizes), Recipe("classify", "y", ("u", "v"), ("u", "v"), **choices))


@pytest.mark.parametrize("key", SOURCES)
def test_the_catalogue_describes_its_tables(key):
    source = SOURCES[key]
    loaded = source.load(50, 0.2, 0) if source.shelf == "shape" else source.load()
    features = loaded if source.task == "cluster" else loaded.iloc[:, :-1]
    assert len(numeric_columns(features)) == source.numbers
    assert (features.shape[1] > source.numbers) == source.text
    assert set(source.plotted) <= set(features)


@pytest.mark.parametrize("seed", range(5))
def test_the_split_is_stratified_and_every_class_is_trained_on(seed):
    data = prepared([69, 30, 1], test_share=0.3, seed=seed)
    assert sorted([*data.train, *data.test]) == list(range(100))
    assert np.bincount(data.y[data.test], minlength=3).tolist() == [21, 9, 0]


def test_the_test_share_is_not_cut_short_by_rounding():
    assert len(prepared([60, 60, 60], test_share=0.35).test) == 63


def test_scaling_is_learned_from_training_rows_only():
    data = prepared([40, 40, 20], test_share=0.5, scaling="auto")
    np.testing.assert_allclose(data.Z[data.train].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(data.Z[data.train].std(axis=0), 1)
    assert "on the training rows" in data.notes[0]


def test_a_sample_keeps_rare_classes_and_is_named():
    data = prepared([900, 99, 1], most_rows=100)
    assert np.bincount(data.y).tolist() == [89, 10, 1]
    assert data.notes == ["A stratified sample of 100 of the 1,000 rows is used."]
    assert list(data.X[:, 0]) == list(data.rows - 1)
