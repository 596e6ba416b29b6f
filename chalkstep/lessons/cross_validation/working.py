"""Folds' scores as tables and formulas."""

from collections.abc import Sequence

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.cross_validation import Summary
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.panels import Row, Table
from chalkstep.figures.rounding import sign
from chalkstep.figures.text import elide, exact, fixed, num

MOST_ROWS, MOST_COLUMNS = 30, 4
MOST_LINKS = 1000


def accuracy_formula(right: int, rows: int, name: str = "accuracy") -> str:
    return (
        rf"\text{{{name}}} = \frac{{\text{{right}}}}{{\text{{rows}}}}"
        rf" = \frac{{{right}}}{{{rows}}} = {fixed(right / rows)}"
    )


def mean_formula(summary: Summary) -> str:
    terms = " + ".join(elide([num(score) for score in summary.scores], 5, r"\dots"))
    if np.isin(summary.scores, (0, 1)).all() and len(summary.scores) > 5:
        ones = int(summary.scores.sum())
        terms = rf"{ones} \times 1 + {len(summary.scores) - ones} \times 0"
    equal = sign(summary.mean, lambda *scores: np.mean(scores), *summary.scores)
    return (
        rf"\text{{mean}} = \frac{{{terms}}}{{{len(summary.scores)}}} {equal} {fixed(summary.mean)}"
    )


def spread_formula(summary: Summary) -> str:
    k = len(summary.scores)
    return (
        rf"\text{{sd}} = \sqrt{{\sum (\text{{accuracy}} - {fixed(summary.mean)})^2 / {k}}}"
        rf" = {fixed(summary.std)}"
    )


def plus_minus(summary: Summary) -> str:
    return f"{fixed(summary.mean)} ± {fixed(summary.std)}"


def around(place: int, total: int, most: int) -> range:
    """A stretch of a long list that holds this place."""
    first = min(max(place - most // 2, 0), max(total - most, 0))
    return range(first, min(first + most, total))


def class_table(data: Dataset) -> Table:
    lines = [
        Row([style.key(c, name), str(len(rows))], links=rows[:200].tolist())
        for c, name in enumerate(data.classes)
        for rows in [data.rows[data.y == c]]
    ]
    return Table(["Class", "Rows"], lines)


def fold_table(
    data: Dataset, folds: Ints, scores: Floats, done: int, current: int | None = None
) -> Table:
    """What each fold holds, and the scores of the first `done`."""
    classes = range(len(data.classes) if len(data.classes) <= 3 else 0)
    listed, lines = around(current or 0, len(scores), 10 if len(scores) <= 10 else 9), []
    for fold in listed:
        rows = np.flatnonzero(folds == fold)
        result = [str(round(scores[fold] * len(rows))), fixed(scores[fold])]
        cells = [str(fold + 1), *(str(np.sum(data.y[rows] == c)) for c in classes), str(len(rows))]
        lines.append(
            Row(
                [*cells, *(result if fold < done else ["", ""])],
                mark="best" if fold == current else "",
                links=data.rows[rows][:MOST_LINKS].tolist(),
            )
        )
    keys = [style.key(c, data.classes[c]) for c in classes]
    part = f"Folds {listed[0] + 1} to {listed[-1] + 1} of {len(scores)}"
    title = part if len(listed) < len(scores) else ""
    return Table(["Fold", *keys, "Rows", "Right", "Accuracy"], lines, title=title)


def row_table(data: Dataset, rows: Sequence[int], said: dict[int, int], held: Ints) -> Table:
    """For data that cannot be plotted. `said` holds the answers so far, by row."""
    names = list(data.table.columns[:MOST_COLUMNS])
    cells = data.table[names].to_numpy(object, na_value=np.nan)

    def key(code: int) -> style.Key:
        return style.key(code, data.classes[code])

    lines = [
        Row(
            [
                str(data.rows[row]),
                *map(exact, cells[row]),
                key(data.y[row]),
                key(said[row]) if row in said else "",
            ],
            mark="best" if row in held else "",
            links=[int(data.rows[row])],
        )
        for row in rows[:MOST_ROWS]
    ]
    title = f"The first {MOST_ROWS} of {len(rows):,} rows" if len(rows) > MOST_ROWS else ""
    return Table(["Row", *names, data.label, "Answer"], lines, title=title, size=1.2)
