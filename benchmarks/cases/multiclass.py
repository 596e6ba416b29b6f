from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return OneVsRestClassifier(LogisticRegression(alpha=25 / value)).fit(X, y).predict(grid)
