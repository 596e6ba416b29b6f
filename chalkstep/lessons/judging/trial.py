"""A classifier on trial: the folds, its fit on each, and its answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.base import Floats, Ints, Step
from algorithms.cross_validation import (
    KFold,
    LeaveOneOut,
    Model,
    Score,
    Splitter,
    StratifiedKFold,
    cross_val_steps,
    fit_afresh,
)
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.plane import Plane
from chalkstep.lessons.judging.entrants import Entrant, fitting
from chalkstep.lessons.judging.preparing import SCALING, Rows, prepared, rows_of
from chalkstep.lessons.kit.lesson import Needs
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Choice, Number, Setting, Switch, Values

MOST_FOLDS, MOST_LEFT_OUT = 10, 600
SCHEMES = {"stratified": "Stratified", "plain": "Plain", "loo": "Leave one out"}
NEEDS = Needs(
    ("classify",), "moons", axes=(0, 2), use=("plotted", "all"),
    text=True, gaps=True, split=False, scale=False,
)  # fmt: skip
_IN_FOLDS = ("scheme", "stratified", "plain")


def fold_settings(data: Dataset, schemes: Sequence[str] = tuple(SCHEMES)) -> list[Setting]:
    usual = 5 if len(data.train) > MOST_FOLDS else MOST_FOLDS
    return [
        Choice(
            "scheme", "Kind of folds", "stratified", {key: SCHEMES[key] for key in schemes},
            help="Stratified gives every fold its share of every class.",
        ),
        Number("folds", "Folds", usual, 2, MOST_FOLDS, when=_IN_FOLDS),
        Switch("shuffle", "Shuffle first", True, when=_IN_FOLDS),
        Number("deal", "Shuffle seed", 0, 0, 9999, when=_IN_FOLDS, typed=True, folded=True),
        SCALING,
    ]  # fmt: skip


def splitter_for(data: Dataset, values: Values) -> Splitter:
    """With fewer rows than folds, each row is a fold."""
    n = len(data.train)
    if n < 2:
        raise Unsuitable(
            "Cross-validation needs at least two rows: one to learn from, one to test."
        )
    if values["scheme"] != "loo":
        kind = StratifiedKFold if values["scheme"] == "stratified" else KFold
        return kind(min(values["folds"], n), shuffle=values["shuffle"], random_state=values["deal"])
    if n > MOST_LEFT_OUT:
        raise Unsuitable(
            f"Leaving one out would fit {n:,} models, and this page fits {MOST_LEFT_OUT} at most. "
            "Use stratified folds."
        )
    return LeaveOneOut()


@dataclass(frozen=True, eq=False)
class Trial:
    """Only `data.train` is dealt. A step's rows are places among those."""

    data: Dataset
    entrant: Entrant
    splitter: Splitter
    scaling: str

    def steps(self, *, train_scores: bool = False) -> Iterator[Step]:
        data = self.data
        steps = cross_val_steps(
            self.entrant.model,
            rows_of(data, data.train),
            data.y[data.train],
            cv=self.splitter,
            prepare=lambda train, _, held: self._ready(train, held),
            return_train_score=train_scores,
            warn=False,
        )
        with fitting(self.entrant):
            yield from watched(steps, 2 * getattr(self.splitter, "n_splits", len(data.train)) + 2)

    def scores(self, *, train_scores: bool = False) -> Iterator[Score]:
        return (step for step in self.steps(train_scores=train_scores) if isinstance(step, Score))

    def refit(self) -> Model:
        """On all the training rows."""
        rows = rows_of(self.data, self.data.train)
        with fitting(self.entrant):
            train, _ = self._ready(rows, rows[:1])
            return fit_afresh(self.entrant.model, train, self.y, warn=False)

    def answers(self, rows: Rows, fit: Score | Model) -> Ints:
        """What a fold's model says of these rows, or one from `refit`."""
        model, among = (fit.model, fit.train) if isinstance(fit, Score) else (fit, slice(None))
        with fitting(self.entrant):
            return np.asarray(model.predict(self.as_seen(rows, among)), np.intp)

    def as_seen(self, rows: Rows, learned: Ints | slice) -> Rows:
        """Prepared for a model that learned from these places among the training rows."""
        return self._ready(rows_of(self.data, self.data.train[learned]), rows)[1]

    def tried_at(self, value: Any) -> Trial:
        return replace(self, entrant=self.entrant.with_first(value))

    @property
    def y(self) -> Ints:
        return self.data.y[self.data.train]

    def _ready(self, train: Rows, others: Rows) -> tuple[Rows, Rows]:
        if self.entrant.contender.text:
            return train, others
        ready = prepared(train, others, self.scaling)
        return ready.train, ready.others


def plane_for(data: Dataset, cells: int = 150) -> Plane | None:
    """Slices through many features make each cell of the grid dear, so they get fewer."""
    return Plane(data, cells=cells if data.table.shape[1] <= 2 else 70) if data.axes else None


def score_list(scores: Sequence[Score]) -> Floats:
    return np.array([step.score for step in scores])
