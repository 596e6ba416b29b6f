"""Gradient boosting."""

from typing import Any

from chalkstep.data.dataset import Dataset
from chalkstep.lessons.ensembles.boosted import RATE, class_setting, column_of
from chalkstep.lessons.ensembles.member import BoostedMember, tree_setting
from chalkstep.lessons.ensembles.rounds import play_rounds
from chalkstep.lessons.ensembles.scripts import EACH_NODE, script
from chalkstep.lessons.gradient_boosting import loss, sweeps
from chalkstep.lessons.gradient_boosting.model import (
    CONTENDER,
    NEEDS,
    ROUNDS,
    Residuals,
    fitted,
    tree_settings,
)
from chalkstep.lessons.kit.lesson import Example, Lesson, Run, Timeline
from chalkstep.lessons.kit.settings import Setting, Values

THEORY = r"""
Boosting builds a **score** $F$ for each row as a sum of small trees.

1. **Start** from the best constant: the mean, or for two classes the log-odds.
2. Find each row's **residual** $r$. It is the negative gradient of the row's loss: the way its score
   should move.
3. Fit a shallow **regression tree** to the residuals. Even a classifier does this, so its splits are
   chosen by variance, never by Gini or entropy.
4. Add a shrunken step, $F \leftarrow F + \text{rate} \times \text{leaf}$, and go back to 2.

| Task | Loss | Residual | Leaf |
|---|---|---|---|
| A number | $\tfrac12 (y - F)^2$ | $y - F$ | the mean residual |
| Two classes | log loss, with $p = 1/(1 + e^{-F})$ | $y - p$ | $\sum r / \sum p(1 - p)$, a **Newton step** |
| $K$ classes | cross-entropy, with $p$ from a softmax | $y_k - p_k$ | the same, times $(K - 1)/K$ |

The plain mean of the residuals also works as a classifier's leaf, but takes many more rounds. With $K$
classes each row has $K$ scores, and **each round grows $K$ trees**.

A lower **learning rate** needs more rounds and usually ends a little better. Small trees and a small
rate only put overfitting off: given enough rounds, they fit the noise too. **Early stopping** holds some
rows out, and ends when their loss no longer falls.

Trees use only the order of a feature's values, so a logarithm, a square root or any other rising
transform of it parts the training rows in just the same way.
"""


def _settings(data: Dataset) -> list[Setting]:
    return [RATE, *tree_settings(data), *class_setting(data)]


def _rounds(data: Dataset, values: Values) -> Run[Any]:
    return play_rounds(Residuals(fitted(data, values, values["rounds"]), column_of(data, values)))


def _inside(data: Dataset, values: Values) -> Run[Any]:
    sums = Residuals(fitted(data, values, values["tree"]), column_of(data, values))
    ties = "Of equal gains, the first feature and the lowest threshold win."
    pick = f"tree = model.fit(X, y).trees_[-1][{sums.column}]"
    return BoostedMember(sums).run(
        lambda: script(sums.boosted.model, pick, EACH_NODE),
        "It is a regression tree on the residuals, so it splits by variance.",
        ties,
    )


LESSON = Lesson(
    path="gradient-boosting",
    title="Gradient boosting",
    section="Ensembles",
    order=90,
    summary="Fit a small tree to what is still wrong, add a little of it, and repeat.",
    theory=THEORY,
    timelines=[
        Timeline("rounds", "Rounds", NEEDS, lambda data: [ROUNDS, *_settings(data)], _rounds),
        Timeline(
            "tree",
            "Inside a tree",
            NEEDS,
            lambda data: [tree_setting(int(ROUNDS.high)), *_settings(data)],
            _inside,
        ),
        loss.TIMELINE,
        sweeps.RATE_SWEEP,
        sweeps.STRETCH,
    ],
    contenders=[CONTENDER],
    cover="step=12",
    examples=[
        Example(
            "A sum of thumbnails",
            "No one tree is much like the moons, but their sum is. The points shrink as their residuals do.",
            "data=moons&step=2",
        ),
        Example(
            "Twenty students by hand",
            "Half passed, so every score starts at 0, every chance at 0.5, and every residual is ±0.5.",
            "data=hours-studied&depth=1&rounds=10&step=1",
        ),
        Example(
            "No Gini, no entropy",
            "The label is a class, yet this tree predicts residuals, and its splits are judged by variance.",
            "timeline=tree&data=loan-default&use=all&step=0",
        ),
        Example(
            "Three classes, three trees",
            "Each round grows a tree for every species. Change the class to follow, and see the others.",
            "data=penguins&step=2",
        ),
        Example(
            "Small and slow still overfits",
            "Stumps at a rate of 0.05: the test loss falls, turns, "
            "and climbs while the training loss falls on.",
            "timeline=loss&data=two-blobs&n=100&noise=0.6&depth=1&rate=0.05&most=1000&step=last",
        ),
        Example(
            "Stretch a feature",
            "Drag the slider. The points slide and the thresholds follow, but no training row changes leaf.",
            "timeline=stretch&data=moons&step=4",
        ),
    ],
)
