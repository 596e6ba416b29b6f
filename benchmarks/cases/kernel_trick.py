import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    X, grid = (np.column_stack([rows, np.sum(rows**2, axis=1)]) for rows in (X, grid))
    return SVC(C=value / 25, kernel="linear").fit(X, y).decision_function(grid)
