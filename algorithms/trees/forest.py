"""Random forests: grow deep trees on resampled rows and random features, and average them.

counts      how often a tree's bootstrap sample drew each row
out of bag  the rows that it never drew, on which it can be tested for free
k           how many features a split (or a whole tree) is offered
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints, Regressor, Step
from algorithms.inputs import as_targets, require_number, require_one_of, require_whole
from algorithms.trees.builder import grow_trees
from algorithms.trees.criteria import Criterion, Variance
from algorithms.trees.impurity import shares
from algorithms.trees.many import batches, each_answer, leaves_reached
from algorithms.trees.model import (
    _TreeClassifier,
    _TreeModel,
    as_generator,
    most_likely,
    size_rules,
)
from algorithms.trees.rules import Task
from algorithms.trees.search import Search, varies
from algorithms.trees.tree import Tree

MOST_DRAWS = 10**9


@dataclass(frozen=True, eq=False)
class Plant(Step):
    """One more tree joined the forest. What each of its splits was offered is `tree.offered`.

    With `oob_score`, `oob_answers` averages, for each row, the trees so far that never saw it (NaN
    while there are none), and `oob_error` is their error rate or their mean squared error.
    """

    trees: tuple[Tree, ...]
    counts: Ints
    features: Ints  # Those that the tree could use.
    oob_answers: Floats | None
    oob_error: float | None

    @property
    def tree(self) -> Tree:
        return self.trees[-1]

    def importances(self) -> Floats:
        return importances(self.trees)


def bootstrap_counts(n: int, size: int, rng: Generator) -> Ints:
    """Draw `size` rows with replacement. Of n draws, about 1/e = 37% of the rows are missed."""
    return rng.multinomial(size, np.full(n, 1 / n))


def offer_to_each_split(k: int, rngs: list[Generator], search: Search, owner: Ints) -> Ints:
    """k features, drawn afresh for each node. If none of them varies there, draw until one does."""
    d = len(search.task.data.names)
    draws = [rngs[tree].random((count, d)) for tree, count in enumerate(np.bincount(owner))]
    shuffled = np.concatenate(draws).argsort(axis=1).T
    offered = shuffled[:k].copy()
    stuck = np.full(len(owner), k < d)
    for place in range(d):
        if not stuck.any():
            break
        stuck, was_stuck = stuck & ~varies(search, shuffled[place][None])[0], stuck
        if place >= k:
            offered[-1, was_stuck & ~stuck] = shuffled[place, was_stuck & ~stuck]
    return offered


def offer_to_each_tree(subsets: Ints, search: Search, owner: Ints) -> Ints:
    """The features that were drawn for the node's tree, once and for all."""
    return subsets.T[:, owner]


def average_answer(trees: tuple[Tree, ...], values: Floats) -> Floats:
    """The mean of the trees' answers. When their leaves are pure, that is a count of votes."""
    return sum(each_answer(trees, values), np.zeros(())) / len(trees)


def importances(trees: tuple[Tree, ...]) -> Floats:
    """Each feature's share of the impurity that a tree removes, averaged over the trees."""
    return shares(np.mean([tree.importances() for tree in trees], axis=0))


def mean_correlation(errors: Floats) -> float:
    """The correlation of two rows, averaged over all pairs of rows that vary; NaN without one."""
    varied = errors[np.ptp(errors, axis=1) > 0]
    m = len(varied)
    if m < 2:
        return np.nan
    z = (varied - varied.mean(axis=1, keepdims=True)) / varied.std(axis=1, keepdims=True)
    return float((np.mean(z.sum(axis=0) ** 2) - m) / (m * (m - 1)))


def how_many(name: str, value: float | None, total: int, most: int) -> int:
    """A whole number stands for itself, a float for a share of the total, and None for all."""
    if value is None:
        return total
    whole = isinstance(value, Integral)
    require_number(name, value, *((1, most) if whole else (1e-9, 1)))
    return max(1, int(value if whole else value * total))


