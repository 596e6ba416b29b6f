"""Where everything goes on a question's plot, in pixels. It has shapes, and no colours."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chalkstep.figures.text import exact, num

MARGIN = 34
LONGEST_SIDE, LARGEST_SQUARE, MOST_SQUARES = 230, 30, 14
_SHAPES = [
    "m-4.5,0a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0",
    "m-4,-4h8v8h-8z",
    "m0,-6l5.5,10h-11z",
    "m0,-6l6,6l-6,6l-6,-6z",
]


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    shape: str  # An SVG path, from its middle.
    hollow: bool
    rows: str


@dataclass(frozen=True)
class Plot:
    names: tuple[str, str]
    across: dict[float, str]  # Each line's place, and the number beside it.
    up: dict[float, str]
    marks: list[Mark]
    legend: list[Mark]  # With a class's name for `rows`.


def plot(table: pd.DataFrame, plane: tuple[str, str], label: str | None) -> Plot:
    X = table[list(plane)].to_numpy(float)
    spans = np.ptp(X, axis=0)
    # Distances look right only on equal scales. Columns in very different units cannot share one.
    alike = spans.max() <= MOST_SQUARES or spans.max() <= 4 * spans.min()
    steps = [_step(spans.max() if alike else span) for span in spans]
    xs, ys = (_lines(column, step) for column, step in zip(X.T, steps, strict=True))
    square = min(LARGEST_SQUARE, LONGEST_SIDE // (max(len(xs), len(ys)) - 1))

    def across(x: float) -> float:
        return round(MARGIN + square * (x - xs[0]) / steps[0], 1)

    def up(y: float) -> float:
        return round(MARGIN / 2 + square * (ys[-1] - y) / steps[1], 1)

    classes = sorted(set(table[label])) if label and label not in plane else []
    classes = classes if len(classes) <= len(_SHAPES) else []
    groups = [classes.index(cell) for cell in table[label]] if classes else [0] * len(X)
    marks = []
    for row, (place, group) in enumerate(zip(X, groups, strict=True)):
        twins = np.flatnonzero((place == X).all(axis=1))
        rows = ", ".join(map(str, twins + 1)) if row == twins[0] else ""
        marks.append(_mark(across(place[0]), up(place[1]), group, rows))
    return Plot(
        plane,
        {across(x): _number(x, xs) for x in xs},
        {up(y): num(y) for y in ys},
        marks,
        [_mark(7, 7, group, f"{label} = {exact(name)}") for group, name in enumerate(classes)],
    )


def _mark(x: float, y: float, group: int, rows: str) -> Mark:
    return Mark(x, y, _SHAPES[group], group % 2 == 1, rows)


def _step(span: float) -> float:
    """What a square is worth: 1 if that will do, and otherwise 1, 2 or 5 times a power of ten."""
    if span == 0 or 2 <= span <= MOST_SQUARES:
        return 1
    power = 10.0 ** math.floor(math.log10(span / MOST_SQUARES))
    return next(n * power for n in (1, 2, 5, 10) if span / (n * power) <= MOST_SQUARES)


def _lines(values: np.ndarray, step: float) -> list[float]:
    first, last = math.floor(values.min() / step) - 1, math.ceil(values.max() / step) + 1
    return [line * step for line in range(first, last + 1)]


def _number(value: float, lines: list[float]) -> str:
    """Long numbers side by side would run together, so every other one is left out."""
    crowded = len(lines) * max(len(num(line)) for line in lines) > 32
    return "" if crowded and round(value / (lines[1] - lines[0])) % 2 else num(value)
