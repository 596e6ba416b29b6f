"""The end of a worked line whose operands are shown rounded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from chalkstep.figures.text import num


def redone(rule: Callable[..., Any], *operands: float) -> float:
    """What the rule gives from the operands as they are written."""
    written = np.array([num(operand).replace("−", "-") for operand in operands], float)
    with np.errstate(all="ignore"):
        return float(rule(*written))


def sign(value: float, rule: Callable[..., Any], *operands: float) -> str:
    """In LaTeX, = if the written operands give the value, else ≈."""
    return "=" if num(redone(rule, *operands)) == num(value) else r"\approx"


def equals(value: float, rule: Callable[..., Any], *operands: float) -> str:
    """The sign, then the value."""
    return f"{sign(value, rule, *operands)} {num(value)}"
