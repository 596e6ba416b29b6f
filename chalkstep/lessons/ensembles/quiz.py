"""Numbers for the quiz to ask for. A prompt gives those that it needs, so it holds in a thinned run."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from chalkstep.figures.rounding import redone
from chalkstep.figures.text import num
from chalkstep.lessons.kit.asking import Ask
from chalkstep.lessons.kit.quizzing import worked_ask

NO_RATE = "That adds the whole leaf. Multiply it by the learning rate first."
MEAN_LEAF = "That is the mean residual. A Newton step divides by Σp(1 − p), not by the rows."
NO_FACTOR = "That leaves out the factor (K − 1)/K."


def typed(
    prompt: str,
    value: float,
    rule: Callable[..., Any],
    operands: Sequence[float],
    slips: Mapping[str, float] | None = None,
    *,
    stale: float = math.nan,
) -> Ask | None:
    """`rule` gives the value from the operands, and `stale` is an older answer that is in view."""
    if not all(map(math.isfinite, operands)):
        return None
    return worked_ask(prompt, value, redone(rule, *operands), slips, stale)


def running_mean(prompt: str, before: float, own: float, now: float, n: int) -> Ask | None:
    """The mean of n answers, from that of the first n - 1 and the last."""
    halved = f"That gives the last tree as much say as the other {num(n - 1)} together."
    return typed(
        prompt,
        now,
        lambda mean, last: ((n - 1) * mean + last) / n,
        [before, own],
        {halved: (before + own) / 2},
        stale=before,
    )
