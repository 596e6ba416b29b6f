"""Whether a question is fair: the quiz asks only what can be answered from the screen."""

import math
from collections.abc import Mapping

import numpy as np

from algorithms.base import Floats
from chalkstep.figures.plane import Plane
from chalkstep.lessons.kit.asking import Amount, Ask

MOST_TYPED = 1e9  # The quiz asks for no number that is larger.


def by_eye(plane: Plane, lengths: Floats, times: float = 1) -> bool:
    """Whether the plot alone shows which of these lengths is least: by a fiftieth of its width."""
    data = plane.data
    if len(lengths) < 2 or data.Z.shape[1] > len(data.axes):
        return False
    least, next_least = np.partition(lengths, 1)[:2]
    width = (plane.high[0] - plane.low[0]) / data.scaler.unit[data.axes[0]]
    return bool(next_least - least > times * width / 50)


def worked_ask(
    prompt: str,
    value: float,
    by_hand: float,
    slips: Mapping[str, float] | None = None,
    before: float = math.nan,
) -> Ask | None:
    """A number for the quiz to ask, where `by_hand` is what the rounded numbers on the page give.

    There is none if those are too coarse to reach it, or if it is much as it was `before`.
    """
    slack = float(0.0015 + 1.5 * abs(value - by_hand))
    if not (5 * slack <= abs(value) < 1e5 or value == by_hand == 0):
        return None
    apart = 2 * slack + 0.005 * max(abs(value), 1)  # An answer may be rounded to three figures.
    if abs(value - before) <= apart:
        return None
    kept: dict[str, float] = {}
    for says, slip in (slips or {}).items():
        if abs(slip) < 1e5 and all(
            abs(slip - other) > 2 * apart for other in [value, *kept.values()]
        ):
            kept[says] = float(slip)
    return Ask(prompt, Amount(float(value), kept, slack=slack))
