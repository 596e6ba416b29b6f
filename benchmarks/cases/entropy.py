from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1, min_samples_leaf=value)
    return stump.fit(X, y).predict(grid)
