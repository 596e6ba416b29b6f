import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


def usual(X: NDArray, y: NDArray, grid: NDArray, value: int) -> NDArray:
    """Three models on the same five folds, then on all rows, and where their regions differ."""
    models = [
        make_pipeline(StandardScaler(), KNeighborsClassifier(5)),
        DecisionTreeClassifier(max_depth=4),
        make_pipeline(StandardScaler(), LogisticRegression()),
    ]
    for model in models:
        cross_val_predict(model, X, y, cv=StratifiedKFold(5, shuffle=True, random_state=value))
    return np.ptp([model.fit(X, y).predict(grid) for model in models], axis=0)
