"""Each estimator beside scikit-learn's or XGBoost's, by CPU time on one thread, as Markdown."""

import argparse
import tracemalloc
import warnings
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import xgboost
from sklearn import cluster, ensemble, linear_model, mixture, multiclass, neighbors, svm, tree
from threadpoolctl import threadpool_limits

import algorithms
from algorithms.base import Floats, Regressor
from benchmarks.library.regions import HUNDRED_TREES, RACES, Side, last_frame, plane_of
from benchmarks.library.timing import cpu_ms, side_by_side
from benchmarks.markdown import head, row

SMALL, QUADRATIC, LARGE = (300, 2), (2_000, 10), (20_000, 10)
TREES = 20
REGIONS_TARGET = 2


class Pair(NamedTuple):
    ours: Any
    theirs: Any
    large: tuple[int, int] = LARGE
    classes: int = 2


def both(library: Any, name: str, only_theirs: dict[str, Any] | None = None, **same: Any) -> Pair:
    theirs = getattr(library, name)(**same, **only_theirs or {})
    return Pair(getattr(algorithms, name)(**same), theirs)


def pairs(X: Floats) -> Iterator[Pair]:
    """Settings that depend on the data are taken from X, so that both sides start alike."""
    exact, entropy = {"tree_method": "exact", "n_jobs": 1}, {"criterion": "entropy"}
    for kind in ("Classifier", "Regressor"):
        yield both(neighbors, f"KNeighbors{kind}")
        yield both(tree, f"DecisionTree{kind}")
        yield both(ensemble, f"RandomForest{kind}", n_estimators=TREES, random_state=0)
        yield both(ensemble, f"GradientBoosting{kind}", n_estimators=TREES)
        yield both(xgboost, f"XGB{kind}", exact, n_estimators=TREES)
    yield Pair(algorithms.ID3Classifier(), tree.DecisionTreeClassifier(**entropy))
    yield Pair(algorithms.C45Classifier(), tree.DecisionTreeClassifier(**entropy))
    yield (logistic := both(linear_model, "LogisticRegression"))
    yield both(svm, "SVC", tol=1e-3)._replace(large=QUADRATIC)
    for name in ("OneVsRestClassifier", "OneVsOneClassifier"):
        ours, theirs = getattr(algorithms, name), getattr(multiclass, name)
        yield Pair(ours(logistic.ours), theirs(logistic.theirs), classes=4)
    yield both(cluster, "KMeans", {"tol": 0}, n_clusters=4, init=X[:4])
    start = {"weights_init": [0.25] * 4, "precisions_init": [np.eye(X.shape[1])] * 4}
    unused = {"init_params": "random_from_data"}
    yield both(mixture, "GaussianMixture", unused, n_components=4, means_init=X[:4], **start)
    yield both(cluster, "DBSCAN", eps=X.shape[1] / 5)._replace(large=QUADRATIC)
    yield both(cluster, "AgglomerativeClustering")._replace(large=QUADRATIC)


def features(shape: tuple[int, int], seed: int = 0) -> Floats:
    return np.random.default_rng(seed).normal(size=shape)


def peak_mb(model: Any, X: Floats, y: Floats) -> float:
    tracemalloc.start()
    model.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def fit_and_predict(pair: Pair, shape: tuple[int, int]) -> list[str]:
    """It predicts as many new rows as it was fitted on."""
    X, new, noise = features(shape), features(shape, 1), features(shape, 2)[:, 0]
    y: np.ndarray = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, -2] + 0.5 * noise
    if not isinstance(pair.ours, Regressor):
        y = np.digitize(y, np.quantile(y, np.linspace(0, 1, pair.classes + 1)[1:-1]))
    models, predicting = (pair.ours, pair.theirs), ["–"] * 3
    fitting = side_by_side(*(cpu_ms(partial(model.fit, X, y)) for model in models))
    if hasattr(pair.ours, "predict"):
        predicting = side_by_side(*(cpu_ms(partial(model.predict, new)) for model in models))
    return [*fitting, *predicting, f"{peak_mb(pair.ours, X, y):.1f}"]


def print_estimators(word: str) -> None:
    columns = ["Fit, ms", "Theirs", "Faster", "Predict, ms", "Theirs", "Faster", "Fit, MB"]
    for title, shape in [("Small", SMALL), ("Large", LARGE)]:
        head(f"{title} tables", "Estimator", "Table", *columns)
        for pair in pairs(features(shape)):
            name, size = type(pair.ours).__name__, pair.large if shape == LARGE else shape
            if word in name.lower():
                row(name, "{:,} × {}".format(*size), *fit_and_predict(pair, size))


def print_races(title: str, races: dict[str, tuple[Side, Side]], word: str) -> list[float]:
    head(title, "View", "Ours, ms", "Theirs", "Faster")
    ratios = []
    for link, race in races.items():
        if word in link.replace("-", ""):
            plane = plane_of(link)
            ours, theirs = (cpu_ms(partial(last_frame, side, plane)) for side in race)
            row(f"`{link}`", *side_by_side(ours, theirs))
            ratios.append(theirs / ours)
    return ratios


def print_regions(word: str) -> None:
    if ratios := print_races("Fit and all frames' regions", RACES, word):
        mean = geometric_mean(ratios)
        verdict = "met" if mean >= REGIONS_TARGET else "missed"
        print(f"\nGeometric mean: {mean:.2f}x faster. The target, {REGIONS_TARGET}x, is {verdict}.")
    print_races("The same, for 100 trees on 300 points", HUNDRED_TREES, word)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only rows whose names contain it")
    word = parser.parse_args().word.lower()
    # Models that are stopped early on purpose, to make a frame, would each say so.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        print_estimators(word)
        print_regions(word)


if __name__ == "__main__":
    main()
