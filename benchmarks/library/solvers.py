"""Fit time and peak memory of the solvers and clusterers, beside scikit-learn's.

Run with: python -m benchmarks.library.solvers

Time is the least CPU time of several fits, on one thread. Memory is the most that Python and NumPy
held during one fit, as tracemalloc sees it: it misses what scikit-learn allocates in C.
"""

import time
import tracemalloc
from typing import Any

from sklearn import cluster, datasets, linear_model, mixture, svm
from threadpoolctl import threadpool_limits

from algorithms.agglomerative import AgglomerativeClustering
from algorithms.dbscan import DBSCAN
from algorithms.gmm import GaussianMixture
from algorithms.logistic import LogisticRegression
from algorithms.svm import SVC

ROWS = 2_000
MOST_MEGABYTES = 500
MOST_RBF_RATIO = 5

DATA = {
    "moons": datasets.make_moons(ROWS, noise=0.25, random_state=0),
    "blobs": datasets.make_blobs(ROWS, centers=[[0, 0], [8, 8]], random_state=0),
    "20 features": datasets.make_classification(ROWS, random_state=0),
}
CASES: list[tuple[Any, Any, dict[str, Any], str]] = [
    *[(SVC, svm.SVC, {}, data) for data in DATA],
    *[(SVC, svm.SVC, {"C": C}, "moons") for C in (100, 1000)],
    (SVC, svm.SVC, {"gamma": 50}, "moons"),
    (LogisticRegression, linear_model.LogisticRegression, {}, "20 features"),
    (GaussianMixture, mixture.GaussianMixture, {"n_components": 4, "random_state": 0}, "moons"),
    (DBSCAN, cluster.DBSCAN, {"eps": 0.1}, "moons"),
    *[
        (AgglomerativeClustering, cluster.AgglomerativeClustering, {"linkage": linkage}, "moons")
        for linkage in ("single", "ward")
    ],
]


def measure(model: Any, data: str) -> tuple[float, float]:
    """Milliseconds and megabytes for one fit."""
    times = []
    for _ in range(3):
        start = time.process_time()
        model.fit(*DATA[data])
        times.append(time.process_time() - start)
    tracemalloc.start()
    model.fit(*DATA[data])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(times) * 1e3, peak / 1e6


def main() -> None:
    print(f"| {ROWS:,} rows | ms | scikit-learn ms | Ratio | MB | scikit-learn MB | Targets |")
    print("|---" * 7 + "|")
    for ours, theirs, settings, data in CASES:
        ms, mb = measure(ours(**settings), data)
        their_ms, their_mb = measure(theirs(**settings), data)
        met = mb <= MOST_MEGABYTES and (ours is not SVC or ms <= MOST_RBF_RATIO * their_ms)
        arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
        print(
            f"| `{ours.__name__}({arguments})`, {data} | {ms:.1f} | {their_ms:.1f} "
            f"| {ms / their_ms:.1f} | {mb:.1f} | {their_mb:.1f} | {'met' if met else 'missed'} |"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
