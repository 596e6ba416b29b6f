"""The settings that the views share, and the machine that they describe."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from chalkstep.data.dataset import Dataset
from chalkstep.figures.text import count
from chalkstep.lessons.kit.lesson import Contender, Needs
from chalkstep.lessons.kit.settings import Choice, Ladder, Number, Values
from chalkstep.lessons.kit.solving import solving

PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
GAMMAS = (0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)
DEGREES = tuple(range(1, 7))
BY_HAND, FINE = 20, 1e-6

C = Ladder("C", "Penalty C", 1, PENALTIES, help="The cost of each unit of slack.")
KERNEL = Choice(
    "kernel", "Kernel", "linear", {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}
)
GAMMA = Ladder("gamma", "Gamma γ", 1, GAMMAS, help="A larger γ gives each row a shorter reach.")
DEGREE = Number("degree", "Degree", 3, DEGREES[0], DEGREES[-1])
KERNEL_SETTINGS = [
    KERNEL,
    replace(GAMMA, when=("kernel", "rbf")),
    replace(DEGREE, when=("kernel", "poly")),
]
PAIRS = Ladder(
    "pairs", "Most pairs", 5000, (10, 100, 1000, 5000, 20000), folded=True,
    help="The solver stops after moving this many pairs of rows, even if it has not converged.",
)  # fmt: skip


def needs(default: str, *, split: bool = False) -> Needs:
    return Needs(("classify",), default, two_classes=True, split=split, most_rows=2000)


def machine(values: Values, **instead: Any) -> SVC:
    """Unfitted. The polynomial kernel is (x·z + 1)^d."""
    chosen = {"kernel": "linear", "pairs": PAIRS.default, "tol": SVC.tol, **values, **instead}
    shape = {}
    if chosen["kernel"] == "poly":
        shape = {"degree": chosen["degree"], "gamma": 1, "coef0": 1}
    elif chosen["kernel"] == "rbf":
        shape = {"gamma": chosen["gamma"]}
    return SVC(
        C=chosen["C"], kernel=chosen["kernel"], tol=chosen["tol"], max_iter=chosen["pairs"], **shape
    )


def tolerance(data: Dataset) -> float:
    """A table small enough to work by hand is solved finely, so that every digit shown is right."""
    return FINE if len(data.train) <= BY_HAND else SVC.tol


def line_of(model: SVC) -> Floats:
    """w and then b. A weight that shifts f by no more than the solver's error is 0."""
    weights = np.append(model.coef_, model.intercept_)
    reach = np.append(np.abs(model.support_vectors_).max(axis=0), 1)
    return np.where(np.abs(weights) * reach > 100 * FINE, weights, 0)


def solved(data: Dataset, values: Values, **instead: Any) -> SVC:
    with solving(data):
        model = machine(values, tol=tolerance(data), **instead)
        return model.solve(data.Z[data.train], data.y[data.train])


def trouble(model: SVC) -> str:
    """A sentence to end a caption with, if the solver ran out of pairs."""
    limit = (
        f" The solver stopped at its limit of {count(model.max_iter, 'pair')}, before converging."
    )
    return limit * (model.stop_ == "max_iter")


CONTENDER = Contender(
    "svm", "Support vector machine", [C, replace(KERNEL, default="rbf"), *KERNEL_SETTINGS[1:]], machine,
    most_rows=2000,
)  # fmt: skip
