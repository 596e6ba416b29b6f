"""Filling, encoding and scaling as part of a fit: each learns from that fit's training rows alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.base import Floats, Ints
from algorithms.scaling import Scaler
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.data.encoding import MOST_CATEGORIES, encoded, filled
from chalkstep.data.reading import MOST_COLUMNS
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.settings import Choice

SCALING = Choice(
    "scaling", "Scaling in each fold", "standard",
    {"standard": "Standardise", "minmax": "0 to 1", "none": "None"},
    help="Learned from each fold's training rows. It makes no difference to trees.",
)  # fmt: skip

# A data frame only if there is text or a gap: arrays are far quicker.
type Rows = Floats | pd.DataFrame


@dataclass(frozen=True)
class Prepared:
    """Training rows and other rows as a model takes them, and what was learned on the way."""

    train: Floats
    others: Floats
    scaler: Scaler
    names: list[str]  # Of the columns, if the rows came as a data frame.
    notes: list[str]


def prepared(train: Rows, others: Rows, scaling: str) -> Prepared:
    names: list[str] = []
    notes: list[str] = []
    if isinstance(train, pd.DataFrame):
        for name in train.columns[train.isna().all()]:
            raise Unsuitable(f"The column {name} is empty in all the training rows of a fold.")
        if (
            train.select_dtypes(exclude="number").nunique().clip(upper=MOST_CATEGORIES).sum()
            > MOST_COLUMNS
        ):
            raise Unsuitable(
                f"This model needs numbers, and the text would make over {MOST_COLUMNS} columns of them. "
                "Choose a tree, or leave some columns out."
            )
        both, known = pd.concat([train, others], ignore_index=True), np.arange(len(train))
        both = encoded(filled(both, known, notes), known, notes)
        names, (train, others) = list(both.columns), np.split(both.to_numpy(float), [len(train)])
    scaler = Scaler.learn(train, scaling)
    return Prepared(scaler.apply(train), scaler.apply(others), scaler, names, notes)


def rows_of(data: Dataset, which: Ints) -> Rows:
    return data.X[which] if is_plain(data) else data.table.iloc[which]


def grid_of(plane: Plane) -> Rows:
    """A row for each cell of the plot, with any text at its commonest value."""
    data = plane.data
    if is_plain(data):
        return plane.grid
    columns: dict[str, Any] = dict(zip(data.numeric, plane.grid.T, strict=True))
    for name in data.table.columns.difference(data.numeric):
        columns[name] = next(iter(data.table[name].iloc[data.train].mode()), None)
    return pd.DataFrame(columns)[data.table.columns].astype(
        data.table.dtypes.drop(data.numeric).to_dict()
    )


def is_plain(data: Dataset) -> bool:
    return data.X.shape == data.table.shape and not np.isnan(data.X).any()
