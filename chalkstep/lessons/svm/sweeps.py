"""One fitted machine for each value of C, of γ, or of the degree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import SVC
from algorithms.kernels import polynomial_kernel, rbf_kernel
from algorithms.smo import half_width, primal_objective, slacks
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis, counting_axis
from chalkstep.figures.margins import MARGIN_KEY, SUPPORT_KEY, Surface
from chalkstep.figures.panels import Across, Down, Panel, Row, Table, formula
from chalkstep.figures.scores import error_curves, error_words
from chalkstep.figures.text import count, fixed
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Values
from chalkstep.lessons.kit.solving import Play, solving, taming_large_values
from chalkstep.lessons.svm import quiz
from chalkstep.lessons.svm.board import MOVED, SLACK_KEY, Board
from chalkstep.lessons.svm.model import (
    DEGREES,
    GAMMAS,
    KERNEL_SETTINGS,
    PAIRS,
    PENALTIES,
    C,
    machine,
    needs,
    tolerance,
    trouble,
)

CODE: dict[str, list[Any]] = {
    "C": [slacks, primal_objective],
    "gamma": [rbf_kernel],
    "degree": [polynomial_kernel],
}
HELD_BACK = "To train on all rows like SMO, set Test share to 0."


def sweep(name: str, xs: Sequence[float], first: float, **fixed: str) -> Play:
    """`name` is the setting that varies, and the run opens at `first`."""
    sign = "γ" if name == "gamma" else name
    x_axis = (
        counting_axis(sign, DEGREES[0], DEGREES[-1])
        if name == "degree"
        else axis(sign, xs[0] / 1.25, xs[-1] * 1.25, log=True, dtick=1)
    )

    def play(original: Dataset, values: Values) -> Run[int]:
        board = Board(original, values, cells=140 if name == "gamma" else 80)  # Islands are small.
        plane, data = board.plane, board.data
        unfitted = machine({**values, **fixed, name: first}, tol=tolerance(data))
        with solving(data):
            each = unfitted.sweep(data.Z[data.train], data.y[data.train], name, xs)
            models = list(watched(each, len(xs)))
        answers = np.array([model.predict(data.Z) for model in models])
        curves = error_curves(data, xs, answers, x_axis)

        def frame(i: int) -> Frame:
            model, setting = models[i], f"{sign} = {xs[i]:g}"
            straight = model.kernel == "linear"
            traces = [
                *Surface.of(model).scores(plane).with_margin(),
                *([board.slack_lines(model)] if straight else []),
                *plane.points,
                board.support_rings(model),
            ]
            keys = [MARGIN_KEY, SUPPORT_KEY, *[SLACK_KEY] * straight]
            side = [replace(curves, cursor=xs[i]), *_working(board, model), *board.buttons()]
            short = count(
                int(np.count_nonzero(board.slacks(model))), "row violates", "rows violate"
            )
            return Frame(
                f"With {setting}, {short} the margin, and {error_words(data, answers[i])}.{trouble(model)}",
                Across([board.figure(traces, keys), Down(side)]),
                move=f"Try {setting}",
                code=CODE[name],
                label=setting,
                ask=quiz.about_c(models, i) if name == "C" else None,
            )

        def script() -> Script:
            test = '\n    print("  Test rows wrong:", (model.predict(X_test) != y_test).sum())'
            return board.script(
                f"""unfitted = {written(unfitted)}
values = {written(xs)}
for model in unfitted.sweep(X, y, "{name}", values):
    print(f"{name} = {{model.{name}}}: {{len(model.support_)}} support vectors")
    print("  Training rows wrong:", (model.predict(X) != y).sum()){test * bool(len(data.test))}"""
            )

        notes = [*board.notes, *[HELD_BACK] * bool(len(data.test))]
        return Run(
            range(len(xs)), frame, notes=notes, start=xs.index(first), pace=0.6, script=script
        )

    return taming_large_values(play)


def _working(board: Board, model: SVC) -> list[Panel]:
    slack, squared = board.slacks(model), model.squared_norms_[0]
    kernel = {
        "linear": r"x \cdot z",
        "poly": rf"(x \cdot z + 1)^{{{model.degree}}}",
        "rbf": rf"\exp({{-{model.gamma}}} \times \lVert x - z \rVert^2)",
    }[model.kernel]
    space = "" if model.kernel == "linear" else ", in the kernel's space"
    facts = {
        f"Half-width 1 / |w|{space}": fixed(half_width(squared)),
        "Support vectors": f"{len(model.support_):,}",
        "Rows with slack": f"{np.count_nonzero(slack):,}",
        "Pairs that SMO moved": f"{model.n_iter_[0]:,}",
    }
    return [
        formula(
            f"K(x, z) = {kernel}",
            board.objective(model),
            size=0,
        ),
        Table(["This machine", ""], [Row(fact) for fact in facts.items()], size=0),
    ]


TIMELINES = [
    Timeline(
        "C",
        "Slide C",
        needs("two-blobs", split=True),
        [*KERNEL_SETTINGS, MOVED, PAIRS],
        sweep("C", PENALTIES, 0.1),
    ),
    Timeline(
        "gamma",
        "Slide γ",
        needs("moons", split=True),
        [C, MOVED, PAIRS],
        sweep("gamma", GAMMAS, 1, kernel="rbf"),
    ),
    Timeline(
        "degree",
        "Degree",
        needs("moons", split=True),
        [C, MOVED, PAIRS],
        sweep("degree", DEGREES, 3, kernel="poly"),
    ),
]
