from numpy.typing import NDArray
from sklearn.svm import SVC


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return SVC(C=value / 25, gamma=1).fit(X, y).decision_function(grid)
