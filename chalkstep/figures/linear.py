"""A weighted sum written out. Weights come with the bias last."""

from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.base import Floats
from algorithms.polynomial import unscaled_weights
from chalkstep.data.dataset import Dataset
from chalkstep.figures.tex import term
from chalkstep.figures.text import num, point


def signed_sum(terms: Iterable[str]) -> str:
    """The terms with a plus between them, or a minus before one that is negative."""
    first, *others = terms
    return first + "".join(f" − {t[1:]}" if t.startswith("−") else f" + {t}" for t in others)


def score_title(data: Dataset, letter: str, weights: Floats) -> str:
    """Plain text in the user's units, such as "z = 1.5046 × hours − 4.0777"."""
    *slopes, bias = (num(weight, 4) for weight in unscaled_weights(weights, data.scaler, 1))
    products = [f"{slope} × {name}" for slope, name in zip(slopes, data.numeric, strict=True)]
    return f"{letter} = {signed_sum([*products, bias])}"


def weight_words(weights: Floats) -> str:
    """Such as "w = (1, −2), b = 0.5"."""
    return f"w = {point(weights[:-1]) if len(weights) > 2 else num(weights[0])}, b = {num(weights[-1])}"


def worked_sum(weights: Floats, row: Floats) -> str:
    """w·x + b in LaTeX, with the numbers put in."""
    products = [rf"{num(w)} \times {term(num(x))}" for w, x in zip(weights, row, strict=False)]
    return signed_sum([*products, num(weights[-1])])


def matrix(values: Floats) -> str:
    """In LaTeX. A list of numbers stands as a column."""
    rows = [" & ".join(map(num, row)) for row in np.reshape(values, (len(values), -1))]
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def short_names(data: Dataset, letter: str = "x") -> Sequence[str]:
    """x₁ and x₂, or x alone, for narrow columns."""
    return [letter] if len(data.numeric) == 1 else [letter + "₁", letter + "₂"]
