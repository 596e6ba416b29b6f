"""Fitting a lesson's model and working out every frame: the lesson's way, and the library's best.

Each function yields one picture a frame. It is a 200 × 200 grid, except where the lesson shows none:
k-means draws its cells exactly, and the other clusterers colour only their points.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

import numpy as np
import xgboost
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn import cluster, ensemble, linear_model, mixture, multiclass, neighbors, svm, tree

import algorithms
from algorithms.agglomerative import cut_tree
from algorithms.dbscan_sweeps import for_each_eps, join_first_cluster
from algorithms.gmm import Expect
from algorithms.kernels import add_squared_radius
from algorithms.kmeans import Assign
from algorithms.logistic import Update
from algorithms.trees.boosting import Round
from algorithms.trees.regions import paint
from chalkstep.figures.clusters import cell_traces
from chalkstep.figures.margins import Surface
from chalkstep.figures.plane import Plane
from chalkstep.lessons import all_lessons
from chalkstep.lessons.kit.link import parse_query
from chalkstep.lessons.kit.setup import set_up
from chalkstep.lessons.svm.model import GAMMAS, PENALTIES

Frames = Iterator[Any]
Side = Callable[[Plane], Frames]
KS = range(1, 51)
RADII = np.linspace(0.02, 0.66, 33).tolist()
BOOSTING: dict[str, Any] = {"n_estimators": 40, "max_depth": 2, "learning_rate": 0.3}
XGB: dict[str, Any] = {"n_estimators": 20, "max_depth": 3}
LONG: dict[str, Any] = {"n_estimators": 100, "max_depth": 3}


def plane_of(link: str) -> Plane:
    path, _, query = link.partition("?")
    data = set_up(all_lessons()[path], parse_query(query)).data
    assert data
    return Plane(data)


def rows(plane: Plane) -> tuple[np.ndarray, np.ndarray]:
    return plane.data.Z[plane.data.train], plane.data.y[plane.data.train]


def our_neighbours(plane: Plane) -> Frames:
    yield from (
        algorithms.KNeighborsClassifier().fit(*rows(plane)).predict_for_each_k(plane.grid, KS)
    )


def their_neighbours(plane: Plane) -> Frames:
    """One query serves every k."""
    X, y = rows(plane)
    nearest = neighbors.NearestNeighbors().fit(X).kneighbors(plane.grid, KS[-1], False)
    yield from (2 * y.astype(np.int8)[nearest].cumsum(axis=1, dtype=np.int8) > KS).T


def folds(library: Any) -> Side:
    def side(plane: Plane) -> Frames:
        X, y = rows(plane)
        for train, _ in algorithms.StratifiedKFold(5).split(X, y):
            yield library.KNeighborsClassifier().fit(X[train], y[train]).predict(plane.grid)

    return side


def our_depths(plane: Plane) -> Frames:
    grown = algorithms.DecisionTreeClassifier().fit(*rows(plane)).tree_
    for depth in range(len(grown.levels)):
        yield paint(grown.cut_at(depth), *plane.ticks, grown.value.argmax(axis=1))


def their_depths(plane: Plane) -> Frames:
    """One fit, and one pass of the grid. A shallower tree answers with an ancestor of the leaf."""
    model = tree.DecisionTreeClassifier(random_state=0).fit(*rows(plane))
    grown, leaves = model.tree_, model.apply(plane.grid)
    answers, depths = grown.value[:, 0].argmax(axis=1), grown.compute_node_depths() - 1
    for depth in range(grown.max_depth + 1):
        cut = answers.copy()
        for node in np.flatnonzero((depths >= depth) & (grown.children_left >= 0)):
            cut[[grown.children_left[node], grown.children_right[node]]] = cut[node]
        yield cut[leaves]


def our_newton(plane: Plane) -> Frames:
    for step in algorithms.LogisticRegression().steps(*rows(plane)):
        weights = cast(Update, step).weights[0]
        yield plane.grid @ weights[:-1] + weights[-1]


def their_newton(plane: Plane) -> Frames:
    model = linear_model.LogisticRegression(solver="newton-cholesky", max_iter=1, warm_start=True)
    before = np.inf
    while not np.allclose(before, model.fit(*rows(plane)).coef_, 1e-3):
        before = model.coef_.copy()
        yield plane.grid @ model.coef_[0] + model.intercept_[0]


def our_penalties(plane: Plane) -> Frames:
    for model in algorithms.SVC(kernel="linear").sweep(*rows(plane), "C", PENALTIES):
        yield Surface.of(model).heights(plane)


def their_penalties(plane: Plane) -> Frames:
    for C in PENALTIES:
        model = svm.SVC(C=C, kernel="linear").fit(*rows(plane))
        yield plane.grid @ model.coef_[0] + model.intercept_[0]


def our_gammas(plane: Plane) -> Frames:
    for model in algorithms.SVC().sweep(*rows(plane), "gamma", GAMMAS):
        yield Surface.of(model).heights(plane)


def their_gammas(plane: Plane) -> Frames:
    for gamma in GAMMAS:
        yield svm.SVC(gamma=gamma).fit(*rows(plane)).decision_function(plane.grid)


def lifted(library: Any) -> Side:
    def side(plane: Plane) -> Frames:
        X, y = rows(plane)
        model = library.SVC(kernel="linear").fit(add_squared_radius(X), y)
        yield add_squared_radius(plane.grid) @ model.coef_[0] + model.intercept_[0]

    return side


def one_vs_rest(model: Any) -> Side:
    def side(plane: Plane) -> Frames:
        for member in model.fit(*rows(plane)).estimators_:
            yield plane.grid @ member.coef_[0] + member.intercept_[0]

    return side


def our_forest(plane: Plane, trees: int = 50) -> Frames:
    total = np.zeros(plane.shape)
    for member in algorithms.RandomForestClassifier(trees, random_state=0).fit(*rows(plane)).trees_:
        yield (total := total + paint(member, *plane.ticks, member.value[:, 1] - 0.5))


def their_forest(plane: Plane, trees: int = 50) -> Frames:
    total, grid = np.zeros(len(plane.grid)), plane.grid.astype(np.float32)
    for member in ensemble.RandomForestClassifier(trees, random_state=0).fit(*rows(plane)):
        lean = member.tree_.value[:, 0, 1] - 0.5
        yield (total := total + lean[member.apply(grid, check_input=False)])


def our_boosting(model: Any) -> Side:
    def side(plane: Plane) -> Frames:
        begin, *rounds = model.steps(*rows(plane))
        total = begin.start[0]
        for step in cast(list[Round], rounds):
            new = step.new_trees[0]
            yield (total := total + paint(new, *plane.ticks, model.learning_rate * new.value))

    return side


def their_boosting(plane: Plane, settings: dict[str, Any] = BOOSTING) -> Frames:
    model = ensemble.GradientBoostingClassifier(**settings).fit(*rows(plane))
    yield from model.staged_decision_function(plane.grid)


def their_xgboost(plane: Plane, settings: dict[str, Any] = XGB) -> Frames:
    """Each round adds one tree to the scores so far."""
    model = xgboost.XGBClassifier(**settings, tree_method="exact", n_jobs=1).fit(*rows(plane))
    total, grid = None, plane.grid.astype(np.float32)
    for n in range(settings["n_estimators"]):
        total = model.get_booster().inplace_predict(
            grid, iteration_range=(n, n + 1), predict_type="margin", base_margin=total
        )
        yield total


def our_centres(plane: Plane) -> Frames:
    X = plane.data.Z
    for step in algorithms.KMeans(3, init=X[:3]).steps(X):
        if isinstance(step, Assign):
            cell_traces(plane, step.centres)
            yield step.labels


def their_centres(plane: Plane) -> Frames:
    X = plane.data.Z
    before, centres = np.full((3, 2), np.inf), X[:3]
    while not np.allclose(before, centres):
        model = cluster.KMeans(3, init=centres, max_iter=1).fit(X)
        before, centres = centres, model.cluster_centers_
        model.predict(plane.grid)
        yield model.labels_


def mixture_start(X: np.ndarray) -> dict[str, Any]:
    return {"weights_init": [1 / 3] * 3, "means_init": X[:3], "precisions_init": [np.eye(2)] * 3}


def our_mixture(plane: Plane) -> Frames:
    X = plane.data.Z
    steps = algorithms.GaussianMixture(3, **mixture_start(X)).steps(X)
    yield from (step.responsibilities - 0.5 for step in steps if isinstance(step, Expect))


def their_mixture(plane: Plane) -> Frames:
    X, warm = plane.data.Z, {"max_iter": 1, "warm_start": True, "init_params": "random_from_data"}
    model = mixture.GaussianMixture(3, **mixture_start(X), **warm)
    while not getattr(model, "converged_", False):
        yield model.fit(X).predict_proba(X) - 0.5


def our_radii(plane: Plane) -> Frames:
    yield from (labels for labels, _ in for_each_eps(plane.data.Z, RADII, 5))


def their_radii(plane: Plane) -> Frames:
    """HDBSCAN's one tree clusters the core points for every eps, and one query adds the borders."""
    X = plane.data.Z
    hierarchy = cluster.HDBSCAN(min_samples=5, copy=False).fit(X)
    distances, near = neighbors.NearestNeighbors().fit(X).kneighbors(X)
    for eps in RADII:
        labels = np.where(distances[:, -1] <= eps, hierarchy.dbscan_clustering(eps, 1), -1)
        yield join_first_cluster(labels, near, distances <= eps)


