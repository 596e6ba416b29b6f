"""What the questions on clustering share: points on squared paper, and rows named in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from algorithms.base import Floats, Ints
from chalkstep.exercises.kinds import Block, Part, Question
from chalkstep.figures.text import exact, listing, num

T = TypeVar("T")
FEATURES = ("x1", "x2")


def grid_points(rng: np.random.Generator, n: int, side: int = 9) -> Floats:
    """n different points, with whole coordinates from 1 to `side`."""
    return np.array(divmod(rng.choice(side * side, n, replace=False), side), float).T + 1


def line_points(rng: np.random.Generator, n: int, top: int) -> Floats:
    """n different points with one feature, a whole number from 1 to `top`."""
    return np.array(rng.choice(top, (n, 1), replace=False) + 1, float)


def about_points(X: Floats, given: Sequence[Block], parts: Sequence[Part]) -> Question:
    if X.shape[1] == 1:
        return Question(given, parts, table=pd.DataFrame({"x": X[:, 0].astype(int)}))
    table = pd.DataFrame(X.astype(int), columns=list(FEATURES))
    return Question(given, parts, table=table, plane=FEATURES)


def own_link(path: str, **settings: object) -> str:
    """The lesson on the question's table, unscaled."""
    return "&".join([f"{path}?data=own&scale=none", *(f"{k}={v}" for k, v in settings.items())])


def in_link(points: Floats) -> str:
    return ";".join(",".join(map(exact, row)) for row in points)


def row_options(rows: Iterable[int] | Ints) -> list[str]:
    """`rows` count from 0, here and in `rows_in_words`."""
    return [f"row {row + 1}" for row in rows]


def rows_in_words(rows: Iterable[int] | Ints) -> str:
    numbers = [str(row + 1) for row in rows]
    return f"row{'s' * (len(numbers) > 1)} {listing(numbers)}" if numbers else "no rows"


def squares(a: Floats, b: Floats) -> str:
    """The squared distance as plain text, for a table's cell: 3² + 4² = 25."""
    gaps = np.abs(a - b)
    return f"{' + '.join(f'{num(gap)}²' for gap in gaps)} = {num(np.sum(gaps**2))}"


def added(values: Iterable[float]) -> str:
    return " + ".join(map(num, values))


def telling(right: T, slips: Mapping[str, T]) -> dict[str, T]:
    """The slips that make a difference here. Of two with one result, the first is kept."""
    kept: dict[str, T] = {}
    for says, result in slips.items():
        if result != right and result not in kept.values():
            kept[says] = result
    return kept
