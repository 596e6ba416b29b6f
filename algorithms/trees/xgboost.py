"""XGBoost: boosting with the trees of `xgboost_rules`, which follow the library's exact method."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from algorithms.inputs import as_matrix, require_number, require_whole
from algorithms.trees.boosting import _BoostedClassifier, _BoostedRegressor, _Boosting
from algorithms.trees.builder import grow_tree
from algorithms.trees.features import Features
from algorithms.trees.impurity import quotient, shares
from algorithms.trees.many import leaves_reached
from algorithms.trees.rules import Task
from algorithms.trees.tree import Tree
from algorithms.trees.xgboost_rules import SecondOrder, XGBRules, prune_by_gamma, softmax_hessians


@dataclass(eq=False, kw_only=True)
class _XGB(_Boosting):
    """`random_state` is accepted, as in the library, but nothing here is drawn at random."""

    learning_rate: float = 0.3
    max_depth: int = 6
    min_child_weight: float = 1.0
    gamma: float = 0.0
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    random_state: int | None = None

    @property
    def feature_importances_(self) -> Floats:
        """The mean gain of the splits on each feature, scaled to add up to 1."""
        trees = self._all_trees()
        gains = np.sum([t.total_by_feature(t.gain) for t in trees], axis=0)
        uses = np.sum([t.total_by_feature(np.ones(len(t.gain))) for t in trees], axis=0)
        return shares(quotient(gains, uses))

    def _training_features(self, X: ArrayLike) -> Features:
        """Numbers only, as in the library; true and false count as 1 and 0."""
        self._data = replace(
            named := super()._training_features(X),
            categories=((),) * len(named.names),
            values=np.ascontiguousarray(as_matrix(X, gaps=True).T),
        )
        return self._data

    def _grow(
        self, data: Features, residuals: Floats, hessians: Floats, weights: Floats
    ) -> tuple[Tree, Ints]:
        penalties = self.reg_lambda, self.reg_alpha, self.min_child_weight
        criterion = SecondOrder(0.0 - residuals, hessians, *penalties)
        rules = XGBRules(self.max_depth, min_weight=self.min_child_weight)
        grown, leaves = grow_tree(Task(data, criterion, rules), weights)
        tree = prune_by_gamma(grown, self.gamma)
        if tree is not grown:
            leaves = leaves_reached([tree], data.values, weights[None] > 0)[0]
        return tree, leaves

    def _hessians(self, predictions: Floats, residuals: Floats) -> Floats:
        """The library keeps them above zero."""
        if predictions.shape[1] > 1:
            return np.maximum(softmax_hessians(residuals), 1e-16)
        return np.maximum(super()._hessians(predictions, residuals), 1e-16)

    def _check_settings(self, data: Features) -> None:
        super()._check_settings(data)
        require_whole("max_depth", self.max_depth)
        for name in ("min_child_weight", "gamma", "reg_lambda", "reg_alpha"):
            require_number(name, getattr(self, name), 0, 1e30)


@dataclass(eq=False, kw_only=True)
class XGBRegressor(_XGB, _BoostedRegressor):
    pass


@dataclass(eq=False, kw_only=True)
class XGBClassifier(_XGB, _BoostedClassifier):
    pass
