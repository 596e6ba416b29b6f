"""DBSCAN's settings, and the model that they describe."""

import math

import numpy as np

from algorithms import DBSCAN
from algorithms.dbscan import k_distances
from chalkstep.data.dataset import Dataset
from chalkstep.figures.clusters import ClusterPlane
from chalkstep.lessons.kit.clustering import MOST_ROWS
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Values

MIN_POINTS = Number(
    "minpts", "minPts", 5, 1, 30, help="The neighbours that a core point needs, counting itself."
)
BORDER_RULE = Choice(
    "border", "A border point joins", "first",
    {"first": "The first cluster to reach it", "nearest": "Its nearest core point"},
    help="DBSCAN itself uses the first. The other is a variant that does not depend on the rows' order.",
)  # fmt: skip
_EPS_HELP = "Points this near to each other, or nearer, are neighbours."


def build(values: Values) -> DBSCAN:
    return DBSCAN(values["eps"], min_samples=values["minpts"], border=values.get("border", "first"))


def suggested_eps(data: Dataset, min_points: int) -> float:
    """A round value that makes about 85% of the points core."""
    least = k_distances(data.Z, min(min_points, max(2, len(data.Z) // 2), len(data.Z)))
    return float(f"{np.quantile(least, 0.85) or least.max() or 1:.2g}")


def eps_setting(data: Dataset) -> Number:
    eps = suggested_eps(data, MIN_POINTS.default)
    step = 10.0 ** (math.floor(math.log10(eps)) - 1)
    return Number(
        "eps",
        "eps",
        eps,
        0.0,
        max(100.0, 1000 * eps),
        step,
        typed=True,
        per_data=True,
        help=_EPS_HELP,
    )


def notes(plane: ClusterPlane) -> list[str]:
    return [*plane.notes(), *["Distances are in scaled units."] * plane.data.scaled]


_RUNGS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 5)
CONTENDER = Contender(
    "dbscan",
    "DBSCAN",
    [Ladder("eps", "eps", 0.3, _RUNGS, help=_EPS_HELP), MIN_POINTS],
    build,
    most_rows=MOST_ROWS,
)
