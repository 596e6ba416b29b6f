"""The data that an ensemble takes. Every view takes the same, so all show the same trees."""

from dataclasses import replace
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from algorithms.base import Floats
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.lessons.kit.lesson import Needs


def needs(default: str, *, text: bool = True) -> Needs:
    return Needs(
        ("classify", "regress"),
        default,
        axes=(1, 2),
        use=("plotted", "all"),
        text=text,
        gaps=True,
        scale=False,
    )


def training(data: Dataset) -> tuple[pd.DataFrame, NDArray[Any]]:
    """X and y. Every class is among them, so a model numbers the classes as the data does."""
    X, y = data.table.iloc[data.train], data.y[data.train]
    if data.classes and len(set(y)) < len(data.classes):
        raise Unsuitable("Some class has no training row. Lower the test share, under More.")
    for name in data.table.columns.difference(data.numeric):
        if X[name].isna().all():
            raise Unsuitable(f"The column {name} is empty in every training row.")
    return X, y


def with_first_feature(data: Dataset, column: Floats, name: str) -> Dataset:
    """The same rows, with other values for the feature that is plotted across."""
    X, numeric, place = data.X.copy(), list(data.numeric), data.axes[0]
    table = data.table.copy()
    table[numeric[place]] = X[:, place] = column
    table = table.rename(columns={numeric[place]: name})
    numeric[place] = name
    return replace(data, X=X, table=table, numeric=numeric)
