"""ID3: split on the feature with the most information gain, with a branch for each category."""

from dataclasses import dataclass, replace

from algorithms.trees.cart import DecisionTreeClassifier
from algorithms.trees.rules import Rules


@dataclass(eq=False, kw_only=True)
class ID3Classifier(DecisionTreeClassifier):
    """Numbers are cut at midpoints, and the limits on growth are CART's."""

    criterion: str = "entropy"

    def _rules(self, total_weight: float) -> Rules:
        return replace(super()._rules(total_weight), multiway=True)
