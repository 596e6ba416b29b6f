"""One-vs-one: a model for each of the K (K - 1) / 2 pairs of classes. Most votes wins.

scores  a row for each example, a column for each pair; positive favours the pair's later class
votes   a row for each example, a column for each class
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from algorithms.base import Bools, Floats
from algorithms.binary_models import BinaryModels


def class_pairs(k: int) -> list[tuple[int, int]]:
    """(0, 1), (0, 2), ... (1, 2), ..."""
    return list(combinations(range(k), 2))


def count_votes(scores: Floats, k: int) -> Floats:
    """Each model votes for one of its two classes. A score of exactly 0 goes to the earlier."""
    earlier, later = np.eye(k)[np.transpose(class_pairs(k))]
    return (scores <= 0) @ earlier + (scores > 0) @ later


def sum_confidence(scores: Floats, k: int) -> Floats:
    """For each class, the scores in its favour less the scores against it."""
    earlier, later = np.eye(k)[np.transpose(class_pairs(k))]
    return scores @ (later - earlier)


def votes_with_confidence(scores: Floats, k: int) -> Floats:
    """Confidence is squeezed to within ±⅓, so it can break a tie but never outweigh a vote."""
    confidence = sum_confidence(scores, k)
    return count_votes(scores, k) + confidence / (3 * (np.abs(confidence) + 1))


def is_tied(votes: Floats) -> Bools:
    """Whether two classes or more share the most votes."""
    return np.sum(votes == votes.max(axis=1, keepdims=True), axis=1) > 1


@dataclass(eq=False)
class OneVsOneClassifier(BinaryModels):
    def _contests(self, k: int) -> list[tuple[int, tuple[int, ...]]]:
        return [(later, (earlier,)) for earlier, later in class_pairs(k)]

    def _class_scores(self, scores: Floats) -> Floats:
        return votes_with_confidence(scores, len(self.classes_))
