"""Numbers for the quiz to ask for. A prompt gives those that it needs, so it holds in a thinned run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from chalkstep.figures.text import num
from chalkstep.lessons.ensembles.rounding import redone
from chalkstep.lessons.kit.asking import Amount, Ask

NO_RATE = "That adds the whole leaf. Multiply it by the learning rate first."
MEAN_LEAF = "That is the mean residual. A Newton step divides by Σp(1 − p), not by the rows."
NO_FACTOR = "That leaves out the factor (K − 1)/K."
SMALLEST, LARGEST = 0.01, 1e6  # Answers outside these are tedious to work out and to type.


def typed(
    prompt: str,
    value: float,
    rule: Callable[..., Any],
    operands: Sequence[float],
    slips: Mapping[str, float] | None = None,
    *,
    stale: float | None = None,
) -> Ask | None:
    """`rule` gives the value from the operands, which the student has only as they are written.

    None if rounding them spoils it, or if the `stale` number already in view would pass for it.
    """
    size, lost = abs(value), abs(redone(rule, *operands) - value)
    if not (SMALLEST <= size < LARGEST and lost <= size / 50):
        return None
    slack = lost + 0.001 + min(size / 1000, 0.005)
    taken, kept = [float(value)], {}

    def apart(other: float) -> bool:
        return all(abs(other - one) > 2 * slack + abs(one) / 100 for one in taken)

    if stale is not None and not apart(stale):
        return None
    for says, slip in (slips or {}).items():
        if abs(slip) < LARGEST and apart(slip):
            kept[says] = float(slip)
            taken.append(slip)
    return Ask(prompt, Amount(float(value), kept, slack=float(slack)))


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
