"""How good a classifier's answers are, and what changes when its threshold moves.

confusion  counts of rows: a row for each true class, a column for each predicted one.
           With two classes the second is "positive", and it reads [[TN, FP], [FN, TP]].
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.base import Bools, Floats, Ints
from algorithms.inputs import as_classes, as_column, as_targets


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, *, labels: ArrayLike | None = None
) -> Ints:
    """Classes come in sorted order, or as in `labels`. Rows of any other class are left out."""
    n = np.size(y_true)
    both = np.concatenate([as_column(y, n).astype(object) for y in (y_true, y_pred)])
    classes: NDArray[Any] = as_classes(both, 2 * n)[0]
    if labels is not None:
        classes = as_column(labels, np.size(labels))
    place = {label: code for code, label in enumerate(classes)}
    true, predicted = np.array([place.get(label, -1) for label in both], np.intp).reshape(2, n)
    k, known = len(classes), (true >= 0) & (predicted >= 0)
    return np.bincount((true * k + predicted)[known], minlength=k * k).reshape(k, k)


def at_threshold(scores: Floats, threshold: float) -> Bools:
    """Call a row positive when its score reaches the threshold."""
    return scores >= threshold


def accuracy(confusion: Ints) -> float:
    """The share of all rows that are right."""
    return share(confusion.diagonal().sum(), confusion.sum())


def precision(confusion: Ints, positive: int = 1) -> float:
    """TP / (TP + FP): of the rows called positive, the share that are."""
    return share(confusion[positive, positive], confusion[:, positive].sum())


def recall(confusion: Ints, positive: int = 1) -> float:
    """TP / (TP + FN): of the positive rows, the share that are found."""
    return share(confusion[positive, positive], confusion[positive].sum())


def false_positive_rate(confusion: Ints, positive: int = 1) -> float:
    """FP / (FP + TN): of the other rows, the share that are called positive."""
    others = np.delete(confusion, positive, axis=0)
    return share(others[:, positive].sum(), others.sum())


def share(part: float | np.integer, whole: float | np.integer) -> float:
    """A share of nothing is undefined, so it is NaN."""
    return float(part / whole) if whole else np.nan


def roc_curve(
    y_true: ArrayLike, y_score: ArrayLike, *, pos_label: object = 1
) -> tuple[Floats, Floats, Floats]:
    """False positive rates, recalls and thresholds, as the threshold falls through every score."""
    positive = as_column(y_true, np.size(y_true)) == pos_label
    if positive.all() or not positive.any():
        raise ValueError(f"A ROC curve needs rows of class {pos_label!r} and rows of another.")
    negated, place = np.unique(-as_targets(y_score, len(positive)), return_inverse=True)
    found = np.append(0, np.bincount(place, positive).cumsum())
    false_alarms = np.append(0, np.bincount(place, ~positive).cumsum())
    return false_alarms / false_alarms[-1], found / found[-1], np.append(np.inf, -negated)


def auc(false_positive_rates: Floats, recalls: Floats) -> float:
    """The area under the ROC curve: the chance that a positive row outscores a negative one."""
    return float(np.trapezoid(recalls, false_positive_rates))
