"""The end of a worked line whose operands are shown rounded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from chalkstep.figures.text import num


def sign(value: float, rule: Callable[..., Any], *operands: float) -> str:
    """In LaTeX, = if the rule gives the value from the operands as they are written, else ≈."""
    written = np.array([num(operand).replace("−", "-") for operand in operands], float)
    with np.errstate(all="ignore"):
        redone = float(rule(*written))
    return "=" if num(redone) == num(value) else r"\approx"


def equals(value: float, rule: Callable[..., Any], *operands: float) -> str:
    """The sign, then the value."""
    return f"{sign(value, rule, *operands)} {num(value)}"
