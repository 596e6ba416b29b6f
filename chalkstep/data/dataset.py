"""A table made ready for a lesson: features picked, rows split and scaled, and each change noted."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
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
from chalkstep.data.encoding import MOST_CATEGORIES, encoded, filled
from chalkstep.data.reading import MOST_COLUMNS
from chalkstep.data.reading.model import listed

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
    fill: bool = False  # Fill gaps in features that are not plotted, and keep their rows.
    encode: bool = False  # Turn text features into numbers.


@dataclass(frozen=True, eq=False)
class Dataset:
    task: Task
    label: str
    table: pd.DataFrame  # The model's features before scaling, with any text that it takes.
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
    extents: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # Axes held still.
    added: tuple[int, ...] = ()  # The numbers of the rows that were added on a lesson's plot.
    commonest: Mapping[str, float] = field(default_factory=dict)  # For 0/1 columns made from text.

    @cached_property
    def Z(self) -> Floats:
        """X as the model sees it, after any scaling."""
        return self.scaler.apply(self.X)


def prepare(table: pd.DataFrame, recipe: Recipe, before: pd.DataFrame | None = None) -> Dataset:
    """`before` is the table before its points were edited: its split and scaling are kept."""
    if table.empty:
        raise Unsuitable("This table has no rows yet. Add some on the Data page.")
    notes: list[str] = []
    rng = np.random.default_rng(recipe.seed)
    kept = _complete_rows(table, recipe, notes)
    y, classes = _answers(table, kept, recipe, notes)
    strata = y if classes else np.zeros(len(y), int)
    rows, origin, added = table.index.to_numpy()[kept] + 1, None, np.array([], int)
    if before is not None:
        with suppress(Unsuitable):  # The edits may be what made the table usable.
            origin, added = prepare(before, recipe), np.setdiff1d(rows, before.index + 1)
    if origin and np.isin(rows, origin.rows).any():
        used, held = _split_as(origin, rows, added, strata, recipe.most_rows, rng)
    else:
        used, held = _split(strata, recipe, rng)
    if len(used) < len(kept):
        kind = "stratified" if classes else "random"
        notes.append(f"A {kind} sample of {len(used):,} of the {len(kept):,} rows is used.")
    y, train, test = y[used], np.flatnonzero(~held), np.flatnonzero(held)

    features = table[list(recipe.features)].iloc[kept[used]].reset_index(drop=True)
    features = _features(features, train, recipe, notes)
    numeric = numeric_columns(features)
    X = features[numeric].to_numpy(float)
    basis = origin.X[origin.train] if origin and origin.numeric == numeric else X[train]
    method = _scaling(basis, recipe.scaling, len(test) > 0, notes)
    if origin and method != "none":
        notes.append("Edits do not change the scaling.")
    if len(added) and held.any():
        notes.append("Added points are training rows.")
    return Dataset(
        task=recipe.task,
        label=recipe.label or "",
        table=features,
        numeric=numeric,
        X=X,
        scaler=Scaler.learn(basis, method),
        scaled=method != "none",
        axes=[numeric.index(name) for name in recipe.plotted],
        y=y,
        classes=classes,
        rows=rows[used],
        train=train,
        test=test,
        seed=recipe.seed,
        notes=notes,
        added=tuple(added),
        commonest=features.attrs.get("commonest", {}),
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


def _split(
    strata: Ints, recipe: Recipe, rng: np.random.Generator
) -> tuple[Ints, NDArray[np.bool_]]:
    """The places of the rows to use, and which of those are test rows."""
    used = np.arange(len(strata))
    if len(used) > recipe.most_rows:
        used = np.sort(fair_order(strata, rng, 0)[: recipe.most_rows])
    held = fair_order(strata[used], rng, 1)[: int(round(recipe.test_share * len(used), 6))]
    return used, np.isin(np.arange(len(used)), held)


def _split_as(
    origin: Dataset, rows: Ints, added: Ints, strata: Ints, most: int, rng: np.random.Generator
) -> tuple[Ints, NDArray[np.bool_]]:
    """The same, with each row in the part that it had before. Added rows are for training."""
    wanted = np.concatenate([added, rng.permutation(origin.rows)])
    used = np.flatnonzero(np.isin(rows, wanted[np.isin(wanted, rows)][:most]))
    held = np.isin(rows[used], origin.rows[origin.test])
    return used, held & np.isin(strata[used], strata[used][~held])  # Every class is trained on.


def _features(table: pd.DataFrame, train: Ints, recipe: Recipe, notes: list[str]) -> pd.DataFrame:
    numeric = numeric_columns(table)
    changed = recipe.fill or recipe.encode
    for name, column in table.items():
        if name in numeric and (np.abs(column.to_numpy(float)) > LARGEST).any():
            raise Unsuitable(f"The column {name} holds infinity, or a number too large to use.")
        if (name in numeric or changed) and column.isna().to_numpy()[train].all():
            raise Unsuitable(f"The column {name} is empty in every training row.")
    if recipe.fill:
        table = filled(table, train, notes)
    if not recipe.encode:
        return table
    if table.drop(columns=numeric).nunique().clip(upper=MOST_CATEGORIES).sum() > MOST_COLUMNS:
        raise Unsuitable(
            f"As numbers, the text columns would make more than {MOST_COLUMNS} features. "
            "Leave some out on the Data page."
        )
    return encoded(table, train, notes)


def _complete_rows(table: pd.DataFrame, recipe: Recipe, notes: list[str]) -> Ints:
    needed = [] if recipe.keep_gaps else list(recipe.plotted if recipe.fill else recipe.features)
    if recipe.task != "cluster" and recipe.label:
        needed.append(recipe.label)
    gaps = table[needed].isna().to_numpy(bool)
    kept = np.flatnonzero(~gaps.any(axis=1))
    if lost := len(table) - len(kept):
        counts = gaps.sum(axis=0)
        worst_first = [needed[i] for i in np.argsort(-counts, kind="stable") if counts[i]]
        where = listed(worst_first, 1 if len(worst_first) > 2 else 2)
        if not len(kept):
            raise Unsuitable(f"No row can be used: each has a missing value ({where}).")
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


def fair_order(strata: Ints, rng: np.random.Generator, first: int) -> Ints:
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
    if method == "auto":
        spreads = np.nanstd(X, axis=0)[np.nanmax(X, axis=0) > np.nanmin(X, axis=0)]
        uneven = len(spreads) > 1 and spreads.max() > UNEVEN_SPREAD * spreads.min()
        method = "standard" if uneven else "none"
    if method != "none":
        how = "standardised" if method == "standard" else "scaled from 0 to 1"
        rows = " on the training rows" if split else ""
        notes.append(f"Features are {how}{rows}; axes keep their units.")
    return method