def our_cuts(plane: Plane) -> Frames:
    children = algorithms.AgglomerativeClustering().fit(plane.data.Z).children_
    yield from (cut_tree(children, k) for k in range(20, 0, -1))


def their_cuts(plane: Plane) -> Frames:
    """scikit-learn would build the tree again for each k, so this goes to SciPy, which it calls."""
    merges = linkage(plane.data.Z, "ward")
    yield from (fcluster(merges, k, "maxclust") - 1 for k in range(20, 0, -1))


RACES: dict[str, tuple[Side, Side]] = {
    "knn": (our_neighbours, their_neighbours),
    "decision-tree?timeline=depth": (our_depths, their_depths),
    "logistic-regression?solver=newton": (our_newton, their_newton),
    "svm?timeline=C": (our_penalties, their_penalties),
    "svm?timeline=gamma": (our_gammas, their_gammas),
    "kernel-trick": (lifted(algorithms), lifted(svm)),
    "multiclass": (
        one_vs_rest(algorithms.OneVsRestClassifier(algorithms.LogisticRegression())),
        one_vs_rest(multiclass.OneVsRestClassifier(linear_model.LogisticRegression())),
    ),
    "random-forest": (our_forest, their_forest),
    "gradient-boosting?data=moons": (
        our_boosting(algorithms.GradientBoostingClassifier(**BOOSTING)),
        their_boosting,
    ),
    "xgboost": (our_boosting(algorithms.XGBClassifier(**XGB)), their_xgboost),
    "kmeans": (our_centres, their_centres),
    "gmm": (our_mixture, their_mixture),
    "dbscan?timeline=eps": (our_radii, their_radii),
    "agglomerative?timeline=k": (our_cuts, their_cuts),
    "cross-validation?scale=none": (folds(algorithms), folds(neighbors)),
}
_MOONS = "?data=moons&n=300&test=0"
HUNDRED_TREES: dict[str, tuple[Side, Side]] = {
    f"random-forest{_MOONS}": (partial(our_forest, trees=100), partial(their_forest, trees=100)),
    f"gradient-boosting{_MOONS}": (
        our_boosting(algorithms.GradientBoostingClassifier(**LONG)),
        partial(their_boosting, settings=LONG),
    ),
    f"xgboost{_MOONS}": (
        our_boosting(algorithms.XGBClassifier(**LONG)),
        partial(their_xgboost, settings=LONG),
    ),
}


def last_frame(side: Side, plane: Plane) -> np.ndarray:
    return np.ravel(deque(side(plane), maxlen=1)[0])
