"""What one-vs-rest and one-vs-one share: many classes, told apart by copies of a two-class model.

codes  each row's class, as its place in `classes_`
score  a two-class model's answer: above zero for its positive side, below for its negative side
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Floats, Ints, Step
from algorithms.inputs import as_classes
from algorithms.stopping import TROUBLE, Solver

MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Binary(Step):
    """`model` learned from `rows` to tell the class `positive` (1) from those in `negative` (0)."""

    positive: int
    negative: tuple[int, ...]
    rows: Ints
    model: Classifier


@dataclass(frozen=True, eq=False)
class Combine(Step):
    estimators: tuple[Classifier, ...]


def several_classes(y: ArrayLike | None, n: int) -> tuple[NDArray[Any], Ints]:
    """The classes and codes, for a model that draws boundaries and so needs two classes or more."""
    classes, codes = as_classes(y, n)
    if len(classes) < 2:
        raise ValueError("y has only one class, and a boundary needs at least two.")
    if len(classes) > MOST_CLASSES:
        raise ValueError(f"y has {len(classes):,} classes, and the limit is {MOST_CLASSES}.")
    return classes, codes


def binary_score(model: Any, X: Floats) -> Floats:
    """The model's decision value, or failing that how far its probability is above a half."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict_proba(X)[:, 1] - 0.5


@dataclass(eq=False)
class BinaryModels(Solver, Classifier, ABC):
    """`stop_` is "converged" unless one of the two-class models stopped in trouble."""

    estimator: Classifier

    @abstractmethod
    def _contests(self, k: int) -> list[tuple[int, tuple[int, ...]]]:
        """For each model, its positive class and its negative classes."""

    @abstractmethod
    def _class_scores(self, scores: Floats) -> Floats:
        """A column for each of three or more classes, from a column for each model."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        if not isinstance(self.estimator, Classifier):
            raise ValueError("estimator must be a classifier, such as LogisticRegression().")
        X = self._training_rows(X)
        self.classes_, codes = several_classes(y, len(X))
        k, models, stop = len(self.classes_), [], "converged"
        for positive, negative in self._contests(k) if k > 2 else [(1, (0,))]:
            rows = np.flatnonzero(np.isin(codes, (positive, *negative)))
            model, sides = replace(self.estimator), (codes[rows] == positive) * 1
            if not isinstance(model, Solver):
                model.fit(X[rows], sides)
            elif model.solve(X[rows], sides).stop_ in (*TROUBLE, "not_separable"):
                stop = model.stop_
            if stop == "not_separable":
                raise ValueError(
                    f"No hard margin separates class {self.classes_[positive]} from its rivals: "
                    "give C a finite value."
                )
            models.append(model)
            yield Binary(positive, negative, rows, model)
        self.estimators_, self.stop_ = models, stop
        yield Combine(tuple(models))

    def binary_scores(self, X: ArrayLike) -> Floats:
        """A column for each of `estimators_`."""
        rows = self._new_rows(X)
        return np.column_stack([binary_score(model, rows) for model in self.estimators_])

    def decision_function(self, X: ArrayLike) -> Floats:
        scores = self.binary_scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else self._class_scores(scores)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0) * 1 if scores.ndim == 1 else scores.argmax(axis=1)]
