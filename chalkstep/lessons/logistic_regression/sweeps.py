"""How far the boundary may bend: a sweep of the L2 penalty, and one of the polynomial's degree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import LogisticRegression
from algorithms.base import Floats
from algorithms.log_loss import indicators, log_loss, mean_loss, penalty_strength
from algorithms.polynomial import polynomial_features, polynomial_names, unscaled_weights
from chalkstep.data.dataset import Dataset
from chalkstep.figures.charts import axis, counting_axis
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, formula
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.scores import error_curves, error_words
from chalkstep.figures.text import count, num
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import watched
from chalkstep.lessons.kit.script import Script, written
from chalkstep.lessons.kit.settings import Number, Values
from chalkstep.lessons.kit.solving import solving, taming_large_values
from chalkstep.lessons.logistic_regression import quiz
from chalkstep.lessons.logistic_regression.model import STRENGTHS, C, needs, trouble
from chalkstep.lessons.logistic_regression.picture import SHADING_NOTE, Picture

DEGREES = tuple(range(1, 9))
DEGREE = Number("degree", "Polynomial degree", 5, DEGREES[0], DEGREES[-1])


@taming_large_values
def play_penalty(data: Dataset, values: Values) -> Run[int]:
    x_axis = axis("C", 0.0008, 1250, log=True, dtick=1)
    run = _sweep(data, "C", STRENGTHS, [(c, values["degree"]) for c in STRENGTHS], x_axis)
    return replace(run, start=STRENGTHS.index(1))


@taming_large_values
def play_degree(data: Dataset, values: Values) -> Run[int]:
    x_axis = counting_axis("degree", DEGREES[0], DEGREES[-1])
    run = _sweep(data, "degree", DEGREES, [(values["C"], degree) for degree in DEGREES], x_axis)
    return replace(run, start=DEGREES.index(3))


def _sweep(
    data: Dataset,
    name: str,
    xs: Sequence[float],
    choices: Sequence[tuple[float, int]],
    x_axis: dict[str, Any],
) -> Run[int]:
    """`choices` holds C and the degree for each of `xs`."""
    models: list[LogisticRegression] = []
    answers = []
    with solving(data):
        picture = Picture(data, cells=90)
        degrees = {degree for _, degree in choices}
        terms = {degree: polynomial_features(data.Z, degree) for degree in degrees}
        grid = polynomial_features(picture.plane.grid, max(degrees))
        for c, degree in watched(choices, len(choices)):
            # Each fit starts from the one before, which is close, with any new terms at 0.
            init = np.zeros(terms[degree].shape[1] + 1)
            if models:
                init[: models[-1].n_features_in_], init[-1] = (
                    models[-1].coef_[0],
                    models[-1].intercept_[0],
                )
            model = LogisticRegression(C=c, init=init)
            models.append(model.solve(terms[degree][data.train], data.y[data.train]))
            answers.append(model.predict(terms[degree]))
    curves = error_curves(data, xs, np.array(answers), x_axis)

    def frame(i: int) -> Frame:
        model, degree, setting = models[i], choices[i][1], f"{name} = {xs[i]:g}"
        z = model.decision_function(grid[:, : model.n_features_in_])
        size = (
            f"the weights have length |w| = {num(float(np.linalg.norm(model.coef_)))}"
            if name == "C"
            else f"the score has {count(model.n_features_in_, 'term')} besides the bias"
        )
        side = [
            replace(curves, cursor=xs[i], size=1.1),
            _cost(data, model, terms[degree][data.train]),
            _weight_table(data, model, degree),
        ]
        return Frame(
            f"With {setting}, {size}, and {error_words(data, answers[i])}.{trouble(model)}",
            Across([picture.figure(picture.chances(z), "", size=1.3), Down(side)]),
            move=f"Try {setting}",
            code=[mean_loss, penalty_strength] if name == "C" else [polynomial_features],
            label=setting,
            ask=(quiz.about_the_penalty if name == "C" else quiz.about_terms)(models, xs, i),
        )

    notes = [*picture.notes, "A smaller C is a stronger penalty.", SHADING_NOTE]
    notes += ["The penalty is on the scaled weights."] * data.scaled
    return Run(
        range(len(xs)), frame, notes=notes, pace=0.7, script=lambda: _script(data, name, choices)
    )


def _script(data: Dataset, name: str, choices: Sequence[tuple[float, int]]) -> Script:
    strengths, degrees = zip(*choices, strict=True)
    held, swept = (
        (f"degree = {degrees[0]}", strengths) if name == "C" else (f"C = {strengths[0]}", degrees)
    )
    test = """
    wrong = model.predict(polynomial_features(X_test, degree)) != y_test
    print("  Test rows wrong:", wrong.sum())"""
    return Script(
        f"""{held}
for {name} in {written(swept)}:
    terms = polynomial_features(X, degree)
    model = LogisticRegression(C=C).solve(terms, y)
    print(f"{name} = {{{name}}}: the penalised loss is {{model.loss_:.3f}}")
    print("  Training rows wrong:", (model.predict(terms) != y).sum()){test * bool(len(data.test))}""",
        uses=[polynomial_features],
    )


def _weights(model: LogisticRegression) -> Floats:
    return np.append(model.coef_, model.intercept_)


def _cost(data: Dataset, model: LogisticRegression, terms: Floats) -> Formula:
    z, Y = model.decision_function(terms)[:, None], indicators(data.y[data.train], 2)
    loss, squared = log_loss(z, Y).mean(), np.sum(model.coef_**2)
    return formula(
        rf"\text{{loss}} + \frac{{\lVert w \rVert^2}}{{2Cn}} = {num(loss)} + \frac{{{num(squared)}}}"
        rf"{{2 \times {num(model.C)} \times {len(z)}}} {sign_after(loss, squared)} {num(model.loss_)}",
        size=0,
    )


def _weight_table(data: Dataset, model: LogisticRegression, degree: int) -> Table:
    columns = {"Weight": _weights(model)}
    if data.scaled:
        yours = unscaled_weights(_weights(model), data.scaler, degree)
        columns = {"Weight, your units": yours, "Weight, scaled": _weights(model)}
    names = [*polynomial_names(data.numeric, degree), "bias"]
    rows = [
        Row([name, *(num(weight, 4) for weight in weights)])
        for name, *weights in zip(names, *columns.values(), strict=True)
    ]
    return Table(["Term", *columns], [rows[-1], *rows[:-1]])


PENALTY = Timeline("l2", "L2", needs("moons"), [DEGREE], play_penalty)
POLYNOMIAL = Timeline(
    "polynomial", "Polynomial", needs("moons"), [replace(C, default=100)], play_degree
)
