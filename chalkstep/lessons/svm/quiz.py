"""What the quiz asks before each frame."""

from collections.abc import Sequence

import numpy as np

from algorithms import SVC
from algorithms.base import Floats
from algorithms.smo import half_width
from chalkstep.data.dataset import Dataset
from chalkstep.figures.rounding import as_shown
from chalkstep.figures.text import fixed
from chalkstep.lessons.kit.asking import Ask, DataRow, Pick
from chalkstep.lessons.kit.quizzing import worked_ask
from chalkstep.lessons.svm.board import ON_MARGIN

FULL_WIDTH = "That is the whole width, from edge to edge. Each side has half of it."
NO_ROOT = "That divides by |w|², the sum of the squares. Take its square root first."
FROM_THE_LINE = (
    "That measures from the line. Slack is measured from the margin's edge, where y f = 1."
)
NO_ROOM = "That step would take an α past 0 or C. It must stop at the smaller room."
AGAINST_Y = "That moves α the wrong way. It is yα that rises at i and falls at j."


def about_the_width(w: Floats, width: float) -> Ask | None:
    prompt = "How far will the margin reach to each side of the line?"
    slips = {FULL_WIDTH: 2 * width, NO_ROOT: width**2}
    return worked_ask(prompt, width, half_width(float(np.sum(as_shown(w) ** 2))), slips)


def about_support(data: Dataset, alphas: Floats, reach: Floats) -> Ask | None:
    """Not if a row with α = 0 touches the margin: nothing on the page tells it from the others."""
    if np.any((alphas == 0) & (reach <= 1 + ON_MARGIN)):
        return None
    return Ask(
        "Click any row that will be a support vector.", DataRow(data.rows[alphas > 0].tolist())
    )


def about_slack(data: Dataset, reach: Floats, slack: Floats) -> Ask | None:
    if not slack.any():
        return None
    i = int(slack.argmax())
    return worked_ask(
        f"Row {data.rows[i]} has y f(x) = {fixed(reach[i])}. What is its slack ξ?",
        slack[i],
        1 - reach[i].round(3),
        {FROM_THE_LINE: abs(reach[i])},
    )


def about_your_line(data: Dataset, margins: Floats) -> Ask | None:
    """Rows too close for the eye to choose between are all right."""
    if np.any(wrong := margins < -1e-9):
        if np.sign(margins).sum() < 1:  # Either side could be called the wrong one.
            return None
        return Ask(
            "Click a row on the wrong side of your line.", DataRow(data.rows[wrong].tolist())
        )
    order = np.argsort(margins.round(9), kind="stable")
    close = order[margins[order] <= margins.min() + 0.005 * np.ptp(data.Z, axis=0).max()]
    return Ask("Which row will your margin meet first?", DataRow(data.rows[close].tolist()))


def about_c(models: Sequence[SVC], i: int) -> Ask | None:
    """Twice only, since the answer is always the same."""
    if i % 4 != 1 or i > 5:
        return None
    before, now = (half_width(model.squared_norms_[0]) for model in models[i - 1 : i + 1])
    if not now < min(0.98 * before, before - 0.002):
        return None
    slip = "That would be so if C were a budget of slack. Here it is a penalty for slack."
    return Ask(
        f"C rises from {models[i - 1].C:g} to {models[i].C:g}. What happens to the margin?",
        Pick(["It widens", "It narrows"], ["It narrows"], {slip: "It widens"}),
    )
