"""What the exercises on lines, margins and kernels share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from algorithms.base import Floats
from chalkstep.exercises.points import PLANE
from chalkstep.figures.linear import signed_sum
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.tex import term
from chalkstep.figures.text import num
from chalkstep.lessons.kit.asking import Amount, Amounts

SVM_OWN = "svm?data=own&scale=none"


def table_of(X: Floats, **columns: Any) -> pd.DataFrame:
    return pd.DataFrame({"x1": X[:, 0].astype(int), "x2": X[:, 1].astype(int), **columns})


def sheet(columns: Sequence[str], *cells: Iterable[Any]) -> Table:
    """Working in columns, each given from top to bottom as numbers or text."""
    rows = zip(*cells, strict=True)
    return Table(columns, [Row([c if isinstance(c, str) else num(c) for c in row]) for row in rows])


def is_neat(values: ArrayLike, decimals: int = 2) -> bool:
    return bool(np.abs(np.asarray(values).round(decimals) - values).max() < 1e-5)


def equation(weights: Floats, names: Sequence[str] = PLANE) -> str:
    """Such as "2 x1 − x2 + 3". The bias comes last."""
    terms = [
        f"{'−' * bool(w < 0)}{name}" if abs(w) == 1 else f"{num(w)} {name}"
        for w, name in zip(weights, names, strict=False)
        if w
    ]
    return signed_sum([*terms, *[num(weights[-1])] * bool(weights[-1] or not terms)])


def products(a: Iterable[float], b: Iterable[float], *more: float) -> str:
    """a·b in plain text with the numbers put in, then any more terms."""
    terms = [f"{num(p)} × {term(num(q))}" for p, q in zip(a, b, strict=True)]
    return signed_sum([*terms, *map(num, more)])


def squares(values: Iterable[float]) -> str:
    return " + ".join(f"{term(num(value))}²" for value in values)


def weight_boxes(weights: Floats) -> Amounts:
    names = ["w1", "w2", "b"]
    return Amounts([Amount(round(v, 6), name=name) for name, v in zip(names, weights, strict=True)])
