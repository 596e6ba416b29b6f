"""A distance worked out, term by term."""

from algorithms.base import Floats
from chalkstep.figures.tex import term
from chalkstep.figures.text import elide, num


def sum_of_gaps(a: Floats, b: Floats, p: float = 2) -> str:
    """Σ |a - b|^p in LaTeX, with the numbers put in."""
    gaps = [f"{num(x)} - {term(num(y))}" for x, y in zip(a, b, strict=True)]
    power = "" if p == 1 else f"^{{{num(p)}}}"
    terms = [f"({gap}){power}" if p == 2 else rf"\lvert {gap} \rvert{power}" for gap in gaps]
    return " + ".join(elide(terms, 3, r"\cdots"))


def minkowski_terms(a: Floats, b: Floats, p: float = 2) -> str:
    total = sum_of_gaps(a, b, p)
    if p in (1, 2):
        return total if p == 1 else rf"\sqrt{{{total}}}"
    return rf"\left({total}\right)^{{1/{num(p)}}}"
