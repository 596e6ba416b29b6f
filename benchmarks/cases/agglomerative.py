"""A hierarchy cannot predict, so each grid cell takes the cluster of its nearest point."""

from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import pairwise_distances_argmin


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return AgglomerativeClustering(min(value, len(X)), linkage="average").fit_predict(X)[
        pairwise_distances_argmin(grid, X)
    ]
