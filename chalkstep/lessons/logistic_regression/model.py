"""The settings that the views share, and the runs that they describe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import LogisticRegression
from algorithms.logistic import RUNAWAY, Update
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.text import count
from chalkstep.lessons.kit.lesson import Contender, Needs
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.settings import Ladder, Points, Setting, Switch, Values
from chalkstep.lessons.kit.solving import solving

TOLERANCE = 0.001
RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 1.5, 2, 3, 5, 10, 20, 30, 50, 100, 300)
STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)

RATE = Ladder("rate", "Learning rate", 2, RATES)
UPDATES = Ladder("updates", "Most updates", 200, (20, 50, 100, 200, 500, 1000, 2000), folded=True)
L2 = Switch("l2", "L2 penalty", False, help="Adds a cost for large weights to the loss.")
C = Ladder("C", "C", 1, STRENGTHS, help="A smaller C is a stronger penalty: λ = 1 / (C n).")
OPTIONAL_C = replace(C, when=("l2", True))


def needs(default: str) -> Needs:
    return Needs(("classify",), default, axes=(1, 2), two_classes=True)


def path_settings(data: Dataset) -> list[Setting]:
    """For the views that follow a solver from its start."""
    hint = "A weight for each feature, then the bias. Or click the contours."
    first = (0, 0) if len(data.numeric) == 1 else (-2, 2, 0)  # Askew, so that the line must turn.
    start = Points("start", "Starting weights", (first,), len(first), per_data=True, help=hint)
    return [L2, OPTIONAL_C, start, UPDATES]


def chosen_c(values: Values) -> float:
    return values["C"] if values["l2"] else np.inf


def updates(data: Dataset, values: Values, **solver: Any) -> list[Update]:
    if np.any(np.abs(values["start"]) > RUNAWAY):
        raise Unsuitable("Those starting weights are too large. Keep each below a million million.")
    model = LogisticRegression(
        C=chosen_c(values),
        init=values["start"] or None,
        max_iter=values["updates"],
        tol=TOLERANCE,
        **solver,
    )
    with solving(data):
        return list(watched(model.steps(data.Z[data.train], data.y[data.train]), model.max_iter))


def ending(stop: str, n_iter: int) -> str:
    """Why the solver stopped, to follow "It"."""
    done = count(n_iter, "update")
    return {
        "converged": f"converged after {done}",
        "max_iter": f"stopped at its limit of {done}, before converging",
        "diverged": f"diverged: after {done} its steps still overshoot",
        "separable": f"stopped after {done} with no best weights to find: the classes separate, "
        "so with no penalty the weights grow for ever",
    }[stop]


def trouble(model: LogisticRegression) -> str:
    """A sentence to end a caption with, unless the fit converged."""
    return "" if model.stop_ == "converged" else f" The fit {ending(model.stop_, model.n_iter_)}."


CONTENDER = Contender(
    "logistic", "Logistic regression", [C], lambda values: LogisticRegression(C=values["C"])
)
