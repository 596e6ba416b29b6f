from numpy.typing import NDArray
from sklearn.cluster import KMeans


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return KMeans(3, max_iter=value, random_state=0).fit(X).predict(grid)
