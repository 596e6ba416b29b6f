from numpy.typing import NDArray
from sklearn.neighbors import KNeighborsClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return KNeighborsClassifier(min(value, len(X))).fit(X, y).predict(grid)
