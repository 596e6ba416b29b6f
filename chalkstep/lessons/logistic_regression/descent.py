"""One solver, update by update, with the arithmetic of each."""

from dataclasses import replace

import numpy as np

from algorithms.base import Floats, Ints
from algorithms.log_loss import (
    linear_scores,
    log_loss,
    loss_gradient,
    loss_hessian,
    row_gradients,
    sigmoid,
)
from algorithms.logistic import Update, descend, newton_direction, safe_share
from chalkstep.data.dataset import Dataset
from chalkstep.figures import style
from chalkstep.figures.linear import matrix, score_title, short_names, weight_words
from chalkstep.figures.panels import Across, Down, Formula, Row, Table, formula
from chalkstep.figures.rounding import sign_after
from chalkstep.figures.text import fixed, num, point
from chalkstep.lessons.kit.lesson import Frame, Run, Timeline
from chalkstep.lessons.kit.long_runs import thinned
from chalkstep.lessons.kit.settings import Choice, Setting, Values
from chalkstep.lessons.kit.solving import taming_large_values
from chalkstep.lessons.logistic_regression import quiz
from chalkstep.lessons.logistic_regression.landscape import Landscape
from chalkstep.lessons.logistic_regression.model import (
    TOLERANCE,
    chosen_c,
    descent_script,
    ending,
    needs,
    path_model,
    path_settings,
    rate_setting,
    updates,
)
from chalkstep.lessons.logistic_regression.picture import SHADING_NOTE, Picture

SOLVER = Choice("solver", "Solver", "gd", {"gd": "Gradient descent", "newton": "Newton's method"})
WORKED_ROWS = 3
MOST_LISTED = 30


def settings(data: Dataset) -> list[Setting]:
    return [SOLVER, replace(rate_setting(data), when=("solver", "gd")), *path_settings(data)]


@taming_large_values
def play(data: Dataset, values: Values) -> Run[Update]:
    newton = values["solver"] == "newton"
    model = path_model(
        values, **({} if newton else {"solver": "gd", "learning_rate": values["rate"]})
    )
    steps = updates(data, model)
    shown = thinned(steps, 50, 15)
    picture, land = Picture(data), Landscape(data, chosen_c(values), [(style.ACCENT, steps)])
    # The first row of each class, then the next row.
    firsts = np.unique(data.y[data.train], return_index=True)[1]
    worked = np.sort([*firsts, *np.setdiff1d(np.arange(len(data.train)), firsts)][:WORKED_ROWS])
    rings = picture.plane.rings(data.train[worked])

    def frame(step: Update) -> Frame:
        weights, n = step.weights[0], step.n_iter
        chances = picture.chances(picture.scores(weights))
        side = [
            land.panels(n, size=1),
            _table(data, land, step, worked),
            _update(data, land, step, None if step.stop else steps[n + 1], newton),
        ]
        return Frame(
            _caption(data, land, step, steps[n - 1], newton),
            Across(
                [
                    picture.figure(chances, score_title(data, "z", weights), [rings], 0.8),
                    Down(side),
                ]
            ),
            move="Update the weights" if n else "Start",
            code=[loss_hessian, newton_direction, safe_share]
            if newton
            else [sigmoid, log_loss, loss_gradient, descend],
            label=f"Update {n}" if n else "Start",
            ask=quiz.about_a_row(data, worked, shown, step),
        )

    scaled = ["The working is in scaled units."] * data.scaled
    notes = [*picture.notes, *scaled, land.note, SHADING_NOTE]
    return Run(shown, frame, notes=notes, pace=0.6, script=lambda: descent_script(model))


def _caption(data: Dataset, land: Landscape, step: Update, before: Update, newton: bool) -> str:
    name, loss = land.loss_name, num(step.loss, 4) if step.loss > 1e-9 else "almost 0"
    if step.stop:
        return f"It {ending(step.stop, step.n_iter)}. The {name} is {loss}.{_advice(data, step.stop, newton)}"
    if not step.n_iter:
        even = "With every weight at 0, each row has p = 0.5" * (not step.weights.any())
        return (
            f"{even or 'The weights start at ' + point(step.weights[0])}, and the {name} is {loss}. "
            "Each row pulls on the weights by (p − y) x, and the mean pull"
            f"{', plus the L2 term,' * bool(land.penalty)} is the gradient."
        )
    change = f"the {name} by {num(abs(step.loss - before.loss), 3)}, to {loss}"
    if newton and _halved(before, step):
        return f"Update {step.n_iter} finds no bowl to follow, so it halves the weights. The {name} is {loss}."
    there = f"to {weight_words(step.weights[0])}"
    if step.loss > before.loss:
        return (
            f"Update {step.n_iter} overshoots {there}, and raises {change}. The step was too long."
        )
    how = (
        "heads for the bottom of the best-fitting bowl" if newton else "steps against the gradient"
    )
    return f"Update {step.n_iter} {how}, {there}, and lowers {change}."


