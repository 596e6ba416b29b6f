from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return DecisionTreeClassifier(max_depth=3, min_samples_leaf=value).fit(X, y).predict(grid)
