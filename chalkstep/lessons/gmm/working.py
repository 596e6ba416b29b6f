"""The arithmetic of a mixture: one point's responsibilities, an M step's sums, the parameters."""

import math
from dataclasses import replace

import numpy as np

from algorithms.base import Floats
from algorithms.gmm import Maximise, Mixture, expect, log_joint, scatter
from chalkstep.data.dataset import Dataset
from chalkstep.figures.clusters import cluster_key
from chalkstep.figures.panels import Formula, Row, Table, formula
from chalkstep.figures.rounding import equals
from chalkstep.figures.text import elide, fixed, listing, num
from chalkstep.lessons.gmm.picture import plotted_part

_THEN = {
    "full": "",
    "tied": "; covariances are then pooled by π",
    "diag": "; covariances are then set to 0",
    "spherical": "; variances are then averaged",
}


def from_log(logarithm: float) -> str:
    """A density, even one too small for a computer to hold."""
    if abs(logarithm) < 25:
        return f"{math.exp(logarithm):.4g}".replace("-", "−")
    power, rest = divmod(logarithm / math.log(10), 1)
    return f"{10**rest:.4g}e{power:+.0f}".replace("-", "−")


def responsibilities(data: Dataset, mixture: Mixture, row: int) -> tuple[Formula, Table]:
    x = data.Z[row : row + 1]
    (joint,), ((r,), log_p) = log_joint(x, mixture), expect(x, mixture)
    best = int(r.argmax())
    working = formula(
        rf"r_{{{best + 1}}} = \frac{{\pi_{{{best + 1}}} N_{{{best + 1}}}(x)}}{{p(x)}}"
        rf" = \frac{{{from_log(joint[best])}}}{{{from_log(log_p)}}} = {fixed(r[best])}",
        title=f"Row {data.rows[row]} (ringed) is at x = {_numbers(x[0])}",
    )
    rows = [
        Row(
            [
                cluster_key(c),
                num(weight, 4),
                from_log(joint[c] - np.log(weight)),
                from_log(joint[c]),
                fixed(r[c]),
            ],
            mark="best" * (c == best),
            links=[f"centre{c}"],
        )
        for c, weight in enumerate(mixture.weights)
    ]
    total = Row(
        ["p(x)", "", "", from_log(log_p), "1.000"], mark="total", links=[int(data.rows[row])]
    )
    return working, Table(
        ["Component", "π", "Density N(x)", "π N(x)", "r"], [*rows, total], size=1.35
    )


def to_work_out(data: Dataset, mixture: Mixture, row: int) -> tuple[Formula, Table]:
    """The same, with the answers left for the reader."""
    working, table = responsibilities(data, mixture, row)
    rows = [Row([*line.cells[:2], "?", "?", "?"], links=line.links) for line in table.rows[:-1]]
    rule = r"r_j = \frac{\pi_j N_j(x)}{p(x)} \qquad p(x) = \pi_1 N_1(x) + \pi_2 N_2(x) + \cdots"
    return formula(rule, title=working.title), replace(table, rows=rows)


def refit(data: Dataset, step: Maximise, floor: float) -> tuple[Formula, Table]:
    X, r, means = data.Z[:, data.axes], step.responsibilities, step.means[:, data.axes]
    sizes, sums = r.sum(axis=0), r.T @ X
    squares = [scatter(X - mean, weights) for mean, weights in zip(means, r.T, strict=True)]
    c = int(np.argmax(step.floored & (sizes > 0) if step.floored.any() else sizes > 1e-3))
    size, square = sizes[c], squares[c][0, 0]
    variance = square / (size or 1) + floor
    added = f" + {num(floor)}" * bool(floor > 1e-4 * variance)
    weight = equals(step.weights[c], np.divide, size, len(X), decimals=4)
    mean = equals(means[c, 0], np.divide, sums[c, 0], size)
    spread = equals(
        variance, lambda total, n: total / n + floor * bool(added), square, size, decimals=4
    )
    working = formula(
        rf"\pi = \frac{{{num(size)}}}{{{len(X)}}} {weight} \quad "
        rf"\mu = \frac{{{num(sums[c, 0])}}}{{{num(size)}}} {mean} \quad "
        rf"\sigma^2 = \frac{{{num(square)}}}{{{num(size)}}}{added} {spread}",
        title=f"Component {c + 1}, along {data.numeric[data.axes[0]]}{_THEN[step.covariance_type]}",
    )
    rows = [
        Row(
            [cluster_key(c), num(sizes[c]), _numbers(sums[c]), *_spreads(squares[c], 3)],
            links=[f"centre{c}"],
        )
        for c in range(len(sizes))
    ]
    heads = ["Sums", "Σ r", "Σ r x", "Σ r (x − μ)²", "Σ r Δx Δy"][: 3 + len(data.axes)]
    return working, Table(heads, rows, size=1.35)


def held_up(step: Mixture) -> str:
    """A sentence to add to a caption, if this is an M step whose floor stopped a collapse."""
    if not isinstance(step, Maximise) or not step.floored.any():
        return ""
    thin = [str(c + 1) for c in np.flatnonzero(step.floored)]
    return f" The floor holds up component{'s' * (len(thin) > 1)} {listing(thin)}."


def parameters(data: Dataset, mixture: Mixture) -> Table:
    part = plotted_part(data, mixture)
    rows = [
        Row(
            [
                cluster_key(c),
                num(part.weights[c], 4),
                _numbers(part.means[c]),
                *_spreads(matrix, 4),
            ],
            links=[f"centre{c}"],
        )
        for c, matrix in enumerate(part.matrices)
    ]
    heads = ["Model", "π", "Mean μ", "Variance σ²", "Covariance"][: 3 + len(data.axes)]
    return Table(heads, rows, size=1.1)


def _spreads(matrix: Floats, decimals: int) -> list[str]:
    """The diagonal, and with two features the entry off it."""
    return [_numbers(matrix.diagonal(), decimals), *(num(v, decimals) for v in matrix[0, 1:])]


def _numbers(values: Floats, decimals: int = 3) -> str:
    written = ", ".join(elide([num(value, decimals) for value in values], 4))
    return f"({written})" if len(values) > 1 else written
