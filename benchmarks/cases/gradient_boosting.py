from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    kind = GradientBoostingRegressor if y.dtype == float else GradientBoostingClassifier
    model = kind(n_estimators=value, learning_rate=0.3, max_depth=2)
    return model.fit(X, y).predict(grid)
