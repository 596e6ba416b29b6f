"""C4.5: gain ratio with safeguards (c45_rules), shared rows, and pruning (error_pruning)."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from algorithms.base import Floats, Step
from algorithms.inputs import require_number, require_one_of, require_whole
from algorithms.trees.c45_rules import C45Rules
from algorithms.trees.criteria import Criterion
from algorithms.trees.error_pruning import collapse, prune_by_errors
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
class C45Classifier(_SingleTree, _TreeClassifier):
    """The defaults are J48's: `confidence` is its -C, `min_cases` -M, and `prune=False` -U.

    `plain=True` is the introductory version: ID3 with gain ratio for gain, and no pruning.
    """

    confidence: float = 0.25
    min_cases: int = 2
    prune: bool = True
    plain: bool = False
    max_depth: int | None = None
    class_weight: ClassWeight = None

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._answers(X)

    def _target(self, y: ArrayLike | None, n: int) -> tuple[Criterion, Floats]:
        classes = self._classes(y, n, "entropy")
        return classes, class_weights(self.class_weight, classes)

    def _rules(self, total_weight: float) -> Rules:
        require_number("confidence", self.confidence, 1e-6, 0.5)
        require_whole("min_cases", self.min_cases)
        require_one_of("prune", self.prune, [True, False])
        require_one_of("plain", self.plain, [True, False])
        plain = replace(size_rules(self.max_depth, 2, 1), multiway=True, uses_ratio=True)
        return plain if self.plain else C45Rules(self.max_depth, min_weight=self.min_cases)

    def _prune(self, tree: Tree) -> Generator[Step, None, Tree]:
        if not self.plain:
            tree = yield from collapse(tree)
            if self.prune:
                tree = yield from prune_by_errors(tree, self.confidence)
        return tree
