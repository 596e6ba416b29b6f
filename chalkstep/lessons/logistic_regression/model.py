"""The settings that the views share, and the runs that they describe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import LogisticRegression
from algorithms.log_loss import loss_hessian, penalty_strength, with_ones
from algorithms.logistic import RUNAWAY, Update
from chalkstep.data.dataset import Dataset, Unsuitable
from chalkstep.figures.text import count
from chalkstep.lessons.kit.lesson import Contender, Needs
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Ladder, Points, Setting, Switch, Values
from chalkstep.lessons.kit.solving import solving, tamed

TOLERANCE = 0.001
STEADY = 1.9  # A little below 2, at which descent would swing for ever.
CURVATURE_ROWS = 1000
MOST_CLASSES = 12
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


def rate_setting(data: Dataset, penalty_c: float = 100) -> Ladder:
    """It starts at the usual rate, or at the highest below that with which descent can settle.

    Descent settles if rate × curvature is below 2 at the bottom of the loss. No curvature is above
    a quarter of the features' mean square, or a half for softmax, which often spares finding it.
    """
    rows = data.train[:: 1 + len(data.train) // CURVATURE_ROWS]
    X, y = with_ones(tamed(data).Z[rows]), data.y[rows]
    penalty, classes = penalty_strength(penalty_c, len(y)), len(np.unique(y))
    curvature = np.linalg.norm(X, 2) ** 2 / len(X) / (4 if classes < 3 else 2) + penalty
    if RATE.default * curvature > STEADY and 1 < classes <= MOST_CLASSES:
        *_, bottom = LogisticRegression(C=penalty_c, max_iter=8).steps(X[:, :-1], y)
        curvature = np.linalg.norm(loss_hessian(X, bottom.weights, penalty), 2)
    steady = [rate for rate in RATES if rate <= min(RATE.default, STEADY / curvature)]
    return replace(RATE, default=max(steady, default=RATES[0]))


def chosen_c(values: Values) -> float:
    return values["C"] if values["l2"] else np.inf


def path_model(values: Values, **solver: Any) -> LogisticRegression:
    if np.any(np.abs(values["start"]) > RUNAWAY):
        raise Unsuitable("Those starting weights are too large. Keep each below a million million.")
    return LogisticRegression(
        C=chosen_c(values),
        init=values["start"] or None,
        max_iter=values["updates"],
        tol=TOLERANCE,
        **solver,
    )


def updates(data: Dataset, model: LogisticRegression) -> list[Update]:
    with solving(data):
        return list(watched(model.steps(data.Z[data.train], data.y[data.train]), model.max_iter))


def descent_script(model: LogisticRegression) -> Script:
    return Script(
        f"""model = {written(model)}
for step in model.steps(X, y):
    if step.n_iter < 5 or step.n_iter % 20 == 0 or step.stop:
        print("Update", step.n_iter, "has a loss of", round(step.loss, 4))
print("It stopped:", model.stop_)
print("w =", model.coef_.round(3).tolist(), "b =", model.intercept_.round(3).tolist())"""
    )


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
