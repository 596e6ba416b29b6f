"""One-vs-rest: K models, each telling one class from all the others. The highest score wins.

scores  a row for each example, a column for each class's model
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from algorithms.binary_models import BinaryModels


def count_claims(scores: Floats) -> Ints:
    """How many models say "mine": 0 in an unclaimed region, 2 or more in a contested one."""
    return np.sum(scores > 0, axis=1)


def normalised(chances: Floats) -> Floats:
    """Separate models' probabilities need not add up to 1, so each is divided by their sum."""
    chances = np.maximum(chances, np.finfo(float).tiny)
    return chances / chances.sum(axis=1, keepdims=True)


@dataclass(eq=False)
class OneVsRestClassifier(BinaryModels):
    @property
    def predict_proba(self) -> Callable[[ArrayLike], Floats]:
        """A method only if the two-class model has it too."""
        if not hasattr(self.estimator, "predict_proba"):
            raise AttributeError(f"{type(self.estimator).__name__} gives no probabilities.")
        return self._probabilities

    def _probabilities(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        models: list[Any] = self.estimators_
        if len(models) == 1:
            return models[0].predict_proba(rows)
        return normalised(np.column_stack([model.predict_proba(rows)[:, 1] for model in models]))

    def _contests(self, k: int) -> list[tuple[int, tuple[int, ...]]]:
        return [(one, tuple(other for other in range(k) if other != one)) for one in range(k)]

    def _class_scores(self, scores: Floats) -> Floats:
        return scores
