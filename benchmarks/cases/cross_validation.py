from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    """Five folds, each scaled, fitted and scored, and the regions of the first fold's model."""
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    folds = StratifiedKFold(5, shuffle=True, random_state=value)
    return cross_validate(model, X, y, cv=folds, return_estimator=True)["estimator"][0].predict(
        grid
    )
