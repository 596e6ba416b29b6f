"""A mixture's settings, and the model that they describe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import GaussianMixture
from algorithms.base import Floats
from algorithms.distances import euclidean
from algorithms.kmeans import random_centres
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.panels import Send
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count
from chalkstep.lessons.kit.clustering import START, K, placed_centres, run_steps
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice, Ladder, Points, Values

COMPONENTS = replace(K, label="Components k")
COVARIANCE = Choice(
    "covariance", "Covariance", "full",
    {"full": "Full", "tied": "Tied", "diag": "Diagonal", "spherical": "Spherical"},
    help="Full: any ellipse. Tied: one shape for all. Diagonal: no tilt. Spherical: circles.",
)  # fmt: skip
FLOOR = Ladder(
    "floor", "Covariance floor", 1e-6, (0, 1e-6, 1e-4, 1e-3, 0.01, 0.1, 1), folded=True,
    help="Added to every variance, so that no component can shrink to nothing.",
)  # fmt: skip
TOLERANCE = Ladder(
    "tol", "Tolerance", 1e-3, (1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1), folded=True,
    help="EM stops once a round changes the mean log-likelihood by less than this.",
)  # fmt: skip
DRAWN_STARTS = {"random": "Random points", "kmeans": "k-means"}
CONTENDER = Contender(
    "gmm",
    "Gaussian mixture",
    [COMPONENTS, COVARIANCE, START],
    lambda values: GaussianMixture(
        values["k"], covariance_type=values["covariance"], random_state=values["start"]
    ),
)


def build(data: Dataset, values: Values) -> GaussianMixture:
    k, means = values["k"], None
    if values["init"] == "placed":
        means = data.scaler.apply(placed_centres(data, values))
        k = len(means)
    elif values["init"] == "random":
        means = random_centres(data.Z, k, np.random.default_rng(values["start"]))
        if len(means) < k:
            points = count(len(means), "distinct point")
            raise Unsuitable(f"The data has only {points}, too few for {k} components.")
    return GaussianMixture(
        k,
        covariance_type=values["covariance"],
        tol=values["tol"],
        reg_covar=values["floor"],
        means_init=means,
        random_state=values["start"],
    )


def mixture_steps(data: Dataset, values: Values) -> list[Any]:
    """The start, then E and M steps in turn. The last is an E step, and holds the fitted model."""
    return run_steps(build(data, values), data)


def point_setting(data: Dataset) -> Points:
    return Points("point", "Point to work out", (), len(data.axes), hidden=True, per_data=True)


def pick_point(data: Dataset) -> Send:
    return {"point": ",".join(["{x}", "{y}"][: len(data.axes)])}


def chosen_row(plane: Plane, values: Values, r: Floats) -> int:
    """The drawn row nearest to the place clicked, or else the one that `r` shares out most evenly."""
    data, rows = plane.data, plane.shown
    if not values["point"]:
        return int(rows[r[rows].max(axis=1).argmin()])
    unit, places = data.scaler.unit[data.axes], data.X[rows][:, data.axes]
    return int(rows[euclidean(np.array(values["point"]) / unit, places / unit).argmin()])
