"""The settings that the views share, and the forest that they describe."""

import math
from typing import Any, cast

from algorithms import RandomForestClassifier, RandomForestRegressor
from algorithms.trees.forest import Plant
from chalkstep.data.dataset import Dataset
from chalkstep.lessons.ensembles.inputs import needs, training
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Choice, Number, Setting, Values

Forest = RandomForestClassifier | RandomForestRegressor

NEEDS = needs("moons")
TREES = Number("trees", "Trees", 50, 1, 300)
PER = Choice("per", "Features are drawn for", "split", {"split": "Each split", "tree": "Each tree"})
SAMPLE = Number(
    "sample", "Bootstrap sample size", 1.0, 0.1, 1.0, 0.05,
    help="How many rows each tree draws, with replacement, as a share of the training rows.",
)  # fmt: skip
DEPTH = Choice(
    "depth", "Depth limit", "none", {"none": "None", **{d: d for d in "1234568"}}, folded=True
)
LEAF = Number("leaf", "Fewest rows in a leaf", 1, 1, 30, folded=True)
DRAWS = Number(
    "draws", "Forest seed", 0, 0, 9999, typed=True, folded=True,
    help="Decides the bootstrap samples and the features offered.",
)  # fmt: skip
GROWTH = [SAMPLE, DEPTH, LEAF, DRAWS]


def feature_settings(data: Dataset) -> list[Setting]:
    """As in scikit-learn, a classifier offers √d of the d features, and a regressor all."""
    d = data.table.shape[1]
    usual = d if data.task == "regress" else math.isqrt(d)
    return [Number("features", "Features offered", usual, 1, d, per_data=True), PER] * (d > 1)


def settings(data: Dataset) -> list[Setting]:
    return [TREES, *feature_settings(data), *GROWTH]


def _arguments(values: Values) -> dict[str, Any]:
    depth = None if values["depth"] == "none" else int(values["depth"])
    return {"n_estimators": values["trees"], "max_depth": depth, "min_samples_leaf": values["leaf"]}


def forest_for(data: Dataset, values: Values, *, oob: bool = False) -> Forest:
    kind = RandomForestRegressor if data.task == "regress" else RandomForestClassifier
    return kind(
        **_arguments(values),
        max_features=values.get("features", 1),
        features_per=values.get("per", "split"),
        max_samples=float(values["sample"]),
        oob_score=oob,
        random_state=values["draws"],
    )


def grown(data: Dataset, values: Values, *, oob: bool = False) -> tuple[Forest, list[Plant]]:
    """The fitted forest and its steps. A tree is the same however many follow it."""
    forest = forest_for(data, values, oob=oob)
    return forest, cast(list[Plant], list(watched(forest.steps(*training(data)), values["trees"])))


def error_name(data: Dataset) -> str:
    return "mean squared error" if data.task == "regress" else "error"


CONTENDER = Contender(
    "random-forest",
    "Random forest",
    [TREES, DEPTH, LEAF],
    lambda values: RandomForestClassifier(**_arguments(values), random_state=0),
    text=True,
)
