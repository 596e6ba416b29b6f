"""CART: two branches a split, chosen by Gini, entropy or variance; pruned by cost-complexity."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Regressor, Step
from algorithms.inputs import as_targets, require_number
from algorithms.trees.cost_pruning import PruningPath, pruning_path, weakest_links
from algorithms.trees.criteria import Criterion, Variance
from algorithms.trees.model import (
    ClassWeight,
    _SingleTree,
    _TreeClassifier,
    class_weights,
    size_rules,
)
from algorithms.trees.rules import Rules
from algorithms.trees.tree import Tree


@dataclass(eq=False, kw_only=True)
class _GreedyTree(_SingleTree):
    """`random_state` is accepted, as in scikit-learn, but has no effect: ties follow rules."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0
    random_state: int | None = None

    def cost_complexity_pruning_path(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> PruningPath:
        return pruning_path(replace(self)._grow(X, y, sample_weight))

    def _rules(self, total_weight: float) -> Rules:
        require_number("min_impurity_decrease", self.min_impurity_decrease, 0)
        require_number("ccp_alpha", self.ccp_alpha, 0)
        rules = size_rules(self.max_depth, self.min_samples_split, self.min_samples_leaf)
        return replace(rules, min_saving=self.min_impurity_decrease * total_weight)

    def _prune(self, tree: Tree) -> Generator[Step, None, Tree]:
        for link in weakest_links(tree) if self.ccp_alpha else ():
            if link.alpha > self.ccp_alpha * (1 + 1e-10):
                break
            tree = link.tree
            yield link
        return tree


@dataclass(eq=False, kw_only=True)
class DecisionTreeClassifier(_GreedyTree, _TreeClassifier):
    criterion: str = "gini"
    class_weight: ClassWeight = None

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._answers(X)

    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, Floats]:
        classes = self._classes(y, n, self.criterion)
        return classes, class_weights(self.class_weight, classes)


@dataclass(eq=False, kw_only=True)
class DecisionTreeRegressor(_GreedyTree, Regressor):
    def predict(self, X: ArrayLike) -> Floats:
        return self._answers(X)

    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, Floats]:
        return Variance(as_targets(y, n)), np.ones(n)
