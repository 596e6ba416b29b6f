import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    three_classes = np.where(X[:, 0] > 1.2, 2, y)
    return OneVsRestClassifier(LogisticRegression(C=value / 25)).fit(X, three_classes).predict(grid)
