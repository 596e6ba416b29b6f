"""What every estimator shares: `fit` runs `steps` to its end, so what is shown is what is computed.

X   the features: a row for each example, a column for each feature
y   what is to be predicted: a label or a number for each row
n   the number of rows
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.inputs import as_column, as_matrix, as_targets

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Step:
    """One moment in a run. Nothing in it changes afterwards, so it can be kept and replayed."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                read_only = value.view()
                read_only.flags.writeable = False
                object.__setattr__(self, name, read_only)


class NotFittedError(ValueError, AttributeError):
    """A model was asked for an answer before it had seen any data."""


@dataclass(eq=False)
class Estimator:
    """Settings are dataclass fields. What is learned has a name that ends in an underscore."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        """Yield each step of learning. The model is fitted by the time the last one is yielded."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        for _ in self.steps(X, y):
            pass
        return self

    def get_params(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _training_rows(self, X: ArrayLike, *, gaps: bool = False) -> Floats:
        """X as numbers, with a note of its columns so that later rows can be checked."""
        rows = as_matrix(X, gaps=gaps)
        self._note_columns(X, rows.shape[1])
        return rows

    def _new_rows(self, X: ArrayLike, *, gaps: bool = False) -> Floats:
        """X as numbers, once it is known to have the columns that the model learned from."""
        rows = as_matrix(X, gaps=gaps)
        self._check_columns(X, rows.shape[1])
        return rows

    def _note_columns(self, X: ArrayLike, count: int) -> None:
        self.n_features_in_ = count
        self._column_names = list(getattr(X, "columns", []))

    def _check_columns(self, X: ArrayLike, count: int) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        if count != self.n_features_in_:
            raise ValueError(
                f"X has {count} columns; the model was fitted on {self.n_features_in_}."
            )
        names = list(getattr(X, "columns", []))
        if names and self._column_names and names != self._column_names:
            raise ValueError(
                f"X has columns {names}; the model was fitted on {self._column_names}."
            )


class Classifier(Estimator):
    """Predicts one of `classes_`, the labels that it was fitted on, in sorted order."""

    classes_: NDArray[Any]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Accuracy: the share of rows that get their own label."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_column(y, len(predicted))))


class Regressor(Estimator):
    """Predicts a number."""

    def predict(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R²: 1 is perfect, and 0 is no better than always answering the mean."""
        predicted = self.predict(X)
        actual = as_targets(y, len(predicted))
        missed, spread = np.sum((actual - predicted) ** 2), np.sum((actual - actual.mean()) ** 2)
        return float(1 - missed / spread) if spread else float(missed == 0)


class Clusterer(Estimator):
    """Groups rows without labels. `labels_` numbers each row's group from 0."""

    labels_: Ints

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        return self.fit(X).labels_
