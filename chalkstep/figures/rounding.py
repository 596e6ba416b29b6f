"""What a reader can reach from rounded numbers, and so whether a worked line ends in = or ≈."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats
from chalkstep.figures.text import num


def as_shown(values: ArrayLike, decimals: int = 3) -> Floats:
    """As someone would read them from the page, after `num` has rounded them."""
    flat = np.ravel(values).tolist()
    shown = [float(num(v, decimals).replace("−", "-")) if math.isfinite(v) else v for v in flat]
    return np.reshape(shown, np.shape(values))


def redone(rule: Callable[..., Any], *operands: float) -> float:
    """What the rule gives from the operands as they are written."""
    with np.errstate(all="ignore"):
        return float(rule(*as_shown(operands)))


def sign(value: float, rule: Callable[..., Any], *operands: float, decimals: int = 3) -> str:
    """In LaTeX, = if the written operands give the value to that many decimals, else ≈."""
    return "=" if num(redone(rule, *operands), decimals) == num(value, decimals) else r"\approx"


def equals(value: float, rule: Callable[..., Any], *operands: float, decimals: int = 3) -> str:
    """The sign, then the value."""
    return f"{sign(value, rule, *operands, decimals=decimals)} {num(value, decimals)}"


def sign_after(*operands: ArrayLike) -> str:
    """As `sign`, for a line with no rule to hand: ≈ if `num` has to round any operand."""
    values = np.concatenate([np.ravel(operand) for operand in operands])
    return "=" if np.allclose(as_shown(values), values, rtol=1e-9, atol=1e-12) else r"\approx"
