"""What the views share: the two-class model, and the data that they can use."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from algorithms import SVC, LogisticRegression, OneVsOneClassifier, OneVsRestClassifier
from algorithms.base import Floats
from algorithms.binary_models import Binary, BinaryModels
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.margins import Surface
from chalkstep.figures.panels import Across, Button, Buttons, Down
from chalkstep.figures.plane import Plane
from chalkstep.figures.text import count
from chalkstep.lessons.kit.lesson import Contender, Frame, Needs, Run
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Choice, Values
from chalkstep.lessons.kit.solving import Play, solving, taming_large_values
from chalkstep.lessons.logistic_regression.model import MOST_CLASSES
from chalkstep.lessons.svm.model import GAMMA, PAIRS, C, machine

NEEDS = Needs(("classify",), "blobs", split=False)
WITH_SVM = replace(NEEDS, most_rows=2000)  # For the views whose two-class models may be SVMs.
BASE = Choice(
    "base", "Two-class model", "logistic",
    {"logistic": "Logistic regression", "linear": "SVM, linear", "rbf": "SVM, RBF"},
)  # fmt: skip
BASE_SETTINGS = [
    BASE,
    replace(C, help="A larger C follows the training rows more closely."),
    replace(GAMMA, when=("base", "rbf")),
    replace(PAIRS, when=("base", "linear", "rbf")),
]


def for_several_classes(play: Play) -> Play:
    """With fewer than three classes there is nothing to combine, and the page says so."""

    def checked(data: Dataset, values: Values) -> Run[Any]:
        k = len(data.classes)
        if k > MOST_CLASSES:
            raise Unsuitable(
                f"This page shows up to {MOST_CLASSES} classes, and the label has {k}."
            )
        if k > 2:
            return play(data, values)
        plane, blobs = (
            Plane(data, equal=True),
            Button("Use three blobs", {"data": "blobs", "step": "0"}),
        )
        only = Frame(
            f"This data has {count(k, 'class', 'classes')}, so there is nothing to combine. Choose "
            "data with three or more, such as Blobs, Penguins or Iris.",
            Across([plane.figure(plane.points, size=1.3), Down([Buttons([blobs])])]),
            move="Start",
            code=[],
        )
        return Run([only], lambda frame: frame)

    return taming_large_values(checked)


def base_model(values: Values, tol: float = SVC.tol) -> LogisticRegression | SVC:
    if values["base"] == "logistic":
        return LogisticRegression(C=values["C"])
    return machine(values, kernel=values["base"], tol=tol)


def contests(data: Dataset, model: BinaryModels) -> list[Binary]:
    """Fits the model, and gives each of its two-class models."""
    k = len(data.classes)
    with solving(data):
        steps = watched(model.steps(data.Z, data.y), k * (k - 1) // 2 + 1)
        return [step for step in steps if isinstance(step, Binary)]


def grid_scores(plane: Plane, model: Any) -> Floats:
    if getattr(model, "kernel", "") == "rbf":
        return Surface.of(model).heights(plane)
    return plane.grid @ model.coef_[0] + model.intercept_[0]


def _contender(key: str, title: str, kind: Callable[[Any], BinaryModels]) -> Contender:
    settings = [BASE_SETTINGS[1], BASE, BASE_SETTINGS[2]]
    return Contender(key, title, settings, lambda values: kind(base_model(values)), most_rows=2000)


CONTENDERS = [
    _contender("one-vs-rest", "One-vs-rest", OneVsRestClassifier),
    _contender("one-vs-one", "One-vs-one", OneVsOneClassifier),
]