def _advice(data: Dataset, stop: str, newton: bool) -> str:
    if newton:
        return " Allow more updates." * (stop == "max_iter")
    scale = "" if data.scaled else ", or standardise the features"
    return {
        "converged": f" No entry of the gradient is beyond ±{TOLERANCE}.",
        "max_iter": f" Allow more updates or raise the rate{scale}.",
        "diverged": f" Lower the learning rate{scale}.",
    }.get(stop, "")


def _halved(before: Update, after: Update) -> bool:
    return bool(before.weights.any()) and np.allclose(after.weights, before.weights / 2, atol=0)


def _table(data: Dataset, land: Landscape, step: Update, worked: Ints) -> Table:
    """A few rows in full, the sum of the others, and the mean that they all make."""
    X, Y, W = land.X, land.Y, step.weights
    z, numbers = linear_scores(X, W), data.rows[data.train]
    shares = np.column_stack([log_loss(z, Y), row_gradients(X, Y, W)])
    names = short_names(data)
    columns = ["Row", *names, "y", "z", "p", "Loss", *(f"(p−y){name}" for name in names), "p−y"]

    def in_full(i: int) -> Row:
        given = [str(numbers[i]), *(num(x) for x in X[i, :-1]), str(int(Y[i, 0]))]
        return Row([*given, *map(fixed, [*z[i], *sigmoid(z[i]), *shares[i]])], links=[numbers[i]])

    def summary(name: str, cells: Floats, mark: str) -> Row:
        return Row([name, *[""] * (len(names) + 3), *map(fixed, cells)], mark=mark)

    rows, others = [in_full(i) for i in worked], np.setdiff1d(np.arange(len(X)), worked)
    if len(others):
        listed = (
            Table(columns, [in_full(i) for i in others.tolist()]) if len(X) <= MOST_LISTED else None
        )
        rows.append(
            replace(summary("Σ\u00a0rest", shares[others].sum(axis=0), "faint"), detail=listed)
        )
    rows.append(summary("Mean", shares.mean(axis=0), "" if land.penalty else "total"))
    if land.penalty:
        rows.append(summary("+\u00a0L2", np.append(step.loss, step.gradient), "total"))
    title = f"p = 1 / (1 + e⁻ᶻ) over {len(X):,} rows; y = 1 means class {data.classes[1]}"
    return Table(columns, rows, title=title, size=0 if len(X) > MOST_LISTED else 0.9)


def _update(
    data: Dataset, land: Landscape, step: Update, after: Update | None, newton: bool
) -> Formula:
    weights, gradient = matrix(step.weights[0]), matrix(step.gradient[0])
    names = r" \\ ".join(["w"] if len(data.numeric) == 1 else ["w_1", "w_2"])
    vector = rf"\begin{{bmatrix}}{names} \\ b\end{{bmatrix}}"
    if after is None:
        latex = rf"{vector} = {weights} \qquad \text{{gradient}} = {gradient}"
        return formula(latex, title="Where it stopped", size=0)
    rule, change = "weights − rate × gradient", rf"{num(after.rate)} \times {gradient}"
    operands = [step.weights, step.gradient]
    if newton and _halved(step, after):
        rule, change = "the loss has no curvature here, so halve", rf"0.5 \times {weights}"
    elif newton:
        hessian = loss_hessian(land.X, step.weights, land.penalty)
        operands.append(hessian)
        share = f"1/{round(1 / after.rate)} " * (after.rate != 1)
        rule = f"weights − {share and share + '× '}Hessian⁻¹ × gradient"
        change = f"{share and f'({share})'}{{{matrix(hessian)}}}^{{-1}} {gradient}"
    sign = sign_after(*operands)
    latex = rf"{vector} \leftarrow {weights} - {change} {sign} {matrix(after.weights[0])}"
    return formula(latex, title=f"Next: {rule}", size=0)


TIMELINE = Timeline("descent", "Descent", needs("two-blobs"), settings, play)
