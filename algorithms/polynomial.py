"""Polynomial features: products of the columns, in which a straight boundary can bend.

term  the columns that are multiplied together: (0, 0, 1) is x₁² x₂
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement, compress, product
from math import comb, prod

import numpy as np
from numpy.typing import ArrayLike

from algorithms.base import Floats
from algorithms.inputs import LARGEST, as_matrix, require_whole
from algorithms.scaling import Scaler

MOST_TERMS = 2_000
HIGHEST_DEGREE = 30
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def require_degree(degree: int) -> None:
    require_whole("degree", degree)
    if degree > HIGHEST_DEGREE:
        raise ValueError(f"degree must be {HIGHEST_DEGREE} or less, not {degree}.")


def polynomial_terms(n_features: int, degree: int) -> list[tuple[int, ...]]:
    """Every product of 1 to `degree` columns, lowest degree first."""
    require_degree(degree)
    if (count := comb(n_features + degree, degree) - 1) > MOST_TERMS:
        raise ValueError(
            f"Degree {degree} on {n_features} features makes {count:,} terms; "
            f"the limit is {MOST_TERMS:,}."
        )
    return [
        term
        for length in range(1, degree + 1)
        for term in combinations_with_replacement(range(n_features), length)
    ]


def polynomial_features(X: ArrayLike, degree: int) -> Floats:
    """x₁, x₂, x₁², x₁ x₂, x₂², ... There is no column of ones: the model has its own bias."""
    rows = as_matrix(X)
    terms = polynomial_terms(rows.shape[1], degree)
    if np.abs(rows).max() > LARGEST ** (1 / degree):
        raise ValueError(f"X is too large to raise to the power {degree}: scale it first.")
    return np.column_stack([rows[:, term].prod(axis=1) for term in terms])


def unscaled_weights(weights: Floats, scaler: Scaler, degree: int) -> Floats:
    """The same polynomial, multiplied out in the features' own units. The bias comes last."""
    terms = [*polynomial_terms(len(scaler.unit), degree), ()]
    totals = dict.fromkeys(terms, 0.0)
    for term, weight in zip(terms, weights, strict=True):
        # Each factor (x - offset) / unit gives the product either its x or its offset.
        for takes_x in product([True, False], repeat=len(term)):
            offsets = [-scaler.offset[c] for c, x in zip(term, takes_x, strict=True) if not x]
            share = prod(offsets) / prod(scaler.unit[c] for c in term)
            totals[tuple(compress(term, takes_x))] += weight * share
    return np.array(list(totals.values()))


def polynomial_names(names: Sequence[str], degree: int) -> list[str]:
    """A name for each column of `polynomial_features`, such as "age² × height"."""
    return [
        " × ".join(
            names[column] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
            for column, power in Counter(term).items()
        )
        for term in polynomial_terms(len(names), degree)
    ]
