"""A table made ready for a lesson: features picked, rows split and scaled, and each change noted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.base import Floats, Ints
from algorithms.inputs import LARGEST
from algorithms.scaling import Scaler
from chalkstep.data.catalogue import Task
from chalkstep.data.columns import MANY_VALUES

UNEVEN_SPREAD = (
    3  # Automatic scaling acts once one feature is this many times as spread as another.
)


class Unsuitable(ValueError):
    """The data or the settings cannot be shown. The message says why, and is meant for the page."""


@dataclass(frozen=True)
class Recipe:
    """What to do with a table."""

    task: Task
    label: str | None
    features: tuple[str, ...]
    plotted: tuple[str, ...]
    test_share: float = 0
    scaling: str = "none"
    seed: int = 0
    keep_gaps: bool = False
    most_rows: int = 20_000
    positive: str | None = None  # Set this class against all the others.


@dataclass(frozen=True, eq=False)
class Dataset:
    task: Task
    label: str
    table: pd.DataFrame  # The model's features as they were given, text and all.
    numeric: list[str]  # The names of X's columns.
    X: Floats  # The features that are numbers, in the user's units.
    scaler: Scaler
    scaled: bool
    axes: list[int]  # Which columns of X are plotted: two, one or none.
    y: NDArray[Any]  # Places in `classes`, or the numbers to predict; zeros when clustering.
    classes: list[str]
    rows: Ints  # Each row's number in the original table, from 1.
    train: Ints
    test: Ints
    seed: int
    notes: list[str]

    @cached_property
    def Z(self) -> Floats:
        """X as the model sees it, after any scaling."""
        return self.scaler.apply(self.X)


def prepare(table: pd.DataFrame, recipe: Recipe) -> Dataset:
    notes: list[str] = []
    rng = np.random.default_rng(recipe.seed)
    kept = _complete_rows(table, recipe, notes)
    y, classes = _answers(table, kept, recipe, notes)
    strata = y if classes else np.zeros(len(y), int)
    if len(kept) > recipe.most_rows:
        sample = np.sort(_fair_order(strata, rng, 0)[: recipe.most_rows])
        kind = "stratified" if classes else "random"
        notes.append(f"A {kind} sample of {len(sample):,} of the {len(kept):,} rows is used.")
        kept, y, strata = kept[sample], y[sample], strata[sample]

    order, held = _fair_order(strata, rng, 1), int(round(recipe.test_share * len(kept), 6))
    train, test = np.sort(order[held:]), np.sort(order[:held])
    features = table[list(recipe.features)].iloc[kept].reset_index(drop=True)
    numeric = numeric_columns(features)
    X = features[numeric].to_numpy(float)
    for name, column in zip(numeric, X.T, strict=True):
        if (np.abs(column) > LARGEST).any():
            raise Unsuitable(f"The column {name} holds infinity, or a number too large to use.")
        if np.isnan(column[train]).all():
            raise Unsuitable(f"The column {name} is empty in every training row.")
    method = _scaling(X[train], recipe.scaling, bool(held), notes)
    return Dataset(
        task=recipe.task,
        label=recipe.label or "",
        table=features,
        numeric=numeric,
        X=X,
        scaler=Scaler.learn(X[train], method),
        scaled=method != "none",
        axes=[numeric.index(name) for name in recipe.plotted],
        y=y,
        classes=classes,
        rows=kept + 1,
        train=train,
        test=test,
        seed=recipe.seed,
        notes=notes,
    )


def numeric_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, kind in table.dtypes.items() if kind.kind in "fiu"]


def class_names(labels: pd.Series) -> tuple[Ints, list[str]]:
    """Each label's place among the distinct ones, which are sorted and written as text."""
    codes, distinct = pd.factorize(labels, sort=True)
    if len(distinct) > MANY_VALUES:
        raise Unsuitable(
            f"The label {labels.name} has {len(distinct):,} different values, and a lesson can "
            f"show {MANY_VALUES} classes at most. Choose another label."
        )
    return codes, [v if isinstance(v, str) else f"{v:.15g}" for v in distinct]


def _complete_rows(table: pd.DataFrame, recipe: Recipe, notes: list[str]) -> Ints:
    needed = [] if recipe.keep_gaps else list(recipe.features)
    if recipe.task != "cluster" and recipe.label:
        needed.append(recipe.label)
    gaps = table[needed].isna().to_numpy(bool)
    kept = np.flatnonzero(~gaps.any(axis=1))
    where = ", ".join([name for name, gap in zip(needed, gaps.any(axis=0), strict=True) if gap][:4])
    if not len(kept):
        raise Unsuitable(f"No row can be used: each has a missing value ({where}).")
    if lost := len(table) - len(kept):
        rows = "1 row was" if lost == 1 else f"{lost:,} rows were"
        notes.append(f"{rows} left out for a missing value ({where}).")
    return kept


def _answers(
    table: pd.DataFrame, kept: Ints, recipe: Recipe, notes: list[str]
) -> tuple[NDArray[Any], list[str]]:
    if recipe.task == "cluster":
        return np.zeros(len(kept), int), []
    labels = table[recipe.label].iloc[kept]
    if recipe.task == "regress":
        if (labels.abs() > LARGEST).any():
            raise Unsuitable(
                f"The label {labels.name} holds infinity, or a number too large to use."
            )
        return labels.to_numpy(float), []
    codes, classes = class_names(labels)
    if recipe.positive is None:
        return codes, classes
    if recipe.positive not in classes:
        raise Unsuitable(f"No complete row has the class {recipe.positive}.")
    notes.append(f"This needs two classes, so {recipe.positive} is set against all the others.")
    is_positive = codes == classes.index(recipe.positive)
    return is_positive.astype(np.intp), [f"not {recipe.positive}", recipe.positive]


def _fair_order(strata: Ints, rng: np.random.Generator, first: int) -> Ints:
    """A shuffle in which any opening stretch holds each class in about its true proportion.

    With `first` 0, every class has a row at the very start; with 1, at the very end.
    """
    shuffled = rng.permutation(len(strata))
    place = np.empty(len(strata))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata[shuffled] == stratum)
        place[members] = (np.arange(len(members)) + first) / len(members)
    return shuffled[np.argsort(place, kind="stable")]


def _scaling(X: Floats, method: str, split: bool, notes: list[str]) -> str:
    reason = ""
    if method == "auto":
        spreads = np.nanstd(X, axis=0)[np.nanmax(X, axis=0) > np.nanmin(X, axis=0)]
        uneven = len(spreads) > 1 and spreads.max() > UNEVEN_SPREAD * spreads.min()
        method, reason = "standard" if uneven else "none", ", as their spreads differ widely"
    if method != "none":
        how = "mean 0 and standard deviation 1" if method == "standard" else "run from 0 to 1"
        rows = " on the training rows" if split else ""
        notes.append(f"Features are scaled to {how}{rows}{reason}. Axes keep the original units.")
    return method
