"""What the models made of trees share: reading X, y and weights, and answering afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Classifier, Estimator, Floats, Ints, NotFittedError, Step
from algorithms.inputs import (
    as_classes,
    as_column,
    as_table,
    require_number,
    require_one_of,
    require_whole,
)
from algorithms.trees.builder import grow_trees
from algorithms.trees.criteria import IMPURITIES, Classes, Criterion
from algorithms.trees.features import Features
from algorithms.trees.rules import Rules, Task
from algorithms.trees.steps import Done, growth
from algorithms.trees.tree import Tree

MOST_CLASS_CELLS = 5_000_000  # Rows × classes. The search keeps several arrays of this size.

ClassWeight = Mapping[Any, float] | str | None


def most_likely(chances: Floats) -> Ints:
    """The class with the highest chance, along the last axis. A tie goes to the first."""
    return chances.round(12).argmax(axis=-1)


def size_rules(max_depth: int | None, min_samples_split: int, min_samples_leaf: int) -> Rules:
    if max_depth is not None:
        require_whole("max_depth", max_depth)
    require_whole("min_samples_split", min_samples_split, least=2)
    require_whole("min_samples_leaf", min_samples_leaf)
    return Rules(max_depth, min_samples_split, min_samples_leaf)


def as_weights(sample_weight: ArrayLike | None, n: int) -> Floats:
    try:
        weights = np.ones(n) if sample_weight is None else np.array(sample_weight, float)
    except TypeError, ValueError:
        raise ValueError("sample_weight must hold numbers only.") from None
    if weights.shape != (n,) or not ((weights >= 0) & (weights <= 1e30)).all():
        raise ValueError(f"sample_weight must be {n} numbers from 0 to 1e30, one for each row.")
    return weights


def class_weights(class_weight: ClassWeight, classes: Classes) -> Floats:
    """A weight for each row. "balanced" makes every class weigh the same in all."""
    if isinstance(class_weight, Mapping):
        for label, weight in class_weight.items():
            require_one_of("Each key of class_weight", label, classes.labels)
            require_number("Each class weight", weight, 0, 1e30)
        return np.array([class_weight.get(label, 1) for label in classes.labels], float)[classes.y]
    require_one_of("class_weight, unless it is a dict,", class_weight, [None, "balanced"])
    counts = np.bincount(classes.y)
    return (counts.mean() / counts if class_weight else np.ones(len(counts)))[classes.y]


def as_generator(random_state: int | None) -> np.random.Generator:
    if random_state is not None:
        require_whole("random_state", random_state, least=0)
    return np.random.default_rng(random_state)


class _TreeModel(Estimator):
    def _learned(self, name: str) -> Any:
        if not hasattr(self, name):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return getattr(self, name)

    def _training_features(self, X: ArrayLike) -> Features:
        """Read X, and forget any earlier fit, which a run that is cut short must not leave."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self._data = Features.of(X)
        self._note_columns(X, len(self._data.names))
        return self._data

    def _new_values(self, X: ArrayLike) -> Floats:
        cells = as_table(X)
        self._check_columns(X, cells.shape[1])
        return self._data.encode(cells)


class _TreeClassifier(_TreeModel, Classifier, ABC):
    @abstractmethod
    def predict_proba(self, X: ArrayLike) -> Floats: ...

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = most_likely(self.predict_proba(X))
        return self.classes_[chosen]

    def _codes(self, y: ArrayLike, n: int) -> Ints:
        """Each label's place in `classes_`, or -1."""
        place = {label: code for code, label in enumerate(self.classes_.tolist())}
        return np.array([place.get(label, -1) for label in as_column(y, n).tolist()])

    def _classes(self, y: ArrayLike | None, n: int, criterion: str = "gini") -> Classes:
        require_one_of("criterion", criterion, IMPURITIES)
        self.classes_, codes = as_classes(y, n)
        if n * len(self.classes_) > MOST_CLASS_CELLS:
            raise ValueError(
                f"y has {len(self.classes_):,} classes, too many for {n:,} rows. "
                "If it is a quantity, use a regressor."
            )
        return Classes(codes, tuple(self.classes_.tolist()), IMPURITIES[criterion])


@dataclass(eq=False)
class _SingleTree(_TreeModel, ABC):
    """One tree, `tree_`: grown, then pruned."""

    def steps(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[Step]:
        grown = self._grow(X, y, sample_weight)
        yield from growth(grown)
        self.tree_ = yield from self._prune(grown)
        yield Done(self.tree_)

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        for _ in self.steps(X, y, sample_weight):
            pass
        return self

    def get_n_leaves(self) -> int:
        return len(self._learned("tree_").leaves())

    def get_depth(self) -> int:
        return len(self._learned("tree_").levels) - 1

    @property
    def feature_importances_(self) -> Floats:
        return self._learned("tree_").importances()

    def _answers(self, X: ArrayLike) -> Floats:
        return self._learned("tree_").answers(self._new_values(X))

    def _grow(self, X: ArrayLike, y: ArrayLike | None, sample_weight: ArrayLike | None) -> Tree:
        data = self._training_features(X)
        criterion, weights = self._target(y, data.n_rows)
        weights = weights * as_weights(sample_weight, data.n_rows)
        if not weights.any():
            raise ValueError("Every row has a weight of zero, so there is nothing to learn from.")
        return grow_trees(Task(data, criterion, self._rules(weights.sum())), weights[None])[0]

    @abstractmethod
    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, Floats]:
        """What is to be predicted, and the weight that this gives each row."""

    @abstractmethod
    def _rules(self, total_weight: float) -> Rules: ...

    @abstractmethod
    def _prune(self, tree: Tree) -> Generator[Step, None, Tree]: ...
