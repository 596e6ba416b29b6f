"""It has the lesson's limit on iterations: without one, a real table can take minutes."""

from numpy.typing import NDArray
from sklearn.svm import SVC


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    model = SVC(C=value / 25, kernel="poly", gamma=1, coef0=1, max_iter=5000)
    return model.fit(X, y).decision_function(grid)
