"""What the questions on clustering share: their tables, links and squared distances."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.base import Floats
from chalkstep.exercises.kinds import Block, Part, Question
from chalkstep.exercises.points import PLANE
from chalkstep.figures.text import num


def line_points(rng: np.random.Generator, n: int, top: int) -> Floats:
    """n different points with one feature, a whole number from 1 to `top`."""
    return np.array(rng.choice(top, (n, 1), replace=False) + 1, float)


def about_points(X: Floats, given: Sequence[Block], parts: Sequence[Part]) -> Question:
    if X.shape[1] == 1:
        return Question(given, parts, table=pd.DataFrame({"x": X[:, 0].astype(int)}))
    table = pd.DataFrame(X.astype(int), columns=list(PLANE))
    return Question(given, parts, table=table, plane=PLANE)


def own_link(path: str, **settings: object) -> str:
    """The lesson on the question's table, unscaled."""
    return "&".join([f"{path}?data=own&scale=none", *(f"{k}={v}" for k, v in settings.items())])


def squares(a: Floats, b: Floats) -> str:
    """The squared distance as plain text, for a table's cell: 3² + 4² = 25."""
    gaps = np.abs(a - b)
    return f"{' + '.join(f'{num(gap)}²' for gap in gaps)} = {num(np.sum(gaps**2))}"
