"""What most topics share: points with whole coordinates, rows named in words, and sums."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats, Ints
from chalkstep.figures.linear import signed_sum
from chalkstep.figures.text import listing, num

PLANE = ("x1", "x2")


def places(rng: np.random.Generator, n: int, low: int = 1, high: int = 9) -> Floats:
    """Different points with whole coordinates from `low` to `high`."""
    side = high - low + 1
    return float(low) + np.column_stack(np.divmod(rng.choice(side * side, n, replace=False), side))


def in_link(points: ArrayLike) -> str:
    return ";".join(",".join(f"{x:.12g}" for x in row) for row in np.atleast_2d(points))


def row_options(rows: Iterable[int] | Ints) -> list[str]:
    """`rows` count from 0, here and in `rows_in_words`."""
    return [f"row {row + 1}" for row in rows]


def rows_in_words(rows: Iterable[int] | Ints) -> str:
    numbers = [str(row + 1) for row in rows]
    return f"row{'s' * (len(numbers) > 1)} {listing(numbers)}" if numbers else "no rows"


def added(values: Iterable[float]) -> str:
    """Such as "3 − 2 + 1"."""
    return signed_sum(map(num, values))
