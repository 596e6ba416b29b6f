from numpy.typing import NDArray
from xgboost import XGBClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    return (
        XGBClassifier(n_estimators=value, max_depth=3, tree_method="exact").fit(X, y).predict(grid)
    )
