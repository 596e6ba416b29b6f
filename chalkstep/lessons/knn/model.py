"""The settings that the views share, and the model that they describe."""

from algorithms import KNeighborsClassifier, KNeighborsRegressor
from chalkstep.data.dataset import Dataset
from chalkstep.lessons.kit.lesson import Contender
from chalkstep.lessons.kit.settings import Choice, Number, Values

Model = KNeighborsClassifier | KNeighborsRegressor

METRIC = Choice(
    "metric", "Distance", "euclidean",
    {"euclidean": "Euclidean", "manhattan": "Manhattan", "minkowski": "Minkowski"},
)  # fmt: skip
POWER = Number("p", "Power p", 3.0, 1.0, 10.0, 0.5, when=("metric", "minkowski"))
WEIGHTS = Choice(
    "weights", "Weights", "uniform", {"uniform": "Equal", "distance": "1 / distance"},
    help="How much say each neighbour has.",
)  # fmt: skip


def k_setting(data: Dataset) -> Number:
    most = min(50, len(data.train))
    return Number("k", "Neighbours k", min(5, most), 1, most)


def power(values: Values) -> float:
    return {"euclidean": 2, "manhattan": 1, "minkowski": values["p"]}[values["metric"]]


def model_for(data: Dataset, values: Values, k: int, metric: str, p: float = 2) -> Model:
    kind = KNeighborsRegressor if data.task == "regress" else KNeighborsClassifier
    return kind(k, weights=values["weights"], metric=metric, p=p)


def tie_note(data: Dataset) -> str:
    vote = (
        ""
        if data.task == "regress"
        else " A tied vote goes to the class first in alphabetical or numerical order."
    )
    return f"Of rows equally near, the earlier counts first.{vote}"


CONTENDER = Contender(
    "knn",
    "k-nearest neighbours",
    [Number("k", "Neighbours k", 5, 1, 50), WEIGHTS],
    lambda values: KNeighborsClassifier(values["k"], weights=values["weights"]),
    most_rows=2000,
)
