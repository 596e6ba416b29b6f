from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return LogisticRegression(alpha=10 / value).fit(X, y).predict_proba(grid)[:, 1]
