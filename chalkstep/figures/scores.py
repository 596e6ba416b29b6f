"""How wrong a model is on the training and test rows: as curves, a table and a formula."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.base import Floats, Ints
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.charts import axis, chart, line
from chalkstep.figures.panels import Figure, Formula, Row, Table, formula
from chalkstep.figures.text import count, num, percent


def parts(data: Dataset) -> dict[str, Ints]:
    """The training rows, and the test rows if there are any."""
    return {"training": data.train} | ({"test": data.test} if len(data.test) else {})


def error(data: Dataset, answers: NDArray[Any], rows: Ints) -> Floats:
    """The share wrong, or the mean squared error. The last axis of `answers` is all the rows."""
    missed = answers[..., rows] - data.y[rows]
    return np.mean(missed**2 if data.task == "regress" else missed != 0, axis=-1)


def error_words(data: Dataset, answers: NDArray[Any]) -> str:
    """Such as "3 of 210 training rows (1.4%) and 5 of 90 test rows (5.6%) are wrong"."""
    errors = {
        name: (float(error(data, answers, rows)), len(rows)) for name, rows in parts(data).items()
    }
    if data.task == "regress":
        each = [f"{num(mean)} on the {name} rows" for name, (mean, _) in errors.items()]
        return f"the mean squared error is {' and '.join(each)}"
    each = [
        f"{round(share * n)} of {count(n, name + ' row')} ({percent(share)})"
        for name, (share, n) in errors.items()
    ]
    return f"it gets {' and '.join(each)} wrong"


def error_curves(
    data: Dataset, xs: Sequence[float], answers: NDArray[Any], x_axis: dict[str, Any]
) -> Figure:
    """A row of `answers` for each of `xs`. Mark a frame's place with `replace(..., cursor=x)`."""
    curves = {name: error(data, answers, rows) for name, rows in parts(data).items()}
    top = 1.08 * max(curve.max() for curve in curves.values()) or 1
    percents = {} if data.task == "regress" else {"tickformat": ".0%"}
    y_axis = axis(
        "mean squared error" if data.task == "regress" else "error", -0.03 * top, top, **percents
    )
    looks = {"training": (style.TRAIN, "dot", "dash"), "test": (style.TEST, "solid", "line")}
    traces = [
        line(xs, curve, looks[name][0], 2.5, looks[name][1]) for name, curve in curves.items()
    ]
    legend = [style.Key(f"{name} error", looks[name][0], looks[name][2]) for name in curves]
    return chart(traces, x_axis, y_axis, legend=legend, size=2)


def error_table(data: Dataset, answers: NDArray[Any]) -> Table:
    if data.task == "regress":
        lines = []
        for name, rows in parts(data).items():
            mean = float(error(data, answers, rows))
            lines.append(Row([name, str(len(rows)), num(mean * len(rows)), num(mean)]))
        return Table(["Rows", "Count", "Σ error²", "Mean"], lines)

    def cells(among: NDArray[np.bool_]) -> list[str]:
        wrong = among & (answers != data.y)
        return [f"{wrong[rows].sum()} of {among[rows].sum()}" for rows in parts(data).values()]

    lines = [
        Row(
            [style.key(c, name), *cells(data.y == c)],
            links=data.rows[(data.y == c) & (answers != c)][:200].tolist(),
        )
        for c, name in enumerate(data.classes)
    ]
    total = Row(["All", *cells(np.full(len(answers), True))], mark="total")
    return Table(["True class", *(f"Wrong in {name}" for name in parts(data))], [*lines, total])


def error_formula(data: Dataset, answers: NDArray[Any]) -> Formula:
    """The test error worked out, or the training error if no rows are held back."""
    name, rows = list(parts(data).items())[-1]
    mean = float(error(data, answers, rows))
    top = r"\sum (y - \hat{y})^2" if data.task == "regress" else r"\text{wrong}"
    return formula(
        rf"\text{{{name} error}} = \frac{{{top}}}{{\text{{rows}}}}"
        rf" = \frac{{{num(mean * len(rows))}}}{{{len(rows)}}} = {num(mean)}",
        size=0,
    )
