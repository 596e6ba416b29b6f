"""Small tables, and pieces of working, that the two boosting topics share."""

from collections.abc import Iterable
from typing import cast

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from algorithms.base import Estimator
from algorithms.trees.boosting import Round
from algorithms.trees.tree import Tree
from chalkstep.figures.text import num
from chalkstep.figures.trees.words import conditions

LABEL = "y"


def along_x(y: ArrayLike, label: str = LABEL) -> pd.DataFrame:
    """Rows at x = 1, 2, 3 and so on."""
    return pd.DataFrame({"x": np.arange(np.size(y)) + 1, label: y})


def targets(rng: Generator, n: int) -> np.ndarray:
    """Different whole numbers, not all in a run, with a whole mean: a page reads them as a quantity."""
    while True:
        y = rng.permutation(20)[:n] + 1
        if y.sum() % n == 0 and np.ptp(y) >= n:
            return y


def zeros_and_ones(rng: Generator, n: int, ones: int) -> np.ndarray:
    return (rng.permutation(n) < ones).astype(int)


def rounds_of(model: Estimator, table: pd.DataFrame) -> list[Round]:
    _, *rounds = model.steps(table.iloc[:, :-1], table.iloc[:, -1].to_numpy())
    return cast(list[Round], rounds)


def sides(tree: Tree) -> list[str]:
    """What leads to each of the root's branches, such as "x ≤ 2.5"."""
    return conditions(tree, tree.splits.at(0))


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(num, values))


def has_one_best(gains: np.ndarray) -> bool:
    """By a margin that shows in rounded working."""
    second, first = np.sort(gains)[-2:]
    return bool(first - second > 0.02)
