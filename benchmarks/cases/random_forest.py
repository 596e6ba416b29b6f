from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return RandomForestClassifier(value, random_state=0).fit(X, y).predict(grid)