@dataclass(eq=False)
class _Forest(_TreeModel, ABC):
    """`features_per` is "split" or "tree": how often `max_features` features are drawn."""

    n_estimators: int = 100
    _: KW_ONLY
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | float | str | None = 1.0
    features_per: str = "split"
    bootstrap: bool = True
    max_samples: int | float | None = None
    oob_score: bool = False
    random_state: int | None = None

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step]:
        data = self._training_features(X)
        criterion, target = self._target(y, data.n_rows)
        rules = size_rules(self.max_depth, self.min_samples_split, self.min_samples_leaf)
        trees: tuple[Tree, ...] = ()
        total, voters = np.zeros(()), np.zeros(data.n_rows)
        answers, error = None, None
        for tree, counts, features, leaves in self._grow(Task(data, criterion, rules)):
            trees += (tree,)
            if leaves is not None:
                total, voters = total + tree.value[leaves].T * (counts == 0), voters + (counts == 0)
                answers, judged = (total / np.where(voters, voters, np.nan)).T, voters > 0
                errors = self._errors(answers[judged], target[judged])
                error = float(np.mean(errors**2)) if judged.any() else np.nan
            if len(trees) == self.n_estimators:
                self.trees_ = trees
                if answers is not None and error is not None:
                    self._keep_out_of_bag(answers, error, target[judged])
            yield Plant(trees, counts, features, answers, error)

    @property
    def feature_importances_(self) -> Floats:
        return importances(self._learned("trees_"))

    def tree_answers(self, X: ArrayLike) -> Floats:
        """Each tree's answer for each row: trees × rows, and × classes for a classifier."""
        return np.array(list(each_answer(self._learned("trees_"), self._new_values(X))))

    def staged_errors(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """The error rate or mean squared error of the first tree, the first two, and so on."""
        answers = each_answer(self._learned("trees_"), values := self._new_values(X))
        target, total, errors = self._new_target(y, values.shape[1]), np.zeros(()), []
        for count, answer in enumerate(answers, 1):
            total = total + answer
            errors.append(np.mean(self._errors(total / count, target) ** 2))
        return np.array(errors)

    def tree_correlation(self, X: ArrayLike, y: ArrayLike) -> float:
        """How alike the trees' errors are on these rows. The lower, the more averaging helps."""
        answers = each_answer(self._learned("trees_"), values := self._new_values(X))
        target = self._new_target(y, values.shape[1])
        return mean_correlation(np.array([self._errors(answer, target) for answer in answers]))

    def _average(self, X: ArrayLike) -> Floats:
        return average_answer(self._learned("trees_"), self._new_values(X))

    def _grow(self, task: Task) -> Iterator[tuple[Tree, Ints, Ints, Ints | None]]:
        """Each tree, with its counts, its features, and the leaves of its out-of-bag rows."""
        d, n = task.data.values.shape
        k, size = self._check_settings(d, n)
        seeds = as_generator(self.random_state)
        for batch in batches(self.n_estimators, n):
            rngs = seeds.spawn(len(range(self.n_estimators)[batch]))
            counts = np.ones((len(rngs), n), np.intp)
            if self.bootstrap:
                counts = np.array([bootstrap_counts(n, size, rng) for rng in rngs])
            if self.features_per == "tree":
                features = np.array([rng.permutation(d)[:k] for rng in rngs])
                offer = partial(offer_to_each_tree, features)
            else:
                features = np.tile(np.arange(d), (len(rngs), 1))
                offer = partial(offer_to_each_split, k, rngs)
            trees = grow_trees(task, counts.astype(float), offer)
            leaves = [None] * len(trees)
            if self.oob_score:
                leaves = list(leaves_reached(trees, task.data.values, counts == 0))
            yield from zip(trees, counts, np.sort(features), leaves, strict=True)

    def _check_settings(self, d: int, n: int) -> tuple[int, int]:
        """k, and the size of a bootstrap sample."""
        require_whole("n_estimators", self.n_estimators)
        require_one_of("features_per", self.features_per, ["split", "tree"])
        require_one_of("bootstrap", self.bootstrap, [True, False])
        require_one_of("oob_score", self.oob_score, [True, False])
        if not self.bootstrap and (self.oob_score or self.max_samples is not None):
            raise ValueError("oob_score and max_samples have no meaning without bootstrap.")
        k = self.max_features
        if isinstance(k, str):
            named = {"sqrt": np.sqrt(d), "log2": np.log2(d)}
            require_one_of("max_features, unless it is a number,", k, named)
            k = max(1, int(named[k]))
        size = how_many("max_samples", self.max_samples, n, MOST_DRAWS)
        return how_many("max_features", k, d, d), size

    @abstractmethod
    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, np.ndarray]: ...

    @abstractmethod
    def _new_target(self, y: ArrayLike, n: int) -> np.ndarray: ...

    @abstractmethod
    def _errors(self, answers: Floats, target: np.ndarray) -> Floats:
        """How wrong each answer is: the difference, or 1 for a wrong class."""

    @abstractmethod
    def _keep_out_of_bag(self, answers: Floats, error: float, target: np.ndarray) -> None: ...


@dataclass(eq=False, kw_only=True)
class RandomForestClassifier(_Forest, _TreeClassifier):
    criterion: str = "gini"
    max_features: int | float | str | None = "sqrt"

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._average(X)

    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, np.ndarray]:
        classes = self._classes(y, n, self.criterion)
        return classes, classes.y

    def _new_target(self, y: ArrayLike, n: int) -> np.ndarray:
        return self._codes(y, n)

    def _errors(self, answers: Floats, target: np.ndarray) -> Floats:
        return (most_likely(answers) != target).astype(float)

    def _keep_out_of_bag(self, answers: Floats, error: float, target: np.ndarray) -> None:
        self.oob_decision_function_, self.oob_score_ = answers, 1 - error


@dataclass(eq=False)
class RandomForestRegressor(_Forest, Regressor):
    def predict(self, X: ArrayLike) -> Floats:
        return self._average(X)

    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, np.ndarray]:
        target = as_targets(y, n)
        return Variance(target), target

    def _new_target(self, y: ArrayLike, n: int) -> np.ndarray:
        return as_targets(y, n)

    def _errors(self, answers: Floats, target: np.ndarray) -> Floats:
        return answers - target

    def _keep_out_of_bag(self, answers: Floats, error: float, target: np.ndarray) -> None:
        spread = target.var() if len(target) else 0
        self.oob_prediction_, self.oob_score_ = answers, 1 - error / spread if spread else np.nan
