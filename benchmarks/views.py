"""What the page table measures: each timeline at each size, and the usual page to set it against."""

from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import make_moons

from benchmarks.harness import ROOT
from chalkstep.data import read_table
from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.data_choice import SIZE
from chalkstep.lessons.kit.lesson import Lesson, Timeline
from chalkstep.lessons.kit.setup import Setup, set_up

SIZES = ["default", "10x", "real"]
REAL_FILE = ROOT.parent / "shared" / "real-files" / "titanic.csv"
# Views whose model is not the one in their lesson's own case.
OTHER_CASES = {
    "svm": {"gamma": "rbf_svm", "degree": "polynomial_svm"},
    "kernel-trick": {"bumps": "rbf_svm"},
    "multiclass": {"softmax": "logistic_regression", "trees": "decision_tree"},
    "compare": {
        "clusterers": "dbscan",
        "trees": "decision_tree",
        "mixture": "gmm",
        "boosting": "gradient_boosting",
        "seeds": "kmeans",
    },
}


@dataclass(frozen=True)
class View:
    path: str
    texts: dict[str, str]
    setup: Setup

    @property
    def link(self) -> str:
        return f"{self.path}?{urlencode(self.texts)}"

    @property
    def case(self) -> str:
        """The file in cases/ that has the same model."""
        own = self.path.replace("-", "_")
        return OTHER_CASES.get(self.path, {}).get(self.setup.timeline.key, own)

    @property
    def rows(self) -> tuple[NDArray, NDArray]:
        """The plotted features and the label. A view that plots none gets as many rows of moons."""
        data = self.setup.data
        if not (data and data.axes):
            return make_moons(len(data.y) if data else SIZE.default, noise=0.2, random_state=0)
        return np.nan_to_num(data.Z[:, data.axes]), data.y


@cache
def real_table() -> OwnTable | None:
    return OwnTable(REAL_FILE.name, read_table(REAL_FILE)) if REAL_FILE.exists() else None


def view_of(lesson: Lesson, timeline: Timeline, size: str) -> View:
    """Raises Unsuitable if the timeline cannot take data of this size."""
    texts = {"timeline": timeline.key}
    if size != "default":
        usual = set_up(lesson, texts)
        if not usual.data:
            raise Unsuitable("It uses no table.")
        texts |= _ten_times(usual) if size == "10x" else _real(lesson)
    setup = set_up(lesson, texts, real_table())
    if reason := setup.refusal or setup.link.problems.get("data"):
        raise Unsuitable(reason)
    return View(lesson.path, texts, setup)


def _ten_times(usual: Setup) -> dict[str, str]:
    """A table of fixed size gives way to made-up points."""
    shape = "wave" if usual.data and usual.data.task == "regress" else "blobs"
    other = {} if SIZE.name in usual.link.values else {"data": shape}
    return {SIZE.name: str(10 * SIZE.default), **other}


def _real(lesson: Lesson) -> dict[str, str]:
    if not real_table():
        return {"data": "penguins"}
    return {"data": "own"} | ({"label": "Embarked"} if lesson.path == "multiclass" else {})
