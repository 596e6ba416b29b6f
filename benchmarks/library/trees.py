"""CPU time and peak memory of the tree models, beside scikit-learn's, against their targets.

python -m benchmarks.library.trees [WORD]

WORD picks the cases whose names contain it. Each measurement has a process of its own. Memory is
that process's peak resident size, so it includes Python, NumPy and scikit-learn on both sides.
"""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
from sklearn import ensemble, tree

from algorithms.base import Floats
from algorithms.trees.boosting import Round
from algorithms.trees.cart import DecisionTreeClassifier, DecisionTreeRegressor
from algorithms.trees.forest import Plant, RandomForestClassifier, RandomForestRegressor
from algorithms.trees.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.trees.regions import paint
from algorithms.trees.xgboost import XGBClassifier, XGBRegressor

AXIS = np.linspace(-3, 3, 200)
Job = Callable[[Any, Floats, Floats], object]


class Case(NamedTuple):
    model: Any
    reference: Any
    rows: int
    columns: int
    target: float  # The most that our time may be, as a multiple of scikit-learn's.
    regions: bool = False

    @property
    def name(self) -> str:
        job = " + regions" if self.regions else ""
        return f"{type(self.model).__name__} {self.rows:,} x {self.columns}{job}"


def cases() -> list[Case]:
    """XGBoost is set against scikit-learn's boosting at the same depth and rate."""
    deep: dict[str, Any] = {"max_depth": 6, "learning_rate": 0.3}
    seeded: dict[str, Any] = {"random_state": 0}
    ensembles = [
        (RandomForestClassifier(**seeded), ensemble.RandomForestClassifier(**seeded)),
        (RandomForestRegressor(**seeded), ensemble.RandomForestRegressor(**seeded)),
        (GradientBoostingClassifier(), ensemble.GradientBoostingClassifier()),
        (GradientBoostingRegressor(), ensemble.GradientBoostingRegressor()),
        (XGBClassifier(), ensemble.GradientBoostingClassifier(**deep)),
        (XGBRegressor(), ensemble.GradientBoostingRegressor(**deep)),
    ]
    single = [
        (DecisionTreeClassifier(max_depth=8), tree.DecisionTreeClassifier(max_depth=8)),
        (DecisionTreeRegressor(max_depth=8), tree.DecisionTreeRegressor(max_depth=8)),
    ]
    return [
        *(Case(*pair, 20_000, 20, target=3) for pair in single),
        *(Case(*pair, 300, 2, target=0.5, regions=True) for pair in ensembles),
        *(Case(*pair, 20_000, 10, target=3) for pair in ensembles),
    ]


def fit(model: Any, X: Floats, y: Floats) -> object:
    return model.fit(X, y)


def our_regions(model: Any, X: Floats, y: Floats) -> object:
    """The ensemble's running total over the grid, after each tree."""
    total = np.zeros((len(AXIS), len(AXIS)))
    for step in model.steps(X, y):
        if isinstance(step, Round):
            member = step.new_trees[0]
            total += paint(member, AXIS, AXIS, model.learning_rate * member.value)
        elif isinstance(step, Plant):
            total += paint(step.tree, AXIS, AXIS, np.atleast_2d(step.tree.value.T)[-1])
    return total


def their_regions(model: Any, X: Floats, y: Floats) -> object:
    grid = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2).astype(np.float32)
    model.fit(X, y)
    for method in ("staged_decision_function", "staged_predict"):
        if hasattr(model, method):
            return sum(1 for _ in getattr(model, method)(grid))
    return sum(getattr(t, "predict_proba", t.predict)(grid) for t in model.estimators_)


def measure(job: Job, model: Any, case: Case) -> tuple[float, float]:
    """Seconds of CPU time, the best of several runs if they are short, and megabytes."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(case.rows, case.columns))
    y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, -2] + rng.normal(0, 0.5, case.rows)
    y = (y > 0).astype(float) if hasattr(model, "predict_proba") else y
    times: list[float] = []
    while len(times) < 9 and sum(times) < 2:
        start = time.process_time()
        job(model, X, y)
        times.append(time.process_time() - start)
    unit = 1 if sys.platform == "darwin" else 1024
    return min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main(word: str = "") -> None:
    print("| Case | Ours, s | scikit-learn, s | Ratio | Target | Ours, MB | scikit-learn, MB |")
    print("|---" * 7 + "|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for case in (case for case in cases() if word in case.name):
            jobs = (our_regions, their_regions) if case.regions else (fit, fit)
            ours, our_mb = pool.submit(measure, jobs[0], case.model, case).result()
            theirs, their_mb = pool.submit(measure, jobs[1], case.reference, case).result()
            ratio = ours / theirs
            target = f"{case.target:g}, {'met' if ratio <= case.target else 'missed'}"
            times = f"{ours:.3f} | {theirs:.3f} | {ratio:.2f} | {target}"
            print(f"| {case.name} | {times} | {our_mb:.0f} | {their_mb:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
