from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return GaussianMixture(3, max_iter=value, random_state=0).fit(X).predict(grid)
