"""Impurity and gain as LaTeX, with the numbers put in."""

from collections.abc import Sequence

import numpy as np

from chalkstep.figures.rounding import sign
from chalkstep.figures.text import elide, num
from chalkstep.figures.trees.words import amount


def fraction(top: float, bottom: float) -> str:
    return rf"\frac{{{num(top, 2)}}}{{{num(bottom, 2)}}}"


def impurity_latex(measure: str, counts: Sequence[float], value: float, name: str = "") -> str:
    """`measure` is "entropy", "Gini" or "error rate"."""
    shares = [fraction(count, sum(counts)) for count in counts if count > 1e-9]
    if measure == "entropy":
        terms = "-" + " - ".join(elide([rf"{p} \, \log_2 \, {p}" for p in shares], 4, r"\cdots"))
    elif measure == "Gini":
        squares = [rf"\left({p}\right)^2" for p in shares]
        terms = "1 - " + " - ".join(elide(squares, 4, r"\cdots"))
    else:
        terms = f"1 - {fraction(max(counts), sum(counts))}"
    return rf"\text{{{name or measure}}} = {terms} = {amount(value)}"


def weighted_latex(sizes: Sequence[float], impurities: Sequence[float], value: float) -> str:
    terms = [
        rf"{fraction(size, sum(sizes))} \cdot {amount(impurity)}"
        for size, impurity in zip(sizes, impurities, strict=True)
        if size > 1e-9
    ]
    total = " + ".join(elide(terms, 4, r"\cdots"))
    equal = sign(value, lambda *each: np.dot(sizes, each) / sum(sizes), *impurities)
    return rf"\text{{weighted}} = {total} {equal} {amount(value)}"


def gain_latex(before: float, after: float, gain: float, known: float = 1) -> str:
    fall = f"{amount(before)} - {amount(after)}"
    fall = fall if known == 1 else rf"{num(known)} \cdot ({fall})"
    equal = sign(gain, lambda share, a, b: share * (a - b), known, before, after)
    return rf"\text{{gain}} = {fall} {equal} {amount(gain)}"


def ratio_latex(gain: float, split_information: float, ratio: float, penalty: float = 0) -> str:
    top = amount(gain) + f" - {amount(penalty)}" * bool(penalty)
    equal = sign(ratio, lambda g, p, info: (g - p) / info, gain, penalty, split_information)
    return rf"\text{{gain ratio}} = \frac{{{top}}}{{{amount(split_information)}}} {equal} {amount(ratio)}"
